//! `judge gen`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::options::{Running, Shared};
use super::progress::Bar;
use super::session::Session;
use super::{Exit, output};
use crate::files::path::shown;
use crate::load::OnFault;
use crate::model::{Error, Problem, Refusal};
use crate::report::verify::findings;
use crate::workflow::case_files::{CaseFiles, Form, about};

const EXAMPLES: &str = "\
Examples:
  judge gen                        refresh cases/, where a large answer is kept as a hash
  judge gen --check                exit 1 if cases/ and the generators disagree
  judge gen -p knight --out data   write data/knight/ID.in and ID.ans for every case";

/// Write a problem's inputs and answers to files, or check the files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name, an alias, or the path of a problem; repeatable [default: all]
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<OsString>,
    /// Write every input and whole answer below this folder, instead of cases/
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing; name each file that is missing, changed or left over
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    running: Running,
}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    let session = Session::open(shared, &args.running)?;
    let catalog = session.catalog.untimed();
    let problems = match &args.problems[..] {
        [] => catalog.load_all(OnFault::Refuse)?,
        names => names
            .iter()
            .map(|name| catalog.load(name, OnFault::Refuse))
            .collect::<Result<_, _>>()?,
    };
    let (root, form) = match &args.out {
        Some(out) => (out.clone(), Form::Whole),
        None => (session.project_folder.join("cases"), Form::Stored),
    };
    if let Some(file) = root.ancestors().find(|path| path.is_file()) {
        let what = format!("{} is a file, so no case can go below it", shown(file));
        return Err(Refusal::new(what, "name a folder with --out").into());
    }
    let folder = |problem: &Problem| match (&problem.suite.folder, form) {
        (Some(folder), Form::Stored) => folder.clone(),
        _ => root.join(&problem.name),
    };
    let folders: Vec<PathBuf> = problems.iter().map(folder).collect();
    let mut sets: Vec<CaseFiles> = problems
        .iter()
        .zip(&folders)
        .map(|(problem, folder)| CaseFiles { problem, folder, form })
        .collect();
    if args.problems.is_empty() {
        sets.retain(|set| !set.cases().is_empty());
    } else if let Some(set) = sets.iter().find(|set| set.cases().is_empty()) {
        let what = format!("{} has no generated case to keep in cases/", set.problem.name);
        return Err(Refusal::new(what, "add --out DIR to copy out the cases that it has").into());
    }
    if !args.check {
        return write(&sets, args.running.jobs());
    }
    if args.problems.is_empty() {
        keep_those_on_file(&mut sets);
    }
    check(&sets, args.running.jobs())
}

/// A project need not keep every problem's cases, but it keeps the built-in ones all or not at all.
fn keep_those_on_file(sets: &mut Vec<CaseFiles>) {
    let built_in = |set: &CaseFiles| set.problem.suite.case_set_version.is_some();
    let built_ins_due =
        sets.iter().any(|set| built_in(set) && set.exist()) || !sets.iter().any(CaseFiles::exist);
    sets.retain(|set| set.exist() || built_in(set) && built_ins_due);
}

fn write(sets: &[CaseFiles], jobs: usize) -> Result<Exit, Error> {
    for set in sets {
        set.write(jobs, &Bar::new())?;
        set.strays().iter().for_each(|stray| output::warn(&stray.message));
        output::print(&format!("Wrote {}\n", set.summary()))?;
    }
    Ok(Exit::Success)
}

fn check(sets: &[CaseFiles], jobs: usize) -> Result<Exit, Error> {
    let mut exit = Exit::Success;
    for set in sets {
        let faults = if set.exist() {
            set.check(jobs, &Bar::new())
        } else {
            vec![about(set.folder, "is missing, or holds none of the cases")]
        };
        if faults.is_empty() {
            output::print(&format!("The generators match the {}\n", set.summary()))?;
        } else {
            output::print(&findings(&faults))?;
            exit = Exit::Rejected;
        }
    }
    if exit == Exit::Rejected {
        output::print("To write the files afresh, run this command again without --check.\n")?;
    }
    Ok(exit)
}
