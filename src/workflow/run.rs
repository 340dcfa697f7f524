//! One program on a list of cases.

use super::Progress;
use crate::evaluate::Attempt;
use crate::model::{Case, CaseResult, RunReport};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    AtFirstFailure,
    AfterThreeTimeouts,
    Never,
}

/// One result a case, in case order; those after the stop are SKIPPED. The first failure has full detail.
pub fn judge_cases(
    attempt: Attempt,
    cases: &[&Case],
    stop: Stop,
    jobs: usize,
    progress: &dyn Progress,
) -> Vec<CaseResult> {
    todo!()
}

/// The verdict, the score and the notes that follow from `cases`.
pub fn conclude(attempt: Attempt, program: &str, cases: Vec<CaseResult>) -> RunReport {
    todo!()
}
