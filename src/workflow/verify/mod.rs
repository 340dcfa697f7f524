//! Proves a problem's references and cases. Every fault is collected; none ends the work.

mod answers;
mod expectation;
mod inputs;
mod roll;
mod submissions;
#[cfg(test)]
mod tests;

use super::Progress;
use super::case_files::{CaseFiles, Form, each};
use crate::files::path::shown;
use crate::model::{Case, Check, Fault, Finding, Problem, Verification};
use crate::sandbox::Sandbox;
use crate::toolchain::{BuildOptions, Toolchain};

pub struct Verifier<'a> {
    pub sandbox: &'a Sandbox,
    pub toolchain: &'a Toolchain,
    pub build: &'a BuildOptions,
    /// A submission that cannot be compiled here is a fault.
    pub strict: bool,
    /// Runs every case, even after three time-outs.
    pub all: bool,
    pub jobs: usize,
    pub progress: &'a dyn Progress,
}

impl Verifier<'_> {
    pub fn verify(&self, problem: &Problem) -> Verification {
        let mut found = prove(problem, self.jobs, self.progress);
        self.judge_submissions(problem, &mut found);
        found
    }
}

/// For a problem that could not be loaded.
pub fn unloaded(name: &str, fault: &Fault) -> Verification {
    let faults = vec![Finding::new(format!("{name}: could not {fault}"))];
    Verification {
        problem: name.into(),
        checks: vec![Check::made("loading", "", faults)],
        ..Verification::default()
    }
}

/// All that needs no submission.
fn prove(problem: &Problem, jobs: usize, progress: &dyn Progress) -> Verification {
    let suite = &problem.suite;
    let mut found = Verification {
        problem: problem.name.clone(),
        remarks: problem.remarks.clone(),
        warnings: suite.warnings.iter().map(Finding::new).collect(),
        ..Verification::default()
    };
    if !suite.faults.is_empty() {
        found.checks.push(Check::made(
            "loading",
            "",
            suite.faults.iter().map(Finding::new).collect(),
        ));
    }
    let valid = inputs::validate(problem, jobs, progress, &mut found);
    inputs::find_repeats(problem, jobs, progress, &mut found);
    answers::examine(problem, &valid, jobs, progress, &mut found);
    found.checks.extend(stored_copy(problem, jobs, progress));
    found
}

fn stored_copy(problem: &Problem, jobs: usize, progress: &dyn Progress) -> Option<Check> {
    const NAME: &str = "files";
    let folder = problem.suite.folder.as_deref();
    let files = folder.map(|folder| CaseFiles { problem, folder, form: Form::Stored });
    match files.filter(CaseFiles::exist) {
        Some(files) => {
            let summary = format!("the generators match the {}", files.summary());
            Some(Check::made(NAME, summary, files.check(jobs, progress)))
        }
        None => problem.suite.case_set_version.map(|_| {
            let reason = "holds no copy of the cases to compare; `judge gen` writes one";
            Check::skipped(NAME, format!("cases/{} {reason}", problem.name))
        }),
    }
}

/// Whether the problem comes in a format with rules of its own, which are laxer than ours.
fn is_package(problem: &Problem) -> bool {
    problem.suite.submissions.is_some()
}

/// The case's id, with its file if it has one.
fn name_of(case: &Case) -> String {
    match &case.origin {
        Some(path) => format!("{} ({})", case.id, shown(path)),
        None => case.id.clone(),
    }
}

fn about_case(case: &Case, fault: impl std::fmt::Display) -> Finding {
    Finding::new(format!("{}: {fault}", name_of(case))).at(case.origin.clone())
}
