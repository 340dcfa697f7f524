//! Submits through the API, and gives a submission's files and its report.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use super::objects;
use super::wire::{Reserved, body, check_own, created, invalid, language_id};
use crate::contest::{Denial, DenialKind, Upload, View};
use crate::files::archive::write_zip;
use crate::model::{Data, Step};
use crate::server::call::Call;
use crate::server::reply::{Answer, Reply, ZIP};
use crate::server::submitting::submit;
use crate::source::FileKind;

#[derive(Deserialize)]
struct Posted {
    problem_id: String,
    /// The specification demands it. Without it, the names of the files decide.
    language_id: Option<String>,
    team_id: Option<String>,
    entry_point: Option<String>,
    files: [PostedZip; 1],
    #[serde(flatten)]
    reserved: Reserved,
}

#[derive(Deserialize)]
struct PostedZip {
    data: String,
    mime: Option<String>,
}

pub async fn post(call: Call) -> Answer {
    if call.view(|view| view.is_admin()) {
        let help = "an administrator can try a source on its problem's page";
        return Err(DenialKind::Forbidden
            .because("only teams submit through the API", help)
            .into());
    }
    let Posted { problem_id, language_id: id, team_id, entry_point, files: [zip], reserved } =
        body(&call)?;
    reserved.check().and(check_own(&call, team_id.as_deref()))?;
    let bytes = STANDARD.decode(zip.data.replace(['\r', '\n'], "")).ok();
    let is_zip =
        |it: &Vec<u8>| FileKind::of(it) == FileKind::Zip && zip.mime.is_none_or(|it| it == ZIP);
    let bytes = bytes
        .filter(is_zip)
        .ok_or_else(|| invalid("`files` holds no zip", "send one, in base64"))?;
    let language = id.map(|id| {
        let key =
            |view: View| view.contest.languages.iter().find(|it| language_id(it) == id).cloned();
        call.view(key).unwrap_or(id.clone())
    });
    let upload = Upload { language, entry_point, files: vec![(String::new(), bytes)] };
    let submission = submit(&call, &problem_id, upload).await?;
    created(&call, submission.id, &call.view(|view| objects::submission(view, &submission)))
}

pub async fn files(call: Call) -> Answer {
    let stored = call.view(|view| view.open(call.id()).map(|it| it.submission.files.clone()));
    let mut files = Vec::new();
    for file in stored.ok_or_else(|| Denial::no_such("submission"))? {
        files.push((file.path, Data::from(call.server.database().blob(file.digest).await?)));
    }
    let zip = write_zip(Cursor::new(Vec::new()), files).step("write the zip")?;
    Ok(Reply::of(ZIP, zip.into_inner()).saved_as(&format!("submission-{}.zip", call.id())))
}

/// This is ours, and not the specification's. It is what `judge submit` shows: null until the
/// submission is judged.
pub async fn report(call: Call) -> Answer {
    let stored = call.view(|view| {
        let submitted = view.open(call.id())?;
        let (_, problem) = view.problem(&submitted.submission.problem)?;
        let feedback = (!view.is_admin()).then_some(problem.feedback);
        Some(view.outcome(submitted).map(|outcome| (outcome.report, feedback)))
    });
    let Some((digest, feedback)) = stored.ok_or_else(|| Denial::no_such("submission"))? else {
        return Reply::json(&());
    };
    let report = call.server.database().report(digest).await?;
    Reply::json(&match feedback {
        Some(feedback) => report.for_contestant(feedback),
        None => report,
    })
}
