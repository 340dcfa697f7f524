//! Questions, their answers, and announcements.

use std::collections::HashMap;

use askama::Template;

use super::frame::Page;
use super::parts::{Pager, When, problem_title};
use crate::contest::{Draft, Entry, LONGEST_MESSAGE, Posted, View};
use crate::model::ContestProblem;
use crate::server::call::Call;
use crate::server::reply::{Answer, Reply};

#[derive(Template)]
#[template(path = "questions.html", config = "src/server/pages/askama.toml")]
struct Questions<'a> {
    token: String,
    is_admin: bool,
    problems: &'a [ContestProblem],
    threads: Vec<Thread<'a>>,
    pager: Pager,
}

struct Thread<'a> {
    id: u64,
    problem: Option<String>,
    /// The username of the team that asked, where the reader can answer it.
    asker: Option<&'a str>,
    is_open: bool,
    /// Each with its time, and who wrote to whom.
    messages: Vec<(When, String, &'a str)>,
}

pub async fn page(call: Call) -> Answer {
    let page = call.view(|view| {
        let threads = threads(view);
        let (pager, shown) = Pager::of(&call.query, &threads);
        let questions = Questions {
            token: call.caller.form_token(),
            is_admin: view.is_admin(),
            problems: view.problems(),
            threads: shown.iter().map(|messages| thread(view, messages)).collect(),
            pager,
        };
        Page::new("Questions", &questions)
    });
    page?.reply(&call)
}

/// Each message with the judges' answers to it. Open questions come first, and then the latest.
fn threads(view: View<'_>) -> Vec<Vec<&Posted>> {
    let (mut threads, mut places) = (Vec::<Vec<&Posted>>::new(), HashMap::new());
    for posted @ Posted { message, .. } in view.messages() {
        let answered = message.reply_to.filter(|_| message.from_team.is_none());
        let place = answered.and_then(|id| places.get(&id).copied()).unwrap_or_else(|| {
            threads.push(Vec::new());
            threads.len() - 1
        });
        threads[place].push(posted);
        places.insert(message.id, place);
    }
    threads.sort_by_key(|thread| {
        let latest = thread.last().map(|posted| posted.message.id);
        std::cmp::Reverse((thread[0].is_open_question(), latest))
    });
    threads
}

fn thread<'a>(view: View<'a>, messages: &[&'a Posted]) -> Thread<'a> {
    let first = &messages[0].message;
    let line = |posted: &&'a Posted| {
        let message = &posted.message;
        let name =
            |team: &String| if view.is(team) { "you".into() } else { view.contest.name_of(team) };
        let to_teams = view.recipients(message);
        let heading = match &message.from_team {
            Some(team) => format!("From {}", name(team)),
            None if message.is_for_everyone() => "From the judges, to everyone".into(),
            None => {
                format!("From the judges, to {}", Vec::from_iter(to_teams.map(name)).join(", "))
            }
        };
        (When::in_contest(view, posted.at), heading, message.text.as_str())
    };
    Thread {
        id: first.id,
        problem: first.problem.as_ref().map(|name| problem_title(view, name)),
        asker: first.from_team.as_deref().filter(|_| view.is_admin()),
        is_open: messages[0].is_open_question(),
        messages: messages.iter().map(line).collect(),
    }
}

pub async fn send(call: Call) -> Answer {
    let draft = Draft {
        to_teams: Vec::from_iter(call.form.given("to").map(Into::into)),
        reply_to: call.form.number("reply_to"),
        problem: call.form.given("problem").map(Into::into),
        text: call.form.text("text").into(),
    };
    call.record(|view| view.say(draft).map(Entry::Said)).await?;
    Ok(Reply::redirect("/questions?done=sent"))
}
