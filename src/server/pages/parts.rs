//! Pieces that several pages have.

use std::fmt;
use std::time::Duration;

use askama::Template;
use askama::filters::HtmlSafe;

use crate::contest::{Outcome, Submitted, View};
use crate::model::{Moment, Points, Verdict, problem_label, show_length};
use crate::report::grading::verdict_class;
use crate::server::form::Form;
use crate::server::reply::in_url;

const PAGE_SIZE: usize = 100;
/// In a longer contest, the date says more than the time since the start.
const SHORT_CONTEST: Duration = Duration::from_secs(24 * 60 * 60);

/// A moment on the contest's clock, or else as a date, which the script puts in the reader's zone.
pub struct When {
    moment: Moment,
    elapsed: Option<Duration>,
}

impl When {
    pub fn in_contest(view: View, moment: Moment) -> Self {
        let schedule = &view.contest.schedule;
        let is_short = schedule.duration.is_some_and(|length| length <= SHORT_CONTEST);
        let start = schedule.start.filter(|_| is_short && schedule.includes(moment));
        Self { moment, elapsed: start.map(|start| moment.since(start)) }
    }

    pub fn date(moment: Moment) -> Self {
        Self { moment, elapsed: None }
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (iso, date) = (self.moment.iso(), self.moment.shown());
        match self.elapsed.map(show_length) {
            Some(elapsed) => write!(f, r#"<time datetime="{iso}" title="{date}">{elapsed}</time>"#),
            None => write!(f, r#"<time datetime="{iso}" data-local>{date}</time>"#),
        }
    }
}

impl HtmlSafe for When {}

/// A verdict, with its score where that counts.
pub struct Badge {
    class: &'static str,
    text: String,
}

impl Badge {
    pub fn of(view: View, outcome: Option<&Outcome>) -> Self {
        let Some(&Outcome { verdict, score, .. }) = outcome else {
            return Self { class: "none", text: "waiting".into() };
        };
        let has_points = view.contest.setup.has_points();
        let points = score.filter(|_| has_points && verdict != Verdict::CompileError);
        let points = points.map(|score| format!(" · {}", Points::new(score))).unwrap_or_default();
        let class = verdict_class(verdict, score.unwrap_or_default());
        Self { class, text: format!("{}{points}", verdict.words()) }
    }
}

impl fmt::Display for Badge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<span class="badge {}">{}</span>"#, self.class, self.text)
    }
}

impl HtmlSafe for Badge {}

/// Such as `A. N queens`.
pub fn problem_title(view: View, name: &str) -> String {
    let titled = view.problem(name).map(|(place, it)| (problem_label(place), &it.column.title));
    titled.map_or_else(|| name.into(), |(label, title)| format!("{label}. {title}"))
}

pub struct SubmissionRow {
    pub id: u64,
    pub when: When,
    pub author: String,
    pub username: String,
    pub problem: String,
    pub language: String,
    pub badge: Badge,
    pub is_waiting: bool,
    pub is_out_of_time: bool,
}

impl SubmissionRow {
    pub fn of(view: View, submitted: &Submitted) -> Self {
        let (submission, outcome) = (&submitted.submission, view.outcome(submitted));
        Self {
            id: submission.id,
            when: When::in_contest(view, submission.arrived),
            author: view.contest.name_of(&submission.author),
            username: submission.author.clone(),
            problem: problem_title(view, &submission.problem),
            language: view.contest.setup.language_name(&submission.language).into(),
            badge: Badge::of(view, outcome),
            is_waiting: outcome.is_none(),
            is_out_of_time: view.is_out_of_time(submitted),
        }
    }
}

#[derive(Template)]
#[template(path = "submission_table.html", config = "src/server/pages/askama.toml")]
pub struct SubmissionTable {
    pub rows: Vec<SubmissionRow>,
    shows_authors: bool,
}

impl SubmissionTable {
    pub fn of<'a>(view: View, submissions: impl IntoIterator<Item = &'a Submitted>) -> Self {
        let rows = submissions.into_iter().map(|it| SubmissionRow::of(view, it)).collect();
        Self { rows, shows_authors: view.is_admin() }
    }

    pub fn is_waiting(&self) -> bool {
        self.rows.iter().any(|row| row.is_waiting)
    }
}

/// The links between the pages of a long list.
#[derive(Template)]
#[template(path = "pager.html", config = "src/server/pages/askama.toml")]
pub struct Pager {
    number: usize,
    count: usize,
    /// The rest of the query, ending in `&` unless it is empty.
    query: String,
}

impl Pager {
    /// With the items on the page that the query asks for.
    pub fn of<'a, T>(query: &Form, items: &'a [T]) -> (Self, &'a [T]) {
        let count = items.len().div_ceil(PAGE_SIZE).max(1);
        let number = (query.number("page").unwrap_or(1) as usize).clamp(1, count);
        let rest = query.pairs().filter(|(name, _)| !["page", "done"].contains(name));
        let query =
            rest.map(|(name, value)| format!("{}={}&", in_url(name), in_url(value))).collect();
        (Self { number, count, query }, items.chunks(PAGE_SIZE).nth(number - 1).unwrap_or_default())
    }
}
