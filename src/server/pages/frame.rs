//! What surrounds every page, and the files that pages load.

use std::sync::LazyLock;
use std::time::Duration;

use askama::Template;
use hyper::header::CACHE_CONTROL;

use crate::contest::{Account, Denial, Message, Phase, View};
use crate::model::{Digest, Fault, Moment, Step, clip, show_length};
use crate::report::grading::STYLE_SHEET;
use crate::report::problems::MATH_STYLE_SHEET;
use crate::server::call::{Call, Caller};
use crate::server::reply::{Answer, HTML, Reply};

/// For so long, the judges' last message stands at the top of every page.
const NEWS_TIME: Duration = Duration::from_secs(10 * 60);
const SCRIPT: &str = include_str!("templates/site.js");
const ICON: &str = include_str!("templates/icon.svg");
pub static STYLES: LazyLock<String> =
    LazyLock::new(|| [STYLE_SHEET, MATH_STYLE_SHEET, include_str!("templates/site.css")].concat());
/// In their addresses, so that a browser may keep them for good.
static ASSETS_VERSION: LazyLock<Digest> = LazyLock::new(|| Digest::of(&(SCRIPT, ICON, &*STYLES)));

/// What a form's redirect may say, by its `done`. So no link can put words on a page.
const NOTICES: [(&str, &str); 7] = [
    ("sent", "Sent."),
    ("clock", "The clock is set."),
    ("changed", "The problems and the rules are loaded again. New submissions are judged by them."),
    ("unchanged", "Nothing has changed in judge.toml or in the problems."),
    ("applied", "The new verdicts count now."),
    ("cancelled", "The rejudge is cancelled, and no verdict has changed."),
    ("saved", "Saved."),
];

pub struct Page {
    pub title: String,
    /// Already HTML.
    pub body: String,
    /// It shows a submission that has no verdict yet, so it asks for news often.
    pub is_waiting: bool,
    /// It shows what changes with no entry in the journal, so no pulse can tell that it is fresh.
    pub is_always_stale: bool,
    pub is_wide: bool,
    /// The query that asks for its pulse, and what that adds to the reader's own.
    pub scoreboard: Option<(&'static str, Digest)>,
}

#[derive(Template)]
#[template(path = "frame.html", config = "src/server/pages/askama.toml")]
struct Frame<'a> {
    page: &'a Page,
    contest: &'a str,
    reader: Option<&'a Account>,
    token: String,
    links: Vec<Link>,
    clock: Clock,
    now: Moment,
    /// Empty for a page that is not kept fresh.
    pulse: String,
    notice: Option<&'static str>,
    news: Option<String>,
    version: Digest,
}

struct Link {
    path: &'static str,
    label: &'static str,
    /// Of things there that need the reader.
    count: usize,
    is_current: bool,
}

struct Clock {
    words: &'static str,
    /// What it counts down to, and how long that is from now.
    until: Option<(Moment, String)>,
    is_frozen: bool,
}

impl Clock {
    fn of(view: View) -> Self {
        let schedule = &view.contest.schedule;
        let (words, until) = match (view.phase(), schedule.start, schedule.end()) {
            (Phase::Before, None, _) => ("Not started", None),
            (Phase::Before, start, _) => ("Starts in", start),
            (Phase::Running, _, None) => ("Open", None),
            (Phase::Running, _, end) => ("Ends in", end),
            (Phase::Over, ..) if view.milestones.finalized.is_some() => ("Final", None),
            (Phase::Over, ..) => ("Over", None),
        };
        let until = until.map(|moment| (moment, show_length(moment.since(view.now))));
        Self { words, until, is_frozen: view.milestones.hidden_since().is_some() }
    }
}

/// Such as `Ends in 1:05:09`.
pub fn clock_in_words(view: View) -> String {
    let Clock { words, until, .. } = Clock::of(view);
    until.map_or(words.into(), |(_, left)| format!("{words} {left}"))
}

impl Page {
    pub fn new(title: impl Into<String>, body: &impl Template) -> Result<Self, Fault> {
        let body = body.render().step("write the page")?;
        Ok(Self {
            title: title.into(),
            body,
            is_waiting: false,
            is_always_stale: false,
            is_wide: false,
            scoreboard: None,
        })
    }

    /// The script keeps it fresh, by getting its address again.
    pub fn reply(self, call: &Call) -> Answer {
        let notice = NOTICES.iter().find(|(key, _)| *key == call.query.text("done"));
        let more = match self.scoreboard {
            _ if self.is_always_stale => "stale".into(),
            Some((_, digest)) => digest.to_string(),
            None => String::new(),
        };
        call.view(|view| {
            let is_live = view.reader.is_some() || self.scoreboard.is_some();
            let pulse = if is_live { format!("{}{more}", call.pulse) } else { String::new() };
            let frame = self.frame(view, &call.caller, &call.path);
            Frame { pulse, notice: notice.map(|(_, words)| *words), ..frame }.reply()
        })
    }

    /// For the answer to a form, and for an error.
    pub fn still_reply(self, view: View, caller: &Caller, path: &str) -> Answer {
        self.frame(view, caller, path).reply()
    }

    fn frame<'a>(&'a self, view: View<'a>, caller: &Caller, path: &str) -> Frame<'a> {
        let is_from_judges = |message: &Message| message.from_team.is_none() && !view.is_admin();
        let recent = view.messages().rev().take_while(|it| view.now.since(it.at) < NEWS_TIME);
        let news = recent.map(|posted| &posted.message).find(|it| is_from_judges(it));
        Frame {
            page: self,
            contest: &view.contest.setup.rules.title,
            reader: view.reader.map(|reader| &reader.account),
            token: caller.form_token(),
            links: links(view, path),
            clock: Clock::of(view),
            now: view.now,
            pulse: String::new(),
            notice: None,
            news: news
                .filter(|_| path != "/questions")
                .map(|it| clip(&it.text.replace('\n', " "), 200)),
            version: *ASSETS_VERSION,
        }
    }
}

impl Frame<'_> {
    fn reply(&self) -> Answer {
        Ok(Reply::of(HTML, self.render().step("write the page")?))
    }
}

fn links(view: View, current: &str) -> Vec<Link> {
    let (is_signed_in, is_admin) = (view.reader.is_some(), view.is_admin());
    let (mut questions, mut errors) = (0, 0);
    if is_admin {
        questions = view.open_questions();
        errors = view.judge_errors().count();
    }
    let all = [
        ("/", "Problems", 0, is_signed_in),
        ("/submissions", "Submissions", 0, is_signed_in),
        ("/scoreboard", "Scoreboard", 0, view.sees_scoreboard()),
        ("/questions", "Questions", questions, is_signed_in),
        ("/admin", "Admin", errors, is_admin),
        ("/admin/accounts", "Accounts", 0, is_admin),
        ("/sign-in", "Sign in", 0, !is_signed_in),
    ];
    let within = all.iter().map(|it| it.0).filter(|path| current.starts_with(path));
    let section = within.max_by_key(|path| path.len());
    let link = |(path, label, count, is_shown): (_, _, _, bool)| {
        is_shown.then_some(Link { path, label, count, is_current: Some(path) == section })
    };
    all.into_iter().filter_map(link).collect()
}

pub async fn asset(call: Call) -> Answer {
    let (media_type, text) = match call.parameter("name") {
        "site.css" => ("text/css; charset=utf-8", STYLES.as_str()),
        "site.js" => ("text/javascript; charset=utf-8", SCRIPT),
        "icon.svg" => ("image/svg+xml", ICON),
        _ => return Err(Denial::no_such("file").into()),
    };
    Ok(Reply::of(media_type, text).with(CACHE_CONTROL, "public, max-age=31536000, immutable"))
}
