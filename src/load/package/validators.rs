//! Finds a package's input and output validators, and tries them on its validation data.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::Package;
use super::data::{Reader, Settings};
use super::metadata::Version;
use super::stage::{contents, stage};
use crate::evaluate;
use crate::external::{
    Allowance, CaseScore, Convention, Digest, Helper, InputValidator, InputValidators,
    OutputValidators, TokenChecker, TokenRule, Unbuilt, ValidatorArgs,
};
use crate::files::path::shown;
use crate::load::catalog::Depth;
use crate::load::listing::{Entry, Folder};
use crate::model::{Case, Data, Error, Problem, Refusal, Validity, Verdict, fault_message};

/// Each case that the validators will meet, with its settings and what a score means there.
pub type Known<'a> = [(&'a Case, &'a Rc<Settings>, CaseScore)];

impl Package<'_> {
    fn helper(&self, role: &str, path: &Path, allowance: Allowance) -> Result<Helper, Error> {
        let staged = stage(path, &self.metadata, None)?;
        Ok(self.catalog.helper(role, path, &staged, allowance))
    }

    /// Fills the checker's or the interactor's role. True if that is the default comparison.
    pub(super) fn add_output_validators(
        &self,
        problem: &mut Problem,
        known: &Known,
        usual: &Settings,
    ) -> Result<bool, Error> {
        let metadata = &self.metadata;
        let mut paths = self.output_validator_paths()?;
        let is_legacy = metadata.version == Version::Legacy;
        match (metadata.has_custom_validator, paths.first()) {
            (Some(true), None) => {
                let folder = if is_legacy { "output_validators" } else { "output_validator" };
                let what = format!("{} needs an output validator, and has none", problem.name);
                return Err(Refusal::new(what, format!("put it in {folder}/")).into());
            }
            (choice @ (None | Some(false)), Some(unused)) if is_legacy || choice.is_some() => {
                let name = shown(unused.strip_prefix(self.root).unwrap_or(unused));
                problem.remarks.push(format!(
                    "{name} is not used: problem.yaml does not say `validation: custom`."
                ));
                paths.clear();
            }
            (_, Some(_)) if metadata.is_interactive && paths.len() > 1 => {
                let what =
                    format!("{} is interactive, and has several output validators", problem.name);
                return Err(Refusal::new(what, "keep one").into());
            }
            _ => {}
        }
        let mut revision = Digest::default().text(format!("{:?}", metadata.validation));
        for (case, _, meaning) in known.iter().filter(|(case, ..)| super::data::is_judged(case)) {
            revision = revision.text(format!("{} {:?} {meaning:?}", case.id, case.checker_args));
        }
        if paths.is_empty() {
            let rule = |settings: &Settings| match settings.output_args(metadata)? {
                (Some(at), args) => {
                    TokenRule::parse(&args, is_legacy).map_err(|why| at.refuse(why, FLAGS_HELP))
                }
                (None, _) => Ok(TokenRule::default()),
            };
            let mut checker = TokenChecker { rules: HashMap::new(), usual: rule(usual)? };
            for (case, settings, _) in known {
                let own = Some(rule(settings)?).filter(|own| *own != checker.usual);
                checker.rules.extend(own.map(|own| (case.id.clone(), own)));
            }
            problem.roles.checker = Some(Arc::new(checker));
            problem.revision = revision.hex();
            return Ok(true);
        }
        let (role, allowance) = match metadata.is_interactive {
            true => ("interactor", metadata.validation.for_talking()),
            false => ("output validator", metadata.validation),
        };
        let mut programs = Vec::new();
        for path in &paths {
            let program = self.helper(role, path, allowance)?;
            if self.depth != Depth::Preview {
                program.require()?;
            }
            revision = program.describe(revision)?;
            programs.push(program);
        }
        let cases = known.iter().map(|(case, _, meaning)| (case.id.clone(), *meaning)).collect();
        let usual = (usual.output_args(metadata)?.1, CaseScore::Ignored);
        let validators = Arc::new(OutputValidators { programs, cases, usual });
        match metadata.is_interactive {
            true => problem.roles.interactor = Some(validators),
            false => problem.roles.checker = Some(validators),
        }
        problem.revision = revision.hex();
        Ok(false)
    }

    fn output_validator_paths(&self) -> Result<Vec<PathBuf>, Refusal> {
        let one = self.top.inside("output_validator")?;
        let inner: Vec<_> = one.entries.iter().filter(|entry| could_be_program(entry)).collect();
        Ok(match inner.as_slice() {
            [] => programs_in(&self.top.inside("output_validators")?)
                .map(|entry| entry.path.clone())
                .collect(),
            // Drafts of the format put the program in a folder of its own.
            [only] if only.is_folder => vec![only.path.clone()],
            _ => self.top.folder("output_validator").map(Path::to_owned).into_iter().collect(),
        })
    }

    /// True if every one of them can run.
    pub(super) fn add_input_validators(
        &self,
        problem: &mut Problem,
        known: &Known,
        usual: &Settings,
    ) -> Result<bool, Error> {
        let mut programs = Vec::new();
        let mut lacking = Vec::new();
        for folder in ["input_validators", "input_format_validators"] {
            for entry in programs_in(&self.top.inside(folder)?) {
                let name = format!("{folder}/{}", entry.name);
                let files = if entry.is_folder {
                    Folder::read(&entry.path)?.entries
                } else {
                    vec![entry.clone()]
                };
                let has_script =
                    files.iter().any(|file| matches!(file.name.as_str(), "build" | "run"));
                let language = files.iter().find_map(|file| match file.split().1.as_str() {
                    "ctd" => Some("Checktestdata"),
                    "viva" => Some("VIVA"),
                    _ => None,
                });
                if let Some(language) = language.filter(|_| !has_script) {
                    lacking.push(format!("{name} was not run: this judge has no {language}"));
                    continue;
                }
                let allowance = Allowance::default().for_making_data();
                let program = self.helper("input validator", &entry.path, allowance)?;
                match self.is_verifying().then(|| program.build()) {
                    Some(Err(Unbuilt::Unavailable(refusal))) => lacking.push(refusal.what.clone()),
                    Some(Err(Unbuilt::Broken(fault))) => {
                        problem.suite.faults.push(fault_message(fault))
                    }
                    _ => {
                        let files =
                            if entry.is_folder { contents(&entry.path) } else { Vec::new() };
                        programs.push(InputValidator { name: entry.name.clone(), program, files });
                    }
                }
            }
        }
        let complete = lacking.is_empty() && !programs.is_empty();
        problem.suite.warnings.extend(lacking);
        if !programs.is_empty() {
            let mut shared: HashMap<*const Settings, Arc<ValidatorArgs>> = HashMap::new();
            let mut args = HashMap::new();
            for (case, settings, _) in known {
                let own = match shared.get(&Rc::as_ptr(settings)) {
                    Some(own) => own.clone(),
                    None => Arc::new(settings.input_args()?),
                };
                shared.insert(Rc::as_ptr(settings), own.clone());
                args.insert(case.id.clone(), own);
            }
            let (convention, usual_args) = (Convention::Only42, Arc::new(usual.input_args()?));
            problem.roles.validator =
                Some(Arc::new(InputValidators { programs, convention, args, usual_args }));
        }
        Ok(complete)
    }
}

const FLAGS_HELP: &str = "its flags are case_sensitive, space_change_sensitive, and one of \
    float_tolerance E, or float_absolute_tolerance E and float_relative_tolerance E";

fn could_be_program(entry: &Entry) -> bool {
    let (stem, extension) = entry.split();
    !matches!(extension.as_str(), "md" | "txt" | "pyc" | "class" | "disabled")
        && !stem.eq_ignore_ascii_case("readme")
}

/// A header among them belongs to its neighbours.
fn programs_in(folder: &Folder) -> impl Iterator<Item = &Entry> {
    let is_header = |entry: &Entry| matches!(entry.split().1.as_str(), "h" | "hpp" | "hh");
    folder.entries.iter().filter(move |entry| could_be_program(entry) && !is_header(entry))
}

/// The folders of `data/` that test the validators.
pub const TRIAL_FOLDERS: [&str; 3] = ["invalid_input", "invalid_output", "valid_output"];

/// Adds a fault for each trial that the validators get wrong.
pub fn try_them(problem: &mut Problem, trials: &Reader, validators_complete: bool) {
    let mut faults = Vec::new();
    for (case, _) in &trials.cases {
        let Some(input) = &case.origin else { continue };
        let wanted = match case.id.split('/').next() {
            Some("invalid_output") => Verdict::WrongAnswer,
            Some("valid_output") => Verdict::Accepted,
            _ => {
                // These are wrong on purpose, perhaps only in their line ends.
                let case = Case { input: Data::File(input.clone()), ..case.clone() };
                if let Some(validator) =
                    problem.roles.validator.as_ref().filter(|_| validators_complete)
                    && validator.validate(&case) == Ok(Validity::Valid)
                {
                    faults.push(format!(
                        "{} should be invalid, but the input validators accept it",
                        shown(input)
                    ));
                }
                continue;
            }
        };
        let output = input.with_extension("out");
        if problem.roles.checker.is_some() && output.exists() {
            let verdict = evaluate::check(problem, case, &Data::File(output.clone())).verdict;
            if verdict.is_rejection() != wanted.is_rejection() || verdict == Verdict::JudgeError {
                faults.push(format!("{} should get {wanted}, but gets {verdict}", shown(&output)));
            }
        }
    }
    problem.suite.faults.extend(faults);
}
