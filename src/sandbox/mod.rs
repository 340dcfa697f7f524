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

mod conversation;
mod empty;
mod lifetime;
mod link;
mod pool;
pub mod probe;
mod scratch;
mod supervisor;
#[allow(unsafe_code)]
mod sys;
mod view;
mod wire;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod os;

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;

pub use lifetime::host;
use pool::Pool;
use wire::{Mode, Outcome};

use crate::files;
use crate::model::{
    Conversation, Data, Ending, Error, Exceeded, Execution, Fault, Isolation, Job, Program, Step,
};

/// A pool of supervisors. Cheap to clone, and any number of threads may run programs at once.
#[derive(Clone)]
pub struct Sandbox {
    pool: Arc<Pool>,
}

impl Sandbox {
    /// `None` asks for the strongest tier that works. Nothing starts until it is needed.
    pub fn new(tier: Option<Isolation>) -> Self {
        Self { pool: Arc::new(Pool::new(tier)) }
    }

    /// The tier in use. A tier asked for by name that this machine lacks is a refusal.
    pub fn isolation(&self) -> Result<Isolation, Error> {
        self.pool.tier()
    }

    /// Keeps a file or folder from every later program, even below a folder that it may read.
    pub fn hide(&self, path: &Path) {
        self.pool.hide(path);
    }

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
        let (mut execution, _) = self.run_once(program, job, Mode::Alone, meanwhile)?;
        // Large stack frames run out of stack while touching little memory. Only a tracer can tell
        // that from any other bad access, so a crash, and nothing else, is repeated under one.
        if execution.ending == Ending::Signalled(libc::SIGSEGV)
            && os::CAN_TRACE
            && self.run_once(program, job, Mode::Traced, || {})?.1.stack_ran_out
        {
            execution.ending = Ending::Stopped(Exceeded::Stack);
        }
        Ok(execution)
    }

    /// Runs two programs with their streams crossed. `hopeless` is asked about the interactor if it
    /// ends first: if so, the submission is dismissed at once.
    pub fn converse(
        &self,
        submission: (&Program, &Job),
        interactor: (&Program, &Job),
        hopeless: impl Fn(&Execution) -> bool,
    ) -> Result<Conversation, Fault> {
        conversation::hold(&self.pool, submission, interactor, &hopeless)
    }

    fn run_once(
        &self,
        program: &Program,
        job: &Job,
        mode: Mode,
        meanwhile: impl FnOnce(),
    ) -> Result<(Execution, Outcome), Fault> {
        let mut link = self.pool.take(program, job)?;
        let stdin = sealed_copy(&job.stdin).step("prepare the program's input")?;
        let stdout = os::anonymous_file().step("prepare the program's output")?;
        link.begin(program, job, mode, [stdin.as_fd(), stdout.as_fd()])?;
        meanwhile();
        let mut outcome = link.outcome()?;
        let execution = link.finish(job, &mut outcome, Data::Open(Arc::new(stdout)))?;
        self.pool.give_back(link);
        Ok((execution, outcome))
    }
}

/// A file rather than a pipe, so that `mmap` and `seek` work.
fn sealed_copy(data: &Data) -> io::Result<File> {
    let mut file = os::sealable_file()?;
    files::data::copy(data, &mut file)?;
    os::seal(&file)?;
    file.rewind()?;
    Ok(file)
}
