//! One program on a list of cases.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Progress;
use super::schedule::in_order;
use crate::evaluate::{Attempt, Detail};
use crate::model::{
    Case, CaseResult, Evidence, Problem, RunReport, Verdict, deciding_case, score, show_time,
};

/// A pass that takes this much of the time limit could fail on another day.
const CLOSE_TO_LIMIT: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    AtFirstFailure,
    AfterThreeTimeouts,
    Never,
}

/// One result a case, in case order; those after the stop are SKIPPED. The first failure has full detail.
pub fn judge_cases(
    attempt: Attempt,
    cases: &[&Case],
    stop: Stop,
    jobs: usize,
    progress: &dyn Progress,
) -> Vec<CaseResult> {
    progress.begin(&format!("Judging {}", attempt.problem.name), Some(cases.len() as u64));
    let earliest_failure = AtomicUsize::new(usize::MAX);
    let finish = |index: usize, run| {
        let detail = || {
            let first_so_far = earliest_failure.fetch_min(index, Ordering::Relaxed) > index;
            if first_so_far { Detail::Full } else { Detail::Brief }
        };
        let result = attempt.finish(run, &detail);
        progress.advance();
        result
    };
    let mut results = Vec::with_capacity(cases.len());
    let (mut rejections, mut timeouts) = (0, 0);
    let mut take = |mut result: CaseResult| {
        let verdict = result.verdict;
        rejections += usize::from(verdict.is_rejection());
        timeouts += usize::from(verdict == Verdict::TimeLimit);
        // A later failure that finished first got full detail too, which it would not with one job.
        if let Some(evidence) = result.evidence.as_mut().filter(|_| rejections > 1) {
            abridge(evidence, rejections);
        }
        results.push(result);
        match stop {
            Stop::AtFirstFailure if verdict != Verdict::Accepted => ControlFlow::Break(()),
            Stop::AfterThreeTimeouts if timeouts == 3 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    };
    if jobs == 1 && stop != Stop::AtFirstFailure {
        // One program at a time, but each output is compared while the next program runs.
        let mut waiting = None;
        let _ = cases.iter().enumerate().try_for_each(|(index, case)| {
            let mut catch_up = || {
                // It is no TLE, so it stops nothing.
                let _ = waiting.take().map(|(index, run)| take(finish(index, run)));
            };
            let run = attempt.begin(case, &mut catch_up);
            catch_up();
            if run.can_wait && index + 1 < cases.len() {
                waiting = Some((index, run));
                return ControlFlow::Continue(());
            }
            take(finish(index, run))
        });
    } else {
        in_order(
            jobs,
            cases.iter().enumerate(),
            |(index, case)| finish(index, attempt.begin(case, || {})),
            take,
        );
    }
    let skipped = &cases[results.len()..];
    results.extend(skipped.iter().map(|case| CaseResult::bare(case, Verdict::Skipped)));
    results
}

/// Leaves what [`Detail::Brief`] gives, and of very many failures less, so that memory stays flat.
fn abridge(evidence: &mut Evidence, rejections: usize) {
    const FAILURES_WITH_TEXT: usize = 200;
    let Evidence { input, stderr, output_digest, .. } = std::mem::take(evidence);
    evidence.output_digest = output_digest;
    if rejections <= FAILURES_WITH_TEXT {
        (evidence.input, evidence.stderr) = (input, stderr);
    }
}

/// The verdict, the score and the notes that follow from `cases`.
pub fn conclude(attempt: Attempt, program: &str, cases: Vec<CaseResult>) -> RunReport {
    let Attempt { sandbox, problem, runnable } = attempt;
    let mut notes = deciding_case(&cases).map(CaseResult::notes).unwrap_or_default();
    notes.extend(lone_group_hint(problem, &cases));
    notes.extend(close_call(&cases));
    notes.extend_from_slice(&problem.remarks);
    RunReport {
        problem: Some(problem.name.clone()),
        language: runnable.language().map(str::to_owned),
        score: score(problem, &cases),
        isolation: sandbox.isolation().ok(),
        notes,
        ..RunReport::of(program, cases)
    }
}

/// A group's hint, if every case outside that group ran and passed, and some inside it failed.
fn lone_group_hint(problem: &Problem, cases: &[CaseResult]) -> Option<String> {
    let failing = &cases.iter().find(|case| case.verdict.is_rejection())?.group;
    let hint =
        problem.groups.iter().find(|group| group.name == *failing)?.hint_when_alone.as_ref()?;
    let passed =
        cases.iter().filter(|case| case.group != *failing && case.verdict == Verdict::Accepted);
    let others = problem.cases.iter().filter(|case| case.group != *failing);
    (passed.count() == others.count()).then(|| hint.clone())
}

fn close_call(cases: &[CaseResult]) -> Option<String> {
    let passed = cases.iter().filter(|case| case.verdict == Verdict::Accepted);
    let timed = passed.filter_map(|case| case.usage.map(|usage| (case, usage)));
    let shares =
        timed.map(|(case, usage)| (usage.cpu.div_duration_f64(usage.limits.cpu), case, usage));
    let (share, case, usage) = shares.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (share >= CLOSE_TO_LIMIT).then(|| {
        format!(
            "Case {} took {}, within 15% of the time limit of {}: it could fail on another day.",
            case.id,
            show_time(usage.cpu),
            show_time(usage.limits.cpu),
        )
    })
}
