//! Teams submit while workers, servers and the database are killed, paused and cut off.
//!
//! `JUDGE_DISTURBANCE_ROUNDS` and `JUDGE_DISTURBANCE_SEED` ask for a longer run, or another.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::Signal;

use super::database::Cluster;
use super::*;
use crate::support::number_in;

const TEAMS: usize = 24;
const SUBMISSIONS_A_ROUND: usize = 3;
const CRASHING: &str = "int main() { return *(volatile int *)0; }";
const SLOW: &str = "#include <time.h>\nint main() { while (clock() < 5 * CLOCKS_PER_SEC); }";
/// Right, with enough output that it blocks while its worker is paused.
const WORDY: &str =
    "#include <stdio.h>\n#include <unistd.h>\nint main() { long a, b; usleep(100000);
    scanf(\"%ld %ld\", &a, &b); printf(\"%ld%*s\\n\", a + b, 3000000, \"\"); }";
const SOURCES: [&str; 8] = [WORDY, HALF_RIGHT, HALF_RIGHT, WRONG, WRONG, BROKEN, CRASHING, SLOW];

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }
}

/// The first two are servers, and one of those judges too.
struct Fleet<'a> {
    env: &'a TestEnv,
    servers: [Served; 2],
    workers: [Service; 2],
    paused_until: [Option<Instant>; 4],
}

fn server(env: &TestEnv, number: usize) -> Served {
    Served::with(env, &["--accounts", "accounts.csv", "-j", &number.to_string()])
}

impl Fleet<'_> {
    fn member(&self, at: usize) -> &Service {
        if at < 2 { &self.servers[at] } else { &self.workers[at - 2] }
    }

    /// Halts it if `is_wanted` holds, both before and after. By the rules, a third death with one
    /// submission is a JE, so nobody is halted while some submission has had two.
    fn try_to_halt(&self, at: usize, is_wanted: impl Fn() -> bool) -> bool {
        let twice_lapsed = "SELECT submission FROM jobs WHERE lapsed_with LIKE '%/%/'";
        let may = || is_wanted() && sql(self.env, twice_lapsed).is_empty();
        if self.paused_until[at].is_some() || !may() {
            return false;
        }
        self.member(at).signal(Signal::STOP);
        let is_halted = may();
        if !is_halted {
            self.member(at).signal(Signal::CONT);
        }
        is_halted
    }

    fn halt_anyone(&mut self, dice: &mut Dice) -> usize {
        let first = dice.below(4);
        wait_for("a server or worker that may be halted", || {
            self.resume_those_due(Instant::now());
            (first..first + 4).map(|at| at % 4).find(|&at| self.try_to_halt(at, || true))
        })
    }

    /// On a quick machine most workers are idle, so it sends them more to do.
    fn halt_a_worker_at_work(&mut self) -> usize {
        wait_for("a worker that holds a submission", || {
            self.resume_those_due(Instant::now());
            let holders = || sql(self.env, "SELECT holder FROM jobs");
            let running = (0..2).find(|&at| self.paused_until[at].is_none());
            if let Some(at) = running.filter(|_| holders().is_empty()) {
                self.servers[at].api_user("t0").try_submit("sum", SLOW);
            }
            let is_at_work = |at: usize| holders().iter().any(|it| it == self.member(at).name());
            (2..4).find(|&at| self.try_to_halt(at, || is_at_work(at)))
        })
    }

    fn pause(&mut self, at: usize, milliseconds: u64) {
        self.paused_until[at] = Some(Instant::now() + Duration::from_millis(milliseconds));
    }

    fn replace(&mut self, at: usize, signal: Signal) {
        self.member(at).signal(signal);
        self.member(at).signal(Signal::CONT);
        match at {
            0..2 => self.servers[at] = server(self.env, at),
            _ => self.workers[at - 2] = Service::worker(self.env, &[]),
        }
    }

    fn resume_those_due(&mut self, now: Instant) {
        for at in 0..4 {
            if self.paused_until[at].take_if(|until| *until <= now).is_some() {
                self.member(at).signal(Signal::CONT);
            }
        }
    }

    /// Gives what it did.
    fn disturb(&mut self, round: usize, dice: &mut Dice, cluster: &Cluster) -> &'static str {
        // In turn, so that a short run has every kind.
        match round % 8 {
            0 => {
                let others = "backend_type = 'client backend' AND pid <> pg_backend_pid()";
                sql(
                    self.env,
                    &format!(
                        "SELECT COUNT(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE {others}"
                    ),
                );
                "cut the connections"
            }
            1 => {
                let at = self.halt_a_worker_at_work();
                self.pause(at, 12_000);
                "paused a worker past its lease"
            }
            3 => {
                let at = self.halt_a_worker_at_work();
                self.replace(at, Signal::KILL);
                "killed a worker at work"
            }
            4 => {
                let (mode, deed) =
                    [("immediate", "crashed the database"), ("fast", "restarted the database")]
                        [round / 8 % 2];
                cluster.restart(mode);
                deed
            }
            5 => {
                let at = self.halt_anyone(dice);
                self.pause(at, 200 + dice.below(4000) as u64);
                "paused one briefly"
            }
            6 => {
                let at = self.halt_anyone(dice);
                self.replace(at, Signal::TERM);
                "stopped one"
            }
            _ => {
                let at = self.halt_anyone(dice);
                self.replace(at, Signal::KILL);
                "killed one"
            }
        }
    }
}

/// By team: its rank, the tries that count, and its minutes if it solved the problem.
type Table = BTreeMap<String, (u64, u64, Option<u64>)>;

fn minutes(time: &Value) -> u64 {
    let parts = Vec::from_iter(
        time.as_str().unwrap().split(':').take(2).map(|it| it.parse::<u64>().unwrap()),
    );
    parts[0] * 60 + parts[1]
}

fn shown_table(client: &Client) -> Table {
    let row = |row: &Value| {
        let (score, tries) = (&row["score"], row["problems"][0]["num_judged"].as_u64().unwrap());
        let time = (score["num_solved"] == 1).then(|| minutes(&score["total_time"]));
        (row["team_id"].as_str().unwrap().into(), (row["rank"].as_u64().unwrap(), tries, time))
    };
    client.api("scoreboard")["rows"].as_array().unwrap().iter().map(row).collect()
}

/// From the ICPC's rules, and with none of the judge's code.
fn computed_table(mut judged: Vec<(Value, Value)>) -> Table {
    judged.sort_by_key(|(submission, _)| submission["time"].to_string());
    let mut teams = BTreeMap::from_iter((0..TEAMS).map(|team| (format!("t{team}"), (0, None))));
    for (submission, verdict) in judged.iter().filter(|(_, verdict)| verdict != "CE") {
        if let Some((tries, solved @ None)) = teams.get_mut(submission["team_id"].as_str().unwrap())
        {
            let minute = minutes(&submission["contest_time"]);
            *solved = (verdict == "AC").then_some((minute + 20 * *tries, minute));
            *tries += 1;
        }
    }
    let merit = |solved: &Option<(u64, u64)>| (solved.is_none(), *solved);
    let rank =
        |own| 1 + teams.values().filter(|(_, other)| merit(other) < merit(own)).count() as u64;
    teams
        .iter()
        .map(|(team, (tries, own))| (team.clone(), (rank(own), *tries, own.map(|it| it.0))))
        .collect()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn whatever_fails_each_acknowledged_submission_ends_with_the_verdict_that_run_gives() {
    let (rounds, seed) =
        (number_in("JUDGE_DISTURBANCE_ROUNDS", 16), number_in("JUDGE_DISTURBANCE_SEED", 1));
    let (env, cluster) = (contest(&running("submissions_per_minute = 1000")), Cluster::start());
    add_to_problem(&env, "time = \"300ms\"\n");
    let accounts = String::from_iter((0..TEAMS).map(|team| format!("t{team},,t{team}-pass\n")));
    env.write("accounts.csv", format!("username,role,password\nboss,admin,boss-pass\n{accounts}"));
    database::choose(&env, &cluster.url);
    let by_run = BTreeMap::from(SOURCES.map(|source| {
        env.write("main.c", source);
        (
            source,
            env.json(&["run", "main.c", "-p", "sum", "--no-diagnose", "--no-shrink"])["verdict"]
                .clone(),
        )
    }));
    assert_eq!(
        [WORDY, WRONG, BROKEN, CRASHING, SLOW].map(|it| &by_run[it]),
        ["AC", "WA", "CE", "RE", "TLE"]
    );

    let (mut dice, mut deeds) = (Dice(ChaCha8Rng::seed_from_u64(seed as u64)), BTreeMap::new());
    let (fleet, receipts) = thread::scope(|scope| {
        let (servers, workers) =
            ([0, 1].map(|it| server(&env, it)), [(); 2].map(|()| Service::worker(&env, &[])));
        let (mut fleet, mut sent) =
            (Fleet { env: &env, servers, workers, paused_until: [None; 4] }, Vec::new());
        for round in 0..rounds {
            for _ in 0..SUBMISSIONS_A_ROUND {
                let team =
                    fleet.servers[dice.below(2)].api_user(&format!("t{}", dice.below(TEAMS)));
                let (source, delay) = (SOURCES[dice.below(SOURCES.len())], dice.below(400) as u64);
                sent.push(scope.spawn(move || {
                    thread::sleep(Duration::from_millis(delay));
                    Some((
                        team.try_submit("sum", source).filter(|got| got.status == 201)?.json(),
                        source,
                    ))
                }));
            }
            thread::sleep(Duration::from_millis(200 + dice.below(400) as u64));
            *deeds.entry(fleet.disturb(round, &mut dice, &cluster)).or_insert(0) += 1;
            fleet.resume_those_due(Instant::now());
        }
        wait_for("the pauses to end", || {
            fleet.resume_those_due(Instant::now());
            (fleet.paused_until == [None; 4]).then_some(())
        });
        (fleet, Vec::from_iter(sent.into_iter().filter_map(|it| it.join().unwrap())))
    });
    wait_for("an empty queue", || {
        sql(&env, "SELECT submission FROM jobs").is_empty().then_some(())
    });

    let fresh = server(&env, 0);
    let boss = fresh.api_user("boss");
    for (receipt, source) in &receipts {
        let id = receipt["id"].as_str().unwrap();
        assert_eq!(boss.api(&format!("submissions/{id}")), *receipt);
        assert_eq!(
            boss.unzip(&format!("{}/submissions/{id}/files", boss.contest))["main.c"],
            *source
        );
    }
    // One that was not acknowledged may have been stored all the same, and the fleet sends its own.
    let stored = boss.api("submissions").as_array().unwrap().clone();
    let judged = Vec::from_iter(stored.into_iter().map(|submission| {
        let id = submission["id"].as_str().unwrap();
        let verdict =
            &by_run[&*boss.unzip(&format!("{}/submissions/{id}/files", boss.contest))["main.c"]];
        assert_eq!(
            column(&boss.api(&format!("judgements?submission_id={id}")), "current"),
            json!([true])
        );
        assert_eq!(boss.report(id)["verdict"], *verdict, "{}", boss.report(id));
        (submission, verdict.clone())
    }));
    println!("{} acknowledged and {} stored, through {deeds:?}", receipts.len(), judged.len());
    assert!(receipts.len() >= rounds, "too few were taken to show anything");
    let computed = computed_table(judged);
    for server in fleet.servers.iter().chain([&fresh]) {
        assert_eq!(shown_table(&server.api_user("boss")), computed);
    }
}
