//! What judging found. The serde form is the stored one; `report::json` writes the public one.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    ByteSize, Case, Curve, Error, Evidence, Explanation, Fault, Isolation, Mismatch, Note, Refusal,
    RunLimits, Verdict, clip, printable, show_time,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub id: String,
    pub group: String,
    pub verdict: Verdict,
    /// `None` where no program ran.
    pub usage: Option<Usage>,
    /// Printable, and fit for the contestant.
    pub message: Option<String>,
    /// Printable, and for the teacher or setter only.
    pub judge_message: Option<String>,
    pub mismatch: Option<Mismatch>,
    /// The case's share from 0 to 1, where a checker gave partial points.
    pub score: Option<f64>,
    /// Only for a case that is shown.
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
    pub limits: RunLimits,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SmallestFailure {
    /// The whole input.
    pub input: String,
    pub result: CaseResult,
    /// The search ran out of time, so a smaller input may exist.
    pub cut_short: bool,
    /// It is the input of the report's deciding case.
    #[serde(default)]
    pub is_first_failure: bool,
}

/// One program on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunReport {
    /// `None` for a CE whose problem is unknown.
    pub problem: Option<String>,
    /// Why this problem was chosen, where the user did not name it.
    pub chosen_because: Option<String>,
    /// The problem has no name that `-p` takes, as when its cases were found beside the program.
    #[serde(skip)]
    pub is_problem_unlisted: bool,
    pub program: String,
    pub language: Option<String>,
    pub verdict: Verdict,
    /// Out of 100.
    pub score: Option<f64>,
    /// `None` where nothing ran.
    pub isolation: Option<Isolation>,
    pub cases_run: u64,
    pub compile_output: Option<String>,
    pub cases: Vec<CaseResult>,
    pub smallest_failure: Option<SmallestFailure>,
    /// Hints and explanations.
    pub notes: Vec<Note>,
}

pub struct GrowthReport {
    /// Says what ran. Unless it is a CE or a JE, its verdict follows from the curves.
    pub run: RunReport,
    pub time_limit: Duration,
    pub curves: Vec<Curve>,
}

impl Usage {
    /// Such as `12 ms, 2 MiB`.
    pub fn cost(self) -> String {
        format!("{}, {}", show_time(self.cpu), self.memory)
    }
}

impl CaseResult {
    /// With no usage and nothing to say.
    pub fn bare(case: &Case, verdict: Verdict) -> Self {
        Self {
            id: case.id.clone(),
            group: case.group.clone(),
            verdict,
            usage: None,
            message: None,
            judge_message: None,
            mismatch: None,
            score: None,
            evidence: None,
        }
    }

    /// The explanation, and then the hints.
    pub fn notes(&self) -> Vec<Note> {
        let hints = self.evidence.iter().flat_map(|evidence| evidence.hints.iter().cloned());
        self.explanation_notes().into_iter().chain(hints).collect()
    }

    /// The explanation's sentences, and its drawing as one entry.
    pub fn explanation_notes(&self) -> Vec<Note> {
        let explanation = self.evidence.as_ref().and_then(|evidence| evidence.explanation.as_ref());
        let Some(Explanation { sentences, drawing, .. }) = explanation else { return Vec::new() };
        let drawing = (!drawing.is_empty()).then(|| drawing.join("\n"));
        sentences.iter().cloned().chain(drawing).map(Note::Text).collect()
    }
}

impl SmallestFailure {
    /// Which input it is and what is wrong, and then the explanation.
    pub fn notes(&self) -> Vec<Note> {
        let input = clip(&printable(self.input.trim_end().as_bytes()), 60);
        let failure = self.result.message.as_deref().unwrap_or(self.result.verdict.words()).into();
        let heading = Note::SmallerFailure { input, failure, cut_short: self.cut_short };
        [heading].into_iter().chain(self.result.explanation_notes()).collect()
    }
}

/// The case that gives a program its verdict: the first JE, or else the first rejection.
pub fn deciding_case(cases: &[CaseResult]) -> Option<&CaseResult> {
    let fault = cases.iter().find(|case| case.verdict == Verdict::JudgeError);
    fault.or_else(|| cases.iter().find(|case| case.verdict.is_rejection()))
}

impl RunReport {
    /// With the verdict and the count that follow from `cases`, and nothing else filled in.
    pub fn of(program: &str, cases: Vec<CaseResult>) -> Self {
        let has = |verdict| cases.iter().any(|case| case.verdict == verdict);
        let is_unchecked = has(Verdict::Unchecked) && !has(Verdict::Accepted);
        let pass = if is_unchecked { Verdict::Unchecked } else { Verdict::Accepted };
        Self {
            problem: None,
            chosen_because: None,
            is_problem_unlisted: false,
            program: program.to_owned(),
            language: None,
            verdict: deciding_case(&cases).map_or(pass, |case| case.verdict),
            score: None,
            isolation: None,
            cases_run: cases.iter().filter(|case| case.verdict != Verdict::Skipped).count() as u64,
            compile_output: None,
            cases,
            smallest_failure: None,
            notes: Vec::new(),
        }
    }

    /// The smallest failure, unless it is the first failure over again.
    pub fn smaller_failure(&self) -> Option<&SmallestFailure> {
        self.smallest_failure.as_ref().filter(|smallest| !smallest.is_first_failure)
    }

    /// Adds what the terminal says of the smallest failure to the notes.
    pub fn note_smallest_failure(&mut self) {
        let notes = self.smaller_failure().map(SmallestFailure::notes);
        self.notes.extend(notes.unwrap_or_default());
    }

    pub fn compile_error(program: &str, language: String, output: String) -> Self {
        Self {
            language: Some(language),
            verdict: Verdict::CompileError,
            score: Some(0.0),
            compile_output: Some(output),
            ..Self::of(program, Vec::new())
        }
    }

    pub fn judge_error(program: &str, fault: Fault) -> Self {
        let notes = vec![Note::Fault(fault)];
        Self { verdict: Verdict::JudgeError, notes, ..Self::of(program, Vec::new()) }
    }

    /// What `judge` reports, or a JE if it ends in a fault.
    pub fn unless_refused(
        program: &str,
        judge: impl FnOnce() -> Result<Self, Error>,
    ) -> Result<Self, Refusal> {
        judge().or_else(|error| match error {
            Error::Refusal(refusal) => Err(refusal),
            Error::Fault(fault) => Ok(Self::judge_error(program, fault)),
        })
    }
}

/// A signal's name, and what it means in words.
pub fn signal_name(signal: i32) -> Option<(&'static str, &'static str)> {
    Some(match signal {
        libc::SIGSEGV => ("SIGSEGV", "segmentation fault"),
        libc::SIGABRT => ("SIGABRT", "aborted"),
        libc::SIGFPE => ("SIGFPE", "arithmetic exception, such as a division by zero"),
        libc::SIGILL => ("SIGILL", "illegal instruction"),
        libc::SIGBUS => ("SIGBUS", "bus error"),
        libc::SIGTRAP => ("SIGTRAP", "trap"),
        libc::SIGKILL => ("SIGKILL", "killed"),
        libc::SIGTERM => ("SIGTERM", "terminated"),
        libc::SIGINT => ("SIGINT", "interrupted"),
        libc::SIGQUIT => ("SIGQUIT", "quit"),
        libc::SIGHUP => ("SIGHUP", "hung up"),
        libc::SIGPIPE => ("SIGPIPE", "broken pipe"),
        libc::SIGALRM => ("SIGALRM", "alarm clock"),
        libc::SIGVTALRM => ("SIGVTALRM", "virtual timer expired"),
        libc::SIGPROF => ("SIGPROF", "profiling timer expired"),
        libc::SIGSYS => ("SIGSYS", "bad system call"),
        libc::SIGUSR1 => ("SIGUSR1", "user-defined signal 1"),
        libc::SIGUSR2 => ("SIGUSR2", "user-defined signal 2"),
        libc::SIGXCPU => ("SIGXCPU", "CPU time signal"),
        libc::SIGXFSZ => ("SIGXFSZ", "file too large"),
        _ => return None,
    })
}
