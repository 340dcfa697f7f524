//! The scoreboard endpoint.

use serde_json::{Value, json};

use super::objects::{state, weighted, without_nulls};
use super::wire::{contest_time, invalid, relative_time};
use crate::contest::{Denial, Standing, View};
use crate::server::call::Call;
use crate::server::reply::{Answer, Reply};
use crate::server::runtime::blocking;

pub async fn get(call: Call) -> Answer {
    if call.query.given("group_id").is_some() {
        return Err(invalid("there are no groups", "leave `group_id` out").into());
    }
    let board = move |view: View, call: &Call| {
        let standings = call.server.journal.standings(view.contest, view.standings_key()?);
        Ok::<_, Denial>(json!({
            "time": view.now.iso(),
            "contest_time": contest_time(view, view.now),
            "state": state(view.milestones),
            "rows": Vec::from_iter(standings.rows.iter().map(|standing| row(view, standing))),
        }))
    };
    blocking(move || Reply::json(&call.view(|view| board(view, &call))?)).await?
}

fn row(view: View, standing: &Standing) -> Value {
    let mut score = match view.contest.setup.has_points() {
        true => json!({ "score": standing.points.value() }),
        false => {
            json!({ "num_solved": standing.solved, "total_time": relative_time(standing.total_time) })
        }
    };
    score["time"] = standing.improved.map(relative_time).into();
    let problems = view.problems().iter().zip(&standing.cells).map(|(problem, cell)| {
        let score = view.contest.setup.has_points().then(|| weighted(problem, cell.score));
        without_nulls(json!({
            "problem_id": problem.name(),
            "num_judged": cell.tries,
            "num_pending": cell.pending,
            "solved": score.is_none().then_some(cell.is_solved),
            "score": score,
            "time": cell.time.filter(|_| score != Some(0.0)).map(relative_time),
        }))
    });
    json!({
        "rank": standing.rank,
        "team_id": standing.team.username,
        "score": score,
        "problems": Vec::from_iter(problems),
    })
}
