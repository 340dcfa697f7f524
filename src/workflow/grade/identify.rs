//! Finds the problem of each hand-in whose name does not say.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::rules::Fingerprints;
use super::{Build, Grader, Obstacle};
use crate::model::{Digest, Fault, RunReport};
use crate::roster::{Entrant, HandIn};
use crate::workflow::detect::detect;
use crate::workflow::schedule::in_order;

/// For each contestant, so that one who hands in a whole library holds nobody up.
const MOST_TRIALS: usize = 32;

/// What is known about the problem that a hand-in is for.
#[derive(Clone)]
pub enum Identity {
    /// Its name or the teacher says, or there is only one problem.
    Given(String),
    /// It could not count for any problem, so it was not tried.
    Outranked(&'static str),
    Tried(Trial),
    Blocked(Obstacle),
}

/// What came of running a hand-in on the samples.
#[derive(Clone, Serialize, Deserialize)]
pub enum Trial {
    Detected {
        problem: String,
        because: String,
    },
    Unclear,
    /// With the key of its report.
    DoesNotCompile(Digest),
}

impl Grader<'_> {
    /// For each entrant, one identity a hand-in.
    pub(super) fn identify(
        &self,
        entrants: &[&Entrant],
        fingerprints: &Fingerprints,
    ) -> Result<Vec<Vec<Identity>>, Fault> {
        let mut identities: Vec<Vec<Identity>> = Vec::new();
        let mut untried = Vec::new();
        for (row, entrant) in entrants.iter().enumerate() {
            let known = self.without_a_trial(entrant).into_iter().zip(&entrant.hand_ins);
            let known = known.enumerate().map(|(at, (known, hand_in))| {
                let saved = || self.saved_trial(fingerprints.identity_key(hand_in));
                known.or_else(saved).unwrap_or_else(|| {
                    untried.push((row, at, hand_in));
                    Identity::Tried(Trial::Unclear)
                })
            });
            identities.push(known.collect());
        }
        if !untried.is_empty() {
            self.progress.begin("Working out the problems", Some(untried.len() as u64));
        }
        let mut outcome = Ok(());
        let work = |(row, at, hand_in)| {
            let identity = self.try_samples(hand_in, fingerprints.identity_key(hand_in));
            self.progress.advance();
            (row, at, identity)
        };
        in_order(self.jobs, untried.into_iter(), work, |(row, at, identity): (usize, usize, _)| {
            outcome = identity.map(|identity| identities[row][at] = identity);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome.map(|()| identities)
    }

    /// For each hand-in, its identity where that follows from the names.
    fn without_a_trial(&self, entrant: &Entrant) -> Vec<Option<Identity>> {
        let hand_ins = &entrant.hand_ins;
        let sources = || hand_ins.iter().filter(|hand_in| hand_in.language.is_some());
        let source_folders: HashSet<&str> = sources().map(folder).collect();
        let is_named = |name| sources().any(|source| source.problem.as_ref() == Some(name));
        let all_are_named = self.problems.iter().all(|problem| is_named(&problem.name));
        let by_name = |hand_in: &HandIn| match &hand_in.problem {
            Some(problem) => Some(Identity::Given(problem.clone())),
            None if hand_in.language.is_none() && source_folders.contains(folder(hand_in)) => {
                Some(Identity::Outranked("the source beside it counts instead"))
            }
            None => all_are_named
                .then_some(Identity::Outranked("another file is named for each problem")),
        };
        let mut known: Vec<_> = hand_ins.iter().map(by_name).collect();

        let mut open: Vec<usize> = (0..known.len()).filter(|&at| known[at].is_none()).collect();
        if let (&[at], [problem]) = (&open[..], self.problems) {
            known[at] = Some(Identity::Given(problem.name.clone()));
        }
        open.sort_by_key(|&at| {
            Reverse((hand_ins[at].recency.upload, hand_ins[at].recency.modified))
        });
        for &at in open.iter().skip(MOST_TRIALS) {
            known[at] =
                Some(Identity::Outranked("too many later files have no problem in their names"));
        }
        known
    }

    fn saved_trial(&self, key: Digest) -> Option<Identity> {
        match self.store.get(key).ok()? {
            Trial::DoesNotCompile(report) if self.store.get::<RunReport>(report).is_err() => None,
            trial => Some(Identity::Tried(trial)),
        }
    }

    /// Fails only if the store does.
    fn try_samples(&self, hand_in: &HandIn, key: Digest) -> Result<Identity, Fault> {
        let trial = match self.build(hand_in) {
            Err(obstacle) => return Ok(Identity::Blocked(obstacle)),
            Ok(Build::Failed(report)) => {
                let report_key = Digest::of(&("build", key));
                self.store.put(report_key, &report)?;
                Trial::DoesNotCompile(report_key)
            }
            // No path is offered: the roster has read it, and a surname may be a problem's name.
            Ok(Build::Ready(runnable)) => match detect(self.sandbox, self.problems, &runnable, &[])
            {
                Err(fault) => return Ok(Identity::Blocked(fault.into())),
                Ok(None) => Trial::Unclear,
                Ok(Some(found)) => {
                    Trial::Detected { problem: found.problem.name.clone(), because: found.because }
                }
            },
        };
        self.store.put(key, &trial)?;
        Ok(Identity::Tried(trial))
    }
}

fn folder(hand_in: &HandIn) -> &str {
    hand_in.origin.rsplit_once('/').map_or("", |(folder, _)| folder)
}
