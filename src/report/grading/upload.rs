//! `upload.csv`: the course site's own file, with the marks filled in.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use askama::filters::{Escaper, Html};

use super::class::UPLOAD_FILE;
use super::marks::{label, score};
use super::spreadsheet::{BYTE_ORDER_MARK, escape_formulas};
use crate::files::atomic;
use crate::model::{
    Column, Fault, Gradebook, Mark, Points, Row, Site, SiteSheet, Step, Upload, show_decimal,
};

/// Around our part of a comment. What a teacher wrote before or after it is kept.
const COMMENT_START: &str = "[Judged: ";
const COMMENT_END: char = ']';

pub fn publish(book: &Gradebook, out: &Path) -> Result<(), Fault> {
    match &book.upload {
        Some(upload) => {
            atomic::write_with(&out.join(UPLOAD_FILE), |file| write(book, upload, file))
        }
        None => set_aside(out, UPLOAD_FILE),
    }
}

/// A file of an earlier run must not be uploaded in place of today's marks.
pub fn set_aside(out: &Path, name: &str) -> Result<(), Fault> {
    match fs::rename(out.join(name), out.join(format!("outdated-{name}"))) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        renamed => renamed.step(format_args!("set {} aside", out.join(name).display())),
    }
}

fn write(
    book: &Gradebook,
    Upload { sheet, rows, .. }: &Upload,
    file: &mut dyn Write,
) -> io::Result<()> {
    let mut records = sheet.records.clone();
    for &(record, row) in rows {
        let (cells, row) = (&mut records[record], &book.rows[row]);
        let Some(total) = Points::total(book, row) else {
            // Moodle passes over an empty cell. Canvas would erase the mark that it has.
            if sheet.site == Site::Moodle {
                cells[sheet.grade_column].clear();
            }
            continue;
        };
        // Both sites read a decimal point in every language.
        let full = Points::out_of(book.full_total(), book.full_total());
        let scaled = total.value() / full.value() * sheet.maximum;
        cells[sheet.grade_column] = Points::text(Some(Points::out_of(sheet.maximum, scaled)));
        if let Some(at) = sheet.comment_column {
            cells[at] = comment(book, row, &cells[at]);
        }
    }
    // Canvas wants the first heading as it is, and Moodle drops the mark.
    if sheet.site == Site::Moodle {
        file.write_all(BYTE_ORDER_MARK.as_bytes())?;
    }
    let mut table = csv::Writer::from_writer(file);
    table.write_record(&records[0])?;
    for cells in &records[1..] {
        table.write_record(cells.iter().enumerate().map(|(at, cell)| guarded(sheet, at, cell)))?;
    }
    table.flush()
}

/// Keeps a student's text from acting in a spreadsheet or an importer. No cell that is imported changes.
fn guarded(sheet: &SiteSheet, column: usize, cell: &str) -> String {
    let is_a_students_text = match sheet.site {
        Site::Moodle => column > 0 && Some(column) != sheet.comment_column && cell != "-",
        Site::Canvas => column == 0 || sheet.records[0][column] == "FirstName",
    };
    let cell = if is_a_students_text { escape_formulas(cell) } else { cell.into() };
    match sheet.site {
        // Its reader takes a backslash before a quote for an escape.
        Site::Moodle => cell.replace("\\\"", "\\ \"") + if cell.ends_with('\\') { " " } else { "" },
        Site::Canvas => cell,
    }
}

/// Moodle gives a comment out as text, and takes it in as HTML.
fn comment(book: &Gradebook, row: &Row, earlier: &str) -> String {
    let problem = |(column, mark): (&Column, &Mark)| {
        let why = match (mark.adjustment.score, mark.penalty()) {
            (Some(_), _) => "set by the teacher".into(),
            (None, 0.0) => label(mark).into(),
            (None, penalty) => {
                format!("{}, {}% off for lateness", label(mark), show_decimal(penalty, 2))
            }
        };
        let score = mark.score().map(|_| format!(" {}/100", score(mark)));
        format!("{}{} ({why})", column.name, score.unwrap_or_default())
    };
    let problems = Vec::from_iter(book.columns.iter().zip(&row.marks).map(problem)).join(", ");
    let overruled = if row.adjustment.score.is_some() { " The teacher set the total." } else { "" };
    let summary = format!("{problems}.{overruled}");
    let ours = Vec::from_iter([&*summary].into_iter().chain(row.comments())).join("\n");
    let ours =
        format!("{COMMENT_START}{}{COMMENT_END}", ours.replace('[', "(").replace(COMMENT_END, ")"));
    let (before, rest) = earlier.split_once(COMMENT_START).unwrap_or((earlier, ""));
    let after = rest.split_once(COMMENT_END).map_or("", |it| it.1);
    let parts = [before.trim(), &ours, after.trim()].into_iter().filter(|it| !it.is_empty());
    let mut html = String::new();
    let _ = Html.write_escaped_str(&mut html, &Vec::from_iter(parts).join("\n"));
    html.replace('\\', "&#92;").replace('\n', " <br>")
}
