//! Turns case results into a score.

use super::{CaseResult, Problem};

/// Out of 100. `None` when a case that did not run could change it, or no case carries points.
/// `results` may cover only some of the problem's cases.
pub fn score(problem: &Problem, results: &[CaseResult]) -> Option<f64> {
    None
}
