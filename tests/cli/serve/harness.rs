//! Starts and stops a server.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use super::client::Client;
use crate::support::TestEnv;

pub struct Served {
    process: Child,
    pub url: String,
    /// What it printed.
    pub started: Value,
}

impl Served {
    /// With the accounts in `accounts.csv`.
    pub fn start(env: &TestEnv) -> Self {
        Self::with(env, &["--accounts", "accounts.csv"])
    }

    pub fn with(env: &TestEnv, args: &[&str]) -> Self {
        Self::of(env, env.process(&[]), args)
    }

    /// `judge` is a command that starts the judge with the arguments that are added to it.
    pub fn of(env: &TestEnv, mut judge: Command, args: &[&str]) -> Self {
        judge.args(["serve", "--format", "json"]).args(args);
        if !args.contains(&"--listen") {
            judge.args(["--listen", "127.0.0.1:0"]);
        }
        let log = File::options().create(true).append(true).open(env.beside("serve.log")).unwrap();
        let mut process =
            judge.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let mut served = Self { process, url: String::new(), started: Value::Null };
        served.started =
            serde_json::from_str(&line).unwrap_or_else(|_| panic!("{}", Self::log(env)));
        served.url = format!("http://{}", served.address());
        served
    }

    /// The stderr of every server that this environment has had.
    pub fn log(env: &TestEnv) -> String {
        fs::read_to_string(env.beside("serve.log")).unwrap()
    }

    pub fn address(&self) -> &str {
        self.started["address"].as_str().unwrap()
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// All that its database has on the disk.
    pub fn stored_bytes(&self, env: &TestEnv) -> Vec<u8> {
        let file = |name| fs::read(env.path("judge-data/cup").join(name)).unwrap();
        ["contest.sqlite", "contest.sqlite-wal"].map(file).concat()
    }

    pub fn anonymous(&self) -> Client {
        Client::new(&self.url, self.started["contest"].as_str().unwrap())
    }

    /// For the API alone. Each test account's password follows from its username.
    pub fn api_user(&self, username: &str) -> Client {
        self.anonymous().with_password(username, &format!("{username}-pass"))
    }

    /// For the pages too.
    pub fn user(&self, username: &str) -> Client {
        self.api_user(username).signed_in()
    }
}

impl Drop for Served {
    /// With SIGKILL, so every test's restart is after a crash.
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The time allowed is only there to end a test that would hang.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(240), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// On the database of the contest `cup`, while no server runs.
pub fn run_sql(env: &TestEnv, sql: &str) {
    sqlx::any::install_default_drivers();
    let url = format!("sqlite:{}?mode=rwc", env.path("judge-data/cup/contest.sqlite").display());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let mut connection = AnyConnection::connect(&url).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    });
}
