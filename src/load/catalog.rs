//! Finds a problem by name, alias or path.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Config, FILE_NAME, ProblemSettings};
use super::own::Own;
use super::place::Place;
use super::{OnFault, adjust, extra, package};
use crate::builtin;
use crate::external::{Cache, Digest};
use crate::model::{Case, Error, Problem, Refusal, Step, closest, printable};
use crate::sandbox::Sandbox;
use crate::toolchain::Toolchain;
use crate::workflow::{Progress, Silent};

/// Loads problems, and hides their files from programs. Cheap to clone.
#[derive(Clone)]
pub struct Catalog {
    pub(super) config: Arc<Config>,
    pub(super) toolchain: Toolchain,
    pub(super) sandbox: Sandbox,
    pub(super) cache: Cache,
    pub(super) progress: Arc<dyn Progress + Send>,
    pub(super) derives_time: bool,
}

/// Known without compiling or generating anything.
pub struct Listing {
    pub name: String,
    pub aliases: Vec<String>,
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
        for (_, settings) in config.problems() {
            let paths = settings.programs().chain(&settings.path);
            paths
                .filter(|path| !path.get_ref().is_empty())
                .for_each(|path| sandbox.hide(&config.resolve(path)));
        }
        let (config, progress) = (Arc::new(config), Arc::new(Silent));
        Self {
            config,
            cache: Cache::open(&sandbox),
            toolchain,
            sandbox,
            progress,
            derives_time: true,
        }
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
        let listing = |mut problem: Problem, built_in| {
            if let Some(settings) = self.config.problem(&problem.name) {
                adjust::settings(&mut problem, settings);
            }
            let Problem { name, aliases, .. } = problem;
            Listing { name, aliases, built_in }
        };
        let mut listings: Vec<_> =
            builtin::problems().into_iter().map(|problem| listing(problem, true)).collect();
        let built_in = listings.len();
        for (name, _) in self.config.problems() {
            let name = name.get_ref();
            if !listings[..built_in].iter().any(|listing| listing.name == *name) {
                let problem = Problem { name: name.clone(), ..Problem::default() };
                listings.push(listing(problem, false));
            }
        }
        listings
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

    /// For detection: the listed problems that load. Users' own have only their samples.
    pub fn candidates(&self) -> Vec<Problem> {
        let untimed = self.untimed();
        let candidate = |listing: &Listing| {
            let mut problem = untimed.named(&listing.name, Depth::Preview).ok()?;
            if !listing.built_in {
                problem.cases.retain(Case::is_sample);
            }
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
        if let Ok(path) = Path::new(problem).canonicalize() {
            let is_home = |listing: &&Listing| {
                self.home(&listing.name).canonicalize().is_ok_and(|home| home == path)
            };
            if let Some(listing) = listings.iter().find(is_home) {
                return self.named(&listing.name, depth);
            }
            // Its fixed cases alone would pass for the whole problem.
            if path.join(FILE_NAME).is_file() && path.join("cases").is_dir() {
                let what = format!("{typed} is a project with its own {FILE_NAME}, not a problem");
                return Err(Refusal::new(
                    what,
                    format!("use `--config {typed}/{FILE_NAME} -p NAME`"),
                )
                .into());
            }
            return self.at(Path::new(problem), None, depth);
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
        let home = self.home(name);
        let settings = self.config.problem(name);
        let problem = match (
            builtin::problems().into_iter().find(|problem| problem.name == name),
            settings,
        ) {
            (Some(mut problem), _) => {
                problem.limits = self.config.default_limits();
                problem.suite.folder = home.is_dir().then(|| home.clone());
                problem
            }
            (None, Some(settings @ ProblemSettings { path: Some(path), .. })) => {
                if !home.exists() {
                    let help = "paths start beside judge.toml";
                    return Err(self
                        .config
                        .refuse(path, format!("there is no `{path}`"), help)
                        .into());
                }
                return self.at(&home, Some((name, settings)), depth);
            }
            (None, settings) => {
                let none = ProblemSettings::default();
                let settings = settings.unwrap_or(&none);
                Own { catalog: self, settings, home: &home, depth }.load(name)?
            }
        };
        self.finish(problem, settings, Some(&home), depth)
    }

    /// A folder or a zip, with the name and the table that `judge.toml` may give it.
    fn at(
        &self,
        path: &Path,
        table: Option<(&str, &ProblemSettings)>,
        depth: Depth,
    ) -> Result<Problem, Error> {
        let mut place = Place::open(path, &self.sandbox)?;
        let none = ProblemSettings::default();
        let (name, settings) = table.unwrap_or((&place.name, &none));
        let home = &place.root;
        let loaded = match place.package.take() {
            Some(top) => {
                self.config.check_keeps_its_programs(settings, "an ICPC package")?;
                let derives_time = self.derives_time && settings.limits().time.is_none();
                package::load(&Self { derives_time, ..self.clone() }, home, top, name, depth)
                    .and_then(|problem| self.finish(problem, Some(settings), None, depth))
            }
            None => (Own { catalog: self, settings, home, depth }.load(name))
                .and_then(|problem| self.finish(problem, Some(settings), Some(home), depth)),
        };
        match loaded {
            Ok(mut problem) => {
                let suite = &mut problem.suite;
                suite.warnings.append(&mut place.left_out);
                suite
                    .warnings
                    .iter_mut()
                    .chain(&mut suite.faults)
                    .chain(&mut problem.remarks)
                    .for_each(|text| place.reword(text));
                Ok(problem)
            }
            Err(Error::Refusal(mut refusal)) => {
                place.reword(&mut refusal.what);
                Err(refusal.into())
            }
            Err(fault) => Err(fault),
        }
    }

    /// Applies the problem's table, and adds the extra inputs in `home`.
    fn finish(
        &self,
        mut problem: Problem,
        settings: Option<&ProblemSettings>,
        home: Option<&Path>,
        depth: Depth,
    ) -> Result<Problem, Error> {
        if let Some(settings) = settings {
            adjust::settings(&mut problem, settings);
        }
        if let (Depth::Whole(on_fault), Some(home)) = (depth, home) {
            extra::add(&mut problem, home, on_fault)?;
        }
        adjust::list_groups(&mut problem);
        if let Some(settings) = settings {
            adjust::points(&mut problem, settings, &self.config)?;
        }
        if let Some(rubric) = &problem.rubric {
            let rubric = serde_json::to_vec(rubric).step("describe the scoring")?;
            problem.revision = Digest::default().text(&problem.revision).text(rubric).hex();
        }
        Ok(problem)
    }

    /// `cases/<name>`, unless the problem's table has a `path`.
    fn home(&self, name: &str) -> PathBuf {
        match self.config.problem(name).and_then(|settings| settings.path.as_ref()) {
            Some(path) => self.config.resolve(path),
            None => self.config.project_folder().join("cases").join(name),
        }
    }
}

impl Listing {
    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}
