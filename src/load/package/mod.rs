//! An ICPC (Kattis) problem package, in the legacy format or that of 2025-09.

mod data;
mod domjudge;
mod metadata;
mod scoring;
mod stage;
mod statement;
mod submissions;
mod timing;
mod validators;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use self::metadata::Metadata;
use self::submissions::Submission;
use super::catalog::{Catalog, Depth};
use super::listing::Folder;
use super::secrecy::Hidden;
use super::{OnFault, left_out};
use crate::external::{Allowance, CaseScore, ReferenceProgram};
use crate::files;
use crate::files::path::shown;
use crate::model::{ByteSize, Case, Comparison, Error, Limits, Problem, Refusal, Step, Verdict};

const USUAL_OUTPUT_LIMIT: ByteSize = ByteSize::mib(8);

pub struct Package<'a> {
    catalog: &'a Catalog,
    root: &'a Path,
    top: Folder,
    metadata: Metadata,
    depth: Depth,
}

/// Hydro's exports have a `problem.yaml` too, beside `testdata/`.
pub fn is_package(top: &Folder) -> Result<bool, Refusal> {
    let described = top.file(&["problem.yaml", "domjudge-problem.ini"]).is_some();
    let data = top.inside("data")?;
    let has_cases =
        top.folder("testdata").is_some() || top.files().any(|file| file.split().1 == "in");
    Ok(data.folder("secret").is_some()
        || (described && (data.folder("sample").is_some() || !has_cases)))
}

pub fn load(
    catalog: &Catalog,
    root: &Path,
    top: Folder,
    name: &str,
    depth: Depth,
) -> Result<Problem, Error> {
    let metadata = Metadata::read(root, &top)?;
    let include = top.inside("include")?;
    for folder in include.folders() {
        if !Folder::read(&folder.path)?.entries.is_empty() {
            return Err(Refusal::new(
                format!("the package adds {} to submissions, which this judge does not support", shown(&folder.path)),
                "its verdicts depend on include/, so none is given; docs/packages.md lists what is supported",
            )
            .into());
        }
    }
    Package { catalog, root, top, metadata, depth }.load(name)
}

impl Package<'_> {
    fn is_verifying(&self) -> bool {
        self.depth == Depth::Whole(OnFault::Collect)
    }

    fn load(&self, name: &str) -> Result<Problem, Error> {
        let metadata = &self.metadata;
        let folder = self.top.inside("data")?;
        let reader = || data::Reader {
            metadata,
            hidden: Hidden::new(self.root, &self.catalog.sandbox),
            cases: Vec::new(),
            warnings: Vec::new(),
            misnamed: Vec::new(),
            orphans: Vec::new(),
        };
        let (mut judged, mut trials) = (reader(), reader());
        let tree = judged.read(&folder, &["sample", "secret"])?;
        if self.is_verifying() {
            trials.read(&folder, &validators::TRIAL_FOLDERS)?;
        }
        let (cases, settings): (Vec<_>, Vec<_>) = judged.cases.into_iter().unzip();
        if cases.is_empty() {
            let what = format!("{} holds no cases", shown(&self.root.join("data")));
            let help = "put NAME.in and NAME.ans in data/secret, or run the package's generators";
            return Err(Refusal::new(what, help).into());
        }
        let (statement, title) = statement::read(&self.top, &metadata.constants)?;
        let mut problem = Problem {
            name: name.into(),
            title: metadata.title.clone().or(title).unwrap_or_else(|| name.into()),
            statement,
            limits: self.limits(&cases)?,
            comparison: Comparison::Tokens,
            remarks: metadata.remarks.clone(),
            ..Problem::default()
        };
        if cases.iter().all(Case::is_sample) {
            problem
                .remarks
                .push("The package has only samples: data/secret holds no cases.".into());
        }
        left_out::remark(&mut problem, &judged.misnamed, "the format forbids its name");
        let misplaced = data::misplaced(&folder);
        left_out::remark(&mut problem, &misplaced, "it is outside data/sample and data/secret");
        left_out::answers(&mut problem, &judged.orphans);
        problem.suite.warnings = [metadata.warnings.clone(), judged.warnings].concat();

        let scheme =
            metadata.is_scoring.then(|| scoring::scheme(&tree, &cases, metadata)).transpose()?;
        let meaning = |index: usize| {
            scheme.as_ref().map_or(CaseScore::Ignored, |scheme| scheme.meanings[index])
        };
        let known: Vec<_> = (cases.iter().zip(&settings).enumerate())
            .map(|(index, (case, settings))| (case, settings, meaning(index)))
            .chain(trials.cases.iter().map(|(case, settings)| (case, settings, CaseScore::Ignored)))
            .collect();
        let usual = &tree.folders().last().unwrap_or(&tree).settings;
        let compares = self.add_output_validators(&mut problem, &known, usual)?;
        let validators_complete = self.add_input_validators(&mut problem, &known, usual)?;
        validators::try_them(&mut problem, &trials, validators_complete);

        let mut reader = submissions::Reader {
            metadata,
            cases: &cases,
            full_marks: scheme.as_ref().and_then(|scheme| scheme.rubric.full_marks),
            legacy_scoring: scheme.as_ref().is_some_and(|scheme| scheme.is_legacy),
            warnings: Vec::new(),
        };
        let submissions = reader.read(&self.top.inside("submissions")?)?;
        problem.suite.warnings.append(&mut reader.warnings);
        problem.cases = cases;
        if let Some(scheme) = scheme {
            let no_score = |why| format!("There is no score out of 100, because {why}.");
            problem.remarks.extend(scheme.obstacle.map(no_score));
            problem.rubric = Some(scheme.rubric);
        }
        if metadata.time.is_none() && self.catalog.derives_time {
            timing::derive(&mut problem, &submissions, metadata, self.catalog)?;
        }
        problem.time_is_underived = metadata.time.is_none() && !self.catalog.derives_time;
        // A custom validator's answer files may hold anything, so no program can stand in for them.
        if compares && !self.is_verifying() {
            self.add_reference(&mut problem, &submissions);
        }
        problem.suite.submissions =
            Some(submissions.into_iter().map(|submission| submission.expected).collect());
        let mut seen = HashSet::new();
        problem.suite.warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(problem)
    }

    fn limits(&self, cases: &[Case]) -> Result<Limits, Error> {
        let Metadata { time, memory, output, .. } = self.metadata;
        let mut usual = USUAL_OUTPUT_LIMIT;
        for answer in cases.iter().filter_map(|case| case.answer.get()).filter(|_| output.is_none())
        {
            let size = files::data::size(answer).step("read an answer")?;
            usual = usual.max(ByteSize::new(size.bytes().saturating_mul(2)));
        }
        let time = time.unwrap_or(timing::GENEROUS);
        Ok(Limits { time, time_scales: false, memory, output: output.or(Some(usual)) })
    }

    /// An accepted submission answers the inputs that `check` is given.
    fn add_reference(&self, problem: &mut Problem, submissions: &[Submission]) {
        let accepted =
            submissions.iter().map(|submission| &submission.expected).filter(|expected| {
                let mut rules = expected.expectations.iter();
                rules.any(|rule| rule.cases.is_none() && rule.permitted == [Verdict::Accepted])
            });
        let ranked = accepted.filter_map(|expected| {
            self.catalog.toolchain.language_of(&expected.path)?;
            let extension = expected.path.extension()?.to_str()?;
            Some((!matches!(extension, "c" | "cc" | "cpp"), &expected.path))
        });
        if let Some((_, path)) = ranked.min_by_key(|&(rank, _)| rank) {
            let program = self.catalog.helper(
                "accepted submission",
                path,
                path,
                Allowance::default().for_making_data(),
            );
            let cache = self.catalog.cache.clone();
            problem.roles.reference = Some(Arc::new(ReferenceProgram { program, cache }));
        }
    }
}
