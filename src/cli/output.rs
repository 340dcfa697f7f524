//! Stdout holds only the report; everything else goes to stderr.

use super::Exit;
use super::options::Format;
use crate::model::{Error, RunReport};

/// Writes to stdout, stripping colour where it is unwanted. A closed pipe is no error; a full disk is.
pub fn print(text: &str) -> Result<(), Error> {
    anstream::print!("{text}");
    Ok(())
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), Error> {
    todo!()
}

/// Prints a run in `format`, and gives its exit code.
pub(super) fn print_run(
    report: &RunReport,
    format: Format,
    repeat: Option<&str>,
) -> Result<Exit, Error> {
    todo!()
}

pub fn warn(text: &str) {}

pub(super) fn fail(error: &Error) -> Exit {
    eprintln!("error: {error:?}");
    Exit::Usage
}
