//! A class's marks become a spreadsheet, JSON and pages. Results are fetched one contestant at a
//! time, so that memory does not grow with the class.

mod dossier;
mod feedback;
mod index;
mod json;
mod overview;
mod spreadsheet;
mod terminal;

use std::collections::BTreeMap;
use std::path::Path;

use crate::files::atomic;
use crate::model::{
    Column, Digest, Fault, Gradebook, Ignored, Mark, Row, RunReport, Status, Verdict,
};
use overview::{Failures, Twins};
pub use terminal::summary;

pub const RESULTS_FILE: &str = "results.json";
const SPREADSHEET_FILE: &str = "gradebook.csv";
const INDEX_FILE: &str = "index.html";
const FEEDBACK_FOLDER: &str = "feedback";

/// Gives the report that the store keeps under a key.
pub type Fetch<'a> = &'a dyn Fn(Digest) -> Result<RunReport, Fault>;

/// A gradebook, with what several outputs need.
struct Class<'a> {
    book: &'a Gradebook,
    fetch: Fetch<'a>,
    twins: Twins<'a>,
    /// For each row, the name of its page in [`FEEDBACK_FOLDER`].
    pages: Vec<String>,
}

/// Writes every output into `out`, each whole or not at all.
pub fn publish(book: &Gradebook, fetch: Fetch, out: &Path) -> Result<(), Fault> {
    let class = Class { book, fetch, twins: Twins::new(book), pages: feedback::page_names(book) };
    atomic::write_with(&out.join(SPREADSHEET_FILE), |file| spreadsheet::write(&class, file))?;
    atomic::write_with(&out.join(RESULTS_FILE), |file| json::write(&class, file))?;

    let pages = feedback::Folder::open(out.join(FEEDBACK_FOLDER))?;
    let mut failures = vec![Failures::default(); book.columns.len()];
    for (row, page) in book.rows.iter().zip(&class.pages) {
        let reports = class.reports(row)?;
        failures.iter_mut().zip(&reports).for_each(|(failures, report)| failures.add(report));
        pages.write(page, book, row, reports)?;
    }
    pages.remove_all_but(&class.pages)?;
    atomic::write_with(&out.join(INDEX_FILE), |file| index::write(&class, &failures, file))
}

impl Class<'_> {
    /// One a problem, with the path and the score of the mark.
    fn reports(&self, row: &Row) -> Result<Vec<RunReport>, Fault> {
        let report = |(mark, column): (&Mark, &Column)| {
            let mut report = match mark.result {
                Some(key) => (self.fetch)(key)?,
                None => RunReport::of("", Vec::new()),
            };
            report.problem = Some(column.name.clone());
            report.program = mark.file.as_ref().map(|file| file.path.clone()).unwrap_or_default();
            report.score = mark.score();
            report.verdict = match mark.status {
                Status::Graded { verdict, .. } => verdict,
                Status::Missing(_) => Verdict::Skipped,
                Status::Ungraded(_) => Verdict::JudgeError,
            };
            Ok(report)
        };
        row.marks.iter().zip(&self.book.columns).map(report).collect()
    }
}

/// Every file that was not graded, by path, with whose it is.
fn ignored(book: &Gradebook) -> Vec<(&Ignored, Option<&Row>)> {
    let owned =
        book.rows.iter().flat_map(|row| row.ignored.iter().map(move |file| (file, Some(row))));
    let mut all: Vec<_> = book.ignored.iter().map(|file| (file, None)).chain(owned).collect();
    all.sort_by_key(|&(file, _)| file);
    all
}

/// Each reason for an empty cell, with the contestants whom it concerns.
fn ungraded(book: &Gradebook) -> BTreeMap<&str, Vec<&Row>> {
    let mut reasons: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in &book.rows {
        for mark in &row.marks {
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
fn reason(mark: &Mark) -> Option<String> {
    match &mark.status {
        Status::Graded { .. } => None,
        Status::Missing(reason) => Some(reason.clone()),
        Status::Ungraded(reason) => Some(format!("Not graded: {reason}")),
    }
}

/// A verdict's code, `missing` or `ungraded`.
fn label(mark: &Mark) -> &'static str {
    match mark.status {
        Status::Graded { verdict, .. } => verdict.code(),
        Status::Missing(_) => "missing",
        Status::Ungraded(_) => "ungraded",
    }
}

fn is_late(row: &Row) -> bool {
    row.marks.iter().any(|mark| mark.file.as_ref().is_some_and(|file| file.late))
}

/// A score as people see it: in hundredths, and 100 only if it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Points(u64);

impl Points {
    const FULL: Self = Self(10_000);

    fn new(score: f64) -> Self {
        let rounded = Self((score * 100.0).round() as u64);
        if score < 100.0 { rounded.min(Self(Self::FULL.0 - 1)) } else { rounded }
    }

    fn of(mark: &Mark) -> Option<Self> {
        mark.score().map(Self::new)
    }

    /// The sum of the scores as they are shown.
    fn total(row: &Row) -> Option<Self> {
        row.marks.iter().map(|mark| Some(Self::of(mark)?.0)).sum::<Option<u64>>().map(Self)
    }

    /// Empty for `None`.
    fn text(points: Option<Self>) -> String {
        points.map(|points| (points.0 as f64 / 100.0).to_string()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_full_score_is_shown_as_100() {
        let shown = [0.0, 100.0 * 12.0 / 13.0, 99.999, 100.0]
            .map(|score| Points::text(Some(Points::new(score))));
        assert_eq!(shown, ["0", "92.31", "99.99", "100"]);
    }
}
