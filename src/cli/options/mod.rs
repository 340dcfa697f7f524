//! Options that several commands share.

mod course;
mod drawing;
mod overrides;
mod running;

mod subject;

use std::time::Duration;

pub use course::{CourseFlags, RecordFlags};
pub use drawing::{Drawing, new_seed, parse_count, parse_seed};
pub use overrides::{CheckingFlags, RuleFlags, program};
pub use running::{Confining, Global, Running, jobs_or_cores, parse_jobs};

pub use subject::ProgramArgs;

use crate::engine::Selection;
use crate::model::{Extent, parse_time_limit};

/// `--group` and `--case`.
#[derive(clap::Args, Clone)]
pub struct CaseFlags {
    /// Only this group of cases; repeatable
    #[arg(long = "group", value_name = "NAME", help_heading = "Cases")]
    groups: Vec<String>,
    /// Only this case; repeatable
    #[arg(long = "case", value_name = "ID", help_heading = "Cases")]
    ids: Vec<String>,
}

impl From<CaseFlags> for Selection {
    fn from(CaseFlags { groups, ids }: CaseFlags) -> Self {
        Self { groups, ids }
    }
}

/// `--no-shrink` and `--shrink-time`.
#[derive(clap::Args)]
pub struct Shrinking {
    /// Don't look for a smaller failing input, nor at how the time grows after a TLE
    #[arg(long, help_heading = "Report")]
    no_shrink: bool,
    /// How long to look for a smaller failing input [default: 2s; 5s with --brute, --gen or --spec]
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit, allow_hyphen_values = true, help_heading = "Report")]
    shrink_time: Option<Duration>,
}

impl Shrinking {
    pub const USUAL_TIME: Duration = Duration::from_secs(2);
    /// Each trial runs a brute force too, and that is often a script.
    pub const LONGER_TIME: Duration = Duration::from_secs(5);

    /// `None` for `--no-shrink`.
    pub fn budget(&self, usual: Duration) -> Option<Duration> {
        (!self.no_shrink).then_some(self.shrink_time.unwrap_or(usual))
    }
}

#[derive(clap::Args)]
pub struct Diagnosing {
    /// Don't run a failing case of a C or C++ source again under sanitizers
    #[arg(long, help_heading = "Report")]
    pub no_diagnose: bool,
}

/// `--format` and `--full`, for the report of one run.
#[derive(clap::Args)]
pub struct Reporting {
    /// How to write the report
    #[arg(long, value_enum, default_value_t, help_heading = "Report")]
    pub format: Format,
    /// Cut nothing from the input, the output, stderr or the conversation
    #[arg(long, help_heading = "Report")]
    pub full: bool,
}

impl Reporting {
    pub fn extent(&self) -> Extent {
        match (self.full, self.format) {
            (true, _) => Extent::Whole,
            (false, Format::Human) => Extent::KeptInFile,
            (false, _) => Extent::Cut,
        }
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
