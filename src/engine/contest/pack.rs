//! Loads and prepares a contest's problems, and packs them into an edition.

use std::collections::BTreeSet;
use std::ffi::OsString;

use super::edition::{Edition, EditionProblem, detach, try_checker};
use crate::engine::context::{Context, Setup};
use crate::engine::grade::class;
use crate::engine::show::SampleLimits;
use crate::evaluate;
use crate::executor::Executor;
use crate::files::digest_folder::DigestFolder;
use crate::files::workspace;
use crate::model::{
    Case, Column, ContestRules, ContestScoring, ContestSettings, Digest, Error, Event, Example,
    Fault, Feedback, Languages, Problem, ProblemDefinition, Refusal, Stage, Step, Suite, Warning,
};

/// It is configured for the validators of packages.
const NOT_FOR_SUBMISSIONS: &str = "checktestdata";

pub struct PackRequest<'a> {
    pub setup: &'a Setup,
    /// Receives the edition and its files.
    pub folder: &'a DigestFolder,
    /// No other machine judges, so a language must be installed on this one.
    pub is_only_judge: bool,
    /// Submissions in these may have to be judged again.
    pub earlier_languages: BTreeSet<String>,
}

pub struct PackedContest {
    pub rules: ContestRules,
    pub problems: Vec<PackedProblem>,
    pub languages: Languages,
    pub offered_languages: Vec<String>,
    pub edition: Digest,
    /// All that the edition names.
    pub files: BTreeSet<Digest>,
}

pub struct PackedProblem {
    /// As it was loaded, but with any derived time limit.
    pub definition: ProblemDefinition,
    pub samples: Vec<Example>,
    pub column: Column,
    pub feedback: Feedback,
    pub revision: Digest,
}

pub fn settings(setup: &Setup) -> Result<ContestSettings, Error> {
    Ok(setup.catalog()?.config.contest()?)
}

pub fn pack(request: &PackRequest, executor: &Executor) -> Result<PackedContest, Error> {
    let catalog = request.setup.catalog()?;
    let ContestSettings { rules, problems, languages: listed, .. } = catalog.config.contest()?;
    let names = catalog.named_or_listed(&problems);
    let definitions = names.iter().map(|name| catalog.load(name)).collect::<Result<Vec<_>, _>>()?;
    let context = Context::new(request.setup, executor, &catalog, &definitions, &[]);
    let prepared = definitions.iter().map(|definition| context.prepare(definition.clone()));
    let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
    check_usable(&prepared, rules.scoring)?;

    let mut secrets = catalog.config.secrets();
    secrets.extend(definitions.iter().flat_map(|problem| problem.secrets.iter().cloned()));
    secrets.retain(|path| !workspace::holds(path));
    let offered_languages = offered_languages(&context, listed, request.is_only_judge)?;
    let mut edition = Edition {
        submission_languages: offered_languages
            .iter()
            .chain(&request.earlier_languages)
            .cloned()
            .collect(),
        judge_version: env!("CARGO_PKG_VERSION").into(),
        scoring: rules.scoring,
        languages: catalog.config.languages().clone(),
        problems: Vec::new(),
        secrets,
        files: BTreeSet::new(),
    };
    let mut problems = Vec::new();
    for ((definition, problem), typed) in definitions.into_iter().zip(&prepared).zip(&names) {
        let packing = Packing { context: &context, rules: &rules, folder: request.folder };
        problems.push(packing.add(definition, problem, typed, &mut edition)?);
    }
    let json = serde_json::to_vec(&edition).step("pack the problems")?;
    Ok(PackedContest {
        rules,
        problems,
        offered_languages,
        edition: request.folder.put(&json.into())?,
        languages: edition.languages,
        files: edition.files,
    })
}

fn check_usable(problems: &[Problem], scoring: ContestScoring) -> Result<(), Refusal> {
    class::check_distinct(problems)?;
    for problem @ Problem { name, cases, .. } in problems {
        if let Some(case) = cases.iter().find(|case| !problem.can_accept(case)) {
            let what = format!("case {} of {name} has no answer", case.id);
            return Err(Refusal::new(what, "add one, or give the problem a reference"));
        }
        let is_scored = scoring == ContestScoring::Icpc || class::gives_a_score(problem);
        if !is_scored || cases.is_empty() {
            let help = "samples carry no points, so add other cases";
            return Err(Refusal::new(format!("the cases of {name} give no score"), help));
        }
    }
    Ok(())
}

struct Packing<'a> {
    context: &'a Context<'a>,
    rules: &'a ContestRules,
    folder: &'a DigestFolder,
}

impl Packing<'_> {
    fn add(
        &self,
        mut definition: ProblemDefinition,
        problem: &Problem,
        typed: &OsString,
        edition: &mut Edition,
    ) -> Result<PackedProblem, Fault> {
        let stage = Stage::CheckingAnswers(&problem.name);
        self.context.executor.map(stage, problem.cases.iter(), |case, executor| {
            evaluate::answer(problem, case, &executor.cancel).map(drop)
        })?;
        let example = |case: &Case| {
            SampleLimits::PAGE.example(case, &case.answer.get().cloned().unwrap_or_default())
        };
        let samples = SampleLimits::PAGE.samples_of(&problem.cases, &definition.checking);
        let samples = samples.map(example).collect::<Result<_, _>>()?;

        definition.limits.time = problem.limits.time.into();
        let mut packed = for_judging(definition.clone(), problem);
        detach(&mut packed, &self.context.toolchain, self.folder, &mut edition.files)?;
        let deciding = serde_json::to_vec(&(&packed, &edition.languages, edition.scoring));
        let revision = Digest::of_bytes(&deciding.step("pack the problems")?);
        let feedback = self.feedback(problem);
        let has_tried_checker =
            try_checker(problem, &self.context.executor.cancel).is_some_and(|it| it.is_ok());
        edition.problems.push(EditionProblem {
            definition: packed,
            feedback,
            revision,
            has_tried_checker,
        });

        let mut column = class::column(problem, typed, &[]);
        if self.rules.scoring == ContestScoring::Icpc {
            column.weight = 1.0;
            column.rules = format!("{} It scores 100 if solved.", class::cases_in_words(problem));
        }
        Ok(PackedProblem { definition, samples, column, feedback, revision })
    }

    /// A submission shares its process with the grader, and so could print it on a sample.
    fn feedback(&self, problem: &Problem) -> Feedback {
        if self.rules.feedback == Feedback::Verdict || !problem.submission_rules.has_secret_grader()
        {
            return self.rules.feedback;
        }
        let doubt = "its grader is secret, so contestants see only their verdicts; \
                     `show_grader = true` gives them the contest's feedback";
        let warning = Warning::DoubtfulSetting { problem: &problem.name, doubt };
        self.context.executor.emit(Event::Warning(warning));
        Feedback::Verdict
    }
}

/// With its cases made, and without what cannot change a result, so that mending a statement
/// outdates none.
fn for_judging(definition: ProblemDefinition, problem: &Problem) -> ProblemDefinition {
    let cases = problem.cases.iter().map(|case| Case { origin: None, ..case.clone() }.into());
    ProblemDefinition {
        cases: cases.collect(),
        groups: problem.groups.clone(),
        suite: Suite { is_package: definition.suite.is_package, ..Suite::default() },
        aliases: Vec::new(),
        title: String::new(),
        statement: Default::default(),
        weight: None,
        secrets: Vec::new(),
        remarks: Vec::new(),
        warnings: Vec::new(),
        ..definition
    }
}

fn offered_languages(
    Context { toolchain, executor, .. }: &Context,
    listed: Vec<String>,
    is_only_judge: bool,
) -> Result<Vec<String>, Error> {
    let is_listed = !listed.is_empty();
    // Another language may have taken all of one's extensions.
    let configured = toolchain.languages().iter().filter(|(_, it)| !it.extensions.is_empty());
    let configured = configured.map(|(key, _)| key).filter(|key| *key != NOT_FOR_SUBMISSIONS);
    let keys = if is_listed { listed } else { configured.cloned().collect() };
    if is_listed && !is_only_judge {
        return Ok(keys);
    }
    let versions = executor
        .collect(keys.iter(), |key, executor| Ok(toolchain.version_of(key, &executor.cancel)))?;
    let mut offered = Vec::new();
    for (key, version) in keys.into_iter().zip(versions) {
        match version {
            Ok(_) => offered.push(key),
            Err(Error::Refusal(_)) if !is_listed => {}
            Err(error) => return Err(error),
        }
    }
    if offered.is_empty() {
        let help = "install one, as `judge doctor` says, or list `languages` under [contest]";
        return Err(Refusal::new("this machine has no compiler", help).into());
    }
    Ok(offered)
}
