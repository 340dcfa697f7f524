//! The administrator's first page: the clock, the queue, what needs attention, and the results.

use askama::Template;

use super::frame::Page;
use super::parts::{SubmissionRow, SubmissionTable, When};
use super::workers::WorkerTable;
use crate::contest::{Denial, Phase, WorkerFindings};
use crate::model::{ContestProblem, Refusal, counted, read_length};
use crate::server::call::Call;
use crate::server::database::QueuedJob;

use crate::server::problems;
use crate::server::reply::{Answer, Reply};

/// Of the queue, of judge errors and of the history.
const MOST_ROWS: usize = 20;

#[derive(Template)]
#[template(path = "admin.html", config = "src/server/pages/askama.toml")]
struct Dashboard<'a> {
    token: String,
    times: Vec<(&'static str, When)>,
    can_start: bool,
    can_extend: bool,
    can_thaw: bool,
    can_finalize: bool,
    is_final: bool,
    figures: [(&'static str, &'static str, usize); 4],
    queue_length: usize,
    queue: Vec<(SubmissionRow, String)>,
    workers: WorkerTable<'a>,
    findings: WorkerFindings,
    errors: SubmissionTable,
    outdated: usize,
    out_of_time: usize,
    has_rejudge: bool,
    problems: &'a [ContestProblem],
    history: Vec<(When, &'a str)>,
}

pub async fn page(call: Call) -> Answer {
    let queue_length = call.server.database().queue_length().await?;
    let jobs = call.server.database().queue(MOST_ROWS).await?;
    let workers = call.server.database().workers().await?;
    let page = call.view(|view| {
        let (schedule, all) = (&view.contest.schedule, || view.openable_submissions());
        let times = [
            ("Start", schedule.start),
            ("Freeze", schedule.freezes_at()),
            ("End", schedule.end()),
            ("Unfreeze", schedule.thaw),
        ];
        let queued = |job: &QueuedJob| {
            Some((SubmissionRow::of(view, view.open(job.submission)?), progress(job)))
        };
        let is_final = view.milestones.finalized.is_some();
        let dashboard = Dashboard {
            token: call.caller.form_token(),
            times: times
                .into_iter()
                .filter_map(|(name, at)| Some((name, When::date(at?))))
                .collect(),
            can_start: view.phase() == Phase::Before,
            can_extend: view.check_extensible().is_ok(),
            can_thaw: view.thaw(view.now).is_ok(),
            can_finalize: view.phase() == Phase::Over && !is_final,
            is_final,
            figures: [
                ("Teams", "/admin/accounts", view.teams().count()),
                ("Submissions", "/submissions", all().count()),
                ("Judge errors", "/submissions?verdict=JE", view.judge_errors().count()),
                ("Open questions", "/questions", view.open_questions()),
            ],
            queue_length,
            queue: jobs.iter().filter_map(queued).collect(),
            workers: WorkerTable::of(view, &workers),
            findings: view.worker_findings(&workers),
            errors: SubmissionTable::of(view, view.judge_errors().take(MOST_ROWS)),
            outdated: all().filter(|it| view.is_outdated(it)).count(),
            out_of_time: all().filter(|it| view.is_out_of_time(it)).count(),
            has_rejudge: view.rejudge().is_some(),
            problems: view.problems(),
            history: (view.history().iter().rev().take(MOST_ROWS))
                .map(|deed| (When::date(deed.at), &*deed.words))
                .collect(),
        };
        Page::new("Admin", &dashboard)
    });
    Page { is_waiting: queue_length > 0, is_always_stale: true, ..page? }.reply(&call)
}

fn progress(job: &QueuedJob) -> String {
    let state = job.holder.as_ref().map_or("waiting".into(), |worker| format!("with {worker}"));
    let rejudge = job.is_rejudge.then(|| "rejudge".into());
    let failures = (job.failures > 0)
        .then(|| format!("after {}", counted(job.failures as usize, "judge error")));
    Vec::from_iter([state].into_iter().chain(rejudge).chain(failures)).join(", ")
}

pub async fn set_clock(call: Call) -> Answer {
    let extension = || {
        let unread =
            |_| Refusal::new("that is no length of time", "write one such as 15m, 1h or 2d");
        read_length(call.form.text("by")).map_err(unread)
    };
    call.record(|view| match call.form.text("action") {
        "start" => view.set_start(Some(view.now)),
        "extend" => view.extend(extension()?),
        "unfreeze" => view.thaw(view.now),
        "finalize" => view.finalize(),
        _ => Err(Denial::no_button()),
    })
    .await?;
    Ok(Reply::redirect("/admin?done=clock"))
}

pub async fn reload(call: Call) -> Answer {
    call.view(|view| view.check_not_final())?;
    let has_changed = problems::load(&call.server, call.username()).await?;
    Ok(Reply::redirect(if has_changed { "/admin?done=changed" } else { "/admin?done=unchanged" }))
}
