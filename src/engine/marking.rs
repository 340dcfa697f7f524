//! Judges a program whose result counts, as in a class or a contest. So a TLE is made sure of.

use super::cases::{Detailed, Stop, conclude, judge_cases};
use super::context::Context;
use super::sanitized_run::SanitizedRun;
use crate::evaluate::{Attempt, Detail};
use crate::executor::Executor;
use crate::model::{ByteSize, Case, CaseResult, Fault, Note, RunReport, SAMPLE_GROUP, Verdict};
use crate::toolchain::Target;

/// How many failures keep their input, diff and explanation, among samples and among the others.
const DETAILED_FAILURES: usize = 5;

#[derive(Clone, Copy)]
pub enum Marking {
    EveryCase,
    UpToFirstFailure,
}

pub fn mark(
    attempt: Attempt,
    program: &str,
    marking: Marking,
    executor: &Executor,
) -> Result<RunReport, Fault> {
    let stop = match marking {
        Marking::EveryCase => Stop::Never,
        Marking::UpToFirstFailure => Stop::AtFirstFailure,
    };
    let all = Vec::from_iter(&attempt.problem.cases);
    let detailed = Detailed::FirstOfEachKind(DETAILED_FAILURES);
    let (results, note) = settle(
        all.len(),
        |first| Ok(judge_cases(attempt, &all[first..], stop, detailed, executor)?),
        |at| executor.alone(|| attempt.judge(all[at], &|_| Detail::Full)),
    )?;
    let near_miss = near_miss(attempt, &results);
    let mut report = conclude(attempt, program, results);
    report.notes.extend(note.into_iter().chain(near_miss));
    Ok(report)
}

/// A result for each of `count` cases. `run_from` runs a case and all after it.
fn settle(
    count: usize,
    run_from: impl Fn(usize) -> Result<Vec<CaseResult>, Fault>,
    run_alone: impl Fn(usize) -> CaseResult,
) -> Result<(Vec<CaseResult>, Option<Note>), Fault> {
    let (mut results, mut note) = (Vec::new(), None);
    while results.len() < count {
        let mut more = run_from(results.len())?;
        // If a TLE passes when it runs again, a failure with abridged evidence must not take its place.
        drop_later_evidence(&mut more);
        note = confirm_timeouts(&mut more, |at| run_alone(results.len() + at)).or(note);
        // The cases that were skipped for a TLE must run after all, if that did not stand.
        let passed = more.iter().take_while(|case| case.verdict.is_pass()).count();
        if passed > 0 && more.get(passed).is_some_and(|case| case.verdict == Verdict::Skipped) {
            more.truncate(passed);
        }
        results.extend(more);
    }
    drop_later_evidence(&mut results);
    Ok((results, note))
}

/// The line goes with its case, since it may quote values from a secret input.
pub fn add_failing_line(
    context: &Context,
    attempt: Attempt,
    program: &Target,
    report: &mut RunReport,
) {
    let mut results = attempt.problem.cases.iter().zip(&mut report.cases);
    if let Some((case, failure)) = results.find(|(_, result)| result.verdict.is_rejection())
        && let Some(run) = SanitizedRun::of(context, attempt, program, case, failure)
        && let Some(line) = run.find_line(attempt.cancel)
        && let Some(evidence) = &mut failure.evidence
    {
        evidence.hints.push(Note::AtLine(line.clone()));
        report.notes.push(Note::AtLine(line));
    }
}

/// A program is stopped at a limit, so only a run with more room shows how far past it was. That run
/// changes no verdict.
fn near_miss(attempt: Attempt, results: &[CaseResult]) -> Option<Note> {
    let was_stopped = |result: &CaseResult| match result.verdict {
        Verdict::TimeLimit => result.usage.is_some_and(|usage| usage.cpu >= usage.limits.cpu),
        verdict => verdict == Verdict::MemoryLimit,
    };
    let (case, limits) =
        (&attempt.problem.cases[results.iter().position(was_stopped)?], attempt.problem.limits);
    let (time, memory) =
        (case.time.unwrap_or(limits.time), case.memory.unwrap_or(limits.memory).bytes());
    let roomier = Case {
        time: Some(time + time / 4),
        memory: Some(ByteSize::new(memory + memory / 4)),
        ..case.clone()
    };
    let result = attempt.judge(&roomier, &|_| Detail::Brief);
    let usage = result.usage.filter(|_| result.verdict == Verdict::Accepted)?;
    Some(Note::JustPastLimit { case: result.id, cpu: usage.cpu, memory: usage.memory })
}

fn drop_later_evidence(results: &mut [CaseResult]) {
    for samples in [true, false] {
        let alike = results.iter_mut().filter(|case| (case.group == SAMPLE_GROUP) == samples);
        let shown = alike.filter(|case| case.evidence.is_some());
        shown.skip(DETAILED_FAILURES).for_each(|case| case.evidence = None);
    }
}

/// Runs the first TLE again. If it is then in time, the machine was at fault, so the others run
/// again too. Gives a note of what was done.
fn confirm_timeouts(
    results: &mut [CaseResult],
    mut run_alone: impl FnMut(usize) -> CaseResult,
) -> Option<Note> {
    let timeouts: Vec<usize> =
        (0..results.len()).filter(|&at| results[at].verdict == Verdict::TimeLimit).collect();
    let (&first, others) = timeouts.split_first()?;
    results[first] = run_alone(first);
    if results[first].verdict == Verdict::TimeLimit {
        return Some(Note::TimeoutConfirmed { case: results[first].id.clone() });
    }
    others.iter().for_each(|&at| results[at] = run_alone(at));
    Some(Note::TimeoutsRunAgain { count: timeouts.len() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted as AC, TimeLimit as TLE, WrongAnswer as WA};

    /// The verdicts that count, and the cases that ran again.
    fn confirmed(first: [Verdict; 4], alone: [Verdict; 4]) -> ([Verdict; 4], Vec<usize>) {
        let result = |verdict| CaseResult::bare(&Case::default(), verdict);
        let (mut results, mut again) = (first.map(result), Vec::new());
        confirm_timeouts(&mut results, |at| {
            again.push(at);
            result(alone[at])
        });
        (results.map(|result| result.verdict), again)
    }

    #[test]
    fn the_cases_after_a_timeout_that_does_not_repeat_are_run() {
        let (loaded, alone) = ([AC, TLE, TLE, WA, AC], [AC, AC, AC, WA, AC]);
        let result = |verdict| CaseResult::bare(&Case::default(), verdict);
        let up_to_a_failure = |first: usize| {
            let verdict = |at: usize| match loaded[first..at].iter().all(|it| *it == AC) {
                true => loaded[at],
                false => Verdict::Skipped,
            };
            Ok((first..loaded.len()).map(verdict).map(result).collect())
        };
        let (results, _) = settle(5, up_to_a_failure, |at| result(alone[at])).unwrap();
        let verdicts = Vec::from_iter(results.iter().map(|result| result.verdict));
        assert_eq!(verdicts, [AC, AC, AC, WA, Verdict::Skipped]);
    }

    #[test]
    fn timeouts_count_once_the_first_repeats_alone() {
        assert_eq!(confirmed([WA, TLE, AC, TLE], [AC, TLE, AC, AC]), ([WA, TLE, AC, TLE], vec![1]));
    }

    #[test]
    fn all_timeouts_run_again_if_the_first_passes_alone() {
        let expected = ([AC, AC, TLE, WA], vec![0, 2, 3]);
        assert_eq!(confirmed([TLE, AC, TLE, TLE], [AC, WA, TLE, WA]), expected);
    }
}
