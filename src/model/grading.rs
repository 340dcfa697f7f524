//! A class's marks. The serde form is the stored one. What it skips is filled in by `course`, from
//! the course's records, each time that the marks are published.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{
    Adjustment, ContestScoring, CourseRecords, Digest, Feedback, FileTime, Lateness, Site,
    StoredFile, Upload, Verdict, without_accents,
};

/// The key of [`Gradebook::settings`] that every release shares.
pub const VERSION_SETTING: &str = "the version of judge";

/// Everything that the outputs show, but for the results of single cases, which stay in the store.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gradebook {
    pub share: Share,
    /// All that decides marks, each by the words that name it when two shares disagree.
    pub settings: BTreeMap<String, Digest>,
    pub feedback: Feedback,
    pub columns: Vec<Column>,
    /// In the order of their contestants.
    pub rows: Vec<Row>,
    /// Files that belong to no contestant.
    pub ignored: Vec<Ignored>,
    #[serde(default)]
    pub course: CourseRecords,
    /// The sources that everyone was given.
    #[serde(default)]
    pub starter: Vec<StoredFile>,
    /// The hand-ins that match nobody on the class list, or several people, each with the reason.
    #[serde(skip)]
    pub unmatched: Vec<(Contestant, String)>,
    #[serde(skip)]
    pub upload: Option<Upload>,
    /// `None` for a class that was graded.
    #[serde(skip)]
    pub contest_scoring: Option<ContestScoring>,
}

/// A problem that was graded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub title: String,
    /// Its cases, limits and points, in a sentence.
    pub rules: String,
    /// In the total.
    #[serde(default = "usual_weight")]
    pub weight: f64,
    /// The words after the program with which `judge run` judges as the class was judged.
    #[serde(default)]
    pub run_flags: String,
}

fn usual_weight() -> f64 {
    1.0
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub contestant: Contestant,
    /// One for each column.
    pub marks: Vec<Mark>,
    pub ignored: Vec<Ignored>,
    /// The one that named its files, and so gave it its id.
    #[serde(default)]
    pub site: Option<Site>,
    /// Where the class list has another name for it.
    #[serde(skip)]
    pub handed_in_as: Option<String>,
    /// Of the total.
    #[serde(skip)]
    pub adjustment: Adjustment,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Contestant {
    /// Printable.
    pub name: String,
    /// The course site's.
    pub id: Option<String>,
}

/// One contestant's mark for one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub status: Status,
    pub file: Option<MarkedFile>,
    /// How the file was chosen. Nothing here comes from a secret case.
    pub remarks: Vec<String>,
    /// Where the store keeps the result.
    pub result: Option<Digest>,
    /// Every file that could be the hand-in, `file` first. Empty unless their scores differ.
    #[serde(default)]
    pub alternatives: Vec<Alternative>,
    /// The program's files, the main one first.
    #[serde(default)]
    pub files: Vec<StoredFile>,
    #[serde(skip)]
    pub lateness: Option<Lateness>,
    #[serde(skip)]
    pub adjustment: Adjustment,
}

/// A file that could be the hand-in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alternative {
    /// Printable, and from the top of the hand-ins.
    pub path: String,
    /// `None` if it could not be graded.
    pub score: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Status {
    Graded {
        verdict: Verdict,
        score: f64,
    },
    /// Nothing was handed in that could be a program for it, which scores 0. The reason is fit for the contestant.
    Missing(String),
    /// We could not grade it, which is never a 0. The reason is for the teacher only.
    Ungraded(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MarkedFile {
    /// Printable, and from the top of the hand-ins.
    pub path: String,
    /// Printable, and as the contestant named it.
    pub name: String,
    pub late: bool,
    /// Equal for files that are identical but for white space. `None` for a blank one.
    pub likeness: Option<Digest>,
    #[serde(default)]
    pub time: Option<FileTime>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ignored {
    pub path: String,
    pub reason: String,
}

/// What one run did, in hand-ins.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub judged: usize,
    /// Their results were in the store.
    pub unchanged: usize,
    /// They failed, and seem to need `--file-io`.
    pub open_named_files: usize,
}

impl Gradebook {
    pub fn is_complete(&self) -> bool {
        self.rows.iter().all(|row| self.total(row).is_some())
    }

    pub fn total(&self, row: &Row) -> Option<f64> {
        row.adjustment.score.or_else(|| self.weighted(row, Mark::score))
    }

    /// `None` if any mark has no score.
    pub fn weighted(&self, row: &Row, score: impl Fn(&Mark) -> Option<f64>) -> Option<f64> {
        row.marks
            .iter()
            .zip(&self.columns)
            .map(|(mark, column)| Some(score(mark)? * column.weight))
            .sum()
    }

    pub fn full_total(&self) -> f64 {
        Column::full_total(&self.columns)
    }
}

impl Column {
    pub fn full_total<'a>(columns: impl IntoIterator<Item = &'a Self>) -> f64 {
        columns.into_iter().map(|column| 100.0 * column.weight).sum()
    }
}

impl Status {
    pub fn nothing_handed_in() -> Self {
        Self::Missing("Nothing was handed in.".into())
    }
}

impl Row {
    pub fn new(contestant: Contestant, marks: Vec<Mark>) -> Self {
        let (ignored, site, handed_in_as, adjustment) = Default::default();
        Self { contestant, marks, ignored, site, handed_in_as, adjustment }
    }

    /// Whether the teacher set one of its scores, or its total.
    pub fn is_overruled(&self) -> bool {
        self.adjustments().any(|it| it.score.is_some())
    }

    fn adjustments(&self) -> impl Iterator<Item = &Adjustment> {
        self.marks.iter().map(|mark| &mark.adjustment).chain([&self.adjustment])
    }

    /// The teacher's, on each mark and then on the total.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.adjustments().filter_map(|it| it.comment.as_deref())
    }
}

impl Mark {
    pub fn new(status: Status, file: Option<MarkedFile>) -> Self {
        let (remarks, result, alternatives, files, lateness, adjustment) = Default::default();
        Self { status, file, remarks, result, alternatives, files, lateness, adjustment }
    }

    /// The one that counts: the teacher's, or else the computed one less any penalty.
    pub fn score(&self) -> Option<f64> {
        let after_penalty = |score: f64| score - score * self.penalty() / 100.0;
        self.adjustment.score.or(self.computed_score().map(after_penalty))
    }

    /// What the program earned.
    pub fn computed_score(&self) -> Option<f64> {
        match self.status {
            Status::Graded { score, .. } => Some(score),
            Status::Missing(_) => Some(0.0),
            Status::Ungraded(_) => None,
        }
    }

    /// In percent.
    pub fn penalty(&self) -> f64 {
        self.lateness.as_ref().map_or(0.0, |lateness| lateness.penalty)
    }

    /// By its time where that is known, and otherwise by the course site's word.
    pub fn is_late(&self) -> bool {
        match &self.lateness {
            Some(Lateness { submitted: Some(_), late_by, .. }) => late_by.is_some(),
            _ => self.file.as_ref().is_some_and(|file| file.late),
        }
    }
}

impl Contestant {
    /// Sorts as a class list does: whatever the letter case and accents, and 2 before 10.
    pub fn sort_key(&self) -> (String, Self) {
        let plain = without_accents(&self.name);
        let runs = plain.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|run| {
            let text = String::from_iter(run);
            if run[0].is_ascii_digit() { format!("{text:0>20}") } else { text }
        });
        (runs.collect::<String>(), self.clone())
    }
}

impl fmt::Display for Contestant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.id {
            Some(id) => write!(f, "{} ({id})", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// One of the parts into which a class is split between machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// From 1.
    pub index: u32,
    pub count: u32,
}

impl Share {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
    const MOST: u32 = 10_000;

    /// Depends on the contestant alone, so that a late hand-in moves nobody to another share.
    pub fn holds(self, contestant: &Contestant) -> bool {
        let fold = |rest: u64, &byte: &u8| (rest * 256 + u64::from(byte)) % u64::from(self.count);
        Digest::of(contestant).0.iter().fold(0, fold) + 1 == u64::from(self.index)
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        match numbers {
            Some((_, count)) if count > Self::MOST => {
                Err(format!("a class can be split into {} shares at most", Self::MOST))
            }
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, such as 2/8".into()),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> Contestant {
        Contestant { name: name.into(), id: None }
    }

    #[test]
    fn each_contestant_is_in_one_share_and_the_shares_are_even() {
        let class: Vec<_> = (0..700).map(|number| named(&format!("s{number}"))).collect();
        let shares: Vec<_> = (1..=7).map(|index| Share { index, count: 7 }).collect();
        for contestant in &class {
            assert_eq!(shares.iter().filter(|share| share.holds(contestant)).count(), 1);
        }
        for share in shares {
            assert!((70..130).contains(&class.iter().filter(|one| share.holds(one)).count()));
        }
    }

    #[test]
    fn contestants_sort_as_on_a_class_list() {
        let mut class = ["Zoe", "s10", "Émile", "s2", "adam", "Fay"].map(named);
        class.sort_by_key(Contestant::sort_key);
        assert_eq!(class.map(|one| one.name), ["adam", "Émile", "Fay", "s2", "s10", "Zoe"]);
    }
}
