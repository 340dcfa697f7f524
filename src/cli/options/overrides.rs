//! Flags that win over a problem's own rules.

use std::ffi::OsStr;
use std::sync::Arc;
use std::time::Duration;

use crate::cli::progress::Bar;
use crate::load::{Catalog, OnFault};
use crate::model::{
    ByteSize, Comparison, Error, FileIo, Problem, parse_size_limit, parse_time_limit,
};

/// `--time-limit`, `--memory-limit`, `--output-limit`, `--compare` and `--file-io`.
#[derive(clap::Args, Default)]
pub struct Overrides {
    /// CPU time for each case, such as 2s or 500ms, in any language
    #[arg(long, value_name = "TIME", value_parser = parse_time_limit, allow_hyphen_values = true, help_heading = "Rules")]
    pub(in crate::cli) time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit, allow_hyphen_values = true, help_heading = "Rules")]
    pub(in crate::cli) memory_limit: Option<ByteSize>,
    /// Output [default: 64MiB, or twice the answer if that is more]
    #[arg(long, value_name = "SIZE", value_parser = parse_size_limit, allow_hyphen_values = true, help_heading = "Rules")]
    pub(in crate::cli) output_limit: Option<ByteSize>,
    /// When an output matches the answer
    #[arg(long, value_enum, value_name = "RULE", help_heading = "Rules")]
    pub(in crate::cli) compare: Option<Rule>,
    /// Put the input in NAME.in too, and judge NAME.out if the program writes it; or give whole names as IN,OUT
    #[arg(long, value_name = "NAME", value_parser = FileIo::parse, help_heading = "Rules")]
    pub(in crate::cli) file_io: Option<FileIo>,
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
