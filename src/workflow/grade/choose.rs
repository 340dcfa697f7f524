//! Chooses the file that counts for each problem, and accounts for all the others.

use std::collections::BTreeSet;

use super::identify::{Identity, Trial};
use super::{Obstacle, Outcome};
use crate::model::{Digest, Ignored, Mark, MarkedFile, Problem, Row, Status, Verdict};
use crate::roster::{Entrant, HandIn};

const UNCLEAR: &str = "neither its name nor its output shows which problem it is for";

/// One contestant's files, sorted out.
pub struct Choice<'a> {
    entrant: &'a Entrant,
    problems: &'a [Problem],
    candidates: Vec<Candidate<'a>>,
    /// For each problem, the index of the candidate that counts.
    chosen: Vec<Option<usize>>,
}

struct Candidate<'a> {
    hand_in: &'a HandIn,
    identity: Identity,
}

impl Candidate<'_> {
    fn problem<'a>(&'a self, problems: &'a [Problem]) -> Option<&'a str> {
        match (&self.identity, problems) {
            (Identity::Given(problem) | Identity::Tried(Trial::Detected { problem, .. }), _) => {
                Some(problem)
            }
            (Identity::Tried(_), [only]) => Some(&only.name),
            _ => None,
        }
    }

    /// The greatest counts. The parts are in the order of [`Self::why_not`].
    fn rank(&self) -> impl Ord + use<> {
        let HandIn { assigned, language, problem, recency, .. } = self.hand_in;
        (*assigned, language.is_some(), problem.is_some(), recency.upload, self.is_sure(), *recency)
    }

    fn is_sure(&self) -> bool {
        matches!(self.identity, Identity::Given(_) | Identity::Tried(Trial::Detected { .. }))
    }

    /// Why `winner` counts instead. `None` if only because it is later.
    fn why_not(&self, winner: &Self) -> Option<&'static str> {
        let (own, other) = (self.hand_in, winner.hand_in);
        if own.assigned != other.assigned {
            Some("the teacher chose it")
        } else if own.language.is_some() != other.language.is_some() {
            Some("a source beats an executable")
        } else if own.problem.is_some() != other.problem.is_some() {
            Some("it is named for the problem")
        } else if own.recency.upload == other.recency.upload && self.is_sure() != winner.is_sure() {
            Some("its output fits the problem")
        } else {
            None
        }
    }

    /// Our fault keeps us from knowing what this file is for.
    fn fault(&self) -> Option<&str> {
        match &self.identity {
            Identity::Blocked(Obstacle::Fault(reason)) => Some(reason),
            _ => None,
        }
    }

    fn mark(&self, status: Status, remarks: Vec<String>, result: Option<Digest>) -> Mark {
        let HandIn { file, late, likeness, .. } = self.hand_in;
        let (path, name) = (file.path.clone(), file.name.clone());
        let file = Some(MarkedFile { path, name, late: *late, likeness: *likeness });
        Mark { status, file, remarks, result }
    }
}

impl<'a> Choice<'a> {
    pub fn new(entrant: &'a Entrant, identities: Vec<Identity>, problems: &'a [Problem]) -> Self {
        let candidates: Vec<_> = (entrant.hand_ins.iter().zip(identities))
            .map(|(hand_in, identity)| Candidate { hand_in, identity })
            .collect();
        let best = |problem: &Problem| {
            let rivals = candidates.iter().enumerate();
            let rivals = rivals.filter(|(_, one)| one.problem(problems) == Some(&problem.name));
            let (at, best) = rivals.max_by_key(|(_, one)| one.rank())?;
            // A file that we failed to try might be the one that counts.
            let might_win = |one: &Candidate| {
                let identity = Identity::Given(String::new());
                one.fault().is_some() && Candidate { identity, ..*one }.rank() > best.rank()
            };
            (!candidates.iter().any(might_win)).then_some(at)
        };
        let chosen = problems.iter().map(best).collect();
        Self { entrant, problems, candidates, chosen }
    }

    /// The hand-ins to judge, each with its problem's index.
    pub fn counted(&self) -> impl Iterator<Item = (&'a HandIn, usize)> {
        let chosen = self.chosen.iter().enumerate();
        chosen.filter_map(|(column, &at)| Some((self.candidates[at?].hand_in, column)))
    }

    /// Takes one of `outcomes` for each of [`Self::counted`].
    pub fn into_row(self, outcomes: &mut impl Iterator<Item = (Digest, Outcome)>) -> Row {
        let mut ignored = Vec::new();
        let mut marks = Vec::new();
        for (problem, chosen) in self.problems.iter().zip(&self.chosen) {
            marks.push(
                match chosen.and_then(|at| Some((&self.candidates[at], outcomes.next()?))) {
                    Some((one, (key, Outcome::Judged { status, .. }))) => {
                        one.mark(status, self.remarks(one, problem), Some(key))
                    }
                    Some((one, (_, Outcome::NotRun(Obstacle::Fault(reason))))) => {
                        one.mark(Status::Ungraded(reason), self.remarks(one, problem), None)
                    }
                    Some((one, (_, Outcome::NotRun(Obstacle::Unusable(reason))))) => {
                        let mark = missing(&[format!("{}: {reason}", one.hand_in.file.name)]);
                        ignored.push(Ignored { path: one.hand_in.file.path.clone(), reason });
                        mark
                    }
                    None => self.mark_without_a_choice(problem),
                },
            );
        }

        let marked = marks.iter().filter_map(|mark| Some(mark.file.as_ref()?.path.as_str()));
        let mut used: BTreeSet<&str> = marked.collect();
        for Candidate { hand_in, .. } in &self.candidates {
            if used.contains(hand_in.file.path.as_str()) {
                used.extend(hand_in.helpers.iter().map(|helper| helper.path.as_str()));
            }
        }
        for (at, one) in self.candidates.iter().enumerate() {
            if !self.chosen.contains(&Some(at)) {
                ignored
                    .push(Ignored { path: one.hand_in.file.path.clone(), reason: self.why(one) });
            }
        }
        ignored.extend(self.entrant.spares.iter().map(|spare| spare.file.clone()));
        ignored.retain(|file| !used.contains(file.path.as_str()));
        ignored.sort();
        Row { contestant: self.entrant.contestant.clone(), marks, ignored }
    }

    fn remarks(&self, winner: &Candidate, problem: &Problem) -> Vec<String> {
        let mut remarks = Vec::new();
        let name = &winner.hand_in.file.name;
        let is_version = |one: &&Candidate| {
            one.problem(self.problems) == Some(&problem.name) && one.why_not(winner).is_none()
        };
        if let count @ 2.. = self.candidates.iter().filter(is_version).count() {
            remarks.push(format!("Graded {name}, the latest of {count} submissions."));
        }
        if let Identity::Tried(Trial::Detected { because, .. }) = &winner.identity {
            remarks.push(format!("Took {name} for {}: {because}.", problem.name));
        }
        if winner.hand_in.assigned {
            remarks.push(format!("The teacher assigned {name} to {}.", problem.name));
        }
        if winner.hand_in.late {
            remarks.push("Handed in late; the score takes no account of that.".into());
        }
        remarks
    }

    fn mark_without_a_choice(&self, problem: &Problem) -> Mark {
        let candidates = || self.candidates.iter();
        if let Some((one, reason)) = candidates().find_map(|one| Some((one, one.fault()?))) {
            return one.mark(Status::Ungraded(reason.into()), Vec::new(), None);
        }
        let broken = candidates().filter_map(|one| match one.identity {
            Identity::Tried(Trial::DoesNotCompile(report)) => Some((one, report)),
            _ => None,
        });
        if let Some((one, report)) = broken.max_by_key(|(one, _)| one.rank()) {
            let name = &one.hand_in.file.name;
            let remark = format!("{name} does not compile, so which problem it is for is unknown.");
            let status = Status::Graded { verdict: Verdict::CompileError, score: 0.0 };
            return one.mark(status, vec![remark], Some(report));
        }
        let unplaced = candidates()
            .filter(|one| {
                matches!(one.identity, Identity::Tried(Trial::Unclear) | Identity::Blocked(_))
            })
            .map(|one| format!("{}: {}", one.hand_in.file.name, self.why(one)));
        // A report beside a program for one problem is no attempt at the other.
        let spares = self.entrant.spares.iter().filter(|spare| match &spare.problem {
            Some(named) => *named == problem.name,
            None => self.candidates.is_empty(),
        });
        let spares = spares.map(|spare| format!("{}: {}", spare.name, spare.file.reason));
        missing(&unplaced.chain(spares).take(3).collect::<Vec<_>>())
    }

    /// Why a candidate counts for no problem.
    fn why(&self, one: &Candidate) -> String {
        let Some(problem) = one.problem(self.problems) else {
            return match &one.identity {
                Identity::Outranked(reason) => (*reason).into(),
                Identity::Blocked(Obstacle::Unusable(reason)) => reason.clone(),
                Identity::Blocked(Obstacle::Fault(reason)) => format!("it was not tried: {reason}"),
                Identity::Tried(Trial::DoesNotCompile(_)) => {
                    "it does not compile, and its name says no problem".into()
                }
                Identity::Given(_) | Identity::Tried(_) => UNCLEAR.into(),
            };
        };
        let Some(column) = self.problems.iter().position(|graded| graded.name == problem) else {
            return format!("it is for {problem}, which is not being graded");
        };
        let Some(winner) = self.chosen[column].map(|at| &self.candidates[at]) else {
            return "another file, which could not be tried, may count instead".into();
        };
        let reason = one.why_not(winner).unwrap_or("it is the latest submission");
        format!("{} counts for {problem} instead: {reason}", winner.hand_in.file.name)
    }
}

fn missing(unusable: &[String]) -> Mark {
    let reason = match unusable {
        [] => "Nothing was handed in.".to_owned(),
        files => format!("Nothing usable was handed in. {}.", files.join("; ")),
    };
    Mark { status: Status::Missing(reason), file: None, remarks: Vec::new(), result: None }
}
