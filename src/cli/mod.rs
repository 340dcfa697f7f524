//! Arguments, wiring and exit codes.

mod check;
mod doctor;
mod generate;
mod grade;
mod merge;
mod new;
mod options;
mod output;
mod progress;
mod session;
mod stress;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::model::{Error, Verdict};

/// The exit codes that users script against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    Rejected = 1,
    Usage = 2,
    JudgeError = 3,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Success,
            Verdict::JudgeError | Verdict::Skipped => Self::JudgeError,
            _ => Self::Rejected,
        }
    }
}

#[derive(Parser)]
#[command(name = "judge", version, about)]
struct Cli {
    #[command(flatten)]
    shared: options::Shared,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Gen(generate::Args),
    Check(check::Args),
    Verify(verify::Args),
    Stress(stress::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    New(new::Args),
    Doctor(doctor::Args),
}

/// The `judge` binary.
pub fn judge_main() -> ExitCode {
    crate::sandbox::host(|| {
        let Cli { shared, command } = Cli::parse();
        let outcome = match command {
            Command::Gen(args) => generate::execute(args, &shared),
            Command::Check(args) => check::execute(args, &shared),
            Command::Verify(args) => verify::execute(args, &shared),
            Command::Stress(args) => stress::execute(args, &shared),
            Command::Grade(args) => grade::execute(args, &shared),
            Command::Merge(args) => merge::execute(args, &shared),
            Command::New(args) => new::execute(args, &shared),
            Command::Doctor(args) => doctor::execute(args, &shared),
        };
        ExitCode::from(outcome.unwrap_or_else(|error| output::fail(&error)) as u8)
    })
}
