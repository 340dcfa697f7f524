//! The two ways that judging can fail. A submission's own failure is neither: it is a verdict.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// Wrong usage or configuration, which the user can mend. Exit code 2.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{what}")]
pub struct Refusal {
    /// What is wrong, and where.
    pub what: String,
    /// What to do about it.
    pub help: String,
}

impl Refusal {
    pub fn new(what: impl Into<String>, help: impl Into<String>) -> Self {
        Self { what: what.into(), help: help.into() }
    }

    /// On one line.
    pub fn in_full(&self) -> String {
        format!("{}; {}", self.what, self.help)
    }
}

/// A fault of the judge, the machine or the problem. Shown as JE or "ungraded". Exit code 3.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("{step}: {cause}")]
pub struct Fault {
    /// What we were doing, such as "create the scratch folder".
    pub step: String,
    /// Why it failed, with the errno where there is one.
    pub cause: String,
}

impl Fault {
    /// For a panic.
    pub fn bug() -> Self {
        Self::new("finish", "this is a bug in the judge")
    }

    pub fn new(step: impl Into<String>, cause: impl Display) -> Self {
        Self { step: step.into(), cause: cause.to_string() }
    }
}

/// What a JE says: printable, with the step and the cause.
pub fn fault_message(fault: &Fault) -> String {
    super::printable_lines(format!("could not {fault}").as_bytes())
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refusal(#[from] Refusal),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// Turns any failure into a [`Fault`] that names the step.
pub trait Step<T> {
    /// `step` is formatted only on failure, so `format_args!` costs nothing on the way through.
    fn step(self, step: impl Display) -> Result<T, Fault>;
}

impl<T, E: Display> Step<T> for Result<T, E> {
    fn step(self, step: impl Display) -> Result<T, Fault> {
        self.map_err(|cause| Fault::new(step.to_string(), cause))
    }
}

impl Error {
    /// On one line.
    pub fn in_full(&self) -> String {
        match self {
            Self::Refusal(refusal) => refusal.in_full(),
            Self::Fault(fault) => fault_message(fault),
        }
    }
}
