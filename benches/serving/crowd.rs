//! The scoreboard of a large contest.

use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::contest::{Entry, Store, contest};
use crate::measuring::{Spread, peak_mib_of};
use crate::seeding::{State, seed};
use crate::serve::client::Client;
use crate::serve::harness::Served;
use crate::support::TestEnv;

const TEAMS: usize = 1000;
const STORED: usize = 20_000;
/// With the two built-in ones and `busy`, there are twelve.
const FILLED: [&str; 9] = ["c", "d", "e", "f", "g", "h", "i", "j", "k"];
const WATCHED_FOR: Duration = Duration::from_secs(60);
/// Submissions that are in the queue at any time.
const BACKLOG: usize = 8;
/// A fixed amount of work, so that a loaded machine could push it past its limit.
const BUSY: &str = "#include <stdio.h>\nint main() { volatile unsigned long it = 1;
    for (long step = 0; step < 60000000; step++) it = it * 48271 % 1000000007; puts(\"done\"); }\n";

fn large_contest(store: Store) -> TestEnv {
    let env = contest(store, "icpc", TEAMS, &[&FILLED[..], &["busy"]].concat());
    env.write("busy.c", BUSY);
    let report = env.json(&["run", "busy.c", "-p", "busy", "--time-limit", "10s"]);
    let limit = report["cases"][0]["cpu_ms"].as_f64().unwrap() / 0.6;
    let settings = fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", format!("{settings}time = '{limit:.0}ms'\n"));
    env
}

/// Does what the page's script does. Gives the milliseconds of each pulse, and of each page.
fn follow(team: &Client, number: usize, began: Instant) -> [Vec<f64>; 2] {
    let (mut times, mut shown) = ([Vec::new(), Vec::new()], String::new());
    let mut timed = |kind: usize, path| {
        let began = Instant::now();
        let got = team.get(path).is(200);
        times[kind].push(1e3 * began.elapsed().as_secs_f64());
        got
    };
    thread::sleep(Duration::from_millis(4 * number as u64));
    while began.elapsed() < WATCHED_FOR {
        if timed(0, "/pulse?view=own").text != shown {
            shown = timed(1, "/scoreboard").between("data-pulse=\"", "\"").into();
        }
        thread::sleep(Duration::from_millis(3000 + u64::from(getrandom::u32().unwrap() % 2000)));
    }
    times
}

/// Gives how many it had judged.
fn keep_judging(teams: &[Client], first: usize, began: Instant) -> usize {
    let numbers = (first..).step_by(BACKLOG).take_while(|_| began.elapsed() < WATCHED_FOR);
    let judge = |number: usize| {
        let entry = if number.is_multiple_of(5) {
            Entry::new("busy", BUSY, "AC")
        } else {
            Entry::built_in(number)
        };
        let team = &teams[number % TEAMS];
        assert_eq!(
            team.report(&team.submit(entry.problem, &entry.source))["verdict"],
            entry.verdict
        );
    };
    numbers.map(judge).count()
}

pub fn following(stores: &[Store; 2]) {
    for &store in stores {
        let env = large_contest(store);
        seed(&env, STORED, TEAMS, &FILLED, State::Judged);
        let served = Served::start(&env);
        let teams = &Vec::from_iter((0..TEAMS).map(|team| served.user(&format!("t{team}"))));
        let began = Instant::now();
        let (times, judged) = thread::scope(|scope| {
            let followers = Vec::from_iter(
                (0..TEAMS).map(|at| scope.spawn(move || follow(&teams[at], at, began))),
            );
            let senders = Vec::from_iter(
                (0..BACKLOG).map(|at| scope.spawn(move || keep_judging(teams, at, began))),
            );
            let times = Vec::from_iter(followers.into_iter().map(|it| it.join().unwrap()));
            (times, senders.into_iter().map(|it| it.join().unwrap()).sum::<usize>())
        });
        for (kind, name) in ["pulses", "pages"].into_iter().enumerate() {
            let mut times = Vec::from_iter(times.iter().flat_map(|it| it[kind].iter().copied()));
            times.sort_by(f64::total_cmp);
            let [half, most, all] =
                [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
            println!(
                "  {store:<10} {} {name}: half within {half:.1} ms, 99% within {most:.1}, all within {all:.0}",
                times.len()
            );
        }
        let peak = peak_mib_of(served.id()).unwrap();
        println!(
            "  {store:<10} {judged} verdicts, none changed; the server's peak is {peak:.0} MiB"
        );
    }
}

pub fn growth([sqlite, _]: &[Store; 2]) {
    let contests = [STORED / 10, STORED].map(|stored| {
        let env = large_contest(*sqlite);
        seed(&env, stored, TEAMS, &FILLED, State::Judged);
        let began = Instant::now();
        let served = Served::without_worker(&env);
        println!(
            "  with {stored} stored, the server starts in {:.2} s",
            began.elapsed().as_secs_f64()
        );
        (served.user("t1"), served, env)
    });
    // A submission makes the server work the standings out again.
    let cost = |(team, ..): &(Client, _, _)| {
        team.submit("busy", BUSY);
        let began = Instant::now();
        team.get("/scoreboard").is(200);
        1e3 * began.elapsed().as_secs_f64()
    };
    let rounds = [(); 41].map(|()| contests.each_ref().map(cost));
    let (ratio, large) =
        (Spread::of(rounds.map(|[few, many]| many / few)), Spread::of(rounds.map(|it| it[1])));
    println!("  ten times the submissions cost {ratio} times as much: {:.1} ms", large.median);
}
