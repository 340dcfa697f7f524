//! What `serve` and `worker` say once they are up, and `copy` once it is done.

use std::net::SocketAddr;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::json::SCHEMA;
use super::layout::Page;
use super::style::{FAINT, PLAIN, STRONG, WARN, paint};
use crate::files::path::shown;
use crate::model::{ContestProblem, ContestSetup, Isolation, counted};

pub struct Started {
    pub url: String,
    pub premises: Premises,
    pub setup: ContestSetup,
    /// Such as `Ends in 1:05:09`.
    pub clock: String,
    /// Submissions whose problems have changed since they were judged.
    pub outdated: usize,
    pub join_code: Option<String>,
    /// An administrator's username.
    pub admin: String,
    /// A username, and the password that it has just been given.
    pub new_password: Option<(String, String)>,
}

/// Where a server listens, keeps things and judges.
pub struct Premises {
    pub address: SocketAddr,
    pub data: PathBuf,
    /// Without its password. `None` where it is only for this server.
    pub database: Option<String>,
    /// The page of slips, if any password was generated for `--accounts`.
    pub slips: Option<PathBuf>,
    /// `None` if it judges nothing itself.
    pub isolation: Option<Isolation>,
}

pub struct Joined {
    pub name: String,
    /// Without its password.
    pub database: String,
    pub cores: usize,
    pub isolation: Isolation,
    /// Their keys.
    pub languages: Vec<String>,
}

pub struct Copied {
    pub contest: String,
    pub accounts: usize,
    pub submissions: usize,
    /// Without its password.
    pub to: String,
}

fn label(label: &str) -> String {
    format!("  {} ", paint(FAINT, format!("{label:<10}")))
}

pub fn terminal(started: &Started) -> String {
    let Started { url, setup, admin, .. } = started;
    let mut page = Page::default();
    page.line(format!("{} is at {}", setup.rules.title, paint(STRONG, url)));
    page.gap();
    let problems = Vec::from_iter(setup.problems.iter().map(ContestProblem::name));
    page.prose(&label("problems"), PLAIN, &problems.join(", "));
    let languages =
        Vec::from_iter(setup.offered_languages.iter().map(|it| setup.language_name(it)));
    page.prose(&label("languages"), PLAIN, &languages.join(", "));
    page.line(label("clock") + &started.clock);
    page.line(match started.premises.isolation {
        Some(tier) => label("isolation") + &tier.to_string(),
        None => label("judging") + "is left to `judge worker --database`",
    });
    started.premises.database.iter().for_each(|database| page.line(label("database") + database));
    page.line(label("data") + &shown(&started.premises.data));
    started.premises.slips.iter().for_each(|path| page.line(label("slips") + &shown(path)));
    started
        .join_code
        .iter()
        .for_each(|code| page.line(label("to join") + &format!("{url}/join?code={code}")));
    page.gap();
    if let Some((username, password)) = &started.new_password {
        let [username, password] = [username, password].map(|it| paint(STRONG, it));
        page.line(format!(
            "Sign in as {username} with the password {password}. It is shown only now."
        ));
    } else {
        page.line(format!(
            "Sign in as {admin}. If the password is lost, add --new-password {admin}."
        ));
    }
    if started.outdated > 0 {
        let count = counted(started.outdated, "submission");
        let text = format!(
            "A problem has changed since {count} to it got a verdict. Rejudge at {url}/admin"
        );
        page.prose(&format!("{} ", paint(WARN, "note:")), PLAIN, &text);
    }
    if started.premises.address.ip().is_loopback()
        && *url == format!("http://{}", started.premises.address)
    {
        let port = started.premises.address.port();
        page.line(format!(
            "Only this machine can reach it. For others, add --listen 0.0.0.0:{port}."
        ));
    }
    page.line(paint(FAINT, "Ctrl-C stops it, and nothing is lost."));
    page.finish()
}

pub fn json(started: &Started) -> Value {
    let new_password = started.new_password.as_ref();
    json!({
        "schema": SCHEMA,
        "url": started.url,
        "address": started.premises.address.to_string(),
        "contest": started.setup.rules.id,
        "username": new_password.map_or(&started.admin, |(username, _)| username),
        "password": new_password.map(|(_, password)| password),
        "join_code": started.join_code,
        "data": started.premises.data.to_string_lossy(),
        "database": started.premises.database,
        "slips": started.premises.slips.as_ref().map(|path| path.to_string_lossy()),
        "isolation": started.premises.isolation,
    })
}

impl Joined {
    pub fn terminal(&self) -> String {
        let mut page = Page::default();
        page.line(format!("The worker {} judges for {}", paint(STRONG, &self.name), self.database));
        page.gap();
        page.line(label("cores") + &self.cores.to_string());
        page.prose(&label("languages"), PLAIN, &self.languages.join(", "));
        page.line(label("isolation") + &self.isolation.to_string());
        page.gap();
        page.line(paint(FAINT, "Ctrl-C stops it, and other workers take over its submissions."));
        page.finish()
    }

    pub fn json(&self) -> Value {
        let Self { name, database, cores, isolation, languages } = self;
        json!({ "schema": SCHEMA, "name": name, "database": database, "cores": cores, "isolation": isolation, "languages": languages })
    }
}

impl Copied {
    pub fn terminal(&self) -> String {
        let [accounts, submissions] =
            [counted(self.accounts, "account"), counted(self.submissions, "submission")];
        format!("Copied {}, with {accounts} and {submissions}, to {}\n", self.contest, self.to)
    }

    pub fn json(&self) -> Value {
        let Self { contest, accounts, submissions, to } = self;
        json!({ "schema": SCHEMA, "contest": contest, "accounts": accounts, "submissions": submissions, "to": to })
    }
}
