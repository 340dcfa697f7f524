//! Runs a command under limits and says what happened. Knows no verdicts.

use std::path::Path;
use std::process::ExitCode;

use crate::model::{Conversation, Error, Execution, Fault, Isolation, Job, Program};

/// A pool of supervisors. Cheap to clone, and any number of threads may run programs at once.
#[derive(Clone)]
pub struct Sandbox;

impl Sandbox {
    /// `None` asks for the strongest tier that works. Nothing starts until it is needed.
    pub fn new(tier: Option<Isolation>) -> Self {
        Self
    }

    /// The tier in use. A tier asked for by name that this machine lacks is a refusal.
    pub fn isolation(&self) -> Result<Isolation, Error> {
        Ok(Isolation::None)
    }

    /// Keeps a file or folder from every later program, even below a folder that it may read.
    pub fn hide(&self, path: &Path) {}

    pub fn run(&self, program: &Program, job: &Job) -> Result<Execution, Fault> {
        self.run_beside(program, job, || {})
    }

    /// As `run`, calling `meanwhile` on this thread once the program is under way.
    pub fn run_beside(
        &self,
        program: &Program,
        job: &Job,
        meanwhile: impl FnOnce(),
    ) -> Result<Execution, Fault> {
        todo!()
    }

    /// Runs two programs with their streams crossed. `hopeless` is asked about the interactor if it
    /// ends first: if so, the submission is dismissed at once.
    pub fn converse(
        &self,
        submission: (&Program, &Job),
        interactor: (&Program, &Job),
        hopeless: impl Fn(&Execution) -> bool,
    ) -> Result<Conversation, Fault> {
        todo!()
    }
}

/// Runs `work` as the judge's main job, and leaves nothing behind when it ends or is interrupted.
/// In a process that was started as a supervisor, supervises instead.
pub fn host(work: impl FnOnce() -> ExitCode) -> ExitCode {
    let code = work();
    crate::files::workspace::remove();
    code
}
