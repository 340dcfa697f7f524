//! Finds the smallest input that fails in the same way.

use std::time::Duration;

use super::Progress;
use crate::evaluate::Attempt;
use crate::model::RunReport;

/// After a WA or RE, fills in `smallest_failure` and adds its notes. Otherwise does nothing.
pub fn shrink_first_failure(
    attempt: Attempt,
    report: &mut RunReport,
    budget: Duration,
    progress: &dyn Progress,
) {
}

/// Where the first failure is too small to prove a slip, names it from another failing case.
pub fn confirm_slip(attempt: Attempt, report: &mut RunReport) {}
