//! Runs a command under limits and says what happened. Knows no verdicts.
//!
//! How this works: the judge re-executes itself as a *keeper*, which forks a *supervisor* into new
//! namespaces. The supervisor confines itself once, and then vforks one program after another,
//! watching each until it ends. It is small and never holds an answer, so a program inherits
//! neither the judge's peak memory nor its secrets. The keeper stays outside, and clears up when the
//! supervisor is gone. Both end when their socket to the judge closes, however the judge ended.
//!
//! A supervisor serves one view of the file system, so two programs that were given different files
//! never share one.

#[cfg(not(unix))]
compile_error!(
    "judge needs a Unix system. On Windows, install WSL 2 (`wsl --install`) and build it there."
);

mod area;
mod connection;
mod conversation;
mod features;
mod handles;
mod input;
mod lifetime;
mod pool;
pub mod probe;
mod scratch;
mod secrets;
mod setup_error;
mod signals;
mod single_run;
mod supervisor;
#[allow(unsafe_code)]
mod sys;
mod task_room;
mod view;
mod wire;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod os;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

pub use conversation::Outcome;
pub use lifetime::on_interrupt;
use pool::Pool;
use secrets::Secrets;
pub use sys::release_large_blocks;
pub use task_room::jobs_that_fit;

use crate::files::workspace;
use crate::model::{Conversation, Error, Execution, Fault, Isolation, Job, Program};

/// Runs `work` as the judge's main job, and leaves nothing behind when it ends or is interrupted.
/// In a process that was started as a supervisor or a probe, does that instead.
pub fn host(work: impl FnOnce() -> ExitCode) -> ExitCode {
    match std::env::args_os().nth(1) {
        Some(flag) if flag == supervisor::FLAG => supervisor::main(),
        Some(flag) if flag == probe::FLAG => probe::main(),
        _ => lifetime::clear_up_after(work),
    }
}

/// A pool of supervisors. Cheap to clone, and any number of threads may run programs at once.
/// Cancelling a job ends its program, and the run then returns the cancellation as its fault.
#[derive(Clone)]
pub struct Sandbox {
    pool: Arc<Pool>,
}

impl Sandbox {
    /// `None` asks for the strongest tier that works. Nothing starts until it is needed.
    /// No program can read `secrets`, even below a folder that it is given.
    pub fn new(tier: Option<Isolation>, secrets: Vec<PathBuf>) -> Self {
        Self { pool: Arc::new(Pool::new(tier, Secrets::new(secrets))) }
    }

    /// The tier in use. A tier asked for by name that this machine lacks is a refusal.
    pub fn isolation(&self) -> Result<Isolation, Error> {
        self.pool.tier()
    }

    /// Whether `path` is or lies in one of the secrets.
    pub fn hides(&self, path: &Path) -> bool {
        self.pool.secrets.cover(path)
    }

    pub fn run(&self, program: &Program, job: &Job) -> Result<Execution, Fault> {
        self.run_beside(program, job, || {})
    }

    /// Works as `run` does, and calls `meanwhile` on this thread once the program is under way.
    pub fn run_beside(
        &self,
        program: &Program,
        job: &Job,
        meanwhile: impl FnOnce(),
    ) -> Result<Execution, Fault> {
        unless_void(&[(program, job)], || single_run::run(&self.pool, program, job, meanwhile))
    }

    /// Runs two programs with their streams crossed. `rule` is given the interactor's run. If that
    /// ends first and the outcome is hopeless, the submission is dismissed at once.
    pub fn converse<T>(
        &self,
        submission: (&Program, &Job),
        interactor: (&Program, &Job),
        rule: impl Fn(&Execution) -> Outcome<T>,
    ) -> Result<(Conversation, T), Fault> {
        let sides = [submission, interactor];
        unless_void(&sides, || conversation::run(&self.pool, sides, &rule))
    }
}

/// Replaces the result of a run that was cancelled, or whose program has lost a file. Either would
/// otherwise look like a crash.
fn unless_void<T>(
    sides: &[(&Program, &Job)],
    run: impl FnOnce() -> Result<T, Fault>,
) -> Result<T, Fault> {
    let check_wanted = || sides.iter().try_for_each(|(_, job)| job.cancel.check());
    check_wanted()?;
    let result = run();
    check_wanted()?;
    let mut files = sides.iter().flat_map(|(program, _)| program.temporary_files.iter());
    files.try_for_each(|path| workspace::check_present(path))?;
    result
}
