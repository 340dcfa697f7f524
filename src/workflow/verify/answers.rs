//! Holds the reference, the stored answers, the checker and the prover to one another.

use super::{about_case, each, is_package};
use crate::evaluate;
use crate::files::data;
use crate::model::{
    Case, CaseResult, Check, Data, Fault, Finding, Problem, Prover, Reference, Step, Verdict,
    Verification, counted,
};
use crate::workflow::Progress;

/// No answer to any problem, so a checker that accepts it cannot be reading the output.
const NONSENSE: &str = "this is not an answer\n";

pub fn examine(
    problem: &Problem,
    cases: &[&Case],
    jobs: usize,
    progress: &dyn Progress,
    found: &mut Verification,
) {
    const NAME: &str = "answers";
    let roles = &problem.roles;
    if roles.interactor.is_some() {
        return found.checks.push(Check::skipped(NAME, "only an interaction can test them"));
    }
    if roles.reference.is_none() && roles.checker.is_none() {
        return found.checks.push(Check::skipped(NAME, "the problem has no reference or checker"));
    }
    let given = cases.iter().filter(|case| case.answer.get().is_some()).count();
    let stage = format!("Checking the answers of {}", problem.name);
    let outcomes = each(jobs, &stage, progress, cases, |case| match &roles.reference {
        Some(reference) => solve(problem, reference.as_ref(), case),
        None => evaluate::answer(problem, case)
            .map(|answer| refusal(problem, case, &answer, "its own answer")),
    });
    let mut faults = Vec::new();
    for (case, outcome) in cases.iter().zip(outcomes) {
        let fault = outcome.unwrap_or_else(|fault| Some(format!("could not {fault}")));
        faults.extend(fault.map(|fault| about_case(case, fault)));
    }
    let all = counted(cases.len(), "answer");
    let mut summary = match (&roles.prover, &roles.reference) {
        (Some(_), _) => format!("an independent check certifies the reference's {all}"),
        (_, Some(_)) if given > 0 => {
            format!("the reference gives {all}, and agrees with {given} on file")
        }
        (_, Some(_)) => format!("the reference gives {all}"),
        (_, None) => format!("the checker accepts {all}"),
    };
    // A package's answer file is whatever its checker wants to read, and need not be an output.
    if is_package(problem) && roles.reference.is_none() && !faults.is_empty() {
        summary = format!("{} of {all} are not outputs, which the format allows", faults.len());
        found.warnings.push(faults.swap_remove(0));
        found.checks.push(Check::skipped(NAME, summary));
    } else {
        found.checks.push(Check::made(NAME, summary, faults));
    }
    found.warnings.extend(cases.first().and_then(|case| probe_checker(problem, case)));
    if let (Some(prover), Some(reference)) = (&roles.prover, &roles.reference) {
        progress.begin(&format!("Solving {} a second way", problem.name), None);
        found.checks.push(cross_check(problem, prover.as_ref(), reference.as_ref()));
    }
}

/// What is wrong with the reference's answer to this case, if anything.
fn solve(
    problem: &Problem,
    reference: &dyn Reference,
    case: &Case,
) -> Result<Option<String>, Fault> {
    let was_given = case.answer.get().is_some();
    let solved =
        if was_given { reference.solve(&case.input)? } else { evaluate::answer(problem, case)? };
    if let Some(prover) = &problem.roles.prover {
        // Only a built-in problem has a prover, and its answers are small enough to hold.
        let whole = |data: &Data| data::head(data, usize::MAX).step("read the case");
        if let Err(fault) = prover.certify(&whole(&case.input)?, &whole(&solved)?) {
            return Ok(Some(format!("the reference of {} is wrong: {fault}", problem.name)));
        }
    }
    Ok(if was_given {
        refusal(problem, case, &solved, "the reference's output, held to the answer on file,")
    } else if problem.roles.checker.is_some() {
        refusal(problem, case, &solved, "the reference's own output")
    } else {
        None
    })
}

fn refusal(problem: &Problem, case: &Case, output: &Data, what: &str) -> Option<String> {
    let result = evaluate::check(problem, case, output);
    (result.verdict != Verdict::Accepted).then(|| format!("{what} gets {}", ruling(&result)))
}

/// A verdict with its reasons.
pub fn ruling(result: &CaseResult) -> String {
    let mut reasons: Vec<&str> = [&result.message, &result.judge_message]
        .into_iter()
        .flatten()
        .map(|text| text.trim())
        .collect();
    reasons.dedup();
    match reasons[..] {
        [] => result.verdict.to_string(),
        _ => format!("{}: {}", result.verdict, reasons.join("; ")),
    }
}

fn probe_checker(problem: &Problem, case: &Case) -> Option<Finding> {
    problem.roles.checker.as_ref()?;
    evaluate::answer(problem, case).ok()?;
    let result = evaluate::check(problem, case, &NONSENSE.into());
    let nonsense = NONSENSE.trim_end();
    let fault = format!("the checker should reject `{nonsense}`, but gives {}", ruling(&result));
    (!result.verdict.is_rejection()).then(|| about_case(case, fault))
}

fn cross_check(problem: &Problem, prover: &dyn Prover, reference: &dyn Reference) -> Check {
    const NAME: &str = "reference";
    match prover.cross_check(reference) {
        Ok(shown) => Check::made(NAME, shown, Vec::new()),
        Err(faults) => {
            let blame = |fault| Finding::new(format!("the reference of {}, {fault}", problem.name));
            Check::made(NAME, "", faults.into_iter().map(blame).collect())
        }
    }
}
