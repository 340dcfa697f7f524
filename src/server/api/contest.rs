//! The API itself, the contest, its state, and what the caller may do.

use std::time::Duration;

use hyper::StatusCode;
use serde_json::{Map, Value, json};

use super::objects::{self, COLLECTIONS, CONTEST_PROPERTIES, STATE_PROPERTIES};
use super::wire::{body, invalid};
use crate::contest::{Denial, DenialKind, View};
use crate::model::Moment;
use crate::server::call::Call;
use crate::server::reply::{Answer, JSON, Reply};

/// The specification allows no change to the start within this time of it.
const NOTICE: Duration = Duration::from_secs(30);

pub async fn information(_: Call) -> Answer {
    Reply::json(&json!({
        "version": "2026-01",
        "version_url": "https://ccs-specs.icpc.io/2026-01/contest_api",
        "provider": { "name": "judge", "version": env!("CARGO_PKG_VERSION") },
    }))
}

pub async fn all(call: Call) -> Answer {
    Reply::json(&[call.view(objects::contest)])
}

pub async fn one(call: Call) -> Answer {
    Reply::json(&call.view(objects::contest))
}

pub async fn state(call: Call) -> Answer {
    Reply::json(&call.view(|view| objects::state(view.milestones)))
}

pub async fn account(call: Call) -> Answer {
    let account = call.view(|view| view.reader.map(|reader| objects::account(&reader.account)));
    let nobody = || DenialKind::NotFound.because("you are not signed in", "send credentials");
    Reply::json(&account.ok_or_else(nobody)?)
}

pub async fn access(call: Call) -> Answer {
    Reply::json(&call.view(|view| {
        let capabilities: &[_] = match view.reader {
            _ if view.is_admin() => &["contest_start", "contest_thaw", "post_clar"],
            Some(_) => &["team_submit", "post_clar"],
            None => &[],
        };
        let is_given = |property: &&str| match *property {
            "penalty_time" => !view.contest.setup.has_points(),
            "max_score" | "score" => view.contest.setup.has_points(),
            "max_run_time" => view.is_admin(),
            _ => true,
        };
        let board = ("scoreboard", "time contest_time state rows");
        let endpoints = [("contest", CONTEST_PROPERTIES), ("state", STATE_PROPERTIES)].into_iter();
        let endpoints = (endpoints.chain(COLLECTIONS))
            .chain(view.sees_scoreboard().then_some(board))
            .chain([("event-feed", "type id data token")]);
        let endpoints = endpoints.map(|(name, properties)| {
            json!({ "type": name, "properties": Vec::from_iter(properties.split(' ').filter(is_given)) })
        });
        json!({ "capabilities": capabilities, "endpoints": Vec::from_iter(endpoints) })
    }))
}

/// Sets the start, or the thaw.
pub async fn change(call: Call) -> Answer {
    let mut fields: Map<String, Value> = body(&call)?;
    match fields.remove("id") {
        Some(id) if id == call.parameter("contest") => {}
        Some(_) => Err(DenialKind::Conflict.because("`id` is not this contest's", "correct it"))?,
        None => Err(invalid("`id` is missing", "add the contest's"))?,
    }
    fields.retain(|name, value| name != "countdown_pause_time" || !value.is_null());
    // The specification asks for 403 where the time is not right.
    let forbidden = |denial| Denial { kind: DenialKind::Forbidden, ..denial };
    match Vec::from_iter(fields.iter().map(|(name, value)| (name.as_str(), value)))[..] {
        [("start_time", value)] => {
            let start = (!value.is_null()).then(|| moment(value)).transpose()?;
            call.record(|view| {
                check_notice(view, start).and(view.set_start(start)).map_err(forbidden)
            })
            .await?;
        }
        [("scoreboard_thaw_time", value)] => {
            let thaw = moment(value)?;
            call.record(|view| view.thaw(thaw).map_err(forbidden)).await?;
            if call.view(|view| view.contest.schedule.thaw) == Some(thaw) {
                return Ok(Reply::of(JSON, "").status(StatusCode::NO_CONTENT));
            }
        }
        _ => Err(invalid(
            "only one time can be changed",
            "give `start_time` or `scoreboard_thaw_time`",
        ))?,
    }
    one(call).await
}

fn moment(value: &Value) -> Result<Moment, Denial> {
    let time = value.as_str().and_then(|text| text.parse::<jiff::Timestamp>().ok());
    let unread = || invalid("that is no time", "write one such as 2027-01-09T10:00:00+01:00");
    time.map(|time| Moment(time.as_millisecond())).ok_or_else(unread)
}

fn check_notice(view: View, start: Option<Moment>) -> Result<(), Denial> {
    let is_near =
        [view.contest.schedule.start, start].iter().flatten().any(|&it| it < view.now + NOTICE);
    let help = "the administrator's page can start it at once";
    if is_near { Err(invalid("the start is past, or within 30 seconds", help)) } else { Ok(()) }
}
