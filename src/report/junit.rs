//! JUnit XML.

use crate::model::RunReport;

pub fn run(report: &RunReport) -> String {
    todo!()
}
