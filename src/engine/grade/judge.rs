//! Judges a hand-in, unless the store has its result already.

use super::grader::{BuiltHandIn, Grader, Obstacle, target};
use crate::engine::marking::{Marking, add_failing_line, mark};
use crate::evaluate::Attempt;
use crate::executor::Executor;
use crate::model::{
    Digest, Event, Fault, Note, Problem, RunReport, Status, Verdict, deciding_case,
};
use crate::roster::HandIn;

/// A hand-in that counts for a problem, or could.
#[derive(Clone, Copy)]
pub struct CountedHandIn<'a> {
    pub hand_in: &'a HandIn,
    pub problem: &'a Problem,
    /// Where the store keeps its result.
    pub key: Digest,
}

/// What came of a [`CountedHandIn`].
pub enum Judgement {
    /// The store holds a report.
    Judged {
        status: Status,
        opens_named_files: bool,
    },
    NotRun(Obstacle),
}

impl Grader<'_> {
    /// The stored judgement, unless it is a JE, which is always judged again.
    pub fn saved(&self, counted: &CountedHandIn) -> Option<Judgement> {
        let judgement = Judgement::of(&self.store.get(counted.key).ok()?, counted.problem);
        matches!(judgement, Judgement::Judged { status: Status::Graded { .. }, .. })
            .then_some(judgement)
    }

    /// Saves the result at once, so that a run that is killed loses little. Fails only if the store
    /// does, or the work is cancelled.
    pub fn judge(&self, counted: &CountedHandIn, executor: &Executor) -> Result<Judgement, Fault> {
        let CountedHandIn { hand_in, problem, key } = *counted;
        let built = self.build(hand_in, &problem.submission_rules, &executor.cancel);
        if !matches!(built, Ok(BuiltHandIn::Ready(_))) {
            executor.emit(Event::StepsDone(problem.cases.len()));
        }
        let report = match built {
            Err(obstacle) => return Ok(Judgement::NotRun(obstacle)),
            Ok(BuiltHandIn::Failed(report)) => *report,
            Ok(BuiltHandIn::Ready(runnable)) => {
                let attempt = Attempt {
                    cancel: &executor.cancel,
                    ..self.context.attempt(problem, &runnable)
                };
                let mut report = mark(attempt, &hand_in.file.name, Marking::EveryCase, executor)?;
                if self.diagnoses
                    && let Ok(program) = target(hand_in)
                {
                    add_failing_line(self.context, attempt, &program, &mut report);
                }
                report
            }
        };
        self.save(key, &report, &executor.cancel).map(|()| Judgement::of(&report, problem))
    }
}

impl Judgement {
    /// The score is worked out afresh, so that new points need no new runs.
    fn of(report: &RunReport, problem: &Problem) -> Self {
        let score = match report.verdict {
            Verdict::CompileError => Some(0.0),
            Verdict::JudgeError => None,
            _ => problem.score(&report.cases),
        };
        let status = match (score, deciding_case(&report.cases)) {
            (Some(score), _) => Status::Graded { verdict: report.verdict, score },
            (None, Some(case)) => {
                let cause = case.message.as_deref().unwrap_or(case.verdict.words());
                Status::Ungraded(format!("case {}: {cause}", case.id))
            }
            (None, None) => Status::Ungraded("some cases have no result".into()),
        };
        let opens_named_files =
            report.notes.iter().any(|note| matches!(note, Note::OpensNamedFiles { .. }));
        Self::Judged { status, opens_named_files }
    }
}
