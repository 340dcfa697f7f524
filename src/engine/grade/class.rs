//! Settles which problems a class is graded on, and reads its hand-ins.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use crate::engine::selection::Selection;
use crate::executor::Executor;
use crate::load::Catalog;
use crate::model::{
    CaseResult, Column, CourseOptions, Error, Event, Problem, ProblemDefinition, Refusal, Verdict,
    Warning, counted, shell_word, show_time,
};
use crate::naming::ProblemNames;
use crate::roster::{self, Corrections, GradedProblems, Roster, Rules, Starter, Vocabulary};
use crate::{source, store};

pub fn read_hand_ins(
    path: &Path,
    options: &CourseOptions,
    graded: &[ProblemDefinition],
    catalog: &Catalog,
) -> Result<(Roster, Starter), Error> {
    // Problems that are not graded are known too, so that their files are not taken for another's.
    let mut names = ProblemNames::of(graded);
    catalog.names().spellings().for_each(|it| names.add(&it.problem, &it.written));
    let language_of =
        &|path: &Path| source::language_of(catalog.config.languages(), path).map(Into::into);
    let starter = options
        .starter
        .as_deref()
        .map(|it| Starter::read(it, language_of))
        .transpose()?
        .unwrap_or_default();
    let starter_folder = options.starter.as_ref().and_then(|it| it.canonicalize().ok());
    let is_starter =
        |folder: &Path| starter_folder.is_some() && folder.canonicalize().ok() == starter_folder;
    let rules = Rules {
        vocabulary: &Vocabulary::new(names).grading(graded.iter().map(|it| it.name.as_str())),
        corrections: &options
            .assign
            .as_deref()
            .map(Corrections::read)
            .transpose()?
            .unwrap_or_default(),
        starter: &starter,
        graded: GradedProblems(graded),
        language_of,
        is_passed_over: &|folder| store::is_grading_folder(folder) || is_starter(folder),
    };
    Ok((roster::read(path, &rules)?, starter))
}

/// If the project has its own problems, a built-in one is graded only when a hand-in is named for it.
pub fn drop_unused_built_ins(listed: &mut Vec<ProblemDefinition>, roster: &Roster) {
    let hand_ins = || roster.entrants.iter().flat_map(|entrant| &entrant.hand_ins);
    if listed.iter().any(|problem| problem.built_in.is_none()) {
        listed.retain(|problem| {
            problem.built_in.is_none()
                || hand_ins().any(|it| it.problem.as_ref() == Some(&problem.name))
        });
    }
}

/// Keeps the samples and the selected cases, which then carry all of the points.
pub fn keep_selected_cases(
    problems: &mut [Problem],
    selection: &Selection,
    executor: &Executor,
) -> Result<(), Refusal> {
    let mut unmatched = Vec::new();
    for problem in problems.iter_mut() {
        match selection.cases(&problem.name, &problem.cases) {
            Ok(cases) => {
                let ids: HashSet<_> = cases.iter().map(|case| case.id.clone()).collect();
                problem.cases.retain(|case| case.is_sample() || ids.contains(&case.id));
            }
            Err(error) => unmatched.push(error),
        }
    }
    if unmatched.len() == problems.len() {
        return unmatched.into_iter().next().map_or(Ok(()), Err);
    }
    unmatched.iter().for_each(|why| executor.emit(Event::Warning(Warning::AllCasesCount(why))));
    Ok(())
}

pub fn check_gradable(problems: &[Problem]) -> Result<(), Refusal> {
    if problems.iter().all(|problem| problem.weight == Some(0.0)) {
        return Err(Refusal::new(
            "every problem has the weight 0",
            "give one a `weight` above 0 in judge.toml",
        ));
    }
    check_distinct(problems)?;
    if let Some(Problem { name, .. }) = problems.iter().find(|problem| !gives_a_score(problem)) {
        let what = format!("the cases of {name} that would run give no score");
        let help =
            "samples carry no points: add or select other cases, or name other problems with -p";
        return Err(Refusal::new(what, help));
    }
    Ok(())
}

pub fn check_distinct(problems: &[Problem]) -> Result<(), Refusal> {
    let mut names = HashSet::new();
    let Some(Problem { name, .. }) = problems.iter().find(|it| !names.insert(&it.name)) else {
        return Ok(());
    };
    let help = "name each problem once; a folder or zip gives its problem its own name";
    Err(Refusal::new(format!("two of the problems are called `{name}`"), help))
}

pub fn gives_a_score(problem: &Problem) -> bool {
    let all_passed = problem.cases.iter().map(|case| CaseResult::bare(case, Verdict::Accepted));
    problem.score(&Vec::from_iter(all_passed)).is_some()
}

/// How many there are, and under which limits, as a sentence.
pub fn cases_in_words(problem: &Problem) -> String {
    let secret = problem.cases.iter().filter(|case| !case.is_sample()).count();
    let (time, memory) = (show_time(problem.limits.time), problem.limits.memory);
    let scaled = if problem.limits.time_scales { " (more for slower languages)" } else { "" };
    format!("{}, with {time}{scaled} and {memory} each.", counted(secret, "secret case"))
}

/// What the gradebook says of a problem's rules. `typed` is what the problem was named by.
pub fn column(problem: &Problem, typed: &OsString, rule_words: &[OsString]) -> Column {
    let strict = OsString::from("--strict-file-io");
    let strict = Some(&strict).filter(|it| problem.is_file_io_strict && !rule_words.contains(it));
    let flags = [typed].into_iter().chain(rule_words).chain(strict).map(shell_word);
    let groups: Vec<String> = (problem.groups.iter())
        .filter_map(|group| {
            let points = group.points.map(|points| format!("{points} points"));
            let rules = Vec::from_iter(points.into_iter().chain(group.scoring_in_words()));
            (!rules.is_empty()).then(|| format!("{} ({})", group.name, rules.join(", ")))
        })
        .collect();
    let points = if problem.rubric.is_some() || problem.cases.iter().any(|c| c.points.is_some()) {
        "Scored by the problem's own rules.".to_owned()
    } else if groups.is_empty() {
        "The score is the share of them passed.".to_owned()
    } else {
        format!("Scored by group, out of 100: {}.", groups.join(", "))
    };

    Column {
        name: problem.name.clone(),
        title: problem.title.clone(),
        rules: format!("{} {points}", cases_in_words(problem)),
        weight: problem.weight.unwrap_or(1.0),
        run_flags: format!("-p {}", Vec::from_iter(flags).join(" ")),
    }
}
