//! Options that several commands share.

use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::progress::Bar;
use crate::load::{Catalog, OnFault};
use crate::model::{
    ByteSize, Case, Comparison, Error, FileIo, Isolation, Problem, Refusal, closest,
    parse_size_limit, parse_time_limit, printable,
};
use crate::toolchain::{BuildOptions, Target};

const MOST_JOBS: usize = 1024;

/// Taken by every command.
#[derive(clap::Args)]
pub struct Shared {
    /// Use this file instead of the nearest judge.toml
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    pub config: Option<PathBuf>,
}

/// `--isolation`, `--allow-read`, `--sanitize` and `--jobs`.
#[derive(clap::Args, Default)]
pub struct Running {
    /// How many programs to run at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, allow_negative_numbers = true, help_heading = "Running")]
    jobs: Option<usize>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long, help_heading = "Running")]
    pub(super) sanitize: bool,
    /// How to confine programs; `auto` is the strongest tier that works here
    #[arg(long, value_enum, value_name = "TIER", default_value_t, help_heading = "Running")]
    isolation: Tier,
    /// Let programs read this file or folder too; repeatable
    #[arg(long, value_name = "PATH", help_heading = "Running")]
    pub(super) allow_read: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Tier {
    #[default]
    Auto,
    Namespaces,
    Landlock,
    None,
}

fn parse_jobs(text: &str) -> Result<usize, String> {
    let jobs = text.parse().ok().filter(|jobs| (1..=MOST_JOBS).contains(jobs));
    jobs.ok_or_else(|| format!("write a whole number from 1 to {MOST_JOBS}"))
}

impl Running {
    pub fn jobs(&self) -> usize {
        self.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get))
    }

    /// `None` is `auto`.
    pub fn isolation(&self) -> Option<Isolation> {
        match self.isolation {
            Tier::Auto => None,
            Tier::Namespaces => Some(Isolation::Namespaces),
            Tier::Landlock => Some(Isolation::Landlock),
            Tier::None => Some(Isolation::None),
        }
    }

    pub fn build_options(&self) -> Result<BuildOptions, Error> {
        let readable = |path: &PathBuf| {
            path.metadata().and_then(|_| std::path::absolute(path)).map_err(|cause| {
                Refusal::new(
                    format!("--allow-read {}: {cause}", path.display()),
                    "name a file or folder that exists",
                )
            })
        };
        let allow_read = self.allow_read.iter().map(readable).collect::<Result<_, _>>()?;
        Ok(BuildOptions { sanitize: self.sanitize, allow_read })
    }
}

/// `--time-limit`, `--memory-limit`, `--output-limit`, `--compare` and `--file-io`.
#[derive(clap::Args, Default)]
pub struct Overrides {
    /// CPU time for each case, such as 2s or 500ms, in any language
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit, allow_hyphen_values = true, help_heading = "Rules")]
    pub(super) time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit, allow_hyphen_values = true, help_heading = "Rules")]
    pub(super) memory_limit: Option<ByteSize>,
    /// Output [default: 64MiB, or twice the answer if that is more]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit, allow_hyphen_values = true, help_heading = "Rules")]
    pub(super) output_limit: Option<ByteSize>,
    /// When an output matches the answer
    #[arg(long, value_enum, value_name = "RULE", help_heading = "Rules")]
    pub(super) compare: Option<Rule>,
    /// Put the input in NAME.in too, and judge NAME.out if the program writes it; or give whole names as IN,OUT
    #[arg(long, value_name = "NAME", value_parser = FileIo::parse, help_heading = "Rules")]
    pub(super) file_io: Option<FileIo>,
}

/// The value of `--compare`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Rule {
    /// Their non-blank lines have the same tokens (the default)
    Lines,
    /// They have the same tokens
    Tokens,
    /// They are equal but for white space at line ends and blank lines at the end
    Trim,
    /// They are equal, byte for byte
    Exact,
}

impl Rule {
    /// A flag wins over the problem's own rule, and so over its checker.
    pub fn apply(self, problem: &mut Problem) {
        problem.comparison = match self {
            Self::Lines => Comparison::Lines,
            Self::Tokens => Comparison::Tokens,
            Self::Trim => Comparison::Trim,
            Self::Exact => Comparison::Exact,
        };
        if problem.roles.interactor.is_some() {
            problem.remarks.push("--compare has no effect: the interactor decides.".into());
        } else if problem.roles.checker.take().is_some() {
            problem.revision.push_str(" without its checker");
            problem.remarks.push("--compare took the place of the problem's own checking.".into());
        }
    }
}

impl Overrides {
    /// Loads a problem, showing progress, and applies these flags to it.
    pub fn load(
        &self,
        catalog: &Catalog,
        name: &OsStr,
        on_fault: OnFault,
    ) -> Result<Problem, Error> {
        let catalog = catalog.telling(Arc::new(Bar::new()));
        let catalog = if self.time_limit.is_some() { catalog.untimed() } else { catalog };
        let mut problem = catalog.load(name, on_fault)?;
        self.apply(&mut problem);
        Ok(problem)
    }

    pub fn apply(&self, problem: &mut Problem) {
        if let Some(time) = self.time_limit {
            problem.limits.time = time;
            problem.limits.time_scales = false;
            problem.cases.iter_mut().for_each(|case| case.time = None);
        }
        if let Some(memory) = self.memory_limit {
            problem.limits.memory = memory;
            problem.cases.iter_mut().for_each(|case| case.memory = None);
        }
        problem.limits.output = self.output_limit.or(problem.limits.output);
        if let Some(rule) = self.compare {
            rule.apply(problem);
        }
        if self.file_io.is_some() {
            problem.file_io.clone_from(&self.file_io);
        }
    }
}

/// `--group` and `--case`.
#[derive(clap::Args, Default)]
pub struct Selection {
    /// Only this group of cases; repeatable
    #[arg(long = "group", value_name = "NAME", help_heading = "Cases")]
    groups: Vec<String>,
    /// Only this case; repeatable
    #[arg(long = "case", value_name = "ID", help_heading = "Cases")]
    ids: Vec<String>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        self.groups.is_empty() && self.ids.is_empty()
    }

    /// Those that either flag names, in the problem's order.
    pub fn cases<'a>(&self, problem: &'a Problem) -> Result<Vec<&'a Case>, Error> {
        let cases = || problem.cases.iter();
        if let Some(name) = self.groups.iter().find(|name| !cases().any(|case| within(case, name)))
        {
            let known = problem.groups.iter().map(|group| group.name.as_str());
            return Err(unknown(problem, "group", name, known.collect()).into());
        }
        if let Some(id) = self.ids.iter().find(|id| !cases().any(|case| case.id == **id)) {
            let known = cases().map(|case| case.id.as_str());
            return Err(unknown(problem, "case", id, known.collect()).into());
        }
        let chosen = cases().filter(|case| {
            self.is_everything()
                || self.ids.contains(&case.id)
                || self.groups.iter().any(|name| within(case, name))
        });
        Ok(chosen.collect())
    }
}

/// A package's groups nest, as `secret/large` does in `secret`.
fn within(case: &Case, group: &str) -> bool {
    case.group.strip_prefix(group).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn unknown(problem: &Problem, kind: &str, typed: &str, known: Vec<&str>) -> Refusal {
    const LISTED: usize = 12;
    let guess = closest(typed, known.iter().copied());
    let guess = guess.map(|name| format!("did you mean `{name}`? ")).unwrap_or_default();
    let list = if known.len() <= LISTED {
        format!("The {kind}s are {}", known.join(", "))
    } else {
        let (first, last) = (known[0], known[known.len() - 1]);
        format!("The {kind}s run from {first} to {last}; `judge show --cases` lists them")
    };
    Refusal::new(format!("{} has no {kind} `{typed}`", problem.name), guess + &list)
}

/// `PROGRAM` or `-- COMMAND`, and `--problem`.
#[derive(clap::Args)]
pub struct Subject {
    /// A source file, an executable, or a name on PATH
    program: Option<PathBuf>,
    /// A command with its arguments, in place of PROGRAM
    #[arg(last = true)]
    command: Vec<OsString>,
    /// A name, an alias, or the path of a problem [default: worked out from the program]
    #[arg(short, long, value_name = "PROBLEM")]
    pub problem: Option<OsString>,
}

impl Subject {
    pub fn target(&self) -> Result<Target, Refusal> {
        match (&self.program, self.command.is_empty()) {
            (Some(program), true) => Ok(Target::Path(program.clone())),
            (None, false) => Ok(Target::Command(self.command.clone())),
            (None, true) => Err(Refusal::new(
                "no program to judge",
                "name one, such as `solution.cpp` or `./a.out`, or put a command after `--`",
            )),
            (Some(_), false) => Err(Refusal::new(
                "both a program and a command after `--` were given",
                format!("to pass arguments, put the whole command last: `-- {}`", self.name()),
            )),
        }
    }

    /// The program, or each word of the command.
    pub fn paths(&self) -> Vec<&Path> {
        self.program.as_deref().into_iter().chain(self.command.iter().map(Path::new)).collect()
    }

    /// As the user wrote it, made printable.
    pub fn name(&self) -> String {
        let words = self.paths().into_iter();
        let words = words.map(|word| printable(word.as_os_str().as_encoded_bytes()));
        words.collect::<Vec<_>>().join(" ")
    }
}

/// `--no-shrink` and `--shrink-time`.
#[derive(clap::Args)]
pub struct Shrinking {
    /// Don't look for a smaller failing input
    #[arg(long, help_heading = "Report")]
    no_shrink: bool,
    /// How long to look for a smaller failing input
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_time_limit, allow_hyphen_values = true, help_heading = "Report")]
    shrink_time: Duration,
}

impl Shrinking {
    /// `None` for `--no-shrink`.
    pub fn budget(&self) -> Option<Duration> {
        (!self.no_shrink).then_some(self.shrink_time)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Junit,
}

/// `--format` where there are no tests to report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    Human,
    Json,
}
