//! `judge verify`.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::options::{Format, Overrides, Running, Shared};
use super::progress::Bar;
use super::session::Session;
use super::{Exit, output};
use crate::load::OnFault;
use crate::model::{Error, Verification};
use crate::report::verify as report;
use crate::workflow::verify::{Verifier, unloaded};

const EXAMPLES: &str = "\
Examples:
  judge verify                     every problem of this project
  judge verify -p contest/maze     an ICPC package, held to its own expectations
  judge verify --strict --format junit > verify.xml

A program in cases/PROBLEM/submissions/FOLDER/ must get the verdict that FOLDER names:
accepted, wrong_answer, presentation_error, time_limit_exceeded, memory_limit_exceeded,
output_limit_exceeded, run_time_error, compile_error, or rejected for any failure on a case.";

/// Prove a problem's reference and cases: the regression suite
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name, an alias, or the path of a problem; repeatable [default: all]
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<OsString>,
    /// Fail if a submission is skipped because its compiler is missing
    #[arg(long)]
    strict: bool,
    /// Run every case, even after three time-outs
    #[arg(long)]
    all: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    let verified = verify(&args, shared)?;
    let here = std::env::current_dir().unwrap_or_default();
    match args.format {
        Format::Human => output::print(&report::terminal(&verified, &here))?,
        Format::Json => output::print_json(&report::json(&verified, &here))?,
        Format::Junit => output::print(&report::junit(&verified))?,
    }
    if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| !value.is_empty() && value != "false")
    {
        annotate(&verified, args.format, &here)?;
    }
    let faulty = verified.iter().any(|found| found.faults().next().is_some());
    Ok(if faulty { Exit::Rejected } else { Exit::Success })
}

fn verify(args: &Args, shared: &Shared) -> Result<Vec<Verification>, Error> {
    let session = Session::open(shared, &args.running)?;
    let build = args.running.build_options()?;
    session.warn_if_unconfined(&args.running)?;
    let mut names = args.problems.clone();
    if names.is_empty() {
        names.extend(session.catalog.listings().into_iter().map(|listing| listing.name.into()));
    }
    // Loading hides a problem's files, so all are loaded before any submission runs.
    let mut loaded = Vec::new();
    for name in &names {
        loaded.push(match args.overrides.load(&session.catalog, name, OnFault::Collect) {
            Ok(problem) => Ok(problem),
            Err(Error::Fault(fault)) => Err(unloaded(&name.to_string_lossy(), &fault)),
            Err(refusal) => return Err(refusal),
        });
    }
    let verifier = Verifier {
        sandbox: &session.sandbox,
        toolchain: &session.toolchain,
        build: &build,
        strict: args.strict,
        all: args.all,
        jobs: args.running.jobs(),
        progress: &Bar::new(),
    };
    let verified = loaded.into_iter().map(|loaded| match loaded {
        Ok(problem) => verifier.verify(&problem),
        Err(unloaded) => unloaded,
    });
    Ok(verified.collect())
}

/// The runner reads its commands from either stream, so they stay out of a report for machines.
fn annotate(verified: &[Verification], format: Format, here: &Path) -> Result<(), Error> {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    let workspace = workspace.and_then(|path| path.canonicalize().ok());
    let commands = report::annotations(verified, workspace.as_deref().unwrap_or(here));
    if format == Format::Human {
        return output::print(&commands);
    }
    // There is nowhere left to report a failure to write to stderr.
    let _ = std::io::stderr().write_all(commands.as_bytes());
    Ok(())
}
