//! Asks, answers and announces through the API.

use serde::Deserialize;

use super::objects;
use super::wire::{Reserved, body, check_own, created, invalid};
use crate::contest::{Draft, Entry};
use crate::server::call::Call;
use crate::server::reply::Answer;

#[derive(Deserialize)]
struct Posted {
    text: String,
    from_team_id: Option<String>,
    to_team_ids: Option<Vec<String>>,
    /// As versions before 2026-01 have it. Without this, such an answer would go to everyone.
    to_team_id: Option<String>,
    to_group_ids: Option<Vec<String>>,
    reply_to_id: Option<String>,
    problem_id: Option<String>,
    #[serde(flatten)]
    reserved: Reserved,
}

pub async fn post(call: Call) -> Answer {
    let posted: Posted = body(&call)?;
    posted.reserved.check().and(check_own(&call, posted.from_team_id.as_deref()))?;
    if posted.to_group_ids.is_some_and(|groups| !groups.is_empty()) {
        return Err(invalid("there are no groups", "name teams in `to_team_ids`").into());
    }
    let draft = Draft {
        to_teams: posted.to_team_ids.into_iter().flatten().chain(posted.to_team_id).collect(),
        reply_to: posted.reply_to_id.map(|id| id.parse().unwrap_or(0)),
        problem: posted.problem_id,
        text: posted.text,
    };
    let mut id = 0;
    call.record(|view| view.say(draft).inspect(|message| id = message.id).map(Entry::Said)).await?;
    let object = call.view(|view| view.message(id).map(|it| objects::clarification(view, it)));
    created(&call, id, &object.unwrap_or_default())
}
