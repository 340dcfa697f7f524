//! The JSON that users script against.

use serde::Serialize;

use crate::model::RunReport;

/// The public object for one run.
pub fn run(report: &RunReport) -> impl Serialize + '_ {}
