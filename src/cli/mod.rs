//! Turns arguments into a request, and a report into output and an exit code.

mod add;
mod bar;
mod check;
mod completions;
mod copy;
mod doctor;
mod export;
mod generate;
mod grade;
mod growth;
mod harden;
mod list;
mod listen;
mod merge;
mod new;
mod options;
mod output;
mod progress;
mod prompt;
mod repeat;
mod run;
mod run_report;
mod serve;
mod service;
mod show;
mod spec;
mod stress;
mod submit;
mod verify;
mod watch;
mod worker;

use std::borrow::Cow;
use std::ffi::OsString;
use std::panic;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use regex::Regex;

use self::output::Exit;
use crate::model::{Error, Fault};

const EXAMPLES: &str = "\
Examples:
  judge run solution.cpp               Compile it, find its cases, judge it
  judge run ./a.out -p knight          Judge an executable on a named problem
  judge listen                         Receive problems from the browser
  judge stress a.cpp --brute b.py      Hunt for a failing input
  judge grade handins.zip --out marks  Grade a class
  judge serve                          Hold a contest or an assignment online
  judge verify                         Check the references and the cases

Exit codes:
  0 accepted   1 rejected   2 wrong usage or configuration   3 the judge failed";

#[derive(Parser)]
#[command(name = "judge", version, about, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(flatten)]
    global: options::Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Add(add::Args),
    Listen(listen::Args),
    Check(check::Args),
    Stress(stress::Args),
    Growth(growth::Args),
    Spec(spec::Args),
    Grade(grade::Args),
    Merge(merge::Args),
    Serve(serve::Args),
    Submit(submit::Args),
    Worker(worker::Args),
    Copy(copy::Args),
    List(list::Args),
    Show(show::Args),
    New(new::Args),
    Gen(generate::Args),
    Verify(verify::Args),
    Harden(harden::Args),
    Export(export::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

/// The `judge` binary.
pub fn judge_main() -> ExitCode {
    crate::sandbox::host(|| {
        let exit = match panic::catch_unwind(|| execute(parse_arguments())) {
            Ok(outcome) => outcome.unwrap_or_else(|error| output::fail(&error)),
            Err(_) => output::fail(&Fault::bug().into()),
        };
        crate::toolchain::finish_precompiling(output::announce_precompiling, &Default::default());
        ExitCode::from(exit as u8)
    })
}

/// An error quotes arguments, and a database's address among them may hold a password.
fn parse_arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let secret =
            Regex::new(r"(?is)(://).*[@=].*|(:).*@.*|(password\s*=).*").expect("a valid pattern");
        let masked = |word: OsString| match secret.replace(&word.to_string_lossy(), "$1$2$3...") {
            Cow::Owned(masked) => OsString::from(masked),
            Cow::Borrowed(_) => word.clone(),
        };
        Cli::try_parse_from(std::env::args_os().map(masked))
            .err()
            .unwrap_or_else(|| clap::Error::new(error.kind()).with_cmd(&Cli::command()))
            .exit()
    })
}

fn execute(Cli { global, command }: Cli) -> Result<Exit, Error> {
    match command {
        Command::Run(args) => run::execute(args, &global),
        Command::Add(args) => add::execute(args, &global),
        Command::Listen(args) => listen::execute(args),
        Command::Check(args) => check::execute(args, &global),
        Command::Stress(args) => stress::execute(args, &global),
        Command::Growth(args) => growth::execute(args, &global),
        Command::Spec(args) => spec::execute(args),
        Command::Grade(args) => grade::execute(args, &global),
        Command::Merge(args) => merge::execute(args),
        Command::Serve(args) => serve::execute(args, &global),
        Command::Submit(args) => submit::execute(args, &global),
        Command::Worker(args) => worker::execute(args, &global),
        Command::Copy(args) => copy::execute(args),
        Command::List(args) => list::execute(args, &global),
        Command::Show(args) => show::execute(args, &global),
        Command::New(args) => new::execute(args, &global),
        Command::Gen(args) => generate::execute(args, &global),
        Command::Verify(args) => verify::execute(args, &global),
        Command::Harden(args) => harden::execute(args, &global),
        Command::Export(args) => export::execute(args, &global),
        Command::Doctor(args) => doctor::execute(args, &global),
        Command::Completions(args) => completions::execute(args, Cli::command()),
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
