//! Arguments, wiring and exit codes.

mod check;
mod completions;
mod doctor;
mod generate;
mod grade;
mod list;
mod merge;
mod new;
mod options;
mod output;
mod progress;
mod repeat;
mod run;
mod session;
mod show;
mod stress;
mod verify;

use std::panic;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::model::{Error, Fault, Verdict};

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

const EXAMPLES: &str = "\
Examples:
  judge run solution.cpp               Compile it, work out its problem, judge it
  judge run ./a.out -p knight          Judge an executable on a named problem
  judge stress solution.cpp            Hunt for a failing input
  judge grade handins.zip --out marks  Grade a class
  judge verify                         Check the references and the cases

Exit codes:
  0 accepted   1 rejected   2 wrong usage or configuration   3 the judge failed";

#[derive(Parser)]
#[command(name = "judge", version, about, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    shared: options::Shared,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Stress(stress::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    List(list::Args),
    Show(show::Args),
    New(new::Args),
    Gen(generate::Args),
    Verify(verify::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

/// The `judge` binary.
pub fn judge_main() -> ExitCode {
    crate::sandbox::host(|| {
        let exit = match panic::catch_unwind(|| execute(Cli::parse())) {
            Ok(outcome) => outcome.unwrap_or_else(|error| output::fail(&error)),
            Err(_) => output::fail(&Fault::new("finish", "this is a bug in the judge").into()),
        };
        ExitCode::from(exit as u8)
    })
}

fn execute(Cli { shared, command }: Cli) -> Result<Exit, Error> {
    match command {
        Command::Run(args) => run::execute(args, &shared),
        Command::Check(args) => check::execute(args, &shared),
        Command::Stress(args) => stress::execute(args, &shared),
        Command::Grade(args) => grade::execute(args, &shared),
        Command::Merge(args) => merge::execute(args, &shared),
        Command::List(args) => list::execute(args, &shared),
        Command::Show(args) => show::execute(args, &shared),
        Command::New(args) => new::execute(args, &shared),
        Command::Gen(args) => generate::execute(args, &shared),
        Command::Verify(args) => verify::execute(args, &shared),
        Command::Doctor(args) => doctor::execute(args, &shared),
        Command::Completions(args) => completions::execute(args),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_options_clash() {
        super::Cli::command().debug_assert();
    }
}
