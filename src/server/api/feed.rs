//! The event feed: every object that the caller may see, and then each change.
//!
//! No events are stored. Each object knows where in the journal it last changed, so a batch is
//! whatever the caller's view shows that is newer than their cursor.

use std::fmt;
use std::time::{Duration, Instant};

use futures_util::stream;
use hyper::header::HeaderName;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::objects::{self, COLLECTIONS, Wanted};
use super::wire::invalid;
use crate::contest::{DenialKind, View};
use crate::model::Moment;
use crate::server::call::Call;
use crate::server::journal::Journal;
use crate::server::reply::{Answer, Reply};
use crate::server::runtime::blocking;
use crate::server::tally::Held;
use crate::server::throttle::network_of;

/// For one account, or one address.
const MOST_FEEDS: usize = 8;
const KEEP_ALIVE: Duration = Duration::from_secs(30);
/// The clock changes the state with no entry in the journal.
const TICK: Duration = Duration::from_millis(500);

/// How far a client has read. Its text is the token.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Cursor {
    position: u64,
    /// The start shows the problems, and sets every contest time.
    started: Moment,
    /// The end of a freeze shows judgements that are old.
    hidden_since: Moment,
}

impl Cursor {
    fn of(view: View) -> Self {
        Self {
            position: view.contest.position,
            started: view.milestones.started.unwrap_or_default(),
            hidden_since: view.hidden_since().unwrap_or_default(),
        }
    }

    fn parse(token: &str) -> Option<Self> {
        let numbers = token.split('_').map(|it| it.parse().ok()).collect::<Option<Vec<i64>>>()?;
        let [position, started, hidden_since] = numbers[..] else { return None };
        Some(Self {
            position: position.try_into().ok()?,
            started: Moment(started),
            hidden_since: Moment(hidden_since),
        })
    }

    /// A client that may hold something which has since vanished must start again.
    fn can_resume(self, view: View) -> bool {
        self.position == 0
            || (view.contest.retracted_at..=view.contest.position).contains(&self.position)
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.position, self.started.0, self.hidden_since.0)
    }
}

/// What one connection has been sent.
#[derive(Default)]
struct Sent {
    cursor: Cursor,
    state: Value,
    awards: Vec<Value>,
}

impl Sent {
    fn is_behind(&self, view: View) -> bool {
        Cursor::of(view) != self.cursor || objects::state(view.milestones) != self.state
    }

    /// The lines that bring the client up to date.
    fn batch(&mut self, journal: &Journal, view: View) -> Vec<u8> {
        let (old, new) = (self.cursor, Cursor::of(view));
        let is_unveiled =
            old.hidden_since != Moment::default() && old.hidden_since != new.hidden_since;
        let since = if is_unveiled || old.started != new.started { 0 } else { old.position };
        let mut events = Vec::new();
        if view.contest.reshaped_at > since {
            events.push(("contest", objects::contest(view)));
        }
        let state = objects::state(view.milestones);
        let is_new_state = std::mem::replace(&mut self.state, state.clone()) != state;
        if is_new_state {
            let mut for_now = state.clone();
            for_now["end_of_updates"] = Value::Null;
            events.push(("state", for_now));
        }
        for (name, _) in COLLECTIONS {
            let mut changed = objects::collection(journal, view, name, Wanted::ChangedAfter(since))
                .unwrap_or_default();
            if name == "awards" {
                let before = std::mem::replace(&mut self.awards, changed.clone());
                changed.retain(|award| !before.contains(award));
            }
            events.extend(changed.into_iter().map(|object| (name, object)));
        }
        if is_new_state && self.is_at_end() {
            events.push(("state", state));
        }
        self.cursor = new;

        let (mut lines, count) = (Vec::new(), events.len());
        for (number, (name, data)) in (1..).zip(events) {
            // A client that is cut off within the batch must get all of it again.
            let token = if number == count { new } else { old }.to_string();
            let id = if name == "contest" { &Value::Null } else { &data["id"] };
            lines.extend(
                json!({ "type": name, "id": id, "data": data, "token": token }).to_string().bytes(),
            );
            lines.push(b'\n');
        }
        lines
    }

    fn is_at_end(&self) -> bool {
        !self.state["end_of_updates"].is_null()
    }
}

struct Feed {
    call: Call,
    sent: Sent,
    news: watch::Receiver<()>,
    /// With `stream=false`, it ends after one batch.
    follows: bool,
    /// Of the caller, when it began. A new password ends it.
    password_hash: Option<String>,
    _place: Held<String>,
}

impl Feed {
    /// `None` ends the feed.
    async fn next(mut self) -> Option<(Vec<u8>, Self)> {
        let began = Instant::now();
        loop {
            let is_over = self.sent.is_at_end() || (!self.follows && !self.sent.state.is_null());
            if is_over || !self.call.view(|view| self.sent.cursor.can_resume(view)) {
                return None;
            } else if self.call.view(|view| self.sent.is_behind(view)) {
                // The client can resume, so trouble with the database may end it too.
                let hash = self.call.server.database().password_hash(self.call.username()).await;
                if hash.ok()? != self.password_hash {
                    return None;
                }
                let lines;
                (lines, self) = blocking(move || {
                    let journal = &self.call.server.journal;
                    let batch = |view: View| {
                        self.sent.cursor.can_resume(view).then(|| self.sent.batch(journal, view))
                    };
                    self.call.view(batch).map(|lines| (lines, self))
                })
                .await
                .ok()??;
                if !lines.is_empty() {
                    return Some((lines, self));
                }
            }
            if began.elapsed() >= KEEP_ALIVE {
                return Some((b"\n".into(), self));
            }
            let _ = tokio::time::timeout(TICK, self.news.changed()).await;
        }
    }
}

pub async fn get(call: Call) -> Answer {
    let news = call.server.journal.news();
    call.server.journal.catch_up().await?;
    let cursor = call.query.field("since_token").map_or(Some(Cursor::default()), |_| {
        Cursor::parse(call.query.text("since_token"))
            .filter(|it| call.view(|view| it.can_resume(view)))
    });
    let cursor =
        cursor.ok_or_else(|| invalid("the token is not valid", "read the feed from its start"))?;
    let client =
        call.caller.username.clone().unwrap_or(format!("@{}", network_of(call.caller.address)));
    let place = call.server.feeds.take(client, MOST_FEEDS).ok_or_else(|| {
        DenialKind::TooOften.because(format!("you have {MOST_FEEDS} feeds open"), "close one")
    })?;
    let follows = call.query.text("stream") != "false";
    let password_hash = call.server.database().password_hash(call.username()).await?;
    let feed = Feed {
        call,
        password_hash,
        sent: Sent { cursor, ..Sent::default() },
        news,
        follows,
        _place: place,
    };
    let lines =
        stream::unfold(feed, async |feed| feed.next().await.map(|(lines, feed)| (Ok(lines), feed)));
    // Without this, nginx holds events back until its buffer is full.
    Ok(Reply::stream("application/x-ndjson", lines)
        .with(HeaderName::from_static("x-accel-buffering"), "no"))
}
