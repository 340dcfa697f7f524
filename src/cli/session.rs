//! Wires the parts together for one command.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::options::{Overrides, Running, Shared, Subject};
use super::output;
use crate::load::{Catalog, Config, OnFault};
use crate::model::{Error, Isolation, Problem, Refusal, RunReport};
use crate::sandbox::Sandbox;
use crate::toolchain::{Prepared, Runnable, Toolchain};
use crate::workflow::Progress;
use crate::workflow::detect::{Detected, detect, named_in, named_in_any};

pub struct Session {
    pub sandbox: Sandbox,
    pub toolchain: Toolchain,
    pub catalog: Catalog,
    pub project_folder: PathBuf,
}

/// A program that built, and the problem that it is for.
pub struct Entry {
    pub problem: Problem,
    pub chosen_because: Option<String>,
    pub runnable: Runnable,
    /// As the user wrote it.
    pub program: String,
}

impl Session {
    pub fn open(shared: &Shared, running: &Running) -> Result<Self, Error> {
        let config = Config::find(shared.config.as_deref())?;
        let sandbox = Sandbox::new(running.isolation());
        let toolchain = Toolchain::new(config.languages(), sandbox.clone());
        let project_folder = config.project_folder();
        let catalog = Catalog::new(config, toolchain.clone(), sandbox.clone());
        Ok(Self { sandbox, toolchain, catalog, project_folder })
    }

    /// Builds the program and settles its problem. The inner error is a finished CE or JE report.
    pub fn enter(
        &self,
        subject: &Subject,
        running: &Running,
        overrides: &Overrides,
        progress: &dyn Progress,
    ) -> Result<Result<Entry, Box<RunReport>>, Error> {
        let mut known = None;
        let mut report = match self.try_enter(subject, running, overrides, progress, &mut known) {
            Ok(Ok(entry)) => return Ok(Ok(entry)),
            Ok(Err(compile_error)) => compile_error,
            Err(error) => Box::new(report_of(error, &subject.name())?),
        };
        report.problem = known;
        report.isolation = self.sandbox.isolation().ok();
        Ok(Err(report))
    }

    /// `known` gets the problem's name as soon as anything points to one.
    fn try_enter(
        &self,
        subject: &Subject,
        running: &Running,
        overrides: &Overrides,
        progress: &dyn Progress,
        known: &mut Option<String>,
    ) -> Result<Result<Entry, Box<RunReport>>, Error> {
        let (target, options) = (subject.target()?, running.build_options()?);
        let program = subject.name();
        let load = |name: &OsStr| overrides.load(&self.catalog, name, OnFault::Refuse);
        // Loading hides a problem's files, so it comes before anything of the program's runs.
        let given = subject.problem.as_deref().map(load).transpose()?;
        let mut candidates = if given.is_some() { Vec::new() } else { self.catalog.candidates() };
        candidates.iter_mut().for_each(|problem| overrides.apply(problem));
        let named = || named_in_any(&candidates, &subject.paths()).map(|named| named.problem);
        *known = given.as_ref().or_else(named).map(|problem| problem.name.clone());

        if running.isolation().is_some() {
            // A tier that this machine lacks is refused before any work is done.
            self.sandbox.isolation()?;
        }
        progress.begin(&format!("Preparing {program}"), None);
        let runnable = match self.toolchain.prepare(&target, &options)? {
            Prepared::Ready(runnable) => runnable,
            Prepared::MissingCompiler(refusal) => return Err(refusal.into()),
            Prepared::CompileError { language, output } => {
                return Ok(Err(Box::new(RunReport::compile_error(&program, language, output))));
            }
        };
        if options.sanitize && !runnable.is_sanitized() {
            output::warn("--sanitize has no effect here: it applies to C and C++ source files");
        }
        let (problem, chosen_because) = match given {
            Some(problem) => (problem, None),
            None => {
                progress.begin("Working out the problem", None);
                let Detected { problem, because } = self.choose(subject, &candidates, &runnable)?;
                *known = Some(problem.name.clone());
                (load(problem.name.as_ref())?, Some(because))
            }
        };
        Ok(Ok(Entry { problem, chosen_because, runnable, program }))
    }

    /// Warns when `--isolation auto` found nothing stronger than `none`. Free once a program has run.
    pub fn warn_if_unconfined(&self, running: &Running) -> Result<(), Error> {
        if self.sandbox.isolation()? == Isolation::None && running.isolation().is_none() {
            output::warn(
                "this machine cannot confine programs, so they run with limits only \
                 (isolation: none).\n`judge doctor` says why, and how to get more.",
            );
        }
        Ok(())
    }

    fn choose<'a>(
        &self,
        subject: &Subject,
        problems: &'a [Problem],
        runnable: &Runnable,
    ) -> Result<Detected<'a>, Error> {
        let paths = subject.paths();
        // The working folder is part of a relative path, but the weakest evidence of all.
        let by_folder = || {
            let folder = std::env::current_dir().ok()?;
            let inside = paths.iter().any(|path| path.is_relative() && path.exists());
            named_in(problems, Path::new(folder.file_name().filter(|_| inside)?))
        };
        let found = detect(&self.sandbox, problems, runnable, &paths)?.or_else(by_folder);
        found.ok_or_else(|| unclear(&subject.name(), problems).into())
    }
}

/// A fault of ours becomes a JE report; a refusal stays one.
pub fn report_of(error: Error, program: &str) -> Result<RunReport, Error> {
    match error {
        Error::Fault(fault) => Ok(RunReport::judge_error(program, &fault)),
        refusal => Err(refusal),
    }
}

fn unclear(program: &str, problems: &[Problem]) -> Refusal {
    const LISTED: usize = 4;
    let flags = problems.iter().take(LISTED).map(|problem| format!("`-p {}`", problem.name));
    Refusal::new(
        format!(
            "cannot tell which problem {program} solves:\n\
             neither its output on the samples nor its path points to just one"
        ),
        format!("add {}; `judge list` shows the problems", flags.collect::<Vec<_>>().join(" or ")),
    )
}
