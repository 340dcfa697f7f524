//! Finds the smallest input that fails in the same way, and makes sure of it.

mod search;
mod slip;

use std::time::{Duration, Instant};

use super::Progress;
use crate::evaluate::{Attempt, Detail};
use crate::files::data;
use crate::model::{
    ByteSize, Case, CaseResult, Data, Fault, Problem, RunReport, SmallestFailure, Step, Validity,
    Verdict, clip, deciding_case, fault_message, printable,
};
pub use slip::{confirm_slip, slip_note};

/// A larger input is of no use to a reader, and is left out of the report.
const LARGEST_REPORTED: ByteSize = ByteSize::mib(1);
/// A program that is wrong at random can repeat itself once, so a quick one is run this often.
const MOST_RERUNS: usize = 3;

/// An input, and how the program failed on it.
#[derive(Clone)]
pub struct Failure {
    pub case: Case,
    pub result: CaseResult,
}

/// After a WA or RE, or a PE with a WA behind it, fills in `smallest_failure` and adds its notes.
pub fn shrink_first_failure(
    attempt: Attempt,
    report: &mut RunReport,
    budget: Duration,
    progress: &dyn Progress,
) {
    let result = match report.verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => deciding_case(&report.cases),
        Verdict::PresentationError => {
            report.cases.iter().find(|case| case.verdict == Verdict::WrongAnswer)
        }
        _ => None,
    };
    if let Some(result) = result.cloned()
        && let Some(case) = attempt.problem.cases.iter().find(|case| case.id == result.id)
    {
        shrink(attempt, &Failure { case: case.clone(), result }, report, budget, progress);
    }
}

/// Puts what it finds in `report`, and returns the smallest case if that failed reliably.
pub fn shrink(
    attempt: Attempt,
    failure: &Failure,
    report: &mut RunReport,
    budget: Duration,
    progress: &dyn Progress,
) -> Option<Case> {
    let shrinker = attempt.problem.roles.shrinker.clone()?;
    progress.begin("Looking for a smaller failing input", None);
    let began = Instant::now();
    // Leaves time for the rerun.
    let one_run = failure.result.usage.map_or(Duration::ZERO, |usage| usage.wall);
    let found = search::run(attempt, shrinker, failure, budget - one_run.min(budget / 2));
    if let Some(fault) = &found.fault {
        report.notes.push(format!("Shrinking stopped early: {}.", fault_message(fault)));
    } else if found.cut_short {
        report.notes.push(
            "Shrinking ran out of time and was cut short, so a smaller input may fail too; \
             a longer --shrink-time looks further."
                .into(),
        );
    }

    let Failure { case, result } = found.best;
    let has_time = || began.elapsed() + one_run < budget;
    let confirmed = whole_input(&case.input).and_then(|input| {
        let result = rerun(attempt, &case, &result, &input, has_time)?;
        Ok(SmallestFailure { input, result, cut_short: found.cut_short })
    });
    match confirmed {
        Ok(smallest) => {
            report.smallest_failure = Some(smallest);
            Some(case)
        }
        Err(note) => {
            report.notes.push(note);
            None
        }
    }
}

/// The error is a note for the report.
fn whole_input(input: &Data) -> Result<String, String> {
    let most = LARGEST_REPORTED.bytes() as usize;
    match data::head(input, most + 1).step("read the smallest failing input") {
        Ok(bytes) if bytes.len() <= most => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Ok(_) => Err(format!("Shrinking found no failing input of {LARGEST_REPORTED} or less.")),
        Err(fault) => Err(format!("Shrinking gave no result: {}.", fault_message(&fault))),
    }
}

/// The full result, if the program does again just what it did. The error is a note for the report.
fn rerun(
    attempt: Attempt,
    case: &Case,
    first: &CaseResult,
    input: &str,
    has_time: impl Fn() -> bool,
) -> Result<CaseResult, String> {
    let digest = |result: &CaseResult| result.evidence.as_ref().map(|seen| seen.output_digest);
    let again = |detail: Detail| {
        let result = attempt.judge(case, &|| detail);
        let how = match result.verdict {
            Verdict::JudgeError => {
                let cause = result.message.unwrap_or_default();
                return Err(format!("The smallest failing input could not be run again: {cause}."));
            }
            verdict if verdict != first.verdict => format!("{} and then {verdict}", first.verdict),
            verdict if digest(&result) != digest(first) => {
                format!("{verdict} with two different outputs")
            }
            _ => return Ok(result),
        };
        Err(format!(
            "The program is not deterministic: it gives different outputs for the same input. \
             On `{}` it got {how}. Look for uninitialised memory, an index out of bounds, or a \
             use of the clock or of random numbers.",
            one_line(input.as_bytes())
        ))
    };
    let full = again(Detail::Full)?;
    for _ in (1..MOST_RERUNS).take_while(|_| has_time()) {
        again(Detail::Brief)?;
    }
    Ok(full)
}

/// The start of an input, to quote in a note.
fn one_line(input: &[u8]) -> String {
    clip(&printable(input.trim_ascii()), 40)
}

/// A generated input outside the constraints is the problem's fault, and proves nothing of a program.
pub fn require_valid(problem: &Problem, case: &Case) -> Result<(), Fault> {
    match problem.roles.validator.as_ref().map(|validator| validator.validate(case)).transpose()? {
        Some(Validity::Invalid(broken)) => Err(Fault::new("generate a valid input", broken)),
        _ => Ok(()),
    }
}
