//! A contest to measure, and what is submitted to it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use serde_json::Value;

use crate::measuring::{PROGRAMS, repository};
use crate::serve::client::Client;
use crate::serve::database::{self, Cluster};
use crate::serve::harness::Served;
use crate::support::TestEnv;

#[derive(Clone, Copy)]
pub enum Store<'a> {
    Sqlite,
    Postgres(&'a Cluster),
}

impl fmt::Display for Store<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if let Self::Sqlite = self { "SQLite" } else { "PostgreSQL" })
    }
}

pub struct Entry {
    pub problem: &'static str,
    pub source: String,
    pub verdict: &'static str,
}

impl Entry {
    /// A comment of its own keeps it out of the cache.
    pub fn new(problem: &'static str, source: &str, verdict: &'static str) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        Self {
            problem,
            source: format!("{source}// {}\n", MADE.fetch_add(1, Ordering::Relaxed)),
            verdict,
        }
    }

    /// The programs of the grading benchmark, in turn.
    pub fn built_in(number: usize) -> Self {
        let (problem, file, verdict) = PROGRAMS[number % PROGRAMS.len()];
        let source = fs::read_to_string(repository(&format!("cases/{problem}/submissions/{file}")));
        Self::new(problem, &source.unwrap(), verdict)
    }
}

/// It began three hours ago. Beside the built-in problems it has `own`, each with one case.
pub fn contest(store: Store, scoring: &str, teams: usize, own: &[&str]) -> TestEnv {
    let env = TestEnv::new();
    match store {
        Store::Sqlite => database::choose_sqlite(&env),
        Store::Postgres(cluster) => database::choose(&env, &database::create(&cluster.url)),
    }
    let start =
        jiff::Timestamp::from_second(jiff::Timestamp::now().as_second() - 3 * 3600).unwrap();
    let mut settings = format!(
        "version = 1\n[contest]\nid = 'cup'\nproblems = {:?}\nscoring = '{scoring}'\nlanguages = ['c']
        start = '{start}'\nduration = '5h'\nsubmissions_per_minute = 1000\n",
        [&["queens", "knight"], own].concat()
    );
    for name in own {
        settings += &format!("[problems.{name}]\n");
        env.write(format!("cases/{name}/secret/1.in"), "1\n");
        env.write(format!("cases/{name}/secret/1.out"), "done\n");
    }
    env.write("judge.toml", settings);
    let accounts = String::from_iter((0..teams).map(|team| format!("t{team},,t{team}-pass\n")));
    env.write("accounts.csv", format!("username,role,password\nboss,admin,boss-pass\n{accounts}"));
    env
}

/// Each has had its password checked once, as any has in a contest.
pub fn teams(served: &Served, count: usize) -> Vec<Client> {
    let teams = Vec::from_iter((0..count).map(|team| served.api_user(&format!("t{team}"))));
    teams.iter().for_each(|team| drop(team.api("account")));
    teams
}

/// Reads the feed up to its next judgement.
pub fn next_judgement(feed: &mut impl Iterator<Item = Value>) -> Value {
    feed.find(|event| event["type"] == "judgements").expect("the feed ended")["data"].clone()
}

/// An administrator's feed of what happens from now on.
pub fn feed_from_now(served: &Served) -> impl Iterator<Item = Value> + use<> {
    let boss = served.api_user("boss");
    let last = boss.feed("?stream=false").last().unwrap();
    boss.feed(&format!("?since_token={}", last["token"].as_str().unwrap()))
}

/// All teams send their shares at once. Gives the time until the last verdict has reached a client.
pub fn judge_all(served: &Served, teams: &[Client], entries: &[Entry]) -> Duration {
    let (mut feed, began) = (feed_from_now(served), Instant::now());
    let (sent, judgements) = thread::scope(|scope| {
        let share = |(first, team): (usize, _)| {
            let own = entries.iter().skip(first).step_by(teams.len());
            let send = move |it: &Entry| (Client::submit(team, it.problem, &it.source), it.verdict);
            scope.spawn(move || Vec::from_iter(own.map(send)))
        };
        let senders = Vec::from_iter(teams.iter().enumerate().map(share));
        let judgements = Vec::from_iter(entries.iter().map(|_| next_judgement(&mut feed)));
        (Vec::from_iter(senders.into_iter().flat_map(|it| it.join().unwrap())), judgements)
    });
    let time = began.elapsed();
    for (id, verdict) in sent {
        let judgement = judgements.iter().find(|it| it["submission_id"] == id).unwrap();
        assert_eq!(judgement["judgement_type_id"], verdict, "submission {id}");
    }
    time
}
