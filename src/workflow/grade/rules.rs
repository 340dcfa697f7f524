//! All that decides a mark, as digests: to tell what has changed, and whether two shares agree.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::Grader;
use crate::files::data;
use crate::model::{
    CaseResult, Column, Data, Digest, Error, Fault, Isolation, Problem, Scoring, Step, Verdict,
    counted, score, show_time,
};
use crate::roster::{HandIn, Roster, Snapshot};

pub struct Fingerprints {
    pub settings: BTreeMap<String, Digest>,
    /// What decides the verdicts on each problem; the points do not.
    problems: Vec<Digest>,
    languages: BTreeMap<String, Digest>,
}

impl Fingerprints {
    pub fn new(grader: &Grader, roster: &Roster) -> Result<Self, Error> {
        let confined = grader.sandbox.isolation()? != Isolation::None;
        let mut settings = BTreeMap::from([
            ("the version of judge".to_owned(), Digest::of(&env!("CARGO_PKG_VERSION"))),
            ("--isolation".into(), Digest::of(&confined)),
            ("--sanitize".into(), Digest::of(&grader.options.sanitize)),
            ("--allow-read".into(), Digest::of(&format!("{:?}", grader.options.allow_read))),
        ]);
        let general = Digest::of(&settings);

        let mut problems = Vec::new();
        for problem in grader.problems {
            let Problem { name, limits, comparison, file_io, revision, cases, .. } = problem;
            let own_limits: Vec<_> = (cases.iter())
                .filter(|case| case.time.is_some() || case.memory.is_some())
                .map(|case| (&case.id, case.time, case.memory))
                .collect();
            let facets = [
                ("cases", cases_digest(problem)?),
                ("limits", Digest::of(&(limits, own_limits))),
                ("checking", Digest::of(&(comparison, file_io, revision))),
            ];
            problems.push(Digest::of(&(general, name, facets)));
            for (facet, digest) in facets.into_iter().chain([("points", points_digest(problem))]) {
                settings.insert(format!("the {facet} of {name}"), digest);
            }
        }
        let names: Vec<_> = grader.problems.iter().map(|problem| &problem.name).collect();
        settings.insert("the problems".into(), Digest::of(&names));
        settings.insert("the hand-ins".into(), roster_digest(roster));

        let hand_ins = roster.entrants.iter().flat_map(|entrant| &entrant.hand_ins);
        let used: BTreeSet<_> = hand_ins.filter_map(|hand_in| hand_in.language.clone()).collect();
        let mut languages = BTreeMap::new();
        for language in used {
            let digest = Digest::of(&grader.toolchain.fingerprint(&language));
            settings.insert(format!("the compiler or settings for {language}"), digest);
            languages.insert(language, digest);
        }
        Ok(Self { settings, problems, languages })
    }

    pub fn result_key(&self, hand_in: &HandIn, column: usize) -> Digest {
        Digest::of(&("result", self.program(hand_in), self.problems[column]))
    }

    pub fn identity_key(&self, hand_in: &HandIn) -> Digest {
        Digest::of(&("identity", self.program(hand_in), &hand_in.problem, &self.problems))
    }

    fn program(&self, hand_in: &HandIn) -> Digest {
        let language = hand_in.language.as_ref().map(|language| self.languages.get(language));
        Digest::of(&(files_digest(hand_in), language))
    }
}

fn files_digest(hand_in: &HandIn) -> Digest {
    let files = std::iter::once(&hand_in.file).chain(&hand_in.helpers);
    let files: Vec<_> = files.map(|Snapshot { name, digest, .. }| (name, digest)).collect();
    Digest::of(&(&hand_in.origin, files))
}

fn roster_digest(roster: &Roster) -> Digest {
    let entrants = roster.entrants.iter().map(|entrant| {
        let hand_ins = entrant.hand_ins.iter();
        let hand_ins = hand_ins.map(|one| (files_digest(one), &one.problem, one.assigned));
        Digest::of(&(&entrant.contestant, hand_ins.collect::<Vec<_>>()))
    });
    Digest::of(&entrants.collect::<Vec<_>>())
}

fn cases_digest(problem: &Problem) -> Result<Digest, Fault> {
    let cases = problem.cases.iter().map(|case| {
        // An answer that the reference computes is covered by the problem's revision.
        let answer = case.answer.get();
        let files = case.files.iter().map(|(_, contents)| contents);
        let contents = [&case.input].into_iter().chain(answer).chain(files).map(data_digest);
        let contents: Vec<_> = contents
            .collect::<Result<_, _>>()
            .step(format_args!("read case {} of {}", case.id, problem.name))?;
        let names: Vec<_> = case.files.iter().map(|(name, _)| name.to_string_lossy()).collect();
        Ok(Digest::of(&(&case.id, &case.group, contents, names, &case.args, &case.checker_args)))
    });
    Ok(Digest::of(&cases.collect::<Result<Vec<_>, Fault>>()?))
}

fn data_digest(contents: &Data) -> io::Result<Digest> {
    data::sha256(contents).map(Digest::from_sha256)
}

fn points_digest(problem: &Problem) -> Digest {
    let cases: Vec<_> =
        problem.cases.iter().filter_map(|case| Some((&case.id, case.points?))).collect();
    Digest::of(&(&problem.groups, &problem.rubric, cases))
}

/// Whether judging all of the problem's cases gives a score.
pub fn has_points(problem: &Problem) -> bool {
    let passed = problem.cases.iter().map(|case| CaseResult::bare(case, Verdict::Accepted));
    score(problem, &passed.collect::<Vec<_>>()).is_some()
}

pub fn column(problem: &Problem) -> Column {
    let secret = problem.cases.iter().filter(|case| !case.is_sample()).count();
    let (time, memory) = (show_time(problem.limits.time), problem.limits.memory);
    let scaled = if problem.limits.time_scales { " (more for slower languages)" } else { "" };
    let groups: Vec<String> = (problem.groups.iter())
        .filter_map(|group| {
            let whole =
                if group.scoring == Scoring::AllOrNothing { ", all or nothing" } else { "" };
            match (group.points, whole) {
                (Some(points), _) => Some(format!("{} ({points} points{whole})", group.name)),
                (None, "") => None,
                (None, _) => Some(format!("{} (all or nothing)", group.name)),
            }
        })
        .collect();
    let points = if problem.rubric.is_some() || problem.cases.iter().any(|c| c.points.is_some()) {
        "Scored by the problem's own rules.".to_owned()
    } else if groups.is_empty() {
        "The score is the share of them passed.".to_owned()
    } else {
        format!("Scored by group, out of 100: {}.", groups.join(", "))
    };
    let cases = counted(secret, "secret case");
    Column {
        name: problem.name.clone(),
        title: problem.title.clone(),
        rules: format!("{cases}, with {time}{scaled} and {memory} each. {points}"),
    }
}
