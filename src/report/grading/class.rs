//! What the outputs are called, and what they are made from.

use std::path::Path;

use super::marks::{choice_remark, ranks, reason};
use super::names::file_stems;
use super::overview::IdenticalHandIns;
use crate::files::text;
use crate::model::{
    Column, Digest, Fault, Gradebook, Mark, Row, RunReport, SimilarPair, SourceText, Status,
    Verdict,
};

pub const RESULTS_FILE: &str = "results.json";
pub const SPREADSHEET_FILE: &str = "gradebook.csv";
pub const INDEX_FILE: &str = "index.html";
pub const FEEDBACK_FOLDER: &str = "feedback";
pub const SIMILAR_FILE: &str = "similar.html";
pub const SOURCES_FOLDER: &str = "sources";
pub const UPLOAD_FILE: &str = "upload.csv";
pub const FEEDBACK_ZIP: &str = "feedback.zip";

/// Gives what the store keeps under a key.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub report: &'a dyn Fn(Digest) -> Result<RunReport, Fault>,
    pub file: &'a (dyn Fn(Digest) -> Result<Vec<u8>, Fault> + Sync),
}

/// A gradebook, with what several outputs need.
pub struct Class<'a> {
    pub book: &'a Gradebook,
    pub similar: &'a [SimilarPair],
    pub stored: Stored<'a>,
    pub out: &'a Path,
    /// What a command on a page calls that folder.
    pub out_for_reader: &'a Path,
    pub identical: IdenticalHandIns<'a>,
    pub ranks: Vec<Option<usize>>,
    /// For each row, what its files and folders are called.
    pub row_stems: Vec<String>,
    /// Likewise for each column.
    pub column_stems: Vec<String>,
    /// For each row, the name of its page in [`FEEDBACK_FOLDER`].
    pub pages: Vec<String>,
}

impl<'a> Class<'a> {
    pub fn new(
        book: &'a Gradebook,
        similar: &'a [SimilarPair],
        stored: Stored<'a>,
        out: &'a Path,
    ) -> Self {
        let row_stems = file_stems(book.rows.iter().map(|row| &row.contestant));
        let column_stems = file_stems(book.columns.iter().map(|column| &column.name));
        let pages = row_stems.iter().map(|stem| format!("{stem}.html")).collect();
        let (identical, ranks) = (IdenticalHandIns::new(book), ranks(book));
        Self {
            book,
            similar,
            stored,
            out,
            out_for_reader: out,
            identical,
            ranks,
            row_stems,
            column_stems,
            pages,
        }
    }

    pub fn sources(&self, mark: &Mark) -> Result<Vec<SourceText>, Fault> {
        text::of_sources(&mark.files, self.stored.file)
    }

    /// Fetches the row's report for each problem, and gives it the mark's path, score and verdict.
    pub fn reports(&self, row: &Row) -> Result<Vec<RunReport>, Fault> {
        let report = |(mark, column): (&Mark, &Column)| {
            let mut report = match mark.result {
                Some(key) => (self.stored.report)(key)?,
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

    /// All that the teacher is told about one mark.
    pub fn remarks(&self, row: &Row, column: usize) -> Vec<String> {
        let mark = &row.marks[column];
        let remarks =
            reason(mark).into_iter().chain(choice_remark(mark)).chain(mark.remarks.iter().cloned());
        remarks.chain(self.identical.remark(row, column)).collect()
    }
}
