//! Judges submissions from one edition of a contest's problems.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::edition::{Edition, EditionProblem, attach, try_checker};
use crate::engine::cases::pin_cases;
use crate::engine::context::{Context, Setup};
use crate::engine::marking::{Marking, add_failing_line, mark};
use crate::engine::shrink::{confirm_slip, shrink_first_failure};
use crate::evaluate::Attempt;
use crate::executor::Executor;
use crate::files::digest_folder::DigestFolder;
use crate::files::workspace;
use crate::model::{
    ContestScoring, Digest, Error, Fault, Feedback, Isolation, Problem, Project, Refusal,
    RunReport, Verdict, deciding_case, printable,
};
use crate::sandbox::Sandbox;
use crate::toolchain::{BuildOptions, BuildOutcome, Target, Toolchain};

/// The verdict waits for the smallest failing input, so the search is short.
const SHRINK_TIME: Duration = Duration::from_secs(2);

/// Any number of threads may judge with it at once.
pub struct ContestJudge {
    setup: Arc<Setup>,
    sandbox: Sandbox,
    toolchain: Toolchain,
    scoring: ContestScoring,
    submission_languages: BTreeSet<String>,
    problems: Vec<ReadyProblem>,
    _stand_ins: TempDir,
}

struct ReadyProblem {
    problem: Problem,
    feedback: Feedback,
    revision: Digest,
}

/// Gives the tier. Whoever can sign in can run a program, so no flag lifts this.
pub fn require_confinement(setup: &Setup) -> Result<Isolation, Error> {
    match Sandbox::new(setup.isolation, Vec::new()).isolation()? {
        Isolation::None => Err(Refusal::new(
            "programs cannot be confined, so a submission could read the cases and your files",
            "`judge doctor` says how to get confinement; `--isolation none` is not for contests",
        )
        .into()),
        tier => Ok(tier),
    }
}

impl ContestJudge {
    /// `folder` holds the edition's files. No program can read `private`.
    pub fn open(
        edition: Edition,
        folder: &DigestFolder,
        setup: Arc<Setup>,
        private: &[PathBuf],
        executor: &Executor,
    ) -> Result<Self, Error> {
        let Edition { scoring, languages, submission_languages, problems, secrets, .. } = edition;
        let private = Vec::from_iter(private);
        let context = Context::hiding(&setup, executor, languages, secrets, &private);
        let stand_ins = workspace::folder("programs")?;
        let prepare = |EditionProblem { mut definition, feedback, revision, has_tried_checker }| {
            attach(&mut definition, folder, stand_ins.path())?;
            let (mut problem, _) = context.prepare_despite_bad_inputs(definition)?;
            pin_cases(&mut problem)?;
            if has_tried_checker {
                try_checker(&problem, &executor.cancel).transpose()?;
            }
            Ok(ReadyProblem { problem, feedback, revision })
        };
        let problems = problems.into_iter().map(prepare).collect::<Result<_, Error>>()?;
        let Context { sandbox, toolchain, .. } = context;
        Ok(Self {
            setup,
            sandbox,
            toolchain,
            scoring,
            problems,
            submission_languages,
            _stand_ins: stand_ins,
        })
    }

    /// The version of each of the contest's languages that this machine has, by key.
    pub fn compilers(&self, executor: &Executor) -> Result<BTreeMap<String, String>, Fault> {
        let version = |key: &String, executor: &Executor| match self
            .toolchain
            .version_of(key, &executor.cancel)
        {
            Ok(version) => Ok(Some((key.clone(), version))),
            Err(Error::Refusal(_)) => Ok(None),
            Err(Error::Fault(fault)) => Err(fault),
        };
        Ok(executor
            .collect(self.submission_languages.iter(), version)?
            .into_iter()
            .flatten()
            .collect())
    }

    /// With the revision of the problem. Unless the report is a JE, it has a score.
    pub fn judge(
        &self,
        problem: &str,
        language: &str,
        program: Project,
        executor: &Executor,
    ) -> Result<(RunReport, Digest), Fault> {
        let ready = self.problems.iter().find(|it| it.problem.name == problem);
        let ready = ready.ok_or_else(|| Fault::new("find the problem", "it was taken out"))?;
        let (sandbox, toolchain) = (self.sandbox.clone(), self.toolchain.clone());
        let context = Context { setup: &self.setup, executor, sandbox, toolchain };
        let name = printable(program.main.as_os_str().as_encoded_bytes());
        let program = Target::Project(program);
        let options = self.setup.build.under(&ready.problem.submission_rules);
        let options = BuildOptions { language: Some(language.into()), ..options };
        let mut report = match self.toolchain.build(&program, &options, &executor.cancel) {
            Ok(BuildOutcome::Ready(runnable)) => {
                let attempt = context.attempt(&ready.problem, &runnable);
                match attempt.misnamed_answers() {
                    // As with a source that does not compile, the team can mend it at no cost.
                    Some(why) => RunReport::compile_error(&name, language.into(), why),
                    None => self.run(&context, attempt, &program, &name, ready.feedback)?,
                }
            }
            Ok(BuildOutcome::CompileError { language, output }) => {
                RunReport::compile_error(&name, language, output)
            }
            Ok(BuildOutcome::MissingCompiler(refusal)) => {
                return Err(Fault::new("compile it", refusal.in_full()));
            }
            // Such as a language for which the problem has no grader.
            Err(Error::Refusal(refusal)) => {
                RunReport::compile_error(&name, language.into(), refusal.in_full())
            }
            Err(Error::Fault(fault)) => return Err(fault),
        };
        executor.cancel.check()?;
        workspace::check_unswept(&workspace::root()?)?;
        report.problem = Some(problem.into());
        report.score = self.score(&report)?;
        Ok((report, ready.revision))
    }

    fn run(
        &self,
        context: &Context,
        attempt: Attempt,
        program: &Target,
        name: &str,
        feedback: Feedback,
    ) -> Result<RunReport, Fault> {
        let mut report = mark(attempt, name, self.marking(), context.executor)?;
        if deciding_case(&report.cases).is_some_and(|case| feedback.shows(case)) {
            add_failing_line(context, attempt, program, &mut report);
        }
        if feedback == Feedback::All {
            confirm_slip(attempt, &mut report);
            shrink_first_failure(attempt, &mut report, SHRINK_TIME, context.executor);
        }
        Ok(report)
    }

    fn marking(&self) -> Marking {
        match self.scoring {
            ContestScoring::Icpc => Marking::UpToFirstFailure,
            ContestScoring::Points => Marking::EveryCase,
        }
    }

    fn score(&self, report: &RunReport) -> Result<Option<f64>, Fault> {
        Ok(match (report.verdict, self.scoring) {
            (Verdict::JudgeError, _) => None,
            (Verdict::Accepted, ContestScoring::Icpc) => Some(100.0),
            (_, ContestScoring::Icpc) => Some(0.0),
            (_, ContestScoring::Points) => {
                let unknown = || Fault::new("work out the score", "some cases have no result");
                Some(report.score.ok_or_else(unknown)?)
            }
        })
    }
}
