//! Every input is valid, and no two are the same.

use std::collections::HashMap;
use std::io;

use super::{about_case, each, is_package, name_of};
use crate::files::data;
use crate::model::{Case, Check, Problem, Validity, Verification, counted};
use crate::workflow::Progress;

/// Returns the cases that were not found invalid.
pub fn validate<'a>(
    problem: &'a Problem,
    jobs: usize,
    progress: &dyn Progress,
    found: &mut Verification,
) -> Vec<&'a Case> {
    const NAME: &str = "inputs";
    let Some(validator) = &problem.roles.validator else {
        found.checks.push(Check::skipped(NAME, "the problem has no validator"));
        return problem.cases.iter().collect();
    };
    let stage = format!("Validating the inputs of {}", problem.name);
    let rulings = each(jobs, &stage, progress, &problem.cases, |case| validator.validate(case));
    let (mut valid, mut faults) = (Vec::new(), Vec::new());
    for (case, ruling) in problem.cases.iter().zip(rulings) {
        match ruling {
            Ok(Validity::Valid) => valid.push(case),
            Ok(Validity::Invalid(why)) => {
                faults.push(about_case(case, format!("the input is invalid: {why}")));
            }
            Err(fault) => faults.push(about_case(case, format!("could not {fault}"))),
        }
    }
    let summary = format!("the validator accepts {}", counted(problem.cases.len(), "input"));
    found.checks.push(Check::made(NAME, summary, faults));
    valid
}

pub fn find_repeats(
    problem: &Problem,
    jobs: usize,
    progress: &dyn Progress,
    found: &mut Verification,
) {
    const NAME: &str = "distinct";
    let secret: Vec<&Case> = problem.cases.iter().filter(|case| !case.is_sample()).collect();
    let stage = format!("Comparing the inputs of {}", problem.name);
    let identities = each(jobs, &stage, progress, &secret, |case| identity(problem, case));
    let (mut first_with, mut faults, mut repeats) = (HashMap::new(), Vec::new(), Vec::new());
    for (&case, identity) in secret.iter().zip(identities) {
        match identity.map(|identity| *first_with.entry(identity).or_insert(case)) {
            Ok(first) if std::ptr::eq(first, case) => {}
            Ok(first) => {
                repeats.push(about_case(case, format!("has the same input as {}", name_of(first))));
            }
            Err(error) => faults.push(about_case(case, format!("cannot be read: {error}"))),
        }
    }
    let mut summary = format!("{}, and no input comes twice", counted(secret.len(), "secret case"));
    if is_package(problem) && !repeats.is_empty() {
        summary = format!("{}, which the format allows", counted(repeats.len(), "repeated input"));
        found.warnings.append(&mut repeats);
    }
    faults.append(&mut repeats);
    found.checks.push(Check::made(NAME, summary, faults));
}

/// Covers all that a submission could tell two cases apart by.
fn identity(problem: &Problem, case: &Case) -> io::Result<Vec<String>> {
    let sha256 = |contents| data::sha256(contents).map(|hash| crate::model::hex(&hash));
    let mut parts = vec![sha256(&case.input)?];
    parts.extend(case.args.iter().cloned());
    for (name, contents) in &case.files {
        parts.extend([name.to_string_lossy().into_owned(), sha256(contents)?]);
    }
    if problem.roles.interactor.is_some() {
        parts.extend(case.answer.get().map(sha256).transpose()?);
        parts.extend(case.checker_args.iter().cloned());
    }
    Ok(parts)
}
