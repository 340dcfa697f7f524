//! Runs a problem's shrinker against the clock.
//!
//! Any trial may hang, in the program or in one of the problem's roles. So the search has a thread
//! of its own and reports each gain as it is made, and the caller just stops listening at the
//! deadline. A run that is left behind ends at its own limits, or with the judge.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Failure, require_valid};
use crate::evaluate::{Attempt, Detail};
use crate::model::{Case, CaseResult, Data, Fault, Shrinker, Step, Trial, Verdict};

/// A trial may use this many times the CPU time of the failure that it should repeat...
const PATIENCE: u32 = 4;
/// ... or this share of the budget, so that an input on which the program loops is soon passed over.
const SHARE_OF_BUDGET: u32 = 20;

const STEP: &str = "try a smaller input";

pub struct Found {
    pub best: Failure,
    /// A smaller input may fail too.
    pub cut_short: bool,
    pub fault: Option<Fault>,
}

enum News {
    Smaller(Box<Failure>),
    /// A trial was stopped before the problem's own time limit.
    Impatient,
    Over(Result<(), Fault>),
}

pub fn run(
    attempt: Attempt,
    shrinker: Arc<dyn Shrinker>,
    failure: &Failure,
    budget: Duration,
) -> Found {
    let began = Instant::now();
    let (sender, news) = mpsc::channel();
    let (sandbox, runnable) = (attempt.sandbox.clone(), attempt.runnable.clone());
    let (problem, original) = (attempt.problem.rules(), failure.clone());
    let started = thread::Builder::new().spawn(move || {
        let attempt = Attempt { sandbox: &sandbox, problem: &problem, runnable: &runnable };
        Trials { attempt, original, began, budget, sender }.search(&*shrinker);
    });

    let fault = started.step("start a thread").err();
    let mut found = Found { best: failure.clone(), cut_short: false, fault };
    loop {
        match news.recv_timeout(budget.saturating_sub(began.elapsed())) {
            Ok(News::Smaller(failure)) => found.best = *failure,
            Ok(News::Impatient) => found.cut_short = true,
            Ok(News::Over(Ok(()))) => return found,
            Ok(News::Over(Err(fault))) => found.fault = Some(fault),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                return Found { cut_short: true, ..found };
            }
        }
    }
}

struct Trials<'a> {
    attempt: Attempt<'a>,
    original: Failure,
    began: Instant,
    budget: Duration,
    sender: Sender<News>,
}

impl Trials<'_> {
    fn search(&self, shrinker: &dyn Shrinker) {
        let (mut fault, mut out_of_time) = (None, false);
        let outcome = shrinker.shrink(&self.original.case.input, &mut |input| {
            let trial = self.try_input(input).unwrap_or_else(|cause| {
                fault = Some(cause);
                Trial::OutOfTime
            });
            out_of_time |= trial == Trial::OutOfTime;
            trial
        });
        match fault.or(outcome.err()) {
            Some(fault) => self.tell(News::Over(Err(fault))),
            None if out_of_time => {}
            None => self.tell(News::Over(Ok(()))),
        }
    }

    fn try_input(&self, input: &Data) -> Result<Trial, Fault> {
        if self.began.elapsed() >= self.budget {
            return Ok(Trial::OutOfTime);
        }
        let original = &self.original.case;
        let mut case = Case {
            id: "smallest".into(),
            input: input.clone(),
            answer: Default::default(),
            origin: None,
            ..original.clone()
        };
        require_valid(self.attempt.problem, &case)?;

        let limit = original.time.unwrap_or(self.attempt.problem.limits.time);
        let cpu = self.original.result.usage.map_or(limit, |usage| usage.cpu);
        let allowed = (cpu * PATIENCE).max(self.budget / SHARE_OF_BUDGET).min(limit);
        case.time = Some(allowed);
        let result = self.attempt.judge(&case, &|| Detail::Brief);
        case.time = original.time;

        if result.verdict == Verdict::JudgeError {
            return Err(Fault::new(STEP, result.message.unwrap_or_default()));
        }
        if fails_alike(&result, &self.original.result) {
            self.tell(News::Smaller(Box::new(Failure { case, result })));
            return Ok(Trial::FailsAlike);
        }
        if result.verdict == Verdict::TimeLimit && allowed < limit {
            self.tell(News::Impatient);
        }
        Ok(Trial::Differs)
    }

    fn tell(&self, news: News) {
        // Past the deadline nobody listens.
        let _ = self.sender.send(news);
    }
}

/// A crash of another kind is likely another bug.
fn fails_alike(result: &CaseResult, original: &CaseResult) -> bool {
    let ending = |result: &CaseResult| result.usage.map(|usage| (usage.exit_code, usage.signal));
    result.verdict == original.verdict
        && (result.verdict != Verdict::RuntimeError || ending(result) == ending(original))
}
