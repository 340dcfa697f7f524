//! A class's marks become a spreadsheet, JSON and pages. Results are fetched one contestant at a
//! time, so that memory does not grow with the class.

mod class;
mod feedback;
mod feedback_zip;
mod index;
mod json;
mod lateness;
mod listing;
mod marks;
mod names;
mod overview;
mod section;
mod similar;
mod sources;
mod spreadsheet;
mod terminal;
mod upload;

use std::io;
use std::path::Path;

use crate::files::atomic;
use crate::model::{Fault, Gradebook, SimilarPair};
use class::{Class, FEEDBACK_FOLDER, INDEX_FILE, SIMILAR_FILE};
pub use class::{RESULTS_FILE, SPREADSHEET_FILE, Stored};
pub use listing::Listing;
use overview::{CloseCall, Failures};
pub use section::{ProblemSection, Reader, verdict_class};
pub use spreadsheet::{escape_formulas, spreadsheet_of};
pub use terminal::summary;

/// What every page has, the server's too.
pub const STYLE_SHEET: &str = include_str!("templates/page.css");

/// The same bytes as [`publish`] puts in [`SPREADSHEET_FILE`].
pub fn spreadsheet(book: &Gradebook, stored: Stored) -> io::Result<Vec<u8>> {
    let mut table = Vec::new();
    spreadsheet::write(&Class::new(book, &[], stored, Path::new("")), &mut table).map(|()| table)
}

/// Writes every output into `out`, each whole or not at all.
pub fn publish(
    book: &Gradebook,
    similar: &[SimilarPair],
    stored: Stored,
    out: &Path,
    out_for_reader: &Path,
) -> Result<(), Fault> {
    let class = Class { out_for_reader, ..Class::new(book, similar, stored, out) };
    atomic::write_with(&out.join(SPREADSHEET_FILE), |file| spreadsheet::write(&class, file))?;
    atomic::write_with(&out.join(RESULTS_FILE), |file| json::write(&class, file))?;

    let pages = feedback::PageFolder::open(out.join(FEEDBACK_FOLDER))?;
    let (mut failures, mut close_calls) =
        (vec![Failures::default(); book.columns.len()], Vec::new());
    for (number, (row, page)) in book.rows.iter().zip(&class.pages).enumerate() {
        let reports = class.reports(row)?;
        failures.iter_mut().zip(&reports).for_each(|(failures, report)| failures.add(report));
        close_calls.extend(CloseCall::all_of(book, number, &reports));
        pages.write(page, &class, row, reports)?;
    }
    pages.remove_all_but(&class.pages)?;
    upload::publish(book, out)?;
    feedback_zip::publish(&class)?;
    sources::publish(&class)?;
    atomic::write_with(&out.join(SIMILAR_FILE), |file| similar::write(&class, file))?;
    atomic::write_with(&out.join(INDEX_FILE), |file| {
        index::write(&class, &failures, &close_calls, file)
    })
}
