//! How programs are built, confined and spread over the cores.

use std::num::NonZero;
use std::path::PathBuf;

use crate::engine::Setup;
use crate::model::{Isolation, Refusal};
use crate::toolchain::BuildOptions;

const MOST_JOBS: usize = 1024;

/// Taken by every command.
#[derive(clap::Args)]
pub struct Global {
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
    pub(in crate::cli) sanitize: bool,
    #[command(flatten)]
    pub(in crate::cli) confining: Confining,
}

/// `--isolation` and `--allow-read`.
#[derive(clap::Args, Default)]
pub struct Confining {
    /// How to confine programs; `auto` is the strongest tier that works here
    #[arg(long, value_enum, value_name = "TIER", default_value_t, help_heading = "Running")]
    isolation: Tier,
    /// Let programs read this file or folder too; repeatable
    #[arg(long, value_name = "PATH", help_heading = "Running")]
    pub(in crate::cli) allow_read: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Tier {
    #[default]
    Auto,
    Namespaces,
    Landlock,
    None,
}

pub fn parse_jobs(text: &str) -> Result<usize, String> {
    let jobs = text.parse().ok().filter(|jobs| (1..=MOST_JOBS).contains(jobs));
    jobs.ok_or_else(|| format!("write a whole number from 1 to {MOST_JOBS}"))
}

impl Running {
    pub fn jobs(&self) -> usize {
        jobs_or_cores(self.jobs)
    }

    pub fn setup(&self, global: &Global) -> Result<Setup, Refusal> {
        let mut setup = self.confining.setup(global)?;
        setup.build.sanitize = self.sanitize;
        Ok(setup)
    }
}

pub fn jobs_or_cores(jobs: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    crate::sandbox::jobs_that_fit(jobs.unwrap_or_else(cores))
}

impl Confining {
    /// `None` is `auto`.
    pub fn isolation(&self) -> Option<Isolation> {
        match self.isolation {
            Tier::Auto => None,
            Tier::Namespaces => Some(Isolation::Namespaces),
            Tier::Landlock => Some(Isolation::Landlock),
            Tier::None => Some(Isolation::None),
        }
    }

    pub fn setup(&self, global: &Global) -> Result<Setup, Refusal> {
        let readable = |path: &PathBuf| {
            path.metadata().and_then(|_| std::path::absolute(path)).map_err(|cause| {
                Refusal::new(
                    format!("--allow-read {}: {cause}", path.display()),
                    "name a file or folder that exists",
                )
            })
        };
        let allow_read = self.allow_read.iter().map(readable).collect::<Result<_, _>>()?;
        let build = BuildOptions { allow_read, ..BuildOptions::default() };
        Ok(Setup { config: global.config.clone(), isolation: self.isolation(), build })
    }
}
