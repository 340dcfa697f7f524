//! The API's ways to write times, verdicts and errors, and to read a request's body.

use std::time::Duration;

use hyper::StatusCode;
use hyper::header::{LOCATION, WWW_AUTHENTICATE};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::contest::{Denial, DenialKind, View};
use crate::model::{Moment, Verdict, clip, printable};
use crate::server::call::Call;
use crate::server::reply::{Answer, Failure, JSON, Reply};

/// There, `RE` means "rejected".
pub fn judgement_type(verdict: Verdict) -> &'static str {
    if verdict == Verdict::RuntimeError { "RTE" } else { verdict.code() }
}

/// The other keys under `[languages]` are the API's own ids.
pub fn language_id(key: &str) -> &str {
    if key == "python" { "python3" } else { key }
}

pub fn relative_time(length: Duration) -> String {
    let (seconds, fraction) = (length.as_secs(), length.subsec_millis());
    format!("{}:{:02}:{:02}.{fraction:03}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// With no start yet, every moment is at zero.
pub fn contest_time(view: View, moment: Moment) -> String {
    match view.contest.schedule.start.unwrap_or(moment) {
        start if moment < start => format!("-{}", relative_time(start.since(moment))),
        start => relative_time(moment.since(start)),
    }
}

/// In whole milliseconds.
pub fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

pub fn invalid(what: impl Into<String>, help: impl Into<String>) -> Denial {
    DenialKind::Invalid.because(what, help)
}

pub fn body<T: DeserializeOwned>(call: &Call) -> Result<T, Denial> {
    serde_json::from_slice(&call.body).map_err(|error| {
        let error = clip(&printable(error.to_string().as_bytes()), 200);
        invalid(
            format!("the body is not what the API asks for: {error}"),
            "see docs/reference/api.md",
        )
    })
}

/// The properties that only the server may set.
#[derive(serde::Deserialize)]
pub struct Reserved {
    id: Option<Value>,
    time: Option<Value>,
    contest_time: Option<Value>,
}

impl Reserved {
    pub fn check(&self) -> Result<(), Denial> {
        match (&self.id, &self.time, &self.contest_time) {
            (None, None, None) => Ok(()),
            _ => Err(invalid("the server sets `id`, `time` and `contest_time`", "leave them out")),
        }
    }
}

/// A team's id may be given, but only the caller's own.
pub fn check_own(call: &Call, team: Option<&str>) -> Result<(), Denial> {
    let other = || DenialKind::Forbidden.because("that is another team's id", "leave it out");
    team.is_none_or(|team| team == call.username()).then_some(()).ok_or_else(other)
}

pub fn created(call: &Call, id: u64, object: &Value) -> Answer {
    let location = format!("{}/{id}", call.path.trim_end_matches('/'));
    Ok(Reply::json(object)?.status(StatusCode::CREATED).with(LOCATION, &location))
}

pub fn failed(failure: &Failure) -> Reply {
    let status = failure.status();
    let body = json!({ "code": status.as_u16(), "message": failure.in_words().in_full() });
    let reply = Reply::of(JSON, body.to_string()).status(status);
    match status {
        StatusCode::UNAUTHORIZED => {
            reply.with(WWW_AUTHENTICATE, r#"Basic realm="judge", charset="UTF-8""#)
        }
        _ => reply,
    }
}
