//! The list of a team's submissions, or of everyone's.

use askama::Template;

use super::frame::Page;
use super::parts::{Pager, SubmissionTable};
use crate::contest::Submitted;
use crate::model::{ContestProblem, Verdict, problem_label};
use crate::server::call::Call;
use crate::server::form::Form;
use crate::server::reply::Answer;

const WAITING: &str = "waiting";

#[derive(Template)]
#[template(path = "submissions.html", config = "src/server/pages/askama.toml")]
struct List<'a> {
    table: SubmissionTable,
    pager: Pager,
    filter: &'a Form,
    problems: &'a [ContestProblem],
    is_admin: bool,
    has_any: bool,
}

pub async fn list(call: Call) -> Answer {
    let [team, problem, verdict] =
        ["team", "problem", "verdict"].map(|name| call.query.given(name));
    let page = call.view(|view| {
        let is_wanted = |submitted @ Submitted { submission, .. }: &&Submitted| {
            let code = view.outcome(submitted).map_or(WAITING, |outcome| outcome.verdict.code());
            team.is_none_or(|team| team.trim().eq_ignore_ascii_case(&submission.author))
                && problem.is_none_or(|problem| problem == submission.problem)
                && verdict.is_none_or(|verdict| verdict == code)
        };
        let wanted = Vec::from_iter(view.openable_submissions().filter(is_wanted));
        let (pager, shown) = Pager::of(&call.query, &wanted);
        let list = List {
            table: SubmissionTable::of(view, shown.iter().copied()),
            pager,
            filter: &call.query,
            problems: view.problems(),
            is_admin: view.is_admin(),
            has_any: view.openable_submissions().next().is_some(),
        };
        Page::new("Submissions", &list)
            .map(|page| Page { is_waiting: list.table.is_waiting(), ..page })
    });
    page?.reply(&call)
}
