//! The inputs that a user drops into `cases/<problem>/extra/`.

use std::collections::HashSet;
use std::path::Path;

use super::document::unreadable;
use super::folder::Names;
use super::listing::{Entry, Folder, natural_order};
use super::{OnFault, left_out};
use crate::evaluate;
use crate::files::path::shown;
use crate::model::{Case, Data, EXTRA_GROUP, Error, Problem, Refusal, Validity, Verdict};

/// Adds the valid inputs in `home/extra` to `problem`.
pub fn add(problem: &mut Problem, home: &Path, on_fault: OnFault) -> Result<(), Error> {
    if !home.is_dir() {
        return Ok(());
    }
    let mut ids: HashSet<String> = problem.cases.iter().map(|case| case.id.clone()).collect();
    let mut folders =
        vec![(Folder::read(home)?.inside(EXTRA_GROUP)?, format!("{EXTRA_GROUP}-"), 0)];
    let mut orphans = Vec::new();
    while let Some((folder, prefix, depth)) = folders.pop() {
        let mut inputs: Vec<&Entry> = folder.files().filter(|file| is_input(file)).collect();
        inputs.sort_by(|a, b| natural_order(a.split().0, b.split().0));
        let names = Names::of(&folder);
        let stems: HashSet<_> = inputs.iter().map(|input| input.split().0.to_lowercase()).collect();
        let lost = folder.files().filter(|file| {
            let (stem, extension) = file.split();
            extension == "ans" && !stems.contains(&stem.to_lowercase())
        });
        orphans.extend(lost.map(|file| file.path.clone()));
        for input in inputs {
            let stem = input.split().0;
            let mut id = format!("{prefix}{stem}");
            while !ids.insert(id.clone()) {
                id.push('+');
            }
            let answer = names.find(stem, "ans").or_else(|| names.find(stem, "out"));
            let answer = answer.map(|answer| answer.path.as_path());
            let mut case = Case::new(id, EXTRA_GROUP, Data::Saved(input.path.clone()));
            case.origin = Some(input.path.clone());
            match (admit(problem, &case, &input.path, answer, on_fault), on_fault) {
                (Ok(()), _) => problem.cases.push(case),
                (Err(Error::Refusal(fault)), OnFault::Collect) => {
                    problem.suite.faults.push(fault.what);
                }
                (Err(error), _) => return Err(error),
            }
        }
        for inner in folder.folders() {
            let prefix = format!("{prefix}{}-", inner.name);
            folders.push((Folder::read_at(&inner.path, depth)?, prefix, depth + 1));
        }
    }
    left_out::answers(problem, &orphans);
    Ok(())
}

fn is_input(file: &Entry) -> bool {
    let (stem, extension) = file.split();
    !matches!(extension.as_str(), "ans" | "out" | "md") && !stem.eq_ignore_ascii_case("readme")
}

/// The reference has the last word on the answer; a saved one counts only where there is none.
fn admit(
    problem: &Problem,
    case: &Case,
    input: &Path,
    answer: Option<&Path>,
    on_fault: OnFault,
) -> Result<(), Error> {
    let name = shown(input);
    if !input.metadata().map_err(|error| unreadable(input, &error))?.is_file() {
        return Err(Refusal::new(format!("{name} is not a file"), "move it out of extra/").into());
    }
    if let Some(validator) = &problem.roles.validator
        && let Validity::Invalid(why) = validator.validate(case)?
    {
        let what = format!("{name} is not a valid input for {}: {why}", problem.name);
        return Err(Refusal::new(what, "mend the file, or move it out of extra/").into());
    }
    let is_interactive = problem.roles.interactor.is_some();
    match (answer, &problem.roles.reference) {
        (answer, _) if is_interactive => {
            case.answer.get_or_init(|| answer.map_or_else(Data::default, saved));
        }
        (Some(answer), None) => {
            case.answer.get_or_init(|| saved(answer));
        }
        (None, None) => {
            let help = "save its answer beside it as NAME.ans, or give the problem a reference";
            return Err(Refusal::new(format!("{name} has no answer"), help).into());
        }
        (Some(answer), Some(_)) if on_fault == OnFault::Collect => {
            if evaluate::check(problem, case, &saved(answer)).verdict != Verdict::Accepted {
                let what = format!("{} is not the reference's answer to {name}", shown(answer));
                return Err(Refusal::new(what, "mend it or delete it").into());
            }
        }
        (_, Some(_)) => {}
    }
    Ok(())
}

fn saved(path: &Path) -> Data {
    Data::Saved(path.to_owned())
}
