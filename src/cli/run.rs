//! `judge run`.

use super::options::{Format, Overrides, Running, Selection, Shared, Shrinking, Subject};
use super::progress::Bar;
use super::repeat::Repeat;
use super::session::{Entry, Session, report_of};
use super::{Exit, output};
use crate::evaluate::Attempt;
use crate::model::{Error, Refusal, RunReport, deciding_case};
use crate::report::terminal;
use crate::workflow::run::{Stop, conclude, judge_cases};
use crate::workflow::shrink::{confirm_slip, shrink_first_failure};

const EXAMPLES: &str = "\
Examples:
  judge run solution.cpp                     Work out its problem, and judge it
  judge run ./a.out -p knight --group large  Only some of the cases
  judge run main.py --time-limit 2s --all    Another limit, and skip nothing
  judge run checker.c --file-io checker      It opens checker.in and checker.out
  judge run -p queens -- java -cp out Main   Any command
  judge run ./a.out -p tests/ --format json  A folder of cases, for a script";

/// Judge a program: a source file, an executable or a command
#[derive(clap::Args)]
#[command(
    override_usage = "judge run [OPTIONS] <PROGRAM>\n       judge run [OPTIONS] -- <COMMAND>...",
    after_help = EXAMPLES
)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    selection: Selection,
    /// Stop at the first failure
    #[arg(long, conflicts_with = "all", help_heading = "Cases")]
    fail_fast: bool,
    /// Never stop; by default the rest are skipped after three TLEs
    #[arg(long, help_heading = "Cases")]
    all: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    /// How to write the report
    #[arg(long, value_enum, default_value_t, help_heading = "Report")]
    format: Format,
    /// List every case with its verdict, time and memory
    #[arg(short, long, help_heading = "Report")]
    verbose: bool,
    #[command(flatten)]
    shrinking: Shrinking,
}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    let Args { subject, running, overrides, .. } = &args;
    let report = judge(&args, shared).or_else(|error| report_of(error, &subject.name()))?;
    let repeat =
        report.problem.as_ref().zip(deciding_case(&report.cases)).map(|(problem, case)| {
            Repeat { shared, subject, running, overrides }.line(
                "run",
                problem,
                &[("--case", &case.id)],
            )
        });
    if args.verbose && args.format == Format::Human {
        output::print(&terminal::run_listing_cases(&report, repeat.as_deref()))?;
        return Ok(report.verdict.into());
    }
    output::print_run(&report, args.format, repeat.as_deref())
}

fn judge(args: &Args, shared: &Shared) -> Result<RunReport, Error> {
    let session = Session::open(shared, &args.running)?;
    let bar = Bar::new();
    let Entry { problem, chosen_because, runnable, program } =
        match session.enter(&args.subject, &args.running, &args.overrides, &bar)? {
            Ok(entry) => entry,
            Err(report) => return Ok(*report),
        };
    let cases = args.selection.cases(&problem)?;
    if cases.is_empty() {
        let what = format!("{} has no cases", problem.name);
        return Err(Refusal::new(what, "give it at least one input with its answer").into());
    }
    let stop = match (args.fail_fast, args.all) {
        (true, _) => Stop::AtFirstFailure,
        (_, true) => Stop::Never,
        _ => Stop::AfterThreeTimeouts,
    };
    let attempt = Attempt { sandbox: &session.sandbox, problem: &problem, runnable: &runnable };
    let results = judge_cases(attempt, &cases, stop, args.running.jobs(), &bar);
    // Where no tier could be set up, the cases already say why.
    let _ = session.warn_if_unconfined(&args.running);
    let mut report = RunReport { chosen_because, ..conclude(attempt, &program, results) };
    confirm_slip(attempt, &mut report);
    if let Some(budget) = args.shrinking.budget() {
        shrink_first_failure(attempt, &mut report, budget, &bar);
        report.note_smallest_failure();
    }
    Ok(report)
}
