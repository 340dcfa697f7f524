//! One program on one case.

mod decide;
mod evidence;
mod observe;

use decide::{Decision, Facts, decide};
pub use observe::Observation;

use crate::compare::compare;
use crate::files::data;
use crate::model::{
    ByteSize, Case, CaseResult, Data, Ending, Exceeded, Fault, Mismatch, Problem, Ruling,
    RunLimits, Step, Usage, Verdict, fault_message,
};
use crate::sandbox::Sandbox;
use crate::toolchain::Runnable;

const DEFAULT_OUTPUT_LIMIT: ByteSize = ByteSize::mib(64);

/// A program and the problem that it is held to.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub sandbox: &'a Sandbox,
    pub problem: &'a Problem,
    pub runnable: &'a Runnable,
}

/// A case that has run, and has no verdict yet.
pub struct Unassessed<'c> {
    case: &'c Case,
    seen: Result<Observation, Fault>,
    /// It is no TLE, and assessing it starts no program.
    pub can_wait: bool,
}

/// How much to say about a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The message, the mismatch, the input, stderr and the output's digest.
    Brief,
    /// The diff, the explanation and hints too.
    Full,
}

impl Attempt<'_> {
    /// A fault of ours comes back as a JE result. `detail` is asked only if the case fails.
    pub fn judge(&self, case: &Case, detail: &dyn Fn() -> Detail) -> CaseResult {
        self.finish(self.begin(case, || {}), detail)
    }

    /// The first half of [`Self::judge`]: runs the program, and calls `meanwhile` if it can.
    pub fn begin<'c>(&self, case: &'c Case, meanwhile: impl FnOnce()) -> Unassessed<'c> {
        let file_io = self.problem.file_io.as_ref();
        let seen = self
            .limits(case)
            .and_then(|limits| self.observe_beside(case, limits, file_io, meanwhile));
        let roles = &self.problem.roles;
        let only_compares =
            roles.checker.is_none() && roles.interactor.is_none() && case.answer.get().is_some();
        let in_time = |seen: &Observation| {
            let Observation { execution, limits, .. } = seen;
            execution.ending == Ending::Exited(0)
                && execution.cpu <= limits.cpu
                && execution.wall <= limits.wall()
        };
        Unassessed { case, can_wait: only_compares && seen.as_ref().is_ok_and(in_time), seen }
    }

    pub fn finish(&self, run: Unassessed, detail: &dyn Fn() -> Detail) -> CaseResult {
        let assessed = run.seen.and_then(|seen| self.assess(run.case, &seen, detail));
        assessed.unwrap_or_else(|fault| judge_error(run.case, &fault))
    }

    /// What the program is held to on this case.
    pub fn limits(&self, case: &Case) -> Result<RunLimits, Fault> {
        let Problem { limits, roles, .. } = self.problem;
        let output = match limits.output {
            Some(output) => output,
            None if roles.reference.as_ref().is_some_and(|reference| reference.is_light()) => {
                DEFAULT_OUTPUT_LIMIT
            }
            None => {
                let size = data::size(&answer(self.problem, case)?).step("read the answer")?;
                DEFAULT_OUTPUT_LIMIT.max(ByteSize::new(size.bytes().saturating_mul(2)))
            }
        };
        let cpu = case.time.unwrap_or(limits.time);
        let memory = case.memory.unwrap_or(limits.memory);
        Ok(self.runnable.limits(RunLimits { cpu, memory, output }, limits.time_scales))
    }

    /// Gives a run its verdict.
    pub fn assess(
        &self,
        case: &Case,
        seen: &Observation,
        detail: &dyn Fn() -> Detail,
    ) -> Result<CaseResult, Fault> {
        let Observation { execution, limits, output, output_size, talk } = seen;
        let answer = answer(self.problem, case)?;
        let abandoned = talk.as_ref().is_some_and(|talk| talk.interactor_left_first);
        let facts = Facts { execution, limits, output_size: *output_size, abandoned };
        let check = || match talk {
            Some(talk) => talk.ruling.clone(),
            None => rule_on(self.problem, case, &answer, output),
        };
        let Decision { ruling, hint } = decide(facts, || self.runnable.diagnose(execution), check)?;

        let evidence = ruling.verdict.is_rejection().then(|| {
            let mut evidence = evidence::brief(case, ruling.verdict, output);
            evidence.stderr = evidence::stderr(&self.runnable.own_names(&execution.stderr));
            if detail() == Detail::Full {
                evidence.hints.extend(hint);
                evidence
                    .hints
                    .extend(self.runnable.hints(execution, self.problem.file_io.as_ref()));
                match talk {
                    Some(talk) => {
                        evidence.conversation = evidence::conversation(&talk.ending_words);
                        let stuck = execution.ending == Ending::Stopped(Exceeded::Wall);
                        evidence.hints.extend((stuck && !abandoned).then(|| FLUSH_HINT.into()));
                    }
                    None => {
                        let texts = (&answer, output);
                        evidence::deepen(&mut evidence, self.problem, case, &ruling, texts);
                    }
                }
            }
            Box::new(evidence)
        });
        Ok(CaseResult { usage: Some(usage(seen)), evidence, ..ruled(case, ruling) })
    }
}

const FLUSH_HINT: &str = "The program and the interactor were each waiting for the other. Flush \
    the output after every line: `fflush(stdout)`, `cout << endl`, `print(..., flush=True)` or \
    `System.out.flush()`.";

/// Judges an output without running anything.
pub fn check(problem: &Problem, case: &Case, output: &Data) -> CaseResult {
    let checked = answer(problem, case).and_then(|answer| {
        let ruling = rule_on(problem, case, &answer, output)?;
        let evidence = ruling.verdict.is_rejection().then(|| {
            let mut evidence = evidence::brief(case, ruling.verdict, output);
            evidence::deepen(&mut evidence, problem, case, &ruling, (&answer, output));
            Box::new(evidence)
        });
        Ok(CaseResult { evidence, ..ruled(case, ruling) })
    });
    checked.unwrap_or_else(|fault| judge_error(case, &fault))
}

/// The case's answer, computed by the reference the first time.
pub fn answer(problem: &Problem, case: &Case) -> Result<Data, Fault> {
    if let Some(answer) = case.answer.get() {
        return Ok(answer.clone());
    }
    let roles = &problem.roles;
    let answer = match &roles.reference {
        Some(reference) => reference.solve(&case.input)?,
        None if roles.checker.is_some() || roles.interactor.is_some() => Data::default(),
        None => {
            let step = format!("find the answer to case {}", case.id);
            return Err(Fault::new(step, "the problem has neither that answer nor a reference"));
        }
    };
    Ok(case.answer.get_or_init(|| answer).clone())
}

/// What the checker, or else the comparison, makes of an output.
pub fn rule_on(
    problem: &Problem,
    case: &Case,
    answer: &Data,
    output: &Data,
) -> Result<Ruling, Fault> {
    if let Some(checker) = &problem.roles.checker {
        return checker.check(case, answer, output);
    }
    let mut ruling = compare(problem.comparison, answer, output)?;
    if let (Some(mismatch), Some(message)) = (&ruling.mismatch, &mut ruling.message) {
        *message = format!("{}: {message}", place(problem, case, mismatch));
    }
    Ok(ruling)
}

/// In the problem's own terms, where it has any.
fn place(problem: &Problem, case: &Case, mismatch: &Mismatch) -> String {
    const INPUT_READ: usize = 64 << 10;
    let own = problem
        .roles
        .layout
        .as_ref()
        .and_then(|layout| layout.place(&data::head(&case.input, INPUT_READ).ok()?, mismatch));
    own.unwrap_or_else(|| format!("line {}, token {}", mismatch.line, mismatch.token))
}

fn ruled(case: &Case, ruling: Ruling) -> CaseResult {
    let Ruling { verdict, score, message, judge_message, mismatch } = ruling;
    CaseResult { score, message, judge_message, mismatch, ..CaseResult::bare(case, verdict) }
}

fn judge_error(case: &Case, fault: &Fault) -> CaseResult {
    CaseResult {
        message: Some(fault_message(fault)),
        ..CaseResult::bare(case, Verdict::JudgeError)
    }
}

fn usage(Observation { execution, limits, .. }: &Observation) -> Usage {
    let (exit_code, signal) = match execution.ending {
        Ending::Exited(code) => (Some(code), None),
        Ending::Signalled(signal) => (None, Some(signal)),
        Ending::Stopped(_) | Ending::Dismissed => (None, None),
    };
    let (cpu, wall, memory) = (execution.cpu, execution.wall, execution.memory);
    Usage { cpu, wall, memory, exit_code, signal, limits: *limits }
}
