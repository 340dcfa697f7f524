//! Starts and stops servers and workers.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::client::Client;
use super::database;
use crate::support::TestEnv;

/// A server or a worker.
pub struct Service {
    process: Child,
    /// What it printed.
    pub started: Value,
}

pub struct Served {
    service: Service,
    pub url: String,
}

impl Service {
    /// It returns once that is up.
    pub fn start(env: &TestEnv, mut command: Command) -> Self {
        let log = File::options().create(true).append(true).open(env.beside("serve.log")).unwrap();
        command.args(["--format", "json"]).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log);
        let mut service = Self { process: command.spawn().unwrap(), started: Value::Null };
        let mut line = String::new();
        BufReader::new(service.process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        service.started =
            serde_json::from_str(&line).unwrap_or_else(|_| panic!("{}", Served::log(env)));
        service
    }

    /// With one core, in a folder that has no problems.
    pub fn worker(env: &TestEnv, args: &[&str]) -> Self {
        Self::start(env, Self::worker_command(env, args))
    }

    pub fn worker_command(env: &TestEnv, args: &[&str]) -> Command {
        let mut command = env.process(&[&["worker", "-j", "1"], args].concat());
        command.current_dir(env.beside("home")).env("JUDGE_DATABASE", database::address(env));
        command
    }

    /// Of a worker.
    pub fn name(&self) -> &str {
        self.started["name"].as_str().unwrap()
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    /// With SIGTERM, and it returns once the process has ended.
    pub fn stop(mut self) {
        self.signal(Signal::TERM);
        self.process.wait().unwrap();
    }
}

impl Deref for Served {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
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
        judge.arg("serve").args(args).envs(database::chosen(env).map(|it| ("JUDGE_DATABASE", it)));
        if !args.contains(&"--listen") {
            judge.args(["--listen", "127.0.0.1:0"]);
        }
        let service = Service::start(env, judge);
        Self { url: format!("http://{}", service.started["address"].as_str().unwrap()), service }
    }

    /// As [`Self::start`], but it leaves judging to workers.
    pub fn without_worker(env: &TestEnv) -> Self {
        Self::with(env, &["--accounts", "accounts.csv", "-j", "0"])
    }

    /// The stderr of every server and worker that this environment has had.
    pub fn log(env: &TestEnv) -> String {
        fs::read_to_string(env.beside("serve.log")).unwrap()
    }

    pub fn address(&self) -> &str {
        self.started["address"].as_str().unwrap()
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

impl Drop for Service {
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
