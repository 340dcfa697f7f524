//! A problem made of a folder of cases and, where it has one, its table in `judge.toml`.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use super::catalog::{Catalog, Depth};
use super::config::{ProblemSettings, Protocol};
use super::document::Document;
use super::secrecy::Hidden;
use super::{OnFault, folder};
use crate::external::{
    Allowance, CaseScore, Convention, Digest, Helper, InputValidator, InputValidators,
    OutputValidators, Recipe, ReferenceProgram, SizedGenerator, TestlibChecker, TestlibInteractor,
    TokenChecker, TokenRule,
};
use crate::files::path::shown;
use crate::model::{Case, Comparison, Data, Error, Fault, Problem, Refusal, printable};
use crate::workflow::schedule::in_order;

const MAX_GENERATED: usize = 100_000;

pub struct Own<'a> {
    pub catalog: &'a Catalog,
    pub settings: &'a ProblemSettings,
    /// It may not exist.
    pub home: &'a Path,
    pub depth: Depth,
}

impl Own<'_> {
    pub fn load(&self, name: &str) -> Result<Problem, Error> {
        let Self { catalog, settings, home, .. } = *self;
        let limits = catalog.config.default_limits();
        let mut problem =
            Problem { name: name.into(), title: name.into(), limits, ..Problem::default() };
        let mut found = folder::Programs::default();
        if home.is_dir() {
            found = folder::read(
                home,
                settings.groups.is_empty(),
                Hidden::new(home, &catalog.sandbox),
                &mut problem,
            )?;
            problem.suite.folder = Some(home.to_owned());
        }
        if let Some(statement) = &settings.statement {
            problem.statement = match statement.get_ref().trim().contains(char::is_whitespace) {
                true if self.locate(statement).is_err() => statement.get_ref().clone(),
                _ => Document::read(&self.locate(statement)?)?.text,
            };
        }
        self.add_judges(&mut problem, found)?;
        self.add_generated(&mut problem)?;
        // Samples first, then groups that the file does not list, then the rest in its order.
        let groups = settings.groups_in_order().into_iter().enumerate();
        let ranks: HashMap<_, _> =
            groups.map(|(rank, (name, _))| (name.get_ref(), rank + 1)).collect();
        let rank = |case: &Case| ranks.get(&case.group).copied().unwrap_or(0);
        problem.cases.sort_by_cached_key(|case| (!case.is_sample(), rank(case)));
        settle_answers(&problem, home)?;
        Ok(problem)
    }

    /// Beside `judge.toml`, or else in the problem's folder.
    fn locate(&self, name: &Spanned<String>) -> Result<PathBuf, Refusal> {
        let config = &self.catalog.config;
        let places = [config.resolve(name), self.home.join(name.get_ref())];
        places.into_iter().find(|path| !name.get_ref().is_empty() && path.exists()).ok_or_else(
            || {
                let help = format!("paths start beside judge.toml, or in {}", shown(self.home));
                config.refuse(name, format!("there is no file `{name}`"), help)
            },
        )
    }

    /// The program that `named` names, or else `found`. One that is `needed` is built now.
    fn helper(
        &self,
        role: &str,
        named: &Option<Spanned<String>>,
        found: Option<PathBuf>,
        needed: bool,
        revision: &mut Digest,
    ) -> Result<Option<Helper>, Error> {
        let Some(path) = named.as_ref().map(|name| self.locate(name)).transpose()?.or(found) else {
            return Ok(None);
        };
        let time = self.settings.helper_time.map(|time| time.0);
        let allowance = Allowance { time, ..Allowance::default() };
        let allowance = match role {
            "generator" | "reference" => allowance.for_making_data(),
            "interactor" => allowance.for_talking(),
            _ => allowance,
        };
        let helper = self.catalog.helper(role, &path, &path, allowance);
        if needed {
            helper.require()?;
            *revision = helper.describe(revision.clone().text(role))?;
        }
        Ok(Some(helper))
    }

    fn add_judges(&self, problem: &mut Problem, found: folder::Programs) -> Result<(), Error> {
        let settings = self.settings;
        let whole = self.depth != Depth::Preview;
        let mut revision = Digest::default().text(format!("{:?}", settings.protocol));
        let mut helper =
            |role, named, found, needed| self.helper(role, named, found, needed, &mut revision);
        let found_checker = found.checker.filter(|_| settings.tolerance.is_none());
        let checker = helper("checker", &settings.checker, found_checker, whole)?;
        let interactor = helper("interactor", &settings.interactor, found.interactor, whole)?;
        let reference = helper("reference", &settings.reference, None, whole)?;
        let verifying = self.depth == Depth::Whole(OnFault::Collect);
        let validator = helper("validator", &settings.validator, None, verifying)?;
        if let (None, None, Some(judge)) =
            (&settings.checker, &settings.interactor, interactor.as_ref().or(checker.as_ref()))
        {
            problem.remarks.push(format!("Judged by {}, which came with the cases.", judge.title));
        }
        if checker.is_none() && interactor.is_none() && settings.tolerance.is_none() {
            problem.remarks.extend(found.passed_over);
        }
        let roles = &mut problem.roles;
        if let Some(program) = validator {
            roles.validator = Some(Arc::new(InputValidators {
                programs: vec![InputValidator { name: String::new(), program, files: Vec::new() }],
                convention: Convention::ZeroOr42,
                args: HashMap::new(),
                usual_args: Arc::default(),
            }));
        }
        // Beside an interactor, the reference is just another submission.
        if let Some(program) = reference.filter(|_| interactor.is_none()) {
            let cache = self.catalog.cache.clone();
            roles.reference = Some(Arc::new(ReferenceProgram { program, cache }));
        }
        let icpc = |program| OutputValidators {
            programs: vec![program],
            cases: HashMap::new(),
            usual: (Vec::new(), CaseScore::OutOf(1.0)),
        };
        match (settings.protocol, interactor, checker) {
            (Protocol::Testlib, Some(program), checker) => {
                let checker = checker.map(TestlibChecker);
                roles.interactor = Some(Arc::new(TestlibInteractor { program, checker }));
            }
            (Protocol::Icpc, Some(program), _) => roles.interactor = Some(Arc::new(icpc(program))),
            (Protocol::Testlib, None, Some(program)) => {
                roles.checker = Some(Arc::new(TestlibChecker(program)));
            }
            (Protocol::Icpc, None, Some(program)) => roles.checker = Some(Arc::new(icpc(program))),
            (_, None, None) => {
                if let Some(tolerance) = &settings.tolerance {
                    let margin = Some(tolerance.get_ref().0);
                    let usual = TokenRule {
                        case_sensitive: true,
                        absolute: margin,
                        relative: margin,
                        ..TokenRule::default()
                    };
                    revision = revision.text(format!("{usual:?}"));
                    roles.checker = Some(Arc::new(TokenChecker { rules: HashMap::new(), usual }));
                    problem.comparison = Comparison::Tokens;
                }
            }
        }
        problem.revision = revision.hex();
        Ok(())
    }

    fn add_generated(&self, problem: &mut Problem) -> Result<(), Error> {
        let config = &self.catalog.config;
        let mut planned: Vec<(Case, u32, Recipe)> = Vec::new();
        let mut recipes = Vec::new();
        for (name, group) in self.settings.groups_in_order() {
            let (name, before) = (printable(name.get_ref().as_bytes()), planned.len());
            for batch in &group.generate {
                let count = batch.get_ref().count.unwrap_or(1) as usize;
                if planned.len() + count > MAX_GENERATED {
                    let what = format!("more than the limit of {MAX_GENERATED} generated cases");
                    return Err(config.refuse(batch, what, "use `judge stress` for more").into());
                }
                let recipe =
                    Recipe { size: batch.get_ref().size, args: batch.get_ref().args.clone() };
                for _ in 0..count {
                    let id = format!("{name}-{:02}", planned.len() - before + 1);
                    let seed = Digest::default().text(&id).number();
                    planned.push((Case::new(id, &name, Data::default()), seed, recipe.clone()));
                }
                recipes.push(recipe);
            }
            // `judge gen` leaves copies of generated cases in the problem's folder.
            let is_copy = |id: &str| {
                let number = id.strip_prefix(&name).and_then(|rest| rest.strip_prefix('-'));
                number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
            };
            problem.cases.retain(|case| group.generate.is_empty() || !is_copy(&case.id));
        }
        let needed = self.depth != Depth::Preview && !planned.is_empty();
        let named = &self.settings.generator;
        let Some(program) =
            self.helper("generator", named, None, needed, &mut Digest::default())?
        else {
            return Ok(());
        };
        let (validator, cache) = (problem.roles.validator.clone(), self.catalog.cache.clone());
        let generator = Arc::new(SizedGenerator::new(program, validator, recipes, cache));
        let generate = |(mut case, seed, recipe): (Case, u32, Recipe)| {
            if self.depth != Depth::Preview || case.is_sample() {
                case.input = generator.cached(seed, &recipe)?;
            }
            Ok::<_, Fault>(case)
        };
        let progress = &self.catalog.progress;
        if needed {
            progress.begin("generating cases", Some(planned.len() as u64));
        }
        let mut outcome = Ok(());
        in_order(super::cores(), planned.into_iter(), generate, |case| {
            progress.advance();
            outcome = case.map(|case| problem.cases.push(case));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome?;
        problem.roles.generator = Some(generator.clone());
        problem.roles.shrinker = Some(generator);
        Ok(())
    }
}

/// Refuses a problem with no cases, or with one whose answer nothing can supply.
fn settle_answers(problem: &Problem, home: &Path) -> Result<(), Refusal> {
    if problem.cases.is_empty() {
        return Err(Refusal::new(
            format!("{} holds no cases", shown(home)),
            "a case is NAME.in with NAME.ans or NAME.out, or inputN.txt with outputN.txt",
        ));
    }
    let mut unanswered = problem.cases.iter().filter(|case| case.answer.get().is_none());
    if problem.roles.interactor.is_some() {
        unanswered.for_each(|case| drop(case.answer.set(Data::default())));
    } else if let (None, Some(first)) = (&problem.roles.reference, unanswered.next()) {
        return Err(match &first.origin {
            Some(input) => folder::unanswered(input, unanswered.count()),
            None => Refusal::new(
                format!("nothing answers the generated cases of {}", problem.name),
                "name a `reference` for it in judge.toml",
            ),
        });
    }
    Ok(())
}
