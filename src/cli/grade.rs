//! `judge grade`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::options::{Overrides, Running, Selection, Shared};
use super::progress::Bar;
use super::session::Session;
use super::{Exit, output};
use crate::files::data;
use crate::load::{Listing, OnFault};
use crate::model::{
    Data, Effort, Error, Feedback, Gradebook, Isolation, Problem, Refusal, Share, Step,
};
use crate::report::grading;
use crate::roster::{self, Corrections, Roster, Rules, Vocabulary};
use crate::store::{self, Store};
use crate::workflow::grade::{Grader, has_points};

const EXAMPLES: &str = "\
Examples:
  judge grade handins.zip --out marks
  judge grade class/ --out marks -p knight --feedback samples
  judge grade class/ --out marks --assign fixes.csv
  judge grade class/ --out share-2 --shard 2/8

Run the same command again to resume, or to grade only what has changed.";

/// Grade a class's hand-ins into a gradebook and feedback pages
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder or zip of hand-ins: plain, olympiad, Moodle or Canvas
    path: PathBuf,
    #[command(flatten)]
    publishing: Publishing,
    /// A name, an alias, or the path of a problem; repeatable [default: the listed problems]
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<OsString>,
    /// A CSV of file,contestant,problem that corrects whose a file is, or what it is for
    #[arg(long, value_name = "FILE")]
    assign: Option<PathBuf>,
    /// Grade only share I of N, for `judge merge` to join; I counts from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
}

/// `--out`, `--feedback` and `--format`.
#[derive(clap::Args)]
pub struct Publishing {
    /// The folder for the marks: a new one, an empty one, or that of an earlier run
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Which cases a contestant's own page shows [default: all, or what the shares chose]
    #[arg(long, value_enum, value_name = "CASES")]
    feedback: Option<Shown>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Printed,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shown {
    /// Every failing case, secret ones too
    All,
    /// Only the samples
    Samples,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Printed {
    /// A summary
    #[default]
    Human,
    /// The contents of results.json
    Json,
}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    let Args { path, publishing, running, .. } = &args;
    let session = Session::open(shared, running)?;
    let options = running.build_options()?;
    let corrections = args.assign.as_deref().map(Corrections::read).transpose()?;
    let isolation = session.sandbox.isolation()?;
    if isolation == Isolation::None && running.isolation().is_none() {
        return Err(Refusal::new(
            "this machine cannot confine programs, so a hand-in could read or change your files",
            "`judge doctor` says how to get confinement; if you trust every hand-in, add `--isolation none`",
        )
        .into());
    }

    let (problems, roster) = read_class(&args, &session, &corrections.unwrap_or_default())?;
    let store = publishing.claim()?;
    let share = args.shard.unwrap_or(Share::WHOLE);
    store.begin(share)?;
    for private in [path, &publishing.out].into_iter().chain(&args.assign) {
        session.sandbox.hide(&private.canonicalize().unwrap_or_else(|_| private.clone()));
    }

    let bar = Bar::new();
    let grader = Grader {
        sandbox: &session.sandbox,
        toolchain: &session.toolchain,
        options: &options,
        problems: &problems,
        store: &store,
        jobs: running.jobs(),
        progress: &bar,
    };
    let (gradebook, effort) = grader.grade(&roster, share)?;
    drop(bar);
    roster.warnings.iter().for_each(|warning| output::warn(warning));
    publishing.finish(&store, gradebook, Some((effort, isolation)))
}

/// The problems to grade, and the hand-ins.
fn read_class(
    args: &Args,
    session: &Session,
    corrections: &Corrections,
) -> Result<(Vec<Problem>, Roster), Error> {
    let listings = session.catalog.listings();
    let names = match &args.problems[..] {
        [] => listings.iter().map(|listing| listing.name.clone().into()).collect(),
        named => named.to_vec(),
    };
    let load = |name: &OsString| args.overrides.load(&session.catalog, name, OnFault::Refuse);
    let mut problems = names.iter().map(load).collect::<Result<Vec<_>, _>>()?;

    // Problems that are not graded are known too, so that their files are not taken for another's.
    let graded = problems.iter().map(|problem| (problem.name.as_str(), &problem.aliases[..]));
    let listed = listings.iter().map(|listing| (listing.name.as_str(), &listing.aliases[..]));
    let rules = Rules {
        vocabulary: &Vocabulary::new(graded.clone().chain(listed))
            .grading(graded.map(|(name, _)| name)),
        corrections,
        language_of: &|path| session.toolchain.language_of(path).map(Into::into),
        is_output: &store::is_grading_folder,
    };
    let roster = roster::read(&args.path, &rules)?;
    if args.problems.is_empty() {
        drop_unused_built_ins(&mut problems, &listings, &roster);
    }

    narrow(&mut problems, &args.selection)?;
    check(&problems)?;
    Ok((problems, roster))
}

/// A teacher with problems of their own set the built-in ones only if some file is named for them.
fn drop_unused_built_ins(problems: &mut Vec<Problem>, listings: &[Listing], roster: &Roster) {
    if listings.iter().all(|listing| listing.built_in) {
        return;
    }
    let hand_ins = || roster.entrants.iter().flat_map(|entrant| &entrant.hand_ins);
    problems.retain(|Problem { name, .. }| {
        listings.iter().any(|listing| listing.name == *name && !listing.built_in)
            || hand_ins().any(|hand_in| hand_in.problem.as_ref() == Some(name))
    });
}

/// Keeps the samples and the selected cases, which then carry all of the points.
fn narrow(problems: &mut [Problem], selection: &Selection) -> Result<(), Error> {
    let mut unmatched = Vec::new();
    for problem in problems.iter_mut() {
        match selection.cases(problem) {
            Ok(cases) => {
                let ids: HashSet<_> = cases.iter().map(|case| case.id.clone()).collect();
                problem.cases.retain(|case| case.is_sample() || ids.contains(&case.id));
            }
            Err(error) => unmatched.push(error),
        }
    }
    if unmatched.len() == problems.len() {
        return unmatched.into_iter().next().map_or(Ok(()), Err);
    }
    for error in unmatched {
        output::warn(&format!("{error}, so all of its cases count"));
    }
    Ok(())
}

fn check(problems: &[Problem]) -> Result<(), Refusal> {
    for (at, problem @ Problem { name, .. }) in problems.iter().enumerate() {
        if problems[..at].iter().any(|earlier| earlier.name == *name) {
            let help = "name each problem once; a folder or zip gives its problem its own name";
            return Err(Refusal::new(format!("two of the problems are called `{name}`"), help));
        }
        if !has_points(problem) {
            let what = format!("the cases of {name} that would run give no score");
            let help = "samples carry no points: add or select other cases, or name other problems with -p";
            return Err(Refusal::new(what, help));
        }
    }
    Ok(())
}

impl Publishing {
    pub fn claim(&self) -> Result<Store, Error> {
        let out = self.out.display();
        Store::claim(&self.out, || {
            output::warn(&format!("waiting for another judge to finish in {out}"))
        })
    }

    /// Writes the outputs, and prints the report.
    pub(super) fn finish(
        &self,
        store: &Store,
        mut gradebook: Gradebook,
        work: Option<(Effort, Isolation)>,
    ) -> Result<Exit, Error> {
        gradebook.feedback = match self.feedback {
            Some(Shown::All) => Feedback::All,
            Some(Shown::Samples) => Feedback::Samples,
            None => gradebook.feedback,
        };
        store.finish(&gradebook)?;
        grading::publish(&gradebook, &|key| store.get(key), &self.out)?;
        match self.format {
            Printed::Human => output::print(&grading::summary(&gradebook, work, &self.out))?,
            Printed::Json => print_file(&self.out.join(grading::RESULTS_FILE))?,
        }
        Ok(if gradebook.is_complete() { Exit::Success } else { Exit::JudgeError })
    }
}

fn print_file(path: &Path) -> Result<(), Error> {
    let step = format!("read {}", path.display());
    for line in data::open(&Data::File(path.into())).step(&step)?.lines() {
        output::print(&(line.step(&step)? + "\n"))?;
    }
    Ok(())
}
