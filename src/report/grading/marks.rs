//! How marks and their reasons are shown in every output.

use std::collections::BTreeMap;

use crate::model::{Gradebook, Ignored, Mark, Points, Row, Share, Status, show_decimal};

/// Lists the files that were not graded in order of path, each with its owner if it has one.
pub fn ignored(book: &Gradebook) -> Vec<(&Ignored, Option<&Row>)> {
    let owned =
        book.rows.iter().flat_map(|row| row.ignored.iter().map(move |file| (file, Some(row))));
    let mut all: Vec<_> = book.ignored.iter().map(|file| (file, None)).chain(owned).collect();
    all.sort_by_key(|&(file, _)| file);
    all
}

/// Each reason for an empty cell, with the contestants whom it concerns.
pub fn ungraded(book: &Gradebook) -> BTreeMap<&str, Vec<&Row>> {
    let mut reasons: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in book.rows.iter().filter(|row| row.adjustment.score.is_none()) {
        for mark in row.marks.iter().filter(|mark| mark.score().is_none()) {
            if let Status::Ungraded(reason) = &mark.status {
                let rows = reasons.entry(reason).or_default();
                rows.extend(
                    rows.last().is_none_or(|last| !std::ptr::eq(*last, row)).then_some(row),
                );
            }
        }
    }
    reasons
}

/// Why a mark has no result.
pub fn reason(mark: &Mark) -> Option<String> {
    match &mark.status {
        Status::Graded { .. } => None,
        Status::Missing(reason) => Some(reason.clone()),
        Status::Ungraded(reason) => Some(format!("Not graded: {}.", reason.trim_end_matches('.'))),
    }
}

/// A mark that another choice of file could change.
pub struct OpenChoice<'a> {
    /// The row's index.
    pub number: usize,
    pub row: &'a Row,
    pub problem: &'a str,
    pub files: Vec<FileScore<'a>>,
}

pub struct FileScore<'a> {
    pub path: &'a str,
    /// As it is shown.
    pub score: String,
    pub counts: bool,
}

pub fn open_choices(book: &Gradebook) -> Vec<OpenChoice<'_>> {
    let choices = book.rows.iter().enumerate().flat_map(|(number, row)| {
        row.marks.iter().zip(&book.columns).map(move |(mark, column)| OpenChoice {
            number,
            row,
            problem: &column.name,
            files: file_scores(mark),
        })
    });
    choices.filter(|choice| !choice.files.is_empty()).collect()
}

fn file_scores(mark: &Mark) -> Vec<FileScore<'_>> {
    let scored = mark.alternatives.iter().enumerate().map(|(at, file)| FileScore {
        path: &file.path,
        score: file.score.map_or("ungraded".into(), |it| Points::text(Some(Points::new(it)))),
        counts: at == 0 && mark.computed_score().is_some(),
    });
    scored.collect()
}

pub fn listed(files: &[FileScore]) -> String {
    let file = |FileScore { path, score, counts }: &FileScore| {
        format!("{path}: {score}{}", if *counts { " (counts)" } else { "" })
    };
    Vec::from_iter(files.iter().map(file)).join(", ")
}

/// For the teacher, who can change the choice.
pub fn choice_remark(mark: &Mark) -> Option<String> {
    let files = file_scores(mark);
    (!files.is_empty())
        .then(|| format!("The mark depends on the choice of file. {}.", listed(&files)))
}

/// A verdict's code, `missing` or `ungraded`.
pub fn label(mark: &Mark) -> &'static str {
    match mark.status {
        Status::Graded { verdict, .. } => verdict.code(),
        Status::Missing(_) => "missing",
        Status::Ungraded(_) => "ungraded",
    }
}

pub fn is_late(row: &Row) -> bool {
    row.marks.iter().any(Mark::is_late)
}

/// The score as it is shown, which is empty for an ungraded mark.
pub fn score(mark: &Mark) -> String {
    Points::text(Points::of(mark))
}

/// The total as it is shown, which is empty if any mark is ungraded.
pub fn total(book: &Gradebook, row: &Row) -> String {
    Points::text(Points::total(book, row))
}

/// The total before any penalty or adjustment.
pub fn computed_total(book: &Gradebook, row: &Row) -> String {
    Points::text(Points::weighted(book, row, Mark::computed_score))
}

/// The head of a contestant's page.
pub struct ShownTotal<'a> {
    pub score: String,
    pub full: String,
    /// What stood there before the teacher set it.
    pub overruled: Option<String>,
    pub comment: Option<&'a str>,
}

impl<'a> ShownTotal<'a> {
    pub fn of(book: &Gradebook, row: &'a Row) -> Self {
        let summed = Points::weighted(book, row, Mark::score);
        Self {
            score: total(book, row),
            full: full_total(book),
            overruled: row.adjustment.score.map(|_| overruled("total", summed)),
            comment: row.adjustment.comment.as_deref(),
        }
    }
}

pub fn full_total(book: &Gradebook) -> String {
    show_decimal(book.full_total(), 2)
}

/// Says that the teacher set a score, and what had been computed.
pub fn overruled(noun: &str, computed: Option<Points>) -> String {
    match computed {
        Some(_) => {
            format!("The teacher set this {noun}. The computed one is {}.", Points::text(computed))
        }
        None => format!("The teacher set this {noun}. None could be computed."),
    }
}

/// Equal totals share a rank, as in 1, 2, 2, 4. An empty total has none, and nor has a share.
pub fn ranks(book: &Gradebook) -> Vec<Option<usize>> {
    let totals = Vec::from_iter(book.rows.iter().map(|row| Points::total(book, row)));
    let mut sorted = totals.clone();
    sorted.sort_by(|one, other| other.cmp(one));
    let rank = |total: &Option<Points>| sorted.partition_point(|other| other > total) + 1;
    totals.iter().map(|it| (it.is_some() && book.share == Share::WHOLE).then(|| rank(it))).collect()
}

impl Points {
    pub fn of(mark: &Mark) -> Option<Self> {
        mark.score().map(Self::new)
    }

    pub fn total(book: &Gradebook, row: &Row) -> Option<Self> {
        let set = row.adjustment.score.map(|score| Self::out_of(book.full_total(), score));
        set.or_else(|| Self::weighted(book, row, Mark::score))
    }

    /// Sums the scores as they are shown.
    fn weighted(book: &Gradebook, row: &Row, score: fn(&Mark) -> Option<f64>) -> Option<Self> {
        let sum = book.weighted(row, |mark| Some(Self::new(score(mark)?).value()))?;
        Some(Self::out_of(book.full_total(), sum))
    }
}
