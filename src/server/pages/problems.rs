//! The first page, and each problem's page with its form.

use std::sync::Arc;

use askama::Template;

use super::frame::Page;
use super::parts::{SubmissionTable, When, problem_title};
use crate::contest::{Cell, Denial, DenialKind, Phase, Upload, View};
use crate::model::{
    ANSWERS, ByteSize, ContestProblem, ContestScoring, Feedback, Points, Refusal, length_in_words,
    problem_label, show_decimal, show_time,
};
use crate::server::call::Call;
use crate::server::problems::statement;
use crate::server::reply::{Answer, Reply, in_url};
use crate::server::submitting;

const RECENT: usize = 5;

#[derive(Template)]
#[template(path = "overview.html", config = "src/server/pages/askama.toml")]
struct Overview {
    problems: Vec<ProblemRow>,
    start: Option<When>,
    is_preview: bool,
    disqualified: Option<String>,
    recent: SubmissionTable,
    announcements: Vec<(When, String)>,
    rules: Vec<String>,
    url: String,
}

struct ProblemRow {
    label: String,
    path: String,
    title: String,
    limits: String,
    /// A class for the style sheet, and words.
    progress: Option<(&'static str, String)>,
}

#[derive(Template)]
#[template(path = "problem.html", config = "src/server/pages/askama.toml")]
struct ProblemPage {
    statement: Arc<str>,
    path: String,
    token: String,
    /// Why the reader cannot submit.
    closed: Option<Refusal>,
    languages: Vec<LanguageChoice>,
    source_limit: ByteSize,
    is_trial: bool,
    has_pdf: bool,
    recent: SubmissionTable,
}

struct LanguageChoice {
    key: String,
    label: String,
    extensions: String,
    is_selected: bool,
}

pub async fn overview(call: Call) -> Answer {
    let overview = call.view(|view| {
        let problems = view.problems().iter().zip(view.own_cells()).enumerate();
        let row = |(place, (problem, cell)): (usize, (&ContestProblem, Cell))| ProblemRow {
            label: problem_label(place),
            path: path_of(problem),
            title: problem.column.title.clone(),
            limits: limits(view, problem),
            progress: progress(view, &cell),
        };
        let announcements = view.messages().rev().filter(|it| it.message.is_for_everyone());
        Overview {
            problems: problems.map(row).collect(),
            start: view.contest.schedule.start.map(When::date),
            is_preview: view.is_admin() && view.phase() == Phase::Before,
            disqualified: view.reader.and_then(|reader| reader.disqualified.clone()),
            recent: own_submissions(view, None),
            announcements: (announcements.take(RECENT))
                .map(|it| (When::in_contest(view, it.at), it.message.text.clone()))
                .collect(),
            rules: rules(view),
            url: call.server.url.clone(),
        }
    });
    Page { is_waiting: overview.recent.is_waiting(), ..Page::new("Problems", &overview)? }
        .reply(&call)
}

fn path_of(problem: &ContestProblem) -> String {
    format!("/problems/{}", in_url(problem.name()))
}

fn limits(view: View, problem: &ContestProblem) -> String {
    let limits = format!("{}, {}", show_time(problem.time_limit), problem.memory_limit);
    match view.contest.setup.rules.scoring {
        ContestScoring::Icpc => limits,
        ContestScoring::Points => {
            format!("{limits}, {} points", show_decimal(100.0 * problem.column.weight, 2))
        }
    }
}

fn progress(view: View, cell: &Cell) -> Option<(&'static str, String)> {
    let has_points = view.contest.setup.has_points();
    Some(match cell {
        _ if cell.is_solved => ("good", "solved".into()),
        _ if cell.score > Points::NONE && has_points => ("part", format!("{} of 100", cell.score)),
        Cell { pending: 1.., .. } => ("none", "waiting".into()),
        Cell { tries: 1, .. } => ("bad", "1 try".into()),
        Cell { tries: 2.., .. } => ("bad", format!("{} tries", cell.tries)),
        _ => return None,
    })
}

fn own_submissions(view: View, problem: Option<&str>) -> SubmissionTable {
    let own = view.openable_submissions().filter(|it| view.is(&it.submission.author));
    let own = own.filter(|it| problem.is_none_or(|name| name == it.submission.problem));
    SubmissionTable::of(view, own.take(RECENT))
}

fn rules(view: View) -> Vec<String> {
    let rules = &view.contest.setup.rules;
    let scoring = match rules.scoring {
        ContestScoring::Icpc => format!(
            "The most problems solved wins, and then the least time. Each rejected try at a problem \
             that you then solve adds {}. A compile error adds nothing.",
            length_in_words(rules.penalty)
        ),
        ContestScoring::Points => "Your best submission to each problem counts.".into(),
    };
    let feedback = match rules.feedback {
        Feedback::All => "You see the cases on which a submission fails, and why.",
        Feedback::Samples => {
            "You see how a submission does on the samples. The other cases are secret."
        }
        Feedback::Verdict => "You see only the verdict of a submission.",
    };
    let freeze = view.contest.schedule.freeze_length().filter(|_| view.sees_scoreboard());
    let freeze =
        freeze.map(|it| format!("The scoreboard freezes {} before the end.", length_in_words(it)));
    [scoring, feedback.into()].into_iter().chain(freeze).collect()
}

pub async fn page(call: Call) -> Answer {
    let name = call.parameter("name");
    let problem = call.view(|view| view.problem(name).map(|(_, problem)| problem.clone()));
    let problem = problem.ok_or_else(|| Denial::no_such("problem"))?;
    let statement = statement(&call.server, problem.statement).await?;
    let (title, page) = call.view(|view| {
        let page = ProblemPage {
            statement,
            has_pdf: problem.pdf.is_some(),
            path: path_of(&problem),
            token: call.caller.form_token(),
            closed: view.check_may_submit().err().map(|denial| denial.refusal),
            languages: languages(view, &problem),
            source_limit: view.contest.setup.rules.source_limit,
            is_trial: view.is_admin(),
            recent: own_submissions(view, Some(name)),
        };
        (problem_title(view, name), page)
    });
    Page { is_waiting: page.recent.is_waiting(), ..Page::new(title, &page)? }.reply(&call)
}

pub async fn pdf(call: Call) -> Answer {
    let pdf = call.view(|view| {
        view.problem(call.parameter("name")).and_then(|(place, it)| Some((place, it.pdf?)))
    });
    let (place, digest) = pdf.ok_or_else(|| Denial::no_such("file"))?;
    let reply = Reply::of("application/pdf", call.server.database().blob(digest).await?);
    Ok(reply.saved_as(&format!("{}.pdf", problem_label(place))))
}

/// That of the reader's last submission is selected.
fn languages(view: View, problem: &ContestProblem) -> Vec<LanguageChoice> {
    let setup = &view.contest.setup;
    let last = view.openable_submissions().find(|it| view.is(&it.submission.author));
    let keys = setup.offered_languages.iter().map(String::as_str);
    let choice = |key: &str| LanguageChoice {
        key: key.into(),
        label: setup.language_name(key).into(),
        extensions: setup.languages.get(key).map(|it| it.extensions.join(" ")).unwrap_or_default(),
        is_selected: last.is_some_and(|last| last.submission.language == key),
    };
    keys.chain(problem.submission_rules.takes_answers.then_some(ANSWERS)).map(choice).collect()
}

pub async fn submit(call: Call) -> Answer {
    let pasted = call.form.text("source");
    let file = match call.form.file("file") {
        Some(_) if !pasted.trim().is_empty() => {
            let what = "there is both a file and a pasted source";
            return Err(DenialKind::Invalid.because(what, "send one of the two").into());
        }
        Some(file) => (file.file_name.clone(), file.bytes.to_vec()),
        // A browser sends CRLF, whatever was pasted.
        None => (String::new(), pasted.replace("\r\n", "\n").into_bytes()),
    };
    let language = call.form.given("language").map(Into::into);
    let upload = Upload { language, entry_point: None, files: vec![file] };
    let id = submitting::submit(&call, call.parameter("name"), upload).await?.id;
    Ok(Reply::redirect(&format!("/submissions/{id}")))
}
