//! What every step of grading works with, and how it builds a hand-in.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use rustix::fs::Access;
use serde::Serialize;

use crate::course::Course;
use crate::engine::context::Context;
use crate::files::workspace;
use crate::model::{
    CancelToken, Choose, Digest, Error, Fault, Problem, Project, RunReport, Step, SubmissionRules,
    fault_message,
};
use crate::roster::{HandIn, Snapshot};
use crate::store::Store;
use crate::toolchain::{BuildOutcome, Runnable, Target};

pub struct Grader<'a> {
    pub context: &'a Context<'a>,
    pub problems: &'a [Problem],
    pub store: &'a Store,
    pub diagnoses: bool,
    pub course: &'a Course,
    pub choose: Option<Choose>,
}

/// Why a hand-in could not even be built.
#[derive(Clone)]
pub enum Obstacle {
    /// It is no program for this machine.
    Unusable(String),
    /// Ours or the machine's. Never stored, so the next run tries again.
    Fault(String),
}

/// A hand-in that is ready to run, or the report of why it does not compile.
pub enum BuiltHandIn {
    Ready(Runnable),
    Failed(Box<RunReport>),
}

impl Grader<'_> {
    pub fn build(
        &self,
        hand_in: &HandIn,
        rules: &SubmissionRules,
        cancel: &CancelToken,
    ) -> Result<BuiltHandIn, Obstacle> {
        let program = target(hand_in)?;
        if hand_in.language.is_none() {
            check_programs_can_run()?;
        }
        match self.context.build(&program, rules, cancel) {
            Ok(BuildOutcome::Ready(runnable)) => Ok(BuiltHandIn::Ready(runnable)),
            Ok(BuildOutcome::CompileError { language, output }) => Ok(BuiltHandIn::Failed(
                RunReport::compile_error(&hand_in.file.name, language, output).into(),
            )),
            Ok(BuildOutcome::MissingCompiler(refusal)) => Err(Obstacle::Fault(refusal.in_full())),
            Err(Error::Refusal(refusal)) => Err(Obstacle::Unusable(refusal.what)),
            Err(Error::Fault(fault)) => Err(fault.into()),
        }
    }

    /// Stores what a build or a run gave, unless something outside the program may have decided it.
    pub fn save(
        &self,
        key: Digest,
        value: &impl Serialize,
        cancel: &CancelToken,
    ) -> Result<(), Fault> {
        cancel.check()?;
        workspace::check_unswept(&workspace::root()?)?;
        self.store.put(key, value)
    }
}

pub fn target(hand_in: &HandIn) -> Result<Target, Fault> {
    let copy = |part: &Snapshot| Ok((part.built_as.clone(), part.bytes()?.into()));
    let files = hand_in.helpers.iter().chain([&hand_in.file]).map(copy);
    let files = files.collect::<Result<_, Fault>>()?;
    Ok(Target::Project(Project { main: hand_in.file.built_as.clone(), files }))
}

/// A temporary folder that is mounted noexec must be reported as our fault.
fn check_programs_can_run() -> Result<(), Fault> {
    let step = "run programs in the temporary folder";
    let mut probe = tempfile::Builder::new();
    let probe = probe.permissions(Permissions::from_mode(0o700)).tempfile_in(workspace::root()?);
    rustix::fs::access(probe.step(step)?.path(), Access::EXEC_OK).step(step)
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault_message(&fault))
    }
}
