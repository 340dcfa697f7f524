//! Turns case results into a score.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{Case, CaseResult, Group, SAMPLE_GROUP, Scoring, Verdict};

/// How a contest ranks its teams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContestScoring {
    #[default]
    Icpc,
    Points,
}

/// How cases add up to a score, for formats whose rules go beyond points for each group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rubric {
    pub root: Tally,
    /// The points that count as 100. `None` where there is no such bound, and so no score.
    pub full_marks: Option<f64>,
}

/// Cases and smaller tallies that earn points together. One that fails earns nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub parts: Vec<TallyPart>,
    pub total: Total,
    pub passes: Passes,
    /// The parts after the first that fails do not count.
    pub stops_at_failure: bool,
    /// The ids of other cases that must be accepted.
    pub requires: Vec<String>,
    /// A case's share of its worth is rounded down to whole points.
    pub rounds_down: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TallyPart {
    /// Earns `worth` times its share, or `consolation` if it fails with no share.
    Case {
        id: String,
        worth: f64,
        consolation: f64,
    },
    Tally(Tally),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Total {
    #[default]
    Sum,
    Average,
    Least,
    Greatest,
    Product,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passes {
    #[default]
    Always,
    IfAllDo,
    IfAnyDoes,
}

impl Rubric {
    pub fn score(&self, results: &[CaseResult]) -> Option<f64> {
        let full_marks = self.full_marks.filter(|&points| points > 0.0)?;
        let judged: HashMap<&str, &CaseResult> = results
            .iter()
            .filter(|result| result.verdict == Verdict::Accepted || result.verdict.is_rejection())
            .map(|result| (result.id.as_str(), result))
            .collect();
        let [worst, best] = [false, true].map(|rest_pass| {
            let points = self.root.mark(&|id| match judged.get(id) {
                Some(result) => (result.verdict == Verdict::Accepted, result.score),
                None => (rest_pass, None),
            });
            // Rounded, so that thirds add up to exactly 100. Adding zero turns -0 into 0.
            (points.points / full_marks * 1e11).round() / 1e9 + 0.0
        });
        (worst == best).then_some(best.clamp(0.0, 100.0))
    }

    /// The ids of the cases whose failure can cost points.
    pub fn scored_cases(&self) -> BTreeSet<&str> {
        self.root.scored_cases().into_iter().collect()
    }
}

struct Earned {
    passed: bool,
    points: f64,
}

impl TallyPart {
    pub fn case<Input>(case: &Case<Input>, worth: f64) -> Self {
        Self::Case { id: case.id.clone(), worth, consolation: 0.0 }
    }
}

impl Tally {
    /// At any depth.
    pub fn case_ids(&self) -> Vec<&str> {
        let ids = self.parts.iter().flat_map(|part| match part {
            TallyPart::Case { id, .. } => vec![id.as_str()],
            TallyPart::Tally(tally) => tally.case_ids(),
        });
        ids.collect()
    }

    fn scored_cases(&self) -> Vec<&str> {
        let ids = self.parts.iter().flat_map(|part| match part {
            TallyPart::Case { id, worth, .. } => Vec::from_iter((*worth > 0.0).then_some(&**id)),
            TallyPart::Tally(tally) => tally.scored_cases(),
        });
        let mut ids = Vec::from_iter(ids);
        if !ids.is_empty() {
            ids.extend(self.requires.iter().map(String::as_str));
        }
        ids
    }

    /// What it earns when just the cases that it is true of are accepted.
    pub fn points_if(&self, is_accepted: impl Fn(&str) -> bool) -> f64 {
        self.mark(&|id| (is_accepted(id), None)).points
    }

    /// What it earns when every case is accepted.
    pub fn best(&self) -> f64 {
        self.points_if(|_| true)
    }

    /// `outcome` tells whether a case was accepted, and its share where a checker gave one.
    fn mark(&self, outcome: &dyn Fn(&str) -> (bool, Option<f64>)) -> Earned {
        let mut marks = Vec::new();
        for part in &self.parts {
            let mark = match part {
                TallyPart::Tally(tally) => tally.mark(outcome),
                TallyPart::Case { id, worth, consolation } => {
                    let (passed, share) = outcome(id);
                    let whole = if passed { *worth } else { *consolation };
                    let part = share.map(|share| share * worth);
                    let part = part.map(|part| if self.rounds_down { part.floor() } else { part });
                    Earned { passed, points: part.unwrap_or(whole) }
                }
            };
            let stop = self.stops_at_failure && !mark.passed;
            marks.push(mark);
            if stop {
                break;
            }
        }
        let passed = self.requires.iter().all(|id| outcome(id).0)
            && match self.passes {
                Passes::Always => true,
                Passes::IfAllDo => marks.iter().all(|mark| mark.passed),
                Passes::IfAnyDoes => marks.is_empty() || marks.iter().any(|mark| mark.passed),
            };
        let each = marks.iter().map(|mark| mark.points);
        let points = match self.total {
            Total::Sum => each.sum(),
            Total::Product => each.reduce(|one, other| one * other).unwrap_or(0.0),
            Total::Average => each.sum::<f64>() / marks.len().max(1) as f64,
            Total::Least => each.reduce(f64::min).unwrap_or(0.0),
            Total::Greatest => each.reduce(f64::max).unwrap_or(0.0),
        };
        Earned { passed, points: if passed { points } else { 0.0 } }
    }
}

impl Rubric {
    pub fn of_groups<'a, Input: 'a>(
        groups: &[Group],
        cases: impl IntoIterator<Item = &'a Case<Input>>,
    ) -> Self {
        let mut members: HashMap<&str, Vec<&Case<Input>>> = HashMap::new();
        for case in cases {
            members.entry(&case.group).or_default().push(case);
        }
        let counted = || groups.iter().filter(|group| group.name != SAMPLE_GROUP);
        let groups_have_points = counted().any(|group| group.points.is_some());
        let weight_of = |case: &Case<Input>| case.points.unwrap_or(1.0);
        let needed = with_required(groups);
        let parts = counted().filter_map(|group| {
            let cases = members.get(group.name.as_str())?;
            let weight: f64 = cases.iter().map(|case| weight_of(case)).sum();
            let points = if groups_have_points { group.points.unwrap_or(0.0) } else { weight };
            let worth = |case: &Case<Input>| match group.scoring {
                Scoring::AllOrNothing | Scoring::Min => points,
                Scoring::ByCase if weight > 0.0 => points * weight_of(case) / weight,
                Scoring::ByCase => 0.0,
            };
            let (total, passes) = match group.scoring {
                Scoring::ByCase => (Total::Sum, Passes::Always),
                Scoring::AllOrNothing => (Total::Least, Passes::IfAllDo),
                Scoring::Min => (Total::Least, Passes::Always),
            };
            let parts = cases.iter().map(|case| TallyPart::case(case, worth(case))).collect();
            let required = needed[group.name.as_str()].iter().filter(|it| **it != group.name);
            let required = required.filter_map(|name| members.get(name)).flatten();
            let requires = required.map(|case| case.id.clone()).collect();
            Some(TallyPart::Tally(Tally { parts, total, passes, requires, ..Tally::default() }))
        });
        let root = Tally { parts: parts.collect(), ..Tally::default() };
        Self { full_marks: Some(root.best()), root }
    }
}

/// For each group, its own name and those of the groups that it requires, however indirectly.
pub fn with_required(groups: &[Group]) -> HashMap<&str, BTreeSet<&str>> {
    let mut needed = HashMap::<_, BTreeSet<_>>::new();
    for group in groups {
        let required = group.requires.iter().filter_map(|name| needed.get(name.as_str()));
        let all = required.flatten().copied().chain([group.name.as_str()]).collect();
        needed.insert(group.name.as_str(), all);
    }
    needed
}
