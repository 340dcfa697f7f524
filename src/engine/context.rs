//! What a request needs in order to run programs.

use std::path::PathBuf;

use crate::evaluate::Attempt;
use crate::executor::Executor;
use crate::files::cache;
use crate::load::Catalog;
use crate::model::{
    CancelToken, Error, Event, Isolation, Languages, Problem, ProblemDefinition, Showing,
    SubmissionRules, Warning,
};
use crate::sandbox::Sandbox;
use crate::toolchain::{BuildOptions, BuildOutcome, Runnable, Target, Toolchain};

/// The part that every request has.
#[derive(Default)]
pub struct Setup {
    /// `None` is the nearest `judge.toml`.
    pub config: Option<PathBuf>,
    /// `None` is the strongest tier that works.
    pub isolation: Option<Isolation>,
    /// For submissions.
    pub build: BuildOptions,
}

impl Setup {
    pub(super) fn catalog(&self) -> Result<Catalog, Error> {
        Catalog::open(self.config.as_deref())
    }
}

pub struct Context<'a> {
    pub setup: &'a Setup,
    pub executor: &'a Executor,
    pub sandbox: Sandbox,
    pub toolchain: Toolchain,
}

impl<'a> Context<'a> {
    /// No program of the request can read the project's secrets, the cache, the secrets of any of
    /// `problems`, or `private`. Since no program starts without a context, none starts too early.
    pub fn new<'p>(
        setup: &'a Setup,
        executor: &'a Executor,
        catalog: &Catalog,
        problems: impl IntoIterator<Item = &'p ProblemDefinition>,
        private: &[&PathBuf],
    ) -> Self {
        let mut secrets = catalog.config.secrets();
        secrets.extend(problems.into_iter().flat_map(|problem| problem.secrets.iter().cloned()));
        Self::hiding(setup, executor, catalog.config.languages().clone(), secrets, private)
    }

    /// For problems that come from no catalog.
    pub fn hiding(
        setup: &'a Setup,
        executor: &'a Executor,
        languages: Languages,
        mut secrets: Vec<PathBuf>,
        private: &[&PathBuf],
    ) -> Self {
        // The sandbox looks for each missing secret before every run, and only we make new ones.
        secrets.retain(|path| path.exists());
        secrets.extend(cache::folder().into_iter().chain(private.iter().copied().cloned()));
        let sandbox = Sandbox::new(setup.isolation, secrets);
        let toolchain = Toolchain::new(languages, sandbox.clone());
        Self { setup, executor, sandbox, toolchain }
    }

    /// Builds a submission to a problem that has these rules.
    pub fn build(
        &self,
        target: &Target,
        rules: &SubmissionRules,
        cancel: &CancelToken,
    ) -> Result<BuildOutcome, Error> {
        self.toolchain.build(target, &self.setup.build.under(rules), cancel)
    }

    pub fn attempt(&'a self, problem: &'a Problem, runnable: &'a Runnable) -> Attempt<'a> {
        let (sandbox, cancel) = (&self.sandbox, &self.executor.cancel);
        Attempt { sandbox, problem, runnable, cancel, showing: Showing::default() }
    }

    /// Whether `auto` found no tier stronger than `none`. This probes the machine, unless a
    /// program has run already.
    pub fn lacks_confinement(&self) -> Result<bool, Error> {
        Ok(self.sandbox.isolation()? == Isolation::None && self.setup.isolation.is_none())
    }

    pub fn warn_if_unconfined(&self) -> Result<(), Error> {
        if self.lacks_confinement()? {
            self.executor.emit(Event::Warning(Warning::Unconfined));
        }
        Ok(())
    }
}
