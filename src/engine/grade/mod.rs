//! Grades a class: finds each file's problem, chooses the files that count, and judges those whose
//! results are not in the store yet.

mod candidate;
mod choose;
pub(super) mod class;
mod fingerprints;
mod grader;
mod identify;
mod judge;
mod records;
mod sources;
mod unmatched;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use choose::Choice;
use fingerprints::Fingerprints;
use grader::Grader;
use judge::{CountedHandIn, Judgement};
pub use sources::similar_pairs;

use super::cases::pin_cases;
use super::context::{Context, Setup};
use super::overrides::Overrides;
use super::selection::Selection;
use crate::course::{Course, read_class_list};
use crate::executor::Executor;
use crate::files::workspace;
use crate::model::{
    CourseOptions, Effort, Error, Event, Feedback, Gradebook, Isolation, Problem, Refusal, Row,
    Share, SimilarPair, Stage, Warning,
};
use crate::roster::{Entrant, Roster};
use crate::store::{Shares, Store};

pub struct GradeRequest {
    pub setup: Setup,
    /// A folder or an archive.
    pub hand_ins: PathBuf,
    /// With none, the listed problems.
    pub problems: Vec<OsString>,
    pub overrides: Overrides,
    pub selection: Selection,
    /// Each wins over the `[grade]` table.
    pub course: CourseOptions,
    /// The flags with which `judge run` judges by the same rules.
    pub rule_words: Vec<OsString>,
    pub share: Share,
    pub out: PathBuf,
    pub feedback: Feedback,
    /// Runs the first failure of each hand-in again under sanitizers.
    pub diagnoses: bool,
}

pub struct GradeReport {
    pub gradebook: Gradebook,
    /// Holds the results of single cases, and keeps other runs out of the folder.
    pub store: Store,
    /// What this run did, and under which tier; `None` for a merge.
    pub work: Option<(Effort, Isolation)>,
    /// The highest first.
    pub similar: Vec<SimilarPair>,
}

pub struct MergeRequest {
    pub shares: Vec<PathBuf>,
    pub out: PathBuf,
    /// Without it, what the shares chose.
    pub feedback: Option<Feedback>,
    /// Its class list, column and adjustments take the place of the shares'.
    pub course: CourseOptions,
}

pub fn grade(request: &GradeRequest, executor: &Executor) -> Result<GradeReport, Error> {
    let GradeRequest { setup, hand_ins, out, .. } = request;
    let catalog = request.overrides.catalog(setup)?;
    let options = request.course.clone().or(catalog.config.course_options());
    let named = if request.problems.is_empty() {
        catalog.config.graded_problems()
    } else {
        request.problems.clone()
    };
    let names = catalog.named_or_listed(&named);
    let definitions = names.iter().map(|name| request.overrides.load(&catalog, name));
    let mut definitions = definitions.collect::<Result<Vec<_>, _>>()?;
    let is_strict = catalog.config.grades_with_strict_file_io();
    definitions.iter_mut().for_each(|it| it.is_file_io_strict |= is_strict);
    let typed: HashMap<String, &OsString> =
        definitions.iter().map(|it| it.name.clone()).zip(&names).collect();
    let files = [&options.assign, &options.roster, &options.adjust].into_iter().flatten();
    let private = Vec::from_iter([hand_ins, out].into_iter().chain(files));
    let context = Context::new(setup, executor, &catalog, &definitions, &private);
    if context.lacks_confinement()? {
        return Err(Refusal::new(
"this machine cannot confine programs, so a hand-in could read or change your files",
"`judge doctor` says how to get confinement; if you trust every hand-in, add `--isolation none`",
).into());
    }
    let (roster, starter) = class::read_hand_ins(hand_ins, &options, &definitions, &catalog)?;
    if named.is_empty() {
        class::drop_unused_built_ins(&mut definitions, &roster);
    }
    let problems = definitions.into_iter().map(|definition| context.prepare(definition));
    let mut problems = problems.collect::<Result<Vec<_>, _>>()?;
    class::keep_selected_cases(&mut problems, &request.selection, executor)?;
    class::check_gradable(&problems)?;
    problems.iter_mut().try_for_each(pin_cases)?;

    let column = |it: &Problem| class::column(it, typed[&it.name], &request.rule_words);
    let columns = Vec::from_iter(problems.iter().map(column));
    let class = Vec::from_iter(roster.entrants.iter().map(|it| (it.contestant.clone(), it.site)));
    let applied = records::adjustments(&options, out, &columns, Vec::new(), executor)?;
    let records = records::read(&options, &applied)?;
    let course = Course::new(&records, &class, &columns)?;

    let store = claim(out, request.share, executor)?;
    let grader = Grader {
        context: &context,
        problems: &problems,
        store: &store,
        diagnoses: request.diagnoses,
        course: &course,
        choose: options.choose,
    };
    let starter = sources::keep_starter(&starter, &store)?;
    let mut fingerprints = Fingerprints::new(&grader, &roster)?;
    fingerprints.add_course(&options, &columns, &starter);
    let (rows, effort) = mark(&grader, &roster, request.share, &fingerprints)?;
    let gradebook = Gradebook {
        share: request.share,
        settings: fingerprints.settings,
        feedback: request.feedback,
        columns,
        rows,
        ignored: roster.ignored.clone(),
        course: records,
        starter,
        unmatched: Vec::new(),
        upload: None,
        contest_scoring: None,
    };
    roster
        .warnings
        .iter()
        .for_each(|doubt| executor.emit(Event::Warning(Warning::DoubtfulHandIns(doubt))));
    // Hand-ins that were unpacked there would seem to be missing.
    workspace::check_unswept(&workspace::root()?)?;
    store.finish(&gradebook, &applied)?;
    settle(gradebook, &course, store, Some((effort, context.sandbox.isolation()?)), executor)
}

/// Joins the shares of one class.
pub fn merge(request: &MergeRequest, executor: &Executor) -> Result<GradeReport, Error> {
    let MergeRequest { shares, out, feedback, course: options } = request;
    let real = out.canonicalize().ok();
    if let Some(share) = shares.iter().find(|it| real.is_some() && it.canonicalize().ok() == real) {
        let what = format!("{} is both a share and --out", share.display());
        return Err(Refusal::new(what, "give --out a folder of its own").into());
    }
    let shares = Shares::open(shares)?;
    let mut gradebook = shares.join(options.roster.as_deref().map(read_class_list).transpose()?)?;
    gradebook.feedback = feedback.unwrap_or(gradebook.feedback);
    let records = &mut gradebook.course;
    records.column = options.column.clone().or(records.column.take());
    let of_shares = std::mem::take(&mut records.adjustments);
    let applied = records::adjustments(options, out, &gradebook.columns, of_shares, executor)?;
    records.adjustments = applied.tables.clone();
    let class = Vec::from_iter(gradebook.rows.iter().map(|it| (it.contestant.clone(), it.site)));
    let course = Course::new(&gradebook.course, &class, &gradebook.columns)?;
    let store = claim(out, Share::WHOLE, executor)?;
    shares.copy_into(&store)?;
    store.finish(&gradebook, &applied)?;
    settle(gradebook, &course, store, None, executor)
}

/// Applies the course's records to the computed marks, once those are stored.
fn settle(
    mut gradebook: Gradebook,
    course: &Course,
    store: Store,
    work: Option<(Effort, Isolation)>,
    executor: &Executor,
) -> Result<GradeReport, Error> {
    course.settle(&mut gradebook);
    let similar = similar_pairs(&gradebook, &|digest| store.file(digest), executor)?;
    Ok(GradeReport { gradebook, store, work, similar })
}

fn claim(out: &Path, share: Share, executor: &Executor) -> Result<Store, Error> {
    let store =
        Store::claim(out, || executor.emit(Event::Warning(Warning::WaitingForFolder(out))))?;
    store.begin(share).map(|()| store)
}

fn mark(
    grader: &Grader,
    roster: &Roster,
    share: Share,
    fingerprints: &Fingerprints,
) -> Result<(Vec<Row>, Effort), Error> {
    let executor = grader.context.executor;
    let entrants: Vec<&Entrant> =
        roster.entrants.iter().filter(|entrant| share.holds(&entrant.contestant)).collect();
    let matches = grader.identify(&entrants, fingerprints)?;
    let choices: Vec<Choice> = (entrants.iter().zip(matches))
        .map(|(entrant, matches)| Choice::new(entrant, matches, grader))
        .collect();

    let counted: Vec<CountedHandIn> = (choices.iter().flat_map(Choice::to_judge))
        .map(|(hand_in, column)| CountedHandIn {
            hand_in,
            problem: &grader.problems[column],
            key: fingerprints.result_key(hand_in, column),
        })
        .collect();
    let saved = executor.collect(counted.iter(), |one, _| Ok(grader.saved(one)))?;
    let pending: Vec<CountedHandIn> = (counted.iter().zip(&saved))
        .filter_map(|(one, saved)| saved.is_none().then_some(*one))
        .collect();
    let cases = pending.iter().map(|one| one.problem.cases.len()).sum();
    if cases > 0 {
        executor.emit(Event::StageBegan(Stage::Grading, Some(cases)));
    }
    let mut fresh =
        executor.collect(pending.iter(), |one, executor| grader.judge(one, executor))?.into_iter();
    let judgements: Vec<Judgement> =
        saved.into_iter().filter_map(|saved| saved.or_else(|| fresh.next())).collect();

    let opens_named_files = |judgement: &&Judgement| {
        matches!(judgement, Judgement::Judged { opens_named_files: true, .. })
    };
    let effort = Effort {
        judged: pending.len(),
        unchanged: counted.len() - pending.len(),
        open_named_files: judgements.iter().filter(opens_named_files).count(),
    };
    let mut judgements = counted.iter().map(|one| one.key).zip(judgements);
    let mut rows =
        Vec::from_iter(choices.into_iter().map(|choice| choice.into_row(&mut judgements)));
    let owned = rows.iter_mut().zip(entrants);
    executor
        .collect(owned, |(row, entrant), _| sources::keep_graded(row, entrant, grader.store))?;
    Ok((rows, effort))
}
