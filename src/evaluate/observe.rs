//! Runs a program on a case, alone or opposite an interactor.

use std::path::Path;

use super::observation::{Interaction, Observation};
use super::ruling::{answer, rule_on};
use super::{handed_in, passes};
use crate::files::data;
use crate::model::{
    ByteSize, CancelToken, Case, Conversation, Data, Ending, Execution, Extent, Fault, FileIo,
    Interactor, Job, NamedFiles, Problem, RunLimits, Showing, Side, Step, Verdict,
};
use crate::sandbox::{Outcome, Sandbox};
use crate::toolchain::Runnable;

const DEFAULT_OUTPUT_LIMIT: ByteSize = ByteSize::mib(64);

/// A program and the problem that it is held to.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub sandbox: &'a Sandbox,
    pub problem: &'a Problem,
    pub runnable: &'a Runnable,
    pub cancel: &'a CancelToken,
    pub showing: Showing,
}

impl Attempt<'_> {
    /// What the program is held to on this case.
    pub fn limits(&self, case: &Case) -> Result<RunLimits, Fault> {
        let Problem { limits, roles, .. } = self.problem;
        let output = match limits.output {
            Some(output) => output,
            None if roles.reference.as_ref().is_some_and(|reference| reference.is_light()) => {
                DEFAULT_OUTPUT_LIMIT
            }
            None => {
                let size = data::size(&answer(self.problem, case, self.cancel)?)
                    .step("read the answer")?;
                DEFAULT_OUTPUT_LIMIT.max(ByteSize::new(size.bytes().saturating_mul(2)))
            }
        };
        let cpu = case.time.unwrap_or(limits.time);
        let memory = case.memory.unwrap_or(limits.memory);
        Ok(self.runnable.limits(RunLimits { cpu, memory, output }, limits.time_scales))
    }

    pub fn observe(
        &self,
        case: &Case,
        limits: RunLimits,
        file_io: Option<&FileIo>,
    ) -> Result<Observation, Fault> {
        self.observe_beside(case, limits, file_io, || {})
    }

    /// Calls `meanwhile` once the program is under way, unless it has an interactor.
    pub fn observe_beside(
        &self,
        case: &Case,
        limits: RunLimits,
        file_io: Option<&FileIo>,
        meanwhile: impl FnOnce(),
    ) -> Result<Observation, Fault> {
        if let Some(answers) = self.runnable.answers() {
            return handed_in::observe(case, &self.problem.cases, answers, limits);
        } else if !self.problem.roles.is_multi_pass {
            return self.observe_once(case, limits, file_io, meanwhile);
        }
        let answer = answer(self.problem, case, self.cancel)?;
        passes::observe(
            case,
            |case| self.observe_once(case, limits, file_io, || {}),
            |case, output| rule_on(self.problem, case, &answer, output, self.cancel),
        )
    }

    /// Whether it is a sample that answers were not handed in for, which they need not be.
    pub fn passes_over(&self, case: &Case) -> bool {
        let answers = self.runnable.answers().filter(|_| case.is_sample());
        answers.is_some_and(|answers| {
            matches!(handed_in::answer_to(case, &self.problem.cases, answers), Ok(None))
        })
    }

    /// Why handed-in answers cannot be matched with the cases, if so.
    pub fn misnamed_answers(&self) -> Option<String> {
        let cases = &self.problem.cases;
        let mut is_any_answered = false;
        for case in cases {
            match handed_in::answer_to(case, cases, self.runnable.answers()?) {
                Ok(file) => is_any_answered |= file.is_some(),
                Err(fault) => return Some(format!("two files answer one case: {}", fault.cause)),
            }
        }
        (!is_any_answered).then(|| {
            "no file is named for a case; name each as its input is named, as in 1.out".into()
        })
    }

    fn observe_once(
        &self,
        case: &Case,
        limits: RunLimits,
        file_io: Option<&FileIo>,
        meanwhile: impl FnOnce(),
    ) -> Result<Observation, Fault> {
        let mut job = Job::new(limits, self.cancel);
        job.args.extend(case.args.iter().map(Into::into));
        job.files = self.working_files(case, file_io);
        job.keeps_whole_stderr_and_conversation = self.showing.extent != Extent::Cut;
        if let Some(interactor) = &self.problem.roles.interactor {
            return self.converse(case, &job, interactor.as_ref());
        }
        let strict = file_io.filter(|_| self.problem.is_file_io_strict);
        if strict.is_none_or(|files| files.input.is_none()) {
            job.stdin = case.input.clone();
        }
        if let Some(FileIo { input, output }) = file_io {
            job.files.extend(input.iter().map(|name| (name.into(), case.input.clone())));
            job.collect.extend(output.iter().map(Into::into));
        }
        let solve_meanwhile = || {
            meanwhile();
            if self.problem.roles.reference.as_ref().is_some_and(|reference| reference.is_light()) {
                // A failure comes up again when the answer is needed.
                let _ = answer(self.problem, case, self.cancel);
            }
        };
        let program = self.runnable.program(&limits);
        let execution = self.sandbox.run_beside(&program, &job, solve_meanwhile)?;
        let (output, output_size) = match execution.collected.first() {
            Some(Some(file)) => {
                let size = data::size(file).step("read the program's output file")?;
                (file.clone(), size.max(execution.stdout_size))
            }
            Some(None) if strict.is_some() => (Data::default(), execution.stdout_size),
            _ => (execution.stdout.clone(), execution.stdout_size),
        };
        Ok(Observation {
            execution,
            limits,
            output,
            output_size,
            interaction: None,
            last_pass: None,
        })
    }

    /// The program's own files, but for those whose names the case needs, and then the case's.
    fn working_files(&self, case: &Case, file_io: Option<&FileIo>) -> NamedFiles {
        let streams =
            file_io.iter().flat_map(|it| it.input.iter().chain(&it.output)).map(Path::new);
        let taken: Vec<&Path> = case.files.iter().map(|(name, _)| &**name).chain(streams).collect();
        let is_free =
            |own: &Path| !taken.iter().any(|it| it.starts_with(own) || own.starts_with(it));
        let own = self.runnable.working_files().iter().filter(|(name, _)| is_free(name));
        own.chain(&case.files).cloned().collect()
    }

    fn converse(
        &self,
        case: &Case,
        job: &Job,
        interactor: &dyn Interactor,
    ) -> Result<Observation, Fault> {
        let answer = answer(self.problem, case, self.cancel)?;
        let (opposite, opposite_job) = interactor.program_and_job(case, &answer, self.cancel)?;
        let rule = |ended: &Execution| {
            let ruling = match &ended.shortage {
                Some(shortage) => Err(shortage.clone()),
                None => interactor.rule(case, &answer, ended, self.cancel),
            };
            let is_hopeless = !ruling.as_ref().is_ok_and(|it| it.verdict == Verdict::Accepted);
            Outcome { value: ruling, is_hopeless }
        };
        let program = self.runnable.program(&job.limits);
        let (Conversation { submission, first_to_end, dialogue, .. }, ruling) =
            self.sandbox.converse((&program, job), (&opposite, &opposite_job), rule)?;
        let interaction = Interaction {
            ruling,
            // A broken pipe shows that the interactor had stopped listening, whoever was seen to end first.
            interactor_left_first: first_to_end == Side::Interactor
                || submission.ending == Ending::Signalled(libc::SIGPIPE),
            dialogue,
        };
        Ok(Observation {
            output: Data::default(),
            output_size: submission.stdout_size,
            execution: submission,
            limits: job.limits,
            interaction: Some(interaction),
            last_pass: None,
        })
    }
}
