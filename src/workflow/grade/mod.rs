//! Grades a class: finds each file's problem, chooses the files that count, and judges those whose
//! results are not in the store yet.

mod choose;
mod identify;
mod judge;
mod rules;

use std::ops::ControlFlow;

use rustix::fs::Access;

use super::Progress;
use super::schedule::in_order;
use crate::files::workspace;
use crate::model::{
    Digest, Effort, Error, Fault, Feedback, Gradebook, Problem, Refusal, RunReport, Share, Status,
    Step, Verdict, deciding_case, fault_message, score,
};
use crate::roster::{Entrant, HandIn, Roster};
use crate::sandbox::Sandbox;
use crate::store::Store;
use crate::toolchain::{BuildOptions, Prepared, Runnable, Target, Toolchain};
use choose::Choice;
use rules::Fingerprints;
pub use rules::has_points;

pub struct Grader<'a> {
    pub sandbox: &'a Sandbox,
    pub toolchain: &'a Toolchain,
    pub options: &'a BuildOptions,
    pub problems: &'a [Problem],
    pub store: &'a Store,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

/// A hand-in that counts for a problem.
#[derive(Clone, Copy)]
struct Entry<'a> {
    hand_in: &'a HandIn,
    problem: &'a Problem,
    key: Digest,
}

/// What came of an [`Entry`].
enum Outcome {
    /// The store holds a report.
    Judged {
        status: Status,
        opens_named_files: bool,
    },
    NotRun(Obstacle),
}

/// Why a hand-in could not even be built.
#[derive(Clone)]
enum Obstacle {
    /// The contestant's fault.
    Unusable(String),
    /// Ours or the machine's. Never stored, so the next run tries again.
    Fault(String),
}

/// A hand-in that is ready to run, or the report of why it does not compile.
enum Build {
    Ready(Runnable),
    Failed(Box<RunReport>),
}

impl Grader<'_> {
    pub fn grade(&self, roster: &Roster, share: Share) -> Result<(Gradebook, Effort), Error> {
        let fingerprints = Fingerprints::new(self, roster)?;
        let entrants: Vec<&Entrant> =
            roster.entrants.iter().filter(|entrant| share.holds(&entrant.contestant)).collect();
        let identities = self.identify(&entrants, &fingerprints)?;
        let choices: Vec<Choice> = (entrants.iter().zip(identities))
            .map(|(entrant, identities)| Choice::new(entrant, identities, self.problems))
            .collect();

        let entries: Vec<Entry> = (choices.iter().flat_map(Choice::counted))
            .map(|(hand_in, column)| Entry {
                hand_in,
                problem: &self.problems[column],
                key: fingerprints.result_key(hand_in, column),
            })
            .collect();
        let mut saved = Vec::with_capacity(entries.len());
        in_order(
            self.jobs,
            entries.iter(),
            |entry| self.saved(entry),
            |outcome| {
                saved.push(outcome);
                ControlFlow::Continue(())
            },
        );
        let pending: Vec<Entry> = (entries.iter().zip(&saved))
            .filter_map(|(entry, saved)| saved.is_none().then_some(*entry))
            .collect();
        let mut fresh = self.judge_all(&pending)?.into_iter();
        let outcomes: Vec<Outcome> =
            saved.into_iter().filter_map(|saved| saved.or_else(|| fresh.next())).collect();

        let opens_named_files =
            |outcome: &&Outcome| matches!(outcome, Outcome::Judged { opens_named_files: true, .. });
        let effort = Effort {
            judged: pending.len(),
            unchanged: entries.len() - pending.len(),
            open_named_files: outcomes.iter().filter(opens_named_files).count(),
        };
        let mut outcomes = entries.iter().map(|entry| entry.key).zip(outcomes);
        let gradebook = Gradebook {
            share,
            settings: fingerprints.settings,
            feedback: Feedback::All,
            columns: self.problems.iter().map(rules::column).collect(),
            rows: choices.into_iter().map(|choice| choice.into_row(&mut outcomes)).collect(),
            ignored: roster.ignored.clone(),
        };
        Ok((gradebook, effort))
    }

    /// A JE is kept for the teacher to read, but is never final.
    fn saved(&self, entry: &Entry) -> Option<Outcome> {
        let report: RunReport = self.store.get(entry.key).ok()?;
        let outcome = Outcome::of(&report, entry.problem);
        matches!(outcome, Outcome::Judged { status: Status::Graded { .. }, .. }).then_some(outcome)
    }

    fn build(&self, hand_in: &HandIn) -> Result<Build, Obstacle> {
        let copies = workspace::folder("hand-in")?;
        let mut include = Vec::new();
        for helper in hand_in.helpers.iter().filter(|helper| helper.name != hand_in.file.name) {
            include.push((helper.name.clone().into(), helper.copy_into(copies.path())?));
        }
        let path = hand_in.file.copy_into(copies.path())?;
        if hand_in.language.is_none() {
            // Or else a temporary folder that is mounted noexec would pass for the contestant's fault.
            rustix::fs::access(&path, Access::EXEC_OK)
                .step("run programs in the temporary folder")?;
        }
        let in_own_words =
            |refusal: Refusal| refusal.what.replace(&format!("{}/", copies.path().display()), "");
        match self.toolchain.prepare(&Target::Bundle { path, include }, self.options) {
            Ok(Prepared::Ready(runnable)) => Ok(Build::Ready(runnable)),
            Ok(Prepared::CompileError { language, output }) => Ok(Build::Failed(
                RunReport::compile_error(&hand_in.file.name, language, output).into(),
            )),
            Ok(Prepared::MissingCompiler(refusal)) => {
                let help = refusal.help.clone();
                Err(Obstacle::Fault(format!("{}; {help}", in_own_words(refusal))))
            }
            Err(Error::Refusal(refusal)) => Err(Obstacle::Unusable(in_own_words(refusal))),
            Err(Error::Fault(fault)) => Err(fault.into()),
        }
    }
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault_message(&fault))
    }
}

impl Outcome {
    /// The score is worked out afresh, so that new points need no new runs.
    fn of(report: &RunReport, problem: &Problem) -> Self {
        let score = match report.verdict {
            Verdict::CompileError => Some(0.0),
            Verdict::JudgeError => None,
            _ => score(problem, &report.cases),
        };
        let status = match (score, deciding_case(&report.cases)) {
            (Some(score), _) => Status::Graded { verdict: report.verdict, score },
            (None, Some(case)) => {
                let cause = case.message.as_deref().unwrap_or(case.verdict.words());
                Status::Ungraded(format!("case {}: {cause}", case.id))
            }
            (None, None) => Status::Ungraded("some cases have no result".into()),
        };
        let opens_named_files = report.notes.iter().any(|note| note.contains("--file-io"));
        Self::Judged { status, opens_named_files }
    }
}
