//! Sends a source to a `judge serve` through its API, and gets the report.

mod api;

use std::io::Cursor;
use std::path::Path;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::json;

pub use self::api::{Api, Credentials, ServerAddress};
use crate::files::archive::write_zip;
use crate::files::data;
use crate::files::path::shown;
use crate::model::{
    Data, Error, LARGEST_SUBMISSION, Project, Refusal, RunReport, Step, any_of, printable,
};
use crate::naming::ProblemNames;
use crate::source::FileKind;

/// A server that restarts is back within this time.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Identified {
    id: String,
}

#[derive(Deserialize)]
struct Problem {
    id: String,
    label: String,
}

/// A submission that the server has saved.
pub struct Receipt {
    pub id: String,
    pub problem: String,
    /// Of its page.
    pub url: String,
    report_path: String,
}

/// What is sent.
pub struct Parcel {
    zip: Vec<u8>,
    /// The main file's path in the zip.
    entry_point: String,
}

/// The files of `program`, whose source is at `path`. A zip is sent as it is.
pub fn parcel(path: &Path, program: Project) -> Result<Parcel, Error> {
    let unreadable = |why: &dyn std::fmt::Display| {
        Refusal::new(format!("cannot read {}: {why}", shown(path)), "name your source file")
    };
    let bytes = data::head(&Data::File(path.into()), LARGEST_SUBMISSION.bytes() as usize + 1);
    let bytes = bytes.map_err(|error| unreadable(&error))?;
    let entry_point = program.main.to_string_lossy().into();
    if bytes.len() as u64 > LARGEST_SUBMISSION.bytes() {
        return Err(unreadable(&format!("it is past the limit of {LARGEST_SUBMISSION}")).into());
    } else if FileKind::of(&bytes) == FileKind::Zip {
        return Ok(Parcel { zip: bytes, entry_point });
    }
    let files = program.files.into_iter().map(|(name, it)| (name.to_string_lossy().into(), it));
    let zip = write_zip(Cursor::new(Vec::new()), files).step("pack the source")?.into_inner();
    Ok(Parcel { zip, entry_point })
}

/// `problem` is a name or a letter. Without one, the name of the source says.
pub fn submit(
    api: &Api,
    source: &Path,
    Parcel { zip, entry_point }: &Parcel,
    problem: Option<&str>,
) -> Result<Receipt, Error> {
    let [contest]: [Identified; 1] = api.get("contests")?;
    let contest = format!("contests/{}", contest.id);
    let problem = choose_problem(api.get(&format!("{contest}/problems"))?, problem, source)?;
    // With no `language_id`, the server goes by the names of the files, as `run` does.
    let body = json!({
        "problem_id": problem,
        "entry_point": entry_point,
        "files": [{ "data": STANDARD.encode(zip), "mime": "application/zip" }],
    });
    let Identified { id } = api.post(&format!("{contest}/submissions"), &body)?;
    let (url, report_path) =
        (format!("{}/submissions/{id}", api.url()), format!("{contest}/submissions/{id}/report"));
    Ok(Receipt { id, problem, url, report_path })
}

/// Waits for the verdict, through a restart of the server too.
pub fn report(api: &Api, receipt: &Receipt) -> Result<RunReport, Error> {
    let (mut last_answer, mut pause) = (Instant::now(), Duration::from_millis(50));
    loop {
        match api.get(&receipt.report_path) {
            Ok(Some(report)) => return Ok(report),
            Ok(None) => last_answer = Instant::now(),
            Err(Error::Fault(_)) if last_answer.elapsed() < PATIENCE => {}
            Err(error) => return Err(error),
        }
        std::thread::sleep(pause);
        pause = pause.mul_f64(1.2).min(Duration::from_secs(2));
    }
}

fn choose_problem(
    problems: Vec<Problem>,
    typed: Option<&str>,
    source: &Path,
) -> Result<String, Refusal> {
    if problems.is_empty() {
        return Err(Refusal::new("the contest has not started", "wait for the start"));
    }
    let names = ProblemNames::new(problems.iter().map(|it| (it.id.as_str(), &[][..])));
    let labelled = |text: &str| problems.iter().find(|it| it.label.eq_ignore_ascii_case(text));
    let named = |text: &str| names.exactly(text).or(labelled(text).map(|it| it.id.as_str()));
    let chosen = match (typed, &problems[..]) {
        (Some(typed), _) => named(typed),
        (None, [only]) => Some(only.id.as_str()),
        // A wrong guess costs a penalty, so only the file's own name counts, and no folder's.
        (None, _) => named(&source.file_stem().unwrap_or_default().to_string_lossy())
            .or_else(|| Some(&names.in_path(source.file_name()?.as_ref())?.problem)),
    };
    chosen.map(Into::into).ok_or_else(|| {
        let what = match typed {
            Some(typed) => format!("the contest has no problem `{}`", printable(typed.as_bytes())),
            None => format!("the name of {} does not say which problem it is for", shown(source)),
        };
        let all = problems.iter().map(|it| format!("{} ({})", it.id, it.label));
        Refusal::new(what, format!("give -p {}", any_of(all)))
    })
}
