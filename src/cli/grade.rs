//! `judge grade`.

use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::options::{CaseFlags, CourseFlags, Diagnosing, Global, RecordFlags, RuleFlags, Running};
use super::output::{self, Exit};
use super::progress::with_progress;
use super::repeat::rule_words;
use crate::engine::grade::{GradeReport, GradeRequest, grade};
use crate::files::data;
use crate::model::{Data, Error, Feedback, Share, Step};
use crate::report::grading;

const EXAMPLES: &str = "\
Examples:
  judge grade handins.zip --out marks
  judge grade class/ --out marks -p knight --feedback samples
  judge grade handins.zip --out marks --roster worksheet.csv --adjust appeals.csv
  judge grade class/ --out marks --deadline 2027-01-09T23:59+01:00 --late-penalty 10%/day
  judge grade class/ --out share-2 --shard 2/8

Run the same command again to resume, or to grade only what has changed.
The options under Course may stand in the [grade] table of judge.toml.";

/// Grade a class's hand-ins into a gradebook and feedback pages
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder, zip, tar or 7z of hand-ins: plain, olympiad, Moodle or Canvas
    path: PathBuf,
    #[command(flatten)]
    publishing: Publishing,
    /// A name, an alias, or the path of a problem; repeatable [default: the listed problems]
    #[arg(short, long = "problem", value_name = "PROBLEM")]
    problems: Vec<OsString>,
    /// Grade only share I of N, for `judge merge` to join; I counts from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,
    #[command(flatten)]
    records: RecordFlags,
    #[command(flatten)]
    course: CourseFlags,
    #[command(flatten)]
    selection: CaseFlags,
    #[command(flatten)]
    overrides: RuleFlags,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    diagnosing: Diagnosing,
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

pub(super) fn execute(args: Args, global: &Global) -> Result<Exit, Error> {
    let Args {
        path,
        publishing,
        problems,
        records,
        course,
        shard,
        selection,
        overrides,
        running,
        diagnosing,
    } = args;
    let request = GradeRequest {
        setup: running.setup(global)?,
        hand_ins: path,
        problems,
        overrides: overrides.to_overrides()?,
        selection: selection.into(),
        course: course.with(&records),
        rule_words: rule_words(global, &running, &overrides, &[]),
        share: shard.unwrap_or(Share::WHOLE),
        out: publishing.out.clone(),
        feedback: publishing.feedback().unwrap_or(Feedback::All),
        diagnoses: !diagnosing.no_diagnose,
    };
    publishing.publish(with_progress(running.jobs(), |executor| grade(&request, executor))?)
}

impl Publishing {
    pub fn feedback(&self) -> Option<Feedback> {
        self.feedback.map(|shown| match shown {
            Shown::All => Feedback::All,
            Shown::Samples => Feedback::Samples,
        })
    }

    /// Writes the spreadsheet and the pages, and prints the report.
    pub fn publish(
        &self,
        GradeReport { gradebook, store, work, similar }: GradeReport,
    ) -> Result<Exit, Error> {
        let stored =
            grading::Stored { report: &|key| store.get(key), file: &|digest| store.file(digest) };
        grading::publish(&gradebook, &similar, stored, &self.out, &self.out)?;
        match self.format {
            Printed::Human => {
                output::print(&grading::summary(&gradebook, &similar, work, &self.out))?
            }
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
