//! Judges hand-ins in parallel, and saves each result as it comes.
//!
//! Each worker builds a hand-in and runs its cases. When no hand-in is left, it helps with the cases
//! of the others, so that a class of one still uses every core.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::thread;

use super::{Build, Entry, Grader, Outcome};
use crate::evaluate::{Attempt, Detail};
use crate::model::{CaseResult, Fault, RunReport, SAMPLE_GROUP, Verdict, counted};
use crate::toolchain::Runnable;
use crate::workflow::run::conclude;

/// How many failures keep their input, diff and explanation, among samples and among the others.
const DETAILED_FAILURES: usize = 5;

struct Crew<'a> {
    grader: &'a Grader<'a>,
    entries: &'a [Entry<'a>],
    next_entry: AtomicUsize,
    outcomes: Vec<OnceLock<Result<Outcome, Fault>>>,
    /// Results cannot be saved, so more work would be lost.
    halted: AtomicBool,
    /// Held for reading by all ordinary work, and for writing by a run that must be alone.
    machine: RwLock<()>,
}

/// A hand-in whose cases are being run.
struct Task {
    entry: usize,
    runnable: Runnable,
    next_case: AtomicUsize,
    results: Mutex<Vec<(usize, CaseResult)>>,
    /// The cases that were given full detail.
    detailed: Mutex<Vec<usize>>,
}

/// A worker's task. The worker holds the lock while it builds one, so helpers wait for it.
type Desk = Mutex<Option<Arc<Task>>>;

impl Grader<'_> {
    /// One outcome an entry. Fails only if the store does.
    pub(super) fn judge_all(&self, entries: &[Entry]) -> Result<Vec<Outcome>, Fault> {
        let cases: usize = entries.iter().map(|entry| entry.problem.cases.len()).sum();
        if cases > 0 {
            self.progress.begin("Grading", Some(cases as u64));
        }
        let crew = Crew {
            grader: self,
            entries,
            next_entry: AtomicUsize::new(0),
            outcomes: entries.iter().map(|_| OnceLock::new()).collect(),
            halted: AtomicBool::new(false),
            machine: RwLock::new(()),
        };
        let desks: Vec<Desk> = (0..self.jobs.min(cases).max(1)).map(|_| Desk::default()).collect();
        thread::scope(|scope| {
            for desk in &desks[1..] {
                // With fewer threads the results are the same, only later.
                let _ = thread::Builder::new().spawn_scoped(scope, || crew.work(desk, &desks));
            }
            crew.work(&desks[0], &desks);
        });
        // An outcome is missing only after a halt, whose fault is among the others.
        crew.outcomes.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}

impl Crew<'_> {
    fn work(&self, own: &Desk, desks: &[Desk]) {
        loop {
            let mut desk = lock(own);
            *desk = None;
            *desk = self.next_task().map(Arc::new);
            let Some(task) = desk.clone() else { break };
            drop(desk);
            self.run_cases(&task);
        }
        for desk in desks {
            let task = lock(desk).clone();
            task.inspect(|task| self.run_cases(task));
        }
    }

    /// Builds hand-ins until one has cases to run.
    fn next_task(&self) -> Option<Task> {
        while !self.halted.load(Ordering::Relaxed) {
            let at = self.next_entry.fetch_add(1, Ordering::Relaxed);
            let entry = self.entries.get(at)?;
            match self.beside_others(|| self.grader.build(entry.hand_in)) {
                Ok(Build::Ready(runnable)) => {
                    let (next_case, results, detailed) = Default::default();
                    return Some(Task { entry: at, runnable, next_case, results, detailed });
                }
                Ok(Build::Failed(report)) => self.save(at, &report),
                Err(obstacle) => self.settle(at, Ok(Outcome::NotRun(obstacle))),
            }
            entry.problem.cases.iter().for_each(|_| self.grader.progress.advance());
        }
        None
    }

    /// Runs cases until none is left to start. Whoever ends the last one finishes the task.
    fn run_cases(&self, task: &Task) {
        let attempt = self.attempt(task);
        let cases = &attempt.problem.cases;
        while !self.halted.load(Ordering::Relaxed) {
            let at = task.next_case.fetch_add(1, Ordering::Relaxed);
            let Some(case) = cases.get(at) else { return };
            let detail = || {
                let mut detailed = lock(&task.detailed);
                let alike =
                    |&&other: &&usize| other < at && cases[other].is_sample() == case.is_sample();
                if detailed.iter().filter(alike).count() >= DETAILED_FAILURES {
                    return Detail::Brief;
                }
                detailed.push(at);
                Detail::Full
            };
            let mut result = self.beside_others(|| attempt.judge(case, &detail));
            result.evidence.take_if(|_| !lock(&task.detailed).contains(&at));
            self.grader.progress.advance();
            let mut results = lock(&task.results);
            results.push((at, result));
            if results.len() == cases.len() {
                results.sort_by_key(|&(at, _)| at);
                self.finish(task, results.drain(..).map(|(_, result)| result).collect());
            }
        }
    }

    fn finish(&self, task: &Task, mut results: Vec<CaseResult>) {
        let attempt = self.attempt(task);
        let note = confirm_timeouts(&mut results, |at| {
            let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
            attempt.judge(&attempt.problem.cases[at], &|| Detail::Full)
        });
        for samples in [true, false] {
            let alike = results.iter_mut().filter(|case| (case.group == SAMPLE_GROUP) == samples);
            let shown = alike.filter(|case| case.evidence.is_some());
            shown.skip(DETAILED_FAILURES).for_each(|case| case.evidence = None);
        }
        let mut report = conclude(attempt, &self.entries[task.entry].hand_in.file.name, results);
        report.notes.extend(note);
        self.save(task.entry, &report);
    }

    fn attempt<'a>(&'a self, task: &'a Task) -> Attempt<'a> {
        let problem = self.entries[task.entry].problem;
        Attempt { sandbox: self.grader.sandbox, problem, runnable: &task.runnable }
    }

    fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    fn save(&self, at: usize, report: &RunReport) {
        let Entry { key, problem, .. } = self.entries[at];
        self.settle(at, self.grader.store.put(key, report).map(|()| Outcome::of(report, problem)));
    }

    fn settle(&self, at: usize, outcome: Result<Outcome, Fault>) {
        self.halted.fetch_or(outcome.is_err(), Ordering::Relaxed);
        self.outcomes[at].get_or_init(|| outcome);
    }
}

/// Runs the first TLE again. If it is then in time, the machine was at fault, so the others run
/// again too. Gives a note of what was done.
fn confirm_timeouts(
    results: &mut [CaseResult],
    mut run_alone: impl FnMut(usize) -> CaseResult,
) -> Option<String> {
    let timeouts: Vec<usize> =
        (0..results.len()).filter(|&at| results[at].verdict == Verdict::TimeLimit).collect();
    let (&first, others) = timeouts.split_first()?;
    results[first] = run_alone(first);
    let id = results[first].id.clone();
    if results[first].verdict == Verdict::TimeLimit {
        return Some(format!(
            "Case {id} ran again with nothing beside it, and was still too slow."
        ));
    }
    others.iter().for_each(|&at| results[at] = run_alone(at));
    let cases = counted(timeouts.len(), "case");
    Some(format!(
        "{cases} ran out of time at first, and ran again with nothing beside; that counts."
    ))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Case;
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
    fn timeouts_count_once_the_first_repeats_alone() {
        assert_eq!(confirmed([WA, TLE, AC, TLE], [AC, TLE, AC, AC]), ([WA, TLE, AC, TLE], vec![1]));
    }

    #[test]
    fn all_timeouts_run_again_if_the_first_passes_alone() {
        let expected = ([AC, AC, TLE, WA], vec![0, 2, 3]);
        assert_eq!(confirmed([TLE, AC, TLE, TLE], [AC, WA, TLE, WA]), expected);
    }
}
