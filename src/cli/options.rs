//! Options that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::model::{Case, Error, Problem};
use crate::toolchain::{BuildOptions, Target};

/// Taken by every command.
#[derive(clap::Args)]
pub struct Shared {
    /// Use this file instead of the nearest judge.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// `--isolation`, `--allow-read`, `--sanitize` and `--jobs`.
#[derive(clap::Args, Default)]
pub struct Running {}

impl Running {
    pub fn jobs(&self) -> usize {
        1
    }

    /// `None` is `auto`.
    pub fn isolation(&self) -> Option<crate::model::Isolation> {
        None
    }

    pub fn build_options(&self) -> Result<BuildOptions, Error> {
        Ok(BuildOptions::default())
    }
}

/// `--time-limit`, `--memory-limit`, `--output-limit`, `--compare` and `--file-io`.
#[derive(clap::Args, Default)]
pub struct Overrides {}

impl Overrides {
    pub fn apply(&self, problem: &mut Problem) {}
}

/// `--group` and `--case`.
#[derive(clap::Args, Default)]
pub struct Selection {}

impl Selection {
    pub fn cases<'a>(&self, problem: &'a Problem) -> Result<Vec<&'a Case>, Error> {
        Ok(problem.cases.iter().collect())
    }
}

/// `PROGRAM` or `-- COMMAND`, and `--problem`.
#[derive(clap::Args)]
pub struct Subject {}

/// `--no-shrink` and `--shrink-time`.
#[derive(clap::Args)]
pub struct Shrinking {}

impl Shrinking {
    /// `None` for `--no-shrink`.
    pub fn budget(&self) -> Option<std::time::Duration> {
        None
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    Junit,
}
