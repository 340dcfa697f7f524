//! Finds a problem by name, alias or path.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;

use super::config::{Config, ProblemSettings};
use super::{OnFault, adjust, extra};
use crate::builtin;
use crate::model::{Case, Error, Problem, Refusal, closest, printable};
use crate::sandbox::Sandbox;
use crate::toolchain::Toolchain;
use crate::workflow::{Progress, Silent};

/// Loads problems, and hides their files from programs. Cheap to clone.
#[derive(Clone)]
pub struct Catalog {
    pub(super) config: Arc<Config>,
    pub(super) toolchain: Toolchain,
    pub(super) sandbox: Sandbox,
    pub(super) progress: Arc<dyn Progress + Send>,
    pub(super) derives_time: bool,
}

/// Known without compiling or generating anything.
pub struct Listing {
    pub name: String,
    pub aliases: Vec<String>,
    pub title: String,
    pub built_in: bool,
}

/// How much of a problem is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// Only the samples can be judged.
    Preview,
    Whole(OnFault),
}

impl Catalog {
    pub fn new(config: Config, toolchain: Toolchain, sandbox: Sandbox) -> Self {
        config.file().into_iter().for_each(|file| sandbox.hide(file));
        sandbox.hide(&config.project_folder().join("cases"));
        let (config, progress) = (Arc::new(config), Arc::new(Silent));
        Self { config, toolchain, sandbox, progress, derives_time: true }
    }

    /// For a command that sets the time limit itself or needs none: a package's is not derived.
    pub fn untimed(&self) -> Self {
        Self { derives_time: false, ..self.clone() }
    }

    /// Reports progress while it generates cases or derives a time limit.
    pub fn telling(&self, progress: Arc<dyn Progress + Send>) -> Self {
        Self { progress, ..self.clone() }
    }

    /// The built-in problems and those in `judge.toml`.
    pub fn listings(&self) -> Vec<Listing> {
        let listing = |mut problem: Problem| {
            if let Some(settings) = self.settings(&problem.name) {
                adjust::settings(&mut problem, settings);
            }
            let Problem { name, aliases, title, .. } = problem;
            Listing { name, aliases, title, built_in: true }
        };
        builtin::problems().into_iter().map(listing).collect()
    }

    /// By name, alias or path.
    pub fn load(&self, problem: &OsStr, on_fault: OnFault) -> Result<Problem, Error> {
        self.find(problem, Depth::Whole(on_fault))
    }

    /// Every listed problem.
    pub fn load_all(&self, on_fault: OnFault) -> Result<Vec<Problem>, Error> {
        let load = |listing: &Listing| self.named(&listing.name, Depth::Whole(on_fault));
        self.listings().iter().map(load).collect()
    }

    /// For showing. Only the samples can be judged: other generated inputs are left empty.
    pub fn preview(&self, problem: &OsStr) -> Result<Problem, Error> {
        self.find(problem, Depth::Preview)
    }

    /// For detection: the listed problems that load, with only their samples.
    pub fn candidates(&self) -> Vec<Problem> {
        let untimed = self.untimed();
        let candidate = |listing: &Listing| {
            let mut problem = untimed.named(&listing.name, Depth::Preview).ok()?;
            problem.cases.retain(Case::is_sample);
            Some(problem)
        };
        self.listings().iter().filter_map(candidate).collect()
    }

    fn find(&self, problem: &OsStr, depth: Depth) -> Result<Problem, Error> {
        let typed = printable(problem.as_encoded_bytes());
        let listings = self.listings();
        let answers_to = |listing: &&Listing| {
            listing.names().any(|name| name.to_lowercase() == typed.to_lowercase())
        };
        if let Some(listing) = listings.iter().find(answers_to) {
            return self.named(&listing.name, depth);
        }
        let help = match closest(&typed, listings.iter().flat_map(Listing::names)) {
            Some(name) => format!("did you mean `{name}`? `judge list` shows the problems"),
            None => {
                let names: Vec<_> = listings.iter().map(|listing| listing.name.as_str()).collect();
                format!(
                    "name one of {}, or the path of a problem's folder or zip",
                    names.join(", ")
                )
            }
        };
        Err(Refusal::new(format!("unknown problem `{typed}`"), help).into())
    }

    fn named(&self, name: &str, depth: Depth) -> Result<Problem, Error> {
        let mut problem =
            builtin::problems().into_iter().find(|problem| problem.name == name).unwrap();
        problem.limits = self.config.default_limits();
        let home = self.home(name);
        problem.suite.folder = home.is_dir().then(|| home.clone());
        if let Some(settings) = self.settings(name) {
            adjust::settings(&mut problem, settings);
        }
        if let Depth::Whole(on_fault) = depth {
            extra::add(&mut problem, &home, on_fault)?;
        }
        adjust::list_groups(&mut problem);
        if let Some(settings) = self.settings(name) {
            adjust::points(&mut problem, settings, &self.config)?;
        }
        Ok(problem)
    }

    fn settings(&self, name: &str) -> Option<&ProblemSettings> {
        let mut problems = self.config.problems().into_iter();
        problems.find(|(key, _)| key.get_ref() == name).map(|(_, settings)| settings)
    }

    /// `cases/<name>`.
    pub(super) fn home(&self, name: &str) -> PathBuf {
        self.config.project_folder().join("cases").join(name)
    }
}

impl Listing {
    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}
