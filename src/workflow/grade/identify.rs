//! Finds the problem of each hand-in whose name does not say.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::rules::Fingerprints;
use super::{Build, Grader, Obstacle};
use crate::model::{Digest, Fault, RunReport};
use crate::roster::{Entrant, HandIn};
use crate::workflow::detect::detect;
use crate::workflow::schedule::in_order;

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
            let known = entrant.hand_ins.iter().enumerate().map(|(at, hand_in)| {
                self.known(entrant, hand_in, fingerprints).unwrap_or_else(|| {
                    untried.push((row, at, hand_in));
                    Identity::Tried(Trial::Unclear)
                })
            });
            identities.push(known.collect());
        }
        if !untried.is_empty() {
            self.progress.begin("finding problems", Some(untried.len() as u64));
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

    /// The identity, where no program need run to find it.
    fn known(
        &self,
        entrant: &Entrant,
        hand_in: &HandIn,
        fingerprints: &Fingerprints,
    ) -> Option<Identity> {
        if let Some(problem) = &hand_in.problem {
            return Some(Identity::Given(problem.clone()));
        }
        let sources = || entrant.hand_ins.iter().filter(|other| other.language.is_some());
        if hand_in.language.is_none() && sources().any(|source| folder(source) == folder(hand_in)) {
            return Some(Identity::Outranked("the source beside it counts instead"));
        }
        let is_named = |name| sources().any(|source| source.problem.as_ref() == Some(name));
        if self.problems.iter().all(|problem| is_named(&problem.name)) {
            return Some(Identity::Outranked(
                "its name says no problem, and other files' names do",
            ));
        }
        if let [problem] = self.problems
            && entrant.hand_ins.iter().filter(|other| other.problem.is_none()).count() == 1
        {
            return Some(Identity::Given(problem.name.clone()));
        }
        match self.store.get(fingerprints.identity_key(hand_in)).ok()? {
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
