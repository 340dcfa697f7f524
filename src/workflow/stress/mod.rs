//! Hunts for a failure beyond the fixed cases.

mod plan;
mod save;

use std::ops::ControlFlow;
use std::time::Duration;

use super::shrink::{self, Failure};
use super::{Progress, run, schedule};
use crate::evaluate::{Attempt, Detail};
use crate::model::{
    Case, CaseResult, Data, Generator, Problem, Refusal, RunReport, Verdict, fault_message,
};
pub use plan::Plan;
use plan::{Draw, grouped};
pub use save::save;

const GROUP: &str = "stress";

pub struct Hunt {
    /// Lists only the failing case.
    pub report: RunReport,
    /// The smallest case known on which the program is at fault.
    pub failing: Option<Case>,
    /// After a failure, a plan that meets it again however slow the machine is.
    pub again: Option<Plan>,
}

/// How many inputs of each kind were tried, the failing one included.
#[derive(Default)]
struct Tally {
    listed: u64,
    random: u64,
    last_was_listed: bool,
}

/// Stops at the first failure in the plan's order, whatever `jobs` is, and shrinks it.
pub fn hunt(
    attempt: Attempt,
    program: &str,
    plan: Plan,
    jobs: usize,
    shrink_budget: Option<Duration>,
    progress: &dyn Progress,
) -> Result<Hunt, Refusal> {
    let generator = generator_of(attempt.problem)?;
    let total = plan.total(attempt.problem, generator)?;
    match plan.seed() {
        Some(seed) => progress.begin(&format!("Trying inputs, seed {seed}"), total),
        None => progress.begin("Trying every input", total),
    }

    let (mut tally, mut failure) = (Tally::default(), None);
    let work = |draw: Draw| (matches!(draw, Draw::Listed(..)), try_input(attempt, generator, draw));
    schedule::in_order(jobs, plan.draws(generator), work, |(listed, found)| {
        progress.advance();
        *(if listed { &mut tally.listed } else { &mut tally.random }) += 1;
        tally.last_was_listed = listed;
        failure = found;
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });

    let results = failure.iter().map(|failure| failure.result.clone()).collect();
    let mut report = RunReport {
        score: None,
        cases_run: tally.listed + tally.random,
        ..run::conclude(attempt, program, results)
    };
    report.notes.insert(0, tally.describe(plan, generator));
    let again = failure.is_some().then(|| tally.retrace(plan, generator));
    let failing = failure.filter(|failure| failure.result.verdict.is_rejection()).map(|failure| {
        report.notes.extend(shrink::slip_note(
            attempt,
            &failure.result,
            attempt.problem.cases.iter(),
        ));
        // The least input that takes too long sits at the limit, where runs differ.
        let budget = shrink_budget.filter(|_| failure.result.verdict != Verdict::TimeLimit);
        budget
            .and_then(|budget| shrink::shrink(attempt, &failure, &mut report, budget, progress))
            .unwrap_or(failure.case)
    });
    report.note_smallest_failure();
    Ok(Hunt { report, failing, again })
}

fn generator_of(problem: &Problem) -> Result<&dyn Generator, Refusal> {
    let roles = &problem.roles;
    let lacks = match &roles.generator {
        None => "generator",
        Some(_) if roles.reference.is_none() && roles.interactor.is_none() => "reference",
        Some(generator) => return Ok(generator.as_ref()),
    };
    Err(Refusal::new(
        format!("cannot stress {}: it has no {lacks}", problem.name),
        "give the problem a generator and a reference in judge.toml, as `judge new` does; \
         `judge run` judges its fixed cases",
    ))
}

/// Nothing is kept of an input that passes.
fn try_input(attempt: Attempt, generator: &dyn Generator, draw: Draw) -> Option<Box<Failure>> {
    let (id, input) = match draw {
        Draw::Listed(index, input) => (format!("exhaustive-{}", index + 1), Ok(input)),
        Draw::Random { seed, index } => {
            (format!("random-{}", index + 1), generator.random(seed, index))
        }
    };
    let mut case = Case::new(id, GROUP, Data::default());
    let made = input.and_then(|input| {
        case.input = input;
        shrink::require_valid(attempt.problem, &case)
    });
    let result = match made {
        Ok(()) => attempt.judge(&case, &|| Detail::Full),
        Err(fault) => CaseResult {
            message: Some(fault_message(&fault)),
            ..CaseResult::bare(&case, Verdict::JudgeError)
        },
    };
    (result.verdict != Verdict::Accepted).then(|| Box::new(Failure { case, result }))
}

impl Tally {
    /// A plan with no clock in it that gets to the last input.
    fn retrace(&self, plan: Plan, generator: &dyn Generator) -> Plan {
        match plan {
            Plan::Timed { .. } if self.last_was_listed => {
                Plan::Exhaustive { size: plan::size_when_timed(generator) }
            }
            Plan::Timed { seed, .. } => Plan::Random { seed, cases: self.random },
            _ => plan,
        }
    }

    fn describe(&self, plan: Plan, generator: &dyn Generator) -> String {
        let inputs = |count: u64, kind: &str| {
            format!("{} {kind}input{}", grouped(count.into()), if count == 1 { "" } else { "s" })
        };
        let is_all_up_to = |size| generator.count_up_to(size) == Some(self.listed.into());
        let listed = inputs(self.listed, "");
        let listed = match plan {
            _ if self.listed == 0 => None,
            _ if is_all_up_to(u64::MAX) => Some(format!("all {listed} that the problem allows")),
            Plan::Exhaustive { size } if is_all_up_to(size) => {
                Some(format!("every input up to size {size} ({listed})"))
            }
            _ => Some(format!("{listed} from the smallest up")),
        };
        let random = (self.random > 0).then(|| inputs(self.random, "random "));
        let tried: Vec<_> = listed.into_iter().chain(random).collect();
        let tried = tried.join(", and ");
        match plan.seed() {
            Some(seed) => format!("With seed {seed}, tried {tried}."),
            None => format!("Tried {tried}."),
        }
    }
}
