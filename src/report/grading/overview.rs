//! What only the whole class shows: the spread of scores, hard cases, close calls and identical
//! hand-ins.

use std::collections::{BTreeMap, HashMap};

use crate::model::{Digest, Gradebook, Mark, Points, Row, RunReport, Status, Verdict};

/// The scores on one problem, or the totals.
pub struct Scores {
    /// These are sorted, and leave out ungraded marks.
    scores: Vec<Points>,
}

impl Scores {
    pub fn of_column(book: &Gradebook, column: usize) -> Self {
        Self::new(book.rows.iter().map(|row| Points::of(&row.marks[column])))
    }

    pub fn of_totals(book: &Gradebook) -> Self {
        Self::new(book.rows.iter().map(|row| Points::total(book, row)))
    }

    fn new(scores: impl Iterator<Item = Option<Points>>) -> Self {
        let mut scores: Vec<_> = scores.flatten().collect();
        scores.sort();
        Self { scores }
    }

    pub fn mean(&self) -> String {
        mean(&self.scores)
    }

    pub fn median(&self) -> String {
        let count = self.scores.len();
        mean(&self.scores[count.saturating_sub(1) / 2..count.min(count / 2 + 1)])
    }

    pub fn full(&self) -> usize {
        self.scores.iter().filter(|&&score| score == Points::FULL).count()
    }

    /// How many scored below 10, below 20 and so on, and exactly 100.
    pub fn bins(&self) -> [usize; 11] {
        let mut bins = [0; 11];
        self.scores.iter().for_each(|score| bins[(score.0 as usize / 1000).min(10)] += 1);
        bins
    }
}

fn mean(scores: &[Points]) -> String {
    let sum: u64 = scores.iter().map(|score| score.0).sum();
    let count = scores.len() as u64;
    (sum + count / 2).checked_div(count).map_or("-".into(), |mean| Points::text(Some(Points(mean))))
}

pub fn missing(book: &Gradebook, column: usize) -> usize {
    let is_missing = |row: &&Row| matches!(row.marks[column].status, Status::Missing(_));
    book.rows.iter().filter(is_missing).count()
}

/// How often each case of one problem was failed.
#[derive(Clone, Default)]
pub struct Failures {
    /// How many hand-ins ran on the cases.
    pub runs: usize,
    /// The key is the case's index in the problem.
    cases: BTreeMap<usize, FailedCase>,
}

#[derive(Clone)]
pub struct FailedCase {
    pub id: String,
    pub verdicts: BTreeMap<Verdict, usize>,
}

impl FailedCase {
    pub fn count(&self) -> usize {
        self.verdicts.values().sum()
    }

    pub fn codes(&self) -> String {
        self.verdicts.keys().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" ")
    }
}

impl Failures {
    pub fn add(&mut self, report: &RunReport) {
        if report.cases.is_empty() || report.score.is_none() {
            return;
        }
        self.runs += 1;
        for (at, case) in report.cases.iter().enumerate() {
            if case.verdict.is_rejection() {
                let new = || FailedCase { id: case.id.clone(), verdicts: BTreeMap::new() };
                let failed = self.cases.entry(at).or_insert_with(new);
                *failed.verdicts.entry(case.verdict).or_default() += 1;
            }
        }
    }

    /// The case that was failed most often comes first.
    pub fn hardest(&self) -> Vec<&FailedCase> {
        let mut cases: Vec<_> = self.cases.values().collect();
        cases.sort_by_key(|case| std::cmp::Reverse(case.count()));
        cases
    }
}

/// A pass or a failure that a slightly different limit would turn round.
pub struct CloseCall<'a> {
    /// The row's index.
    pub number: usize,
    pub row: &'a Row,
    pub problem: &'a str,
    pub note: String,
}

impl<'a> CloseCall<'a> {
    pub fn all_of(book: &'a Gradebook, number: usize, reports: &[RunReport]) -> Vec<Self> {
        let calls = book.columns.iter().zip(reports).flat_map(|(column, report)| {
            let notes = report.notes.iter().filter(|note| note.is_close_call());
            notes.map(|note| Self {
                number,
                row: &book.rows[number],
                problem: &column.name,
                note: note.to_string(),
            })
        });
        calls.collect()
    }
}

/// Groups of contestants whose files for a problem are identical but for white space.
pub struct IdenticalHandIns<'a> {
    pub groups: Vec<IdenticalGroup<'a>>,
    by_likeness: HashMap<(usize, Digest), usize>,
}

pub struct IdenticalGroup<'a> {
    pub problem: &'a str,
    pub rows: Vec<&'a Row>,
}

impl<'a> IdenticalHandIns<'a> {
    pub fn new(book: &'a Gradebook) -> Self {
        let mut alike: HashMap<(usize, Digest), Vec<usize>> = HashMap::new();
        for (at, row) in book.rows.iter().enumerate() {
            for (column, mark) in row.marks.iter().enumerate() {
                if let Some(likeness) = likeness(mark) {
                    alike.entry((column, likeness)).or_default().push(at);
                }
            }
        }
        let mut alike: Vec<_> = alike.into_iter().filter(|(_, rows)| rows.len() > 1).collect();
        alike.sort_by_key(|((column, _), rows)| (*column, rows[0]));
        let by_likeness = alike.iter().enumerate().map(|(at, (key, _))| (*key, at)).collect();
        let groups = alike.into_iter().map(|((column, _), rows)| IdenticalGroup {
            problem: &book.columns[column].name,
            rows: rows.into_iter().map(|at| &book.rows[at]).collect(),
        });
        Self { groups: groups.collect(), by_likeness }
    }

    /// Only the teacher may see this remark, because it names other contestants.
    pub fn remark(&self, row: &Row, column: usize) -> Option<String> {
        let group =
            &self.groups[*self.by_likeness.get(&(column, likeness(&row.marks[column])?))?];
        let others = group.rows.iter().copied().filter(|other| other.contestant != row.contestant);
        let others = first_names(others, group.rows.len() - 1);
        Some(format!("Identical, but for white space, to the hand-in of {others}."))
    }
}

fn likeness(mark: &Mark) -> Option<Digest> {
    mark.file.as_ref()?.likeness
}

/// Names the first few contestants, and counts the rest.
pub fn some_names(rows: &[&Row]) -> String {
    first_names(rows.iter().copied(), rows.len())
}

fn first_names<'a>(rows: impl IntoIterator<Item = &'a Row>, count: usize) -> String {
    const NAMED: usize = 4;
    let names: Vec<_> =
        rows.into_iter().take(NAMED).map(|row| row.contestant.name.as_str()).collect();
    let more = if count > NAMED { format!(" and {} more", count - NAMED) } else { String::new() };
    let separator = if names.iter().any(|name| name.contains(',')) { "; " } else { ", " };
    names.join(separator) + &more
}
