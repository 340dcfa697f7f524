//! Options that several commands share.

mod overrides;
mod running;
mod selection;
mod subject;

use std::path::PathBuf;
use std::time::Duration;

pub use overrides::{Overrides, Rule};
pub use running::Running;
pub use selection::Selection;
pub use subject::Subject;

use crate::model::parse_time_limit;

/// Taken by every command.
#[derive(clap::Args)]
pub struct Shared {
    /// Use this file instead of the nearest judge.toml
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    pub config: Option<PathBuf>,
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
