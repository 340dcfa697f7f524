//! Judges submissions again, shows what would change, and applies or cancels that.

use std::collections::HashMap;

use askama::Template;

use super::frame::Page;
use super::parts::{Badge, Pager, SubmissionRow};
use crate::contest::{
    Denial, DenialKind, Entry, Outcome, Rejudge, RejudgeScope, Standing, Standings, View,
};
use crate::model::{ContestScoring, Points, Verdict, counted};
use crate::server::call::Call;
use crate::server::problems;
use crate::server::reply::{Answer, Failure, Reply};

#[derive(Template)]
#[template(path = "rejudge.html", config = "src/server/pages/askama.toml")]
struct RejudgePage {
    token: String,
    preview: Option<Preview>,
    has_problem_files: bool,
}

struct Preview {
    path: String,
    count: usize,
    waiting: usize,
    failed: usize,
    changed: usize,
    /// Each with what it would become.
    submissions: Vec<(SubmissionRow, Badge)>,
    pager: Pager,
    teams: Vec<MovedTeam>,
}

struct MovedTeam {
    name: String,
    /// Before and after.
    ranks: [usize; 2],
    results: [String; 2],
}

pub async fn page(call: Call) -> Answer {
    let preview =
        call.view(|view| view.rejudge().map(|it| preview(&call, view, it)).transpose())?;
    let is_waiting = preview.as_ref().is_some_and(|preview| preview.waiting > 0);
    let page = RejudgePage {
        token: call.caller.form_token(),
        preview,
        has_problem_files: call.server.has_problem_files,
    };
    Page { is_waiting, ..Page::new("Rejudge", &page)? }.reply(&call)
}

fn preview(call: &Call, view: View, rejudge: &Rejudge) -> Result<Preview, Failure> {
    let judged =
        || rejudge.outcomes.iter().filter_map(|(&id, new)| Some((view.open(id)?, new.as_ref()?)));
    let differing = Vec::from_iter(judged().filter(|(submitted, new)| {
        let result = |it: &Outcome| (it.verdict, it.score.map(Points::new));
        new.verdict == Verdict::JudgeError
            || view.outcome(submitted).map(result) != Some(result(new))
    }));
    let failed = judged().filter(|(_, new)| new.verdict == Verdict::JudgeError).count();
    let (pager, shown) = Pager::of(&call.query, &differing);
    let before = call.server.journal.standings(view.contest, view.standings_key()?);
    Ok(Preview {
        path: format!("/admin/rejudge/{}", rejudge.id),
        count: rejudge.outcomes.len(),
        waiting: rejudge.waiting(),
        failed,
        changed: differing.len() - failed,
        submissions: (shown.iter())
            .map(|(submitted, new)| {
                (SubmissionRow::of(view, submitted), Badge::of(view, Some(new)))
            })
            .collect(),
        pager,
        teams: view
            .standings_after_rejudge()
            .map(|after| moved(view, &before, &after))
            .unwrap_or_default(),
    })
}

fn moved(view: View, before: &Standings, after: &Standings) -> Vec<MovedTeam> {
    let result = |row: &Standing| match view.contest.setup.rules.scoring {
        ContestScoring::Icpc => {
            format!("{} solved in {}", row.solved, row.total_time.as_secs() / 60)
        }
        ContestScoring::Points => row.points.to_string(),
    };
    let before: HashMap<_, _> = before.rows.iter().map(|row| (&row.team.username, row)).collect();
    let team = |new: &Standing| {
        let old = before.get(&new.team.username)?;
        let (ranks, results) = ([old.rank, new.rank], [result(old), result(new)]);
        let has_moved = ranks[0] != ranks[1] || results[0] != results[1];
        has_moved.then(|| MovedTeam { name: new.team.name.clone(), ranks, results })
    };
    after.rows.iter().filter_map(team).collect()
}

/// It loads the problems first, so that the rejudge is by what the setter has just mended.
pub async fn begin(call: Call) -> Answer {
    let typed = call.form.text("scope");
    let scope = match typed.split_once(' ').unwrap_or((typed, "")) {
        ("outdated", _) => RejudgeScope::Outdated,
        ("errors", _) => RejudgeScope::JudgeErrors,
        ("all", _) => RejudgeScope::Everything,
        ("problem", name) => RejudgeScope::Problem(name.into()),
        ("submission", id) => RejudgeScope::Submission(id.parse().unwrap_or(0)),
        _ => {
            return Err(DenialKind::Invalid
                .because("no submissions are chosen", "choose some")
                .into());
        }
    };
    call.view(|view| view.check_no_rejudge())?;
    if call.server.has_problem_files {
        problems::load(&call.server, call.username()).await?;
    }

    let mut change = call.server.journal.begin().await?;
    let (id, submissions) = call.view(|view| view.begin_rejudge(&scope))?;
    change.enqueue_rejudge(id, &submissions).await?;
    let submissions = submissions.iter().map(|submission| submission.id).collect();
    change.record(call.username(), &Entry::RejudgeBegan { id, submissions }).await?;
    call.server.journal.commit(change).await?;
    Ok(Reply::redirect("/admin/rejudge"))
}

pub async fn close(call: Call) -> Answer {
    let mut change = call.server.journal.begin().await?;
    let (entry, done) = call.view(|view| match call.form.text("action") {
        "apply" => Ok((view.apply_rejudge(call.id())?, "applied")),
        "cancel" => view.open_rejudge(call.id()).map(|_| (Entry::RejudgeCancelled, "cancelled")),
        _ => Err(Denial::no_button()),
    })?;
    change.drop_rejudge_jobs().await?;
    change.record(call.username(), &entry).await?;
    call.server.journal.commit(change).await?;
    Ok(Reply::redirect(&format!("/admin?done={done}")))
}
