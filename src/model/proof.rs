//! What `verify` holds a problem to.

use std::path::PathBuf;

use super::{Reference, Verdict};

/// Checks a reference by methods that share no code with it.
pub trait Prover: Send + Sync {
    /// What is wrong with `answer`, if anything.
    fn certify(&self, input: &[u8], answer: &[u8]) -> Result<(), String>;

    /// Compares `reference` with a second solver: what was shown, or every fault found.
    fn cross_check(&self, reference: &dyn Reference) -> Result<String, Vec<String>>;
}

#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// `cases/<problem>`, where the project has one.
    pub folder: Option<PathBuf>,
    /// Set where `folder` must hold a copy of the generated cases.
    pub case_set_version: Option<u32>,
    /// Set where the format has expectations of its own. Otherwise `folder/submissions` is read.
    pub submissions: Option<Vec<ExpectedSubmission>>,
    /// Faults met while loading that only `verify` fails on, such as an invalid extra input.
    pub faults: Vec<String>,
    /// What could not be checked, and why.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct ExpectedSubmission {
    /// A file, or a folder of files.
    pub path: PathBuf,
    /// Such as `wrong_answer/swapped.c`.
    pub name: String,
    /// All must hold. Empty where its folder sets no expectation.
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The ids of the cases that it covers; `None` is all.
    pub cases: Option<Vec<String>>,
    /// Every case's verdict must be among these.
    pub permitted: Vec<Verdict>,
    /// Some case's verdict must be among these, unless there are none.
    pub required: Vec<Verdict>,
    /// The least and the most that it may score, out of 100.
    pub score: Option<(f64, f64)>,
    /// Some case's judge message must contain this.
    pub message: Option<String>,
}
