//! `judge submit`.

use std::path::PathBuf;

use serde_json::json;

use super::options::{Confining, Global, TextOrJson};
use super::output::{self, Exit};
use super::{bar, prompt};
use crate::client::{self, Api, Credentials, Receipt, ServerAddress};
use crate::engine::contest::files_to_submit;
use crate::model::{Error, Refusal, RunReport, Step};
use crate::report::json::{self, SCHEMA};
use crate::report::terminal;

const PASSWORD_VARIABLE: &str = "JUDGE_PASSWORD";
const EXAMPLES: &str = "\
Examples:
  judge submit knight.cpp --server http://192.168.1.20:8080
  judge submit main.py -p B --server https://judge.example.org --user team7

It asks for the password, unless JUDGE_PASSWORD holds it. The exit code is as for `judge run`.";

/// Send a source to a contest, and show its verdict
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A source, which brings the files that `judge run` builds it with; or a zip
    source: PathBuf,
    /// The address of the `judge serve`
    #[arg(long, value_name = "URL", env = "JUDGE_SERVER", hide_env_values = true)]
    server: ServerAddress,
    /// The problem's name or letter [default: what the source is named for]
    #[arg(short, long, value_name = "PROBLEM")]
    problem: Option<String>,
    /// Your username [default: it asks]
    #[arg(short, long, value_name = "USERNAME", env = "JUDGE_USER")]
    user: Option<String>,
    /// End once the server has saved it
    #[arg(long)]
    no_wait: bool,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub(super) fn execute(args: Args, global: &Global) -> Result<Exit, Error> {
    let Args { source, server, problem, user, no_wait, format } = args;
    let mut setup = Confining::default().setup(global)?;
    setup.build.is_users_own = true;
    let parcel = client::parcel(&source, files_to_submit(&setup, &source)?)?;
    let api = Api::new(server.url.clone(), &credentials(server, user)?);
    let receipt = client::submit(&api, &source, &parcel, problem.as_deref())?;
    let Receipt { id, problem, url, .. } = &receipt;
    output::say(&format!("Submission #{id} to {problem} is saved: {url}"));
    let mut report = None;
    if !no_wait {
        bar::begin("Waiting for the verdict", None);
        let arrived = client::report(&api, &receipt);
        bar::clear();
        report = Some(arrived?);
    }
    report.iter_mut().for_each(RunReport::note_smallest_failure);
    match (format, &report) {
        (TextOrJson::Human, None) => {}
        (TextOrJson::Human, Some(report)) => output::print(&terminal::submitted(report))?,
        (TextOrJson::Json, _) => {
            let run = report.as_ref().map(|report| serde_json::to_value(json::run(report)));
            let bare = json!({ "schema": SCHEMA, "problem": problem });
            let mut object = run.transpose().step("write the report")?.unwrap_or(bare);
            (object["submission"], object["url"]) = (json!(id), json!(url));
            output::print_json(&object)?;
        }
    }
    Ok(report.map_or(Exit::Success, |report| report.verdict.into()))
}

fn credentials(server: ServerAddress, user: Option<String>) -> Result<Credentials, Refusal> {
    let is_for_user = user.is_none() || user == server.username;
    let username = user.or(server.username).or_else(|| prompt::ask("Username:"));
    let username =
        username.ok_or_else(|| Refusal::new("no username is given", "add --user NAME"))?;
    let password =
        (server.password.filter(|_| is_for_user).or(std::env::var(PASSWORD_VARIABLE).ok()))
            .or_else(|| prompt::ask_secretly("Password:"));
    let missing =
        || Refusal::new("no password is given", format!("type it, or set {PASSWORD_VARIABLE}"));
    Ok(Credentials { username, password: password.ok_or_else(missing)? })
}
