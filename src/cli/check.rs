//! `judge check`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::options::{Format, Rule, Running, Shared};
use super::session::{Session, report_of};
use super::{Exit, output};
use crate::evaluate;
use crate::files::path::shown;
use crate::files::{data, text, workspace};
use crate::load::OnFault;
use crate::model::{
    ByteSize, Case, Data, Error, Problem, Refusal, RunReport, Step, Validity, Verdict,
};
use crate::workflow::case_files::same_text;

/// A stream is copied to disk first, and one that never ends must not fill it.
const LONGEST_STREAM: ByteSize = ByteSize::mib(2048);
const STDIN: &str = "-";

const EXAMPLES: &str = "\
Examples:
  judge check -p knight board.in board.out
  ./a.out < board.in | judge check -p knight board.in -
  echo 8 | judge check -p queens - eight.txt";

/// Judge an output file, without running a program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name, an alias, or the path of a problem
    #[arg(short, long, value_name = "PROBLEM")]
    problem: OsString,
    /// Any valid input; `-` is stdin
    input: PathBuf,
    /// The output to judge; `-` is stdin
    output: PathBuf,
    /// When the output matches the answer
    #[arg(long, value_enum, value_name = "RULE")]
    compare: Option<Rule>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    running: Running,
}

pub(super) fn execute(args: Args, shared: &Shared) -> Result<Exit, Error> {
    let report = check(&args, shared).or_else(|error| report_of(error, &name(&args.output)))?;
    output::print_run(&report, args.format, None)
}

fn check(args: &Args, shared: &Shared) -> Result<RunReport, Error> {
    if args.input == Path::new(STDIN) && args.output == Path::new(STDIN) {
        let what = "the input and the output cannot both come from stdin";
        return Err(Refusal::new(what, "save one of them in a file").into());
    }
    let session = Session::open(shared, &args.running)?;
    let mut problem = session.catalog.untimed().load(&args.problem, OnFault::Refuse)?;
    if problem.roles.interactor.is_some() {
        let what = format!("{} is interactive, so it has no output to check", problem.name);
        return Err(Refusal::new(what, "judge the program itself with `judge run`").into());
    }
    if let Some(rule) = args.compare {
        rule.apply(&mut problem);
    }
    let copies = workspace::folder("check")?;
    let input = saved(&args.input, &copies.path().join("input"))?;
    let case = case_for(&problem, input, &name(&args.input))?;
    let printed = saved(&args.output, &copies.path().join("output"))?;
    let printed = with_its_own_ending(printed, &copies.path().join("unended"))
        .step(format_args!("read {}", name(&args.output)))?;
    let result = evaluate::check(&problem, &case, &printed);
    let share = result.score.unwrap_or(f64::from(result.verdict == Verdict::Accepted));
    Ok(RunReport {
        problem: Some(problem.name.clone()),
        score: (result.verdict != Verdict::JudgeError).then_some(100.0 * share),
        notes: [result.notes(), problem.remarks].concat(),
        ..RunReport::of(&name(&args.output), vec![result])
    })
}

/// One of the problem's own cases brings its answer and its checker's flags with it.
fn case_for(problem: &Problem, input: Data, name: &str) -> Result<Case, Error> {
    let mut case = Case::new(name, "check", input);
    let mut known = false;
    for own in &problem.cases {
        known = same_text(&own.input, &case.input).step("compare the input with the cases")?;
        if known {
            case = Case { id: case.id, group: case.group, ..own.clone() };
            break;
        }
    }
    if let Some(validator) = &problem.roles.validator
        && let Validity::Invalid(why) = validator.validate(&case)?
    {
        let what = format!("{name} is not a valid input for {}: {why}", problem.name);
        let help = "the input comes first, then the output; `judge show` gives the constraints";
        return Err(Refusal::new(what, help).into());
    }
    if !known && problem.roles.reference.is_none() {
        let what = format!(
            "{name} is not the input of any case of {}, and there is no reference to solve it",
            problem.name
        );
        return Err(Refusal::new(what, "use the input of one of its cases").into());
    }
    Ok(case)
}

/// Reading a saved file ends its last line, but a strict comparison must see that it was not ended.
fn with_its_own_ending(output: Data, copy: &Path) -> io::Result<Data> {
    match &output {
        Data::Saved(path) if text::lacks_final_newline(path)? => {
            let mut file = File::create_new(copy)?;
            let last_at = io::copy(&mut data::open(&output)?, &mut file)?.saturating_sub(1);
            let mut last = [0];
            file.read_at(&mut last, last_at)?;
            // A file that is not text gains no line end.
            if last == *b"\n" {
                file.set_len(last_at)?;
            }
            Ok(Data::File(copy.to_owned()))
        }
        _ => Ok(output),
    }
}

fn name(path: &Path) -> String {
    if path == Path::new(STDIN) { "stdin".into() } else { shown(path) }
}

/// A pipe can be read only once, so it is copied to `copy`.
fn saved(path: &Path, copy: &Path) -> Result<Data, Error> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        let what = format!("cannot read {}: {cause}", name(path));
        Refusal::new(what, "name a file, or `-` for stdin")
    };
    let stream: Box<dyn Read> = if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else if path.is_dir() {
        return Err(unreadable(&"it is a folder").into());
    } else {
        let file = File::open(path).map_err(|error| unreadable(&error))?;
        if file.metadata().is_ok_and(|about| about.is_file()) {
            let saved = Data::Saved(std::path::absolute(path).map_err(|error| unreadable(&error))?);
            data::head(&saved, 1).map_err(|error| unreadable(&error))?;
            return Ok(saved);
        }
        Box::new(file)
    };
    let mut stream = stream.take(LONGEST_STREAM.bytes() + 1);
    let copied = File::create(copy).and_then(|mut file| io::copy(&mut stream, &mut file));
    if copied.step(format_args!("copy {}", name(path)))? > LONGEST_STREAM.bytes() {
        let what = format!("{} is longer than {LONGEST_STREAM}", name(path));
        return Err(Refusal::new(what, "save it in a file, and name that").into());
    }
    Ok(Data::Saved(copy.to_owned()))
}
