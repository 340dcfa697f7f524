//! What judging found. The serde form is the stored one; `report::json` writes the public one.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{ByteSize, Diff, Explanation, Isolation, Mismatch, RunLimits, Side, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub id: String,
    pub group: String,
    pub verdict: Verdict,
    /// `None` where no program ran.
    pub usage: Option<Usage>,
    /// Printable, and fit for the contestant.
    pub message: Option<String>,
    /// Printable, and for the teacher or setter only.
    pub judge_message: Option<String>,
    pub mismatch: Option<Mismatch>,
    /// The case's share from 0 to 1, where a checker gave partial points.
    pub score: Option<f64>,
    /// Only for a failing case.
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub limits: RunLimits,
}

/// What a reader needs to see of a failure. All text here is already printable, and short.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub input: String,
    pub diff: Option<Diff>,
    pub explanation: Option<Explanation>,
    pub stderr: String,
    /// The last lines of an interaction.
    pub conversation: Vec<(Side, String)>,
    pub hints: Vec<String>,
    /// Tells whether two runs printed the same.
    pub output_digest: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SmallestFailure {
    /// The whole input.
    pub input: String,
    pub result: CaseResult,
    /// The search ran out of time, so a smaller input may exist.
    pub cut_short: bool,
}

/// One program on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunReport {
    /// `None` for a CE whose problem is unknown.
    pub problem: Option<String>,
    /// Why this problem was chosen, where the user did not name it.
    pub chosen_because: Option<String>,
    pub program: String,
    pub language: Option<String>,
    pub verdict: Verdict,
    /// Out of 100.
    pub score: Option<f64>,
    /// `None` where nothing ran.
    pub isolation: Option<Isolation>,
    pub cases_run: u64,
    pub compile_output: Option<String>,
    pub cases: Vec<CaseResult>,
    pub smallest_failure: Option<SmallestFailure>,
    /// Hints and explanations.
    pub notes: Vec<String>,
}
