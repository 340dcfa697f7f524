//! One program on one case.

use crate::model::{Case, CaseResult, Data, Fault, Problem};
use crate::sandbox::Sandbox;
use crate::toolchain::Runnable;

/// A program and the problem that it is held to.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub sandbox: &'a Sandbox,
    pub problem: &'a Problem,
    pub runnable: &'a Runnable,
}

/// How much to say about a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The message, the mismatch, stderr and the output's digest.
    Brief,
    /// The diff, the explanation and hints too.
    Full,
}

impl Attempt<'_> {
    /// A fault of ours comes back as a JE result. `detail` is asked only if the case fails.
    pub fn judge(&self, case: &Case, detail: &dyn Fn() -> Detail) -> CaseResult {
        todo!()
    }
}

/// Judges an output without running anything.
pub fn check(problem: &Problem, case: &Case, output: &Data) -> CaseResult {
    todo!()
}

/// The case's answer, computed by the reference the first time.
pub fn answer(problem: &Problem, case: &Case) -> Result<Data, Fault> {
    todo!()
}
