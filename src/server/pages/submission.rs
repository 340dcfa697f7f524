//! One submission: its verdict, as much of its report as the reader may see, and its source.

use askama::Template;

use super::frame::Page;
use super::parts::{Badge, SubmissionRow, When};
use crate::contest::{Denial, Outcome, Submission, Submitted, View, mark_of};
use crate::files::text;
use crate::model::{
    CaseResult, ContestProblem, ContestScoring, Fault, Feedback, RunReport, Step, Usage, Verdict,
};
use crate::report::grading::{Listing, ProblemSection, Reader, verdict_class};
use crate::server::call::Call;
use crate::server::reply::{Answer, in_url};

#[derive(Template)]
#[template(path = "submission.html", config = "src/server/pages/askama.toml")]
struct SubmissionPage {
    row: SubmissionRow,
    problem_path: String,
    /// Already HTML.
    report: Option<String>,
    is_judge_error: bool,
    /// What the reader is not shown.
    secrecy: Option<&'static str>,
    listings: Vec<Listing>,
    /// For administrators.
    inquiry: Option<Inquiry>,
}

struct Inquiry {
    token: String,
    is_outdated: bool,
    judgements: Vec<JudgementRow>,
    cases: Vec<CaseResult>,
}

struct JudgementRow {
    /// The query that shows its report.
    query: String,
    when: When,
    badge: Badge,
    worker: String,
    standing: &'static str,
    is_shown: bool,
}

/// What the page needs of the contest, so that no lock is held while the database is read.
struct Found {
    submission: Submission,
    problem: ContestProblem,
    shown: Option<Outcome>,
    reader: Reader,
    scoring: ContestScoring,
}

pub async fn page(call: Call) -> Answer {
    let found = call.view(|view| find(&call, view));
    let (found, row, mut inquiry) = found.ok_or_else(|| Denial::no_such("submission"))?;
    let database = call.server.database();
    let mut listings = Vec::new();
    for file in found.submission.files.chunks(1) {
        let bytes = database.blob(file[0].digest).await?;
        listings.extend(text::of_sources(file, &|_| Ok(bytes.clone()))?.iter().map(Listing::of));
    }
    let mut report = None;
    if let Some(outcome) = &found.shown {
        let whole = database.report(outcome.report).await?;
        inquiry.iter_mut().for_each(|inquiry| inquiry.cases = whole.cases.clone());
        report = Some(section(&found, outcome, whole)?);
    }
    let verdict = found.shown.as_ref().map(|outcome| outcome.verdict);
    let has_run = verdict.is_some_and(Verdict::is_failed_run);
    let page = SubmissionPage {
        problem_path: format!("/problems/{}", in_url(&found.submission.problem)),
        report,
        is_judge_error: verdict == Some(Verdict::JudgeError),
        secrecy: match found.reader {
            Reader::Contestant(Feedback::Samples) if has_run => {
                Some("Only the samples are shown. The verdict comes from the secret cases too.")
            }
            Reader::Contestant(Feedback::Verdict) if has_run => Some("Only the verdict is shown."),
            _ => None,
        },
        row,
        listings,
        inquiry,
    };
    let title = format!("{} #{}", verdict.map_or("Waiting", Verdict::code), page.row.id);
    Page { is_waiting: page.row.is_waiting, ..Page::new(title, &page)? }.reply(&call)
}

fn find(call: &Call, view: View) -> Option<(Found, SubmissionRow, Option<Inquiry>)> {
    let submitted = view.open(call.id())?;
    let (_, problem) = view.problem(&submitted.submission.problem)?;
    let mut found = Found {
        submission: submitted.submission.clone(),
        problem: problem.clone(),
        shown: view.outcome(submitted).cloned(),
        reader: if view.is_admin() {
            Reader::Teacher
        } else {
            Reader::Contestant(problem.feedback)
        },
        scoring: view.contest.setup.rules.scoring,
    };
    let inquiry = view.is_admin().then(|| Inquiry {
        token: call.caller.form_token(),
        is_outdated: view.is_outdated(submitted),
        judgements: judgements(view, submitted, call.query.text("judgement"), &mut found.shown),
        cases: Vec::new(),
    });
    Some((found, SubmissionRow::of(view, submitted), inquiry))
}

/// Each that has counted, and that of an open rejudge. The `chosen` one replaces `shown`.
fn judgements(
    view: View,
    submitted: &Submitted,
    chosen: &str,
    shown: &mut Option<Outcome>,
) -> Vec<JudgementRow> {
    let counted = view.judgements_of(submitted).map(|judgement| {
        let standing = if judgement.is_current { "counts" } else { "replaced" };
        (judgement.id.to_string(), &judgement.outcome, standing, judgement.is_current)
    });
    let proposed =
        view.rejudge().and_then(|it| it.outcomes.get(&submitted.submission.id)?.as_ref());
    let proposed = proposed.map(|outcome| ("proposed".into(), outcome, "not applied yet", false));
    let all = Vec::from_iter(counted.chain(proposed));
    let is_chosen = all.iter().any(|(key, ..)| key == chosen);
    let row = |(key, outcome, standing, is_current): (String, &Outcome, _, bool)| {
        let is_shown = if is_chosen { key == chosen } else { is_current };
        if is_shown {
            *shown = Some(outcome.clone());
        }
        JudgementRow {
            query: format!("?judgement={key}"),
            when: When::date(outcome.ended),
            badge: Badge::of(view, Some(outcome)),
            worker: outcome.worker.clone(),
            standing,
            is_shown,
        }
    };
    all.into_iter().map(row).collect()
}

/// As a feedback page of `grade` has it.
fn section(found: &Found, outcome: &Outcome, report: RunReport) -> Result<String, Fault> {
    let Found { submission, problem, reader, scoring, .. } = found;
    let mark = mark_of(submission, outcome);
    let mut section = ProblemSection::new(&problem.column, &mark, report, *reader, Some(*scoring));
    if *scoring == ContestScoring::Icpc {
        section.score.clear();
    }
    section.render().step("write the page")
}

impl SubmissionPage {
    fn class_of(case: &CaseResult) -> &'static str {
        verdict_class(case.verdict, case.score.unwrap_or_default())
    }

    fn cost_of(case: &CaseResult) -> String {
        case.usage.map(Usage::cost).unwrap_or_default()
    }
}
