//! One run, for a person at a terminal.

use crate::model::RunReport;

/// `repeat` is the command that repeats the first failure.
pub fn run(report: &RunReport, repeat: Option<&str>) -> String {
    todo!()
}
