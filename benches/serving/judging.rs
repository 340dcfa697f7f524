//! What the server and the queue add to judging.

use std::time::Instant;

use crate::contest::{Entry, Store, contest, feed_from_now, judge_all, next_judgement, teams};
use crate::measuring::Spread;
use crate::serve::database;
use crate::serve::harness::{Served, Service};
use crate::support::{JUDGE, TestEnv};

/// On SQLite the server judges, and on PostgreSQL a worker beside it does.
fn start(env: &TestEnv, store: Store) -> (Served, Option<Service>) {
    match store {
        Store::Sqlite => (Served::start(env), None),
        Store::Postgres(_) => {
            let served = Served::without_worker(env);
            let worker = env.process(&["worker", "--database", &database::address(env)]);
            (served, Some(Service::start(env, worker)))
        }
    }
}

pub fn latency(stores: &[Store; 2]) {
    const TRIVIAL: &str = "#include <stdio.h>\nint main() { puts(\"done\"); }\n";
    for &store in stores {
        let env = contest(store, "icpc", 1, &["trivial"]);
        let (served, _worker) = start(&env, store);
        let (team, mut feed) = (teams(&served, 1).remove(0), feed_from_now(&served));
        let kinds: [fn() -> Entry; 2] =
            [|| Entry::new("trivial", TRIVIAL, "AC"), || Entry::built_in(1)];
        for make in kinds {
            let round = |_| {
                let (ran, sent) = (make(), make());
                env.write("main.c", &ran.source);
                let began = Instant::now();
                assert_eq!(env.json(&["run", "main.c", "-p", ran.problem])["verdict"], ran.verdict);
                let (by_run, began) = (began.elapsed().as_secs_f64(), Instant::now());
                team.submit(sent.problem, &sent.source);
                assert_eq!(next_judgement(&mut feed)["judgement_type_id"], sent.verdict);
                (1e3 * by_run, 1e3 * (began.elapsed().as_secs_f64() - by_run))
            };
            // The first warms both up.
            let (by_run, more): (Vec<_>, Vec<_>) = (0..22).map(round).skip(1).unzip();
            let (by_run, more) = (Spread::of(by_run).median, Spread::of(more));
            println!(
                "  {store:<10} {:<7} {more} ms more than `run`, which takes {by_run:.0} ms",
                make().problem
            );
        }
    }
}

pub fn burst(stores: &[Store; 2]) {
    const TEAMS: usize = 50;
    let entries = Vec::from_iter((0..500).map(Entry::built_in));
    let before = graded(&entries);
    let times = stores.map(|store| {
        let env = contest(store, "points", TEAMS, &[]);
        let (served, _worker) = start(&env, store);
        (store, judge_all(&served, &teams(&served, TEAMS), &entries).as_secs_f64())
    });
    let after = graded(&entries);
    println!("  `grade` takes {before:.1} s before, and {after:.1} s after");
    for (store, time) in times {
        println!(
            "  {store:<10} {time:.1} s, {:.2} times their mean",
            2.0 * time / (before + after)
        );
    }
}

/// In seconds, with the cases made already, as a server has them.
fn graded(entries: &[Entry]) -> f64 {
    let env = TestEnv::new();
    for (number, Entry { problem, source, .. }) in entries.iter().enumerate() {
        env.write(format!("class/s{number}/{problem}.c"), source);
    }
    for Entry { problem, source, .. } in [0, 1].map(Entry::built_in) {
        env.write("warm.c", source);
        env.judge(&["run", "warm.c", "-p", problem]).assert().success();
    }
    let began = Instant::now();
    env.judge(&["grade", "class", "--out", "marks"]).assert().success();
    let time = began.elapsed().as_secs_f64();
    let marks = std::fs::read_to_string(env.path("marks/gradebook.csv")).unwrap();
    let accepted = entries.iter().filter(|entry| entry.verdict == "AC").count();
    assert_eq!(marks.matches(",AC,").count(), accepted);
    time
}

pub fn two_workers([_, postgres]: &[Store; 2]) {
    const COUNT: usize = 60;
    let env = contest(*postgres, "points", 10, &[]);
    let served = Served::without_worker(&env);
    let teams = teams(&served, 10);
    let on_core = |core: &&str| {
        let mut command = env.command("taskset");
        command.args([
            "-c",
            core,
            JUDGE,
            "worker",
            "-j",
            "1",
            "--database",
            &database::address(&env),
        ]);
        Service::start(&env, command)
    };
    let time = |cores: &[&str]| {
        let workers = Vec::from_iter(cores.iter().map(on_core));
        let time = judge_all(&served, &teams, &Vec::from_iter((0..COUNT).map(Entry::built_in)));
        workers.into_iter().for_each(Service::stop);
        time.as_secs_f64()
    };
    let rounds = [(); 3].map(|()| (time(&["0"]), time(&["0", "1"])));
    let alone = COUNT as f64 / Spread::of(rounds.map(|(one, _)| one)).median;
    let ratio = Spread::of(rounds.map(|(one, two)| one / two));
    println!(
        "  two workers are {ratio} times as fast as one, which judges {alone:.1} submissions a second"
    );
}
