//! `index.html`, the teacher's page.
//!
//! Each contestant's details lie in a `<noscript>` element. A browser that runs scripts keeps that
//! as plain text until the contestant is opened, so a large class loads quickly; any other shows it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use askama::Template;

use super::class::{Class, FEEDBACK_FOLDER, SIMILAR_FILE};
use super::lateness::{disputed, untimed};
use super::listing::Listing;
use super::marks::{
    OpenChoice, ShownTotal, full_total, ignored, is_late, label, open_choices, score, total,
    ungraded,
};
use super::overview::{self, CloseCall, FailedCase, Failures, IdenticalGroup, Scores, some_names};
use super::section::{Appeal, ProblemSection, Reader, css_class};
use super::similar::NamedPair;
use super::sources;
use crate::model::{
    Column, Fault, Gradebook, Ignored, Row, RunReport, Share, counted, shell_word, show_moment,
};

const HARDEST_CASES: usize = 6;
/// Past this many results, each shows fewer failures and only links to its source, so that the page stays small.
const LARGE_CLASS: usize = 1000;

#[derive(Template)]
#[template(path = "index.html", config = "src/report/grading/askama.toml")]
struct Index<'a> {
    book: &'a Gradebook,
    totals: Scores,
    problems: Vec<ProblemCard<'a>>,
    ungraded: BTreeMap<&'a str, Vec<&'a Row>>,
    choices: Vec<OpenChoice<'a>>,
    untimed: Vec<&'a Row>,
    disputed: Vec<&'a Row>,
    close_calls: &'a [CloseCall<'a>],
    pairs: Vec<NamedPair<'a>>,
    ranks: &'a [Option<usize>],
    identical: &'a [IdenticalGroup<'a>],
    /// The contestants' own files, then all others.
    ignored: [Vec<&'a Ignored>; 2],
}

struct ProblemCard<'a> {
    column: &'a Column,
    scores: Scores,
    missing: usize,
    bars: Vec<Bar>,
    runs: usize,
    hardest: Vec<&'a FailedCase>,
}

struct Bar {
    from: usize,
    count: usize,
    percent: usize,
}

#[derive(Template)]
#[template(path = "details.html", config = "src/report/grading/askama.toml")]
struct Details<'a> {
    number: usize,
    row: &'a Row,
    page: &'a str,
    total: ShownTotal<'a>,
    sections: Vec<ProblemSection<'a>>,
}

pub fn write(
    class: &Class,
    failures: &[Failures],
    close_calls: &[CloseCall],
    mut file: &mut dyn Write,
) -> io::Result<()> {
    let book = class.book;
    let problems = (book.columns.iter().zip(failures).enumerate())
        .map(|(at, (column, failures))| ProblemCard::new(book, at, column, failures));
    let ignored = ignored(book);
    let owned = |wanted: bool| {
        let files = ignored.iter().filter(|(_, row)| row.is_some() == wanted);
        files.map(|&(file, _)| file).collect()
    };
    let index = Index {
        book,
        totals: Scores::of_totals(book),
        problems: problems.collect(),
        ungraded: ungraded(book),
        choices: open_choices(book),
        untimed: untimed(book),
        disputed: disputed(book),
        close_calls,
        pairs: class.similar.iter().map(|pair| NamedPair::of(book, pair)).collect(),
        ranks: &class.ranks,
        identical: &class.identical.groups,
        ignored: [true, false].map(owned),
    };
    index.write_into(&mut file)?;

    for (number, (row, page)) in book.rows.iter().zip(&class.pages).enumerate() {
        let sections = sections(class, number).map_err(io::Error::other)?;
        Details { number, row, page, total: ShownTotal::of(book, row), sections }
            .write_into(&mut file)?;
    }
    writeln!(file, "\n</body>\n</html>")
}

fn sections<'a>(class: &Class<'a>, number: usize) -> Result<Vec<ProblemSection<'a>>, Fault> {
    let (book, row) = (class.book, &class.book.rows[number]);
    let section = |(at, report)| {
        let appeal = appeal(class, number, at, &report);
        let mut section = ProblemSection::new(
            &book.columns[at],
            &row.marks[at],
            report,
            Reader::Teacher,
            book.contest_scoring,
        );
        section.remarks.extend(class.identical.remark(row, at));
        section.appeal = appeal;
        if book.rows.len() * book.columns.len() > LARGE_CLASS {
            section.shorten(2, 10);
        } else {
            section.listings = class.sources(&row.marks[at])?.iter().map(Listing::of).collect();
        }
        Ok(section)
    };
    class.reports(row)?.into_iter().enumerate().map(section).collect()
}

/// The command names the first case that failed, or else the first of all.
fn appeal(class: &Class, row: usize, column: usize, report: &RunReport) -> Option<Appeal> {
    let path =
        sources::path_of(class, row, column, class.book.rows[row].marks[column].files.first()?)?;
    let case =
        report.cases.iter().find(|case| case.verdict.is_rejection()).or(report.cases.first());
    let case = case.map(|case| format!(" --case {}", shell_word(&case.id))).unwrap_or_default();
    let (program, flags) =
        (shell_word(class.out_for_reader.join(&path)), &class.book.columns[column].run_flags);
    Some(Appeal {
        link: path.to_string_lossy().into(),
        command: format!("judge run {program} {flags}{case}"),
    })
}

impl Index<'_> {
    const LISTED_POINTS: usize = 10;
    const LISTED_FILES: usize = 2000;
    /// Past this many rows, the browser lays out only those in view.
    const LONG_TABLE: usize = 200;

    fn heading(&self) -> String {
        match self.book.share {
            Share::WHOLE => "Marks".into(),
            share => format!("Marks: share {share}"),
        }
    }

    fn has_ids(&self) -> bool {
        self.book.rows.iter().any(|row| row.contestant.id.is_some())
    }
}

impl<'a> ProblemCard<'a> {
    fn new(book: &Gradebook, at: usize, column: &'a Column, failures: &'a Failures) -> Self {
        let scores = Scores::of_column(book, at);
        let bins = scores.bins();
        let tallest = bins.into_iter().max().unwrap_or(0).max(1);
        let bar = |(bin, count)| Bar { from: bin * 10, count, percent: count * 100 / tallest };
        Self {
            column,
            scores,
            missing: overview::missing(book, at),
            bars: bins.into_iter().enumerate().map(bar).collect(),
            runs: failures.runs,
            hardest: failures.hardest().into_iter().take(HARDEST_CASES).collect(),
        }
    }
}
