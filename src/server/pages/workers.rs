//! The workers, as a part of the administrator's page.

use askama::Template;

use crate::contest::{View, WorkerStatus};
use crate::model::{length_in_words, show_time};

#[derive(Template)]
#[template(path = "workers.html", config = "src/server/pages/askama.toml")]
pub struct WorkerTable<'a> {
    rows: Vec<WorkerRow<'a>>,
}

struct WorkerRow<'a> {
    status: &'a WorkerStatus,
    speed: String,
    benchmark: String,
    last_sign: String,
    /// Each offered language that it has, with its version.
    compilers: Vec<(&'a str, &'a str)>,
}

impl<'a> WorkerTable<'a> {
    pub fn of(view: View<'a>, workers: &'a [WorkerStatus]) -> Self {
        let setup = &view.contest.setup;
        let row = |status: &'a WorkerStatus| {
            let version = |key: &'a String| {
                Some((setup.language_name(key), &**status.profile.compilers.get(key)?))
            };
            WorkerRow {
                status,
                speed: format!("{:.0}%", 100.0 * status.speed_among(workers)),
                benchmark: show_time(status.profile.benchmark),
                last_sign: match status.silence.as_secs() {
                    0 => "just now".into(),
                    _ => format!("{} ago", length_in_words(status.silence)),
                },
                compilers: setup.offered_languages.iter().filter_map(version).collect(),
            }
        };
        Self { rows: workers.iter().map(row).collect() }
    }
}
