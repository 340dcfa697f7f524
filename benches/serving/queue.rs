//! The queue with no judging. Real workers claim files of answers that are named for no case, and so
//! get CE with no program run. Their reports are small, so this is an upper bound.

use std::time::{Duration, Instant};

use crate::contest::{Store, contest};
use crate::seeding::{State, seed};
use crate::serve::database::{address, run_sql};
use crate::serve::harness::{Served, Service};

const JOBS: usize = 10_000;
const WORKERS: usize = 64;
const TEAMS: usize = 100;
const LONGEST: Duration = Duration::from_secs(150);

pub fn alone([_, postgres]: &[Store; 2]) {
    let env = contest(*postgres, "icpc", TEAMS, &[]);
    env.write(
        "tables/problem.yaml",
        "problem_format_version: 2025-09\ntype: submit-answer\nname: Tables\n",
    );
    env.write("tables/data/secret/one.in", "1\n");
    env.write("tables/data/secret/one.ans", "2\n");
    let settings = std::fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", settings.replace(r#""queens", "knight""#, r#""tables""#));
    seed(&env, JOBS + 1, TEAMS, &["tables"], State::Queued);
    let sql = |sql| run_sql(&address(&env), sql);
    sql("CREATE TABLE held_back AS SELECT * FROM jobs; TRUNCATE jobs");
    let served = Served::without_worker(&env);
    let _workers = [(); WORKERS].map(|()| Service::worker(&env, &[]));
    // Each times itself again after 10 s and 30 s, which here would take the same two cores.
    std::thread::sleep(Duration::from_secs(35));
    let boss = served.api_user("boss");
    sql("INSERT INTO jobs SELECT * FROM held_back; NOTIFY judge_work");
    let began = Instant::now();
    while boss.get("/api/health").json()["queue"] != 0 {
        assert!(began.elapsed() < LONGEST, "the queue did not empty");
        std::thread::sleep(Duration::from_millis(250));
    }
    let rate = JOBS as f64 / began.elapsed().as_secs_f64();
    assert_eq!(boss.api("judgements?judgement_type_id=CE").as_array().unwrap().len(), JOBS + 1);
    let connections =
        &sql("SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()")[0];
    println!(
        "  {WORKERS} workers claim and record {rate:.0} jobs a second, over {connections} connections"
    );
}
