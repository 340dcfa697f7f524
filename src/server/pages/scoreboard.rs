//! The scoreboard's page, and the pulse by which any page learns that it is stale.

use std::sync::Arc;

use askama::Template;

use super::frame::Page;
use super::parts::{Pager, When};
use crate::contest::{Cell, Denial, Standing, Standings, View};
use crate::model::{ContestProblem, Points, problem_label};
use crate::server::call::Call;
use crate::server::reply::{Answer, Failure, Reply, in_url};

/// The values of `view` in the query. An administrator may ask for what the teams see.
const OWN: &str = "own";
const TEAMS: &str = "teams";

#[derive(Template)]
#[template(path = "scoreboard.html", config = "src/server/pages/askama.toml")]
struct Scoreboard<'a> {
    problems: &'a [ContestProblem],
    /// The reader's own comes first, if its place is on another page.
    rows: Vec<&'a Standing>,
    pager: Pager,
    reader: &'a str,
    has_points: bool,
    is_admin: bool,
    frozen_since: Option<When>,
    shows_frozen_results: bool,
}

fn standings(call: &Call, view: View) -> Result<(&'static str, Arc<Standings>), Denial> {
    let (name, key) = match call.query.text("view") {
        TEAMS => (TEAMS, view.teams_standings_key()?),
        _ => (OWN, view.standings_key()?),
    };
    Ok((name, call.server.journal.standings(view.contest, key)))
}

pub async fn page(call: Call) -> Answer {
    let page = call.view(|view| {
        let (name, standings) = standings(&call, view)?;
        let (pager, shown) = Pager::of(&call.query, &standings.rows);
        let is_own = |row: &&Standing| view.is(&row.team.username);
        let own =
            standings.rows.iter().find(is_own).filter(|_| !shown.iter().any(|it| is_own(&it)));
        let board = Scoreboard {
            problems: &view.problems()[..standings.problems],
            rows: own.into_iter().chain(shown).collect(),
            pager,
            reader: call.username(),
            has_points: view.contest.setup.has_points(),
            is_admin: view.is_admin(),
            frozen_since: view.milestones.hidden_since().map(|since| When::in_contest(view, since)),
            shows_frozen_results: view.is_admin() && name == OWN,
        };
        let (is_wide, scoreboard) = (standings.problems > 8, Some((name, standings.digest)));
        Ok::<_, Failure>(Page { is_wide, scoreboard, ..Page::new("Scoreboard", &board)? })
    });
    page?.reply(&call)
}

pub async fn pulse(call: Call) -> Answer {
    let board =
        call.query.given("view").and_then(|_| call.view(|view| standings(&call, view).ok()));
    let more = board.map(|(_, standings)| standings.digest.to_string()).unwrap_or_default();
    Ok(Reply::of("text/plain", format!("{}{more}", call.pulse)))
}

/// A cell's class for the style sheet, its large text, and its small text.
struct ShownCell(&'static str, String, String);

impl Scoreboard<'_> {
    fn show(&self, cell: &Cell) -> ShownCell {
        let tries = match (cell.tries, cell.pending) {
            (0, 0) => return ShownCell("", String::new(), String::new()),
            (1, 0) => "1 try".into(),
            (tries, 0) => format!("{tries} tries"),
            (0, pending) => format!("{pending} waiting"),
            (tries, pending) => format!("{tries} + {pending} waiting"),
        };
        let class = match cell {
            Cell { is_first_solved: true, .. } => "good first",
            Cell { is_solved: true, .. } => "good",
            Cell { pending: 1.., .. } => "held",
            Cell { score: Points::NONE, .. } => "bad",
            _ => "part",
        };
        let result = match cell.time {
            Some(_) if self.has_points => cell.score.to_string(),
            Some(time) => (time.as_secs() / 60).to_string(),
            None if cell.pending > 0 => "?".into(),
            None if self.has_points => "0".into(),
            None => "✗".into(),
        };
        ShownCell(class, result, tries)
    }
}
