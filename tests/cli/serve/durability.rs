//! Nothing that was acknowledged is lost: not to SIGKILL, nor to a full disk.

use std::collections::BTreeMap;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, Signal, prlimit};

use super::*;

#[test]
fn after_kills_at_any_moment_each_acknowledged_submission_has_one_verdict() {
    let env = contest(&running("submissions_per_minute = 1000"));
    let sources = [(HALF_RIGHT, "WA"), (BROKEN, "CE"), (WRONG, "WA"), (RIGHT, "AC")];
    let mut acknowledged = BTreeMap::new();
    for round in 0..8 {
        let served = Served::start(&env);
        let team = served.api_user(["ann", "bob"][round % 2]);
        team.api("account");
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(20 + 70 * round as u64));
                served.signal(Signal::KILL);
            });
            for (source, verdict) in sources.iter().cycle().take(12) {
                let Some(got) = team.try_submit("sum", source) else { break };
                let submission = got.is(201).json();
                let id = submission["id"].as_str().unwrap().to_owned();
                assert!(
                    acknowledged.insert(id, (submission, *verdict)).is_none(),
                    "an id was given twice"
                );
                std::thread::sleep(Duration::from_millis(40));
            }
        });
    }
    let served = Served::start(&env);
    let boss = served.api_user("boss");
    for (id, (submission, verdict)) in &acknowledged {
        assert_eq!(boss.report(id)["verdict"], *verdict);
        assert_eq!(boss.api(&format!("submissions/{id}")), *submission);
        assert_eq!(
            boss.api(&format!("judgements?submission_id={id}")).as_array().unwrap().len(),
            1
        );
    }
    assert!(!acknowledged.is_empty());
    for id in column(&boss.api("submissions"), "id").as_array().unwrap() {
        boss.report(id.as_str().unwrap());
    }
    let before = (boss.api("scoreboard")["rows"].clone(), boss.api("judgements"));
    drop(served);
    let served = Served::start(&env);
    let boss = served.api_user("boss");
    assert_eq!((boss.api("scoreboard")["rows"].clone(), boss.api("judgements")), before);
}

#[test]
fn a_full_disk_is_a_clear_error_and_the_contest_goes_on_once_there_is_room() {
    let env = contest(&running(""));
    database::choose_sqlite(&env);
    let served = Served::start(&env);
    let ann = served.user("ann");
    assert_eq!(ann.verdict(WRONG), "WA");
    let limit_files_to = |current| {
        let limit = Rlimit { current, maximum: None };
        prlimit(Pid::from_raw(served.id() as i32), Resource::Fsize, limit).unwrap();
    };
    limit_files_to(Some(env.path("judge-data/cup/contest.sqlite-wal").metadata().unwrap().len()));
    ann.try_submit("sum", RIGHT).unwrap().is(503).says("disk is full");
    ann.form("/problems/sum", &[("source", RIGHT), ("language", "c")]).is(503).says("disk is full");
    ann.get("/scoreboard").is(200);
    assert_eq!(column(&ann.api("submissions"), "id"), json!(["1"]));
    assert!(Served::log(&env).contains("disk is full"));

    limit_files_to(None);
    assert_eq!(ann.verdict(RIGHT), "AC");
    assert_eq!(column(&ann.api("submissions"), "id"), json!(["1", "2"]));
}

#[test]
fn a_data_folder_serves_one_contest_and_one_server() {
    let env = contest(&running(""));
    database::choose_sqlite(&env);
    let serve = ["serve", "--listen", "127.0.0.1:0", "--data", "judge-data/cup"];
    let served = Served::start(&env);
    served.api_user("ann").submit("sum", RIGHT);
    assert_says(&env, &serve, 2, &["another `judge serve` is using"]);
    drop(served);
    let settings = std::fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", settings.replace("\"cup\"", "\"final\""));
    assert_says(&env, &serve, 2, &["holds the contest `cup`, and not `final`"]);
    env.write("judge.toml", settings.replace("[\"sum\"]", "[\"queens\"]"));
    assert_says(&env, &serve, 2, &["sum has submissions"]);
}

#[test]
fn a_database_of_a_newer_version_is_refused_by_name() {
    let env = contest("");
    drop(Served::start(&env));
    sql(&env, "INSERT INTO migrations VALUES (99)");
    assert_says(
        &env,
        &["serve", "--listen", "127.0.0.1:0", "--database", &database::address(&env)],
        2,
        &["format version 99", "install a newer judge"],
    );
}
