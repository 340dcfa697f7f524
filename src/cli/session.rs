//! Wires the parts together for one command.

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
        let target = subject.target()?;
        let options = running.build_options()?;
        let program = subject.name();
        let mut problems = Vec::new();
        // Loading hides a problem's files, so it comes before anything of the program's runs.
        let prepared = self.load_candidates(subject, overrides).and_then(|candidates| {
            problems = candidates;
            progress.begin(&format!("Preparing {program}"), None);
            let prepared = self.toolchain.prepare(&target, &options)?;
            self.warn_if_unconfined(running)?;
            Ok(prepared)
        });
        let failure = match prepared {
            Ok(Prepared::Ready(runnable)) => {
                match self.choose(subject, &problems, &runnable, progress) {
                    Ok((index, chosen_because)) => {
                        let problem = problems.swap_remove(index);
                        return Ok(Ok(Entry { problem, chosen_because, runnable, program }));
                    }
                    Err(error) => Err(error),
                }
            }
            Ok(Prepared::CompileError { language, output }) => {
                Ok(RunReport::compile_error(&program, language, output))
            }
            Ok(Prepared::MissingCompiler(refusal)) => Err(refusal.into()),
            Err(error) => Err(error),
        };
        let mut report = failure.or_else(|error| report_of(error, &program))?;
        let problem = match subject.problem {
            Some(_) => problems.first(),
            None => named_in_any(&problems, &subject.paths()).map(|named| named.problem),
        };
        report.problem = problem.map(|problem| problem.name.clone());
        report.isolation = self.sandbox.isolation().ok();
        Ok(Err(Box::new(report)))
    }

    /// Warns when `--isolation auto` found nothing stronger than `none`.
    pub fn warn_if_unconfined(&self, running: &Running) -> Result<(), Error> {
        if self.sandbox.isolation()? == Isolation::None && running.isolation().is_none() {
            output::warn(
                "this machine cannot confine programs, so they run with limits only \
                 (isolation: none).\n`judge doctor` says why, and how to get more.",
            );
        }
        Ok(())
    }

    /// The problem that the user named, or else all of them.
    fn load_candidates(
        &self,
        subject: &Subject,
        overrides: &Overrides,
    ) -> Result<Vec<Problem>, Error> {
        let mut problems = match &subject.problem {
            Some(name) => vec![self.catalog.load(name, OnFault::Refuse)?],
            None => self.catalog.load_all(OnFault::Refuse)?,
        };
        problems.iter_mut().for_each(|problem| overrides.apply(problem));
        Ok(problems)
    }

    /// Which of `problems` to judge, and why if the user did not say.
    fn choose(
        &self,
        subject: &Subject,
        problems: &[Problem],
        runnable: &Runnable,
        progress: &dyn Progress,
    ) -> Result<(usize, Option<String>), Error> {
        if subject.problem.is_some() {
            return Ok((0, None));
        }
        progress.begin("Working out the problem", None);
        let paths = subject.paths();
        // The working folder is part of a relative path, but the weakest evidence of all.
        let by_folder = || {
            let folder = std::env::current_dir().ok()?;
            let inside = paths.iter().any(|path| path.is_relative() && path.exists());
            named_in(problems, Path::new(folder.file_name().filter(|_| inside)?))
        };
        let found = detect(&self.sandbox, problems, runnable, &paths)?.or_else(by_folder);
        let found = found.and_then(|Detected { problem, because }| {
            let index = problems.iter().position(|other| other.name == problem.name)?;
            Some((index, Some(because)))
        });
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
