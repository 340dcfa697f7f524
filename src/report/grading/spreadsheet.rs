//! `gradebook.csv`, for Excel and LibreOffice.

use std::io::{self, Write};

use unicode_normalization::UnicodeNormalization;

use super::class::{Class, FEEDBACK_FOLDER};
use super::lateness::submitted;
use super::marks::{computed_total, is_late, label, score, total};
use crate::model::{Gradebook, Mark, Row, clip, show_decimal};

/// Without it, Excel takes the file for the system's own code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A cell holds 32,767 characters at most.
const MAX_NOTES: usize = 4000;

/// A small CSV. Whoever makes the rows escapes the cells that contestants wrote.
pub fn spreadsheet_of(
    header: &[&str],
    mut rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    table.write_record(header)?;
    rows.try_for_each(|row| table.write_record(row))?;
    table.into_inner().map_err(|error| error.into_error())
}

pub fn write(class: &Class, file: &mut dyn Write) -> io::Result<()> {
    file.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(file);
    let mut write =
        |cells: Vec<String>| table.write_record(cells.iter().map(|cell| escape_formulas(cell)));
    let problems = || class.book.columns.iter().map(|column| column.name.clone());

    let mut header = vec!["contestant".to_owned()];
    header.extend(problems());
    header.extend(["total", "id", "late"].map(String::from));
    header.extend(problems().map(|name| name + " verdict"));
    header.extend(["notes", "feedback", "rank"].map(String::from));
    let course_columns = course_columns(class.book);
    header.extend(course_columns.iter().map(|(heading, _)| heading.to_string()));
    write(header)?;

    for (at, (row, page)) in class.book.rows.iter().zip(&class.pages).enumerate() {
        let notes = problems().enumerate().filter_map(|(at, name)| {
            let notes = class.remarks(row, at);
            (!notes.is_empty()).then(|| format!("{name}: {}", notes.join(" ").replace('\n', " ")))
        });
        let mut cells = vec![row.contestant.name.clone()];
        cells.extend(row.marks.iter().map(score));
        cells.push(total(class.book, row));
        cells.push(row.contestant.id.clone().unwrap_or_default());
        cells.push(if is_late(row) { "late" } else { "" }.into());
        cells.extend(row.marks.iter().map(|mark| label(mark).to_owned()));
        cells.push(clip(&notes.collect::<Vec<_>>().join(" "), MAX_NOTES));
        cells.push(format!("{FEEDBACK_FOLDER}/{page}"));
        cells.push(class.ranks[at].map(|rank| rank.to_string()).unwrap_or_default());
        cells.extend(course_columns.iter().map(|(_, cells)| cells[at].clone()));
        write(cells)?;
    }
    table.flush()
}

/// Each heading with its cells. A column that would be empty is left out.
fn course_columns(book: &Gradebook) -> Vec<(&'static str, Vec<String>)> {
    let column = |heading, cell: &dyn Fn(&Row) -> Option<String>| {
        (heading, Vec::from_iter(book.rows.iter().map(|row| cell(row).unwrap_or_default())))
    };
    let comments = |row: &Row| {
        Some(clip(&Vec::from_iter(row.comments()).join(" ").replace('\n', " "), MAX_NOTES))
    };
    let penalty =
        |row: &Row| row.marks.iter().map(Mark::penalty).filter(|&it| it > 0.0).reduce(f64::max);
    let mut columns = vec![
        column("computed total", &|row| {
            Some(computed_total(book, row)).filter(|it| *it != total(book, row))
        }),
        column("submitted", &submitted),
        column("penalty %", &|row| penalty(row).map(|percent| show_decimal(percent, 2))),
        column("comment", &comments),
        column("handed in as", &|row| row.handed_in_as.clone()),
    ];
    columns.retain(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
    columns
}

/// Puts an apostrophe wherever a formula could start. That includes after a semicolon, where a
/// spreadsheet in a European locale starts a new cell.
pub fn escape_formulas(cell: &str) -> String {
    let piece = |piece: &str| {
        // Excel in East Asia takes the full-width signs for the plain ones.
        let first = piece.nfkc().find(|&c| !c.is_whitespace() && c != '"');
        let guard = if matches!(first, Some('=' | '+' | '-' | '@')) { "'" } else { "" };
        format!("{guard}{piece}")
    };
    cell.split(';').map(piece).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::escape_formulas;

    #[test]
    fn no_cell_can_start_a_formula() {
        for formula in ["=1+1", "+1", "-1+1", "@SUM(1)", " =1", "\"=1", "＝1"] {
            assert_eq!(escape_formulas(formula), format!("'{formula}"));
            assert_eq!(escape_formulas(&format!("a;{formula}")), format!("a;'{formula}"));
        }
        assert_eq!(escape_formulas("Anne-Marie; 92.31"), "Anne-Marie; 92.31");
    }
}
