//! `judge copy`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::database::Cluster;
use super::*;

/// All that an administrator can get from the contest.
fn everything(boss: &Client) -> Vec<Value> {
    let parts =
        ["", "accounts", "submissions", "judgements", "clarifications", "submissions/1/report"];
    let mut objects = Vec::from(parts.map(|part| boss.api(part)));
    objects.push(boss.api("scoreboard")["rows"].clone());

    objects.extend(boss.unzip("/admin/marks.zip").into_iter().map(|file| json!(file)));
    objects
}

/// Copies a contest that is under way through each of `stops`, and goes on with it in the last.
fn assert_whole_through(env: &TestEnv, stops: &[&str]) {
    // A file of several parts, that does not shrink.
    let noise =
        (0..400_000_u64).map(|it| format!("{:x}", it.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32));
    env.write("cases/sum/secret/1.in", format!("5 6\n{}\n", String::from_iter(noise)));
    let served = Served::without_worker(env);
    let (worker, ann, boss) = (Service::worker(env, &[]), served.user("ann"), served.user("boss"));
    assert_eq!(ann.verdict(WRONG), "WA");
    ann.form("/questions", &[("text", "为什么 \0 '?")]).is(303);
    worker.stop();
    let waiting = ann.submit("sum", RIGHT);
    sql(env, "UPDATE jobs SET holder = 'gone', held_until_ms = 99999999999999");
    let (before, cookie) = (everything(&boss), ann.headers.last().unwrap());

    let mut from = database::address(env);
    for &to in stops {
        assert_says(
            env,
            &["copy", &from, to],
            0,
            &["Copied cup, with 3 accounts and 2 submissions"],
        );
        assert_says(env, &["copy", &from, to], 2, &["already"]);
        from = to.into();
    }
    drop(served);
    for gone in ["cases", "judge-data"] {
        fs::remove_dir_all(env.path(gone)).unwrap();
    }
    fs::remove_file(env.path("judge.toml")).unwrap();
    database::choose(env, &from);
    let served = Served::with(env, &["-j", "0"]);
    let after = everything(&served.user("boss"));
    assert_eq!(after.len(), before.len());
    after.iter().zip(&before).for_each(|(after, before)| assert_eq!(after, before));
    served.anonymous().with_header(cookie.0, &cookie.1).get("/submissions/1").is(200);
    let _worker = Service::worker(env, &[]);
    assert_eq!(served.api_user("ann").report(&waiting)["verdict"], "AC");
}

#[test]
fn a_backup_of_a_running_contest_needs_no_other_file() {
    let env = contest(&running(""));
    assert_whole_through(&env, &["backup.sqlite", env.path("restored/cup").to_str().unwrap()]);
    assert_eq!(env.path("backup.sqlite").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_contest_moves_to_postgresql_and_back() {
    let (env, cluster) = (contest(&running("")), Cluster::start());
    database::choose_sqlite(&env);
    assert_whole_through(&env, &[&cluster.url, "back.sqlite", &database::create(&cluster.url)]);
}

#[test]
fn a_copy_that_fails_leaves_nothing_behind() {
    let env = contest("");
    env.write(
        "notes.txt",
        "This is no database, though it is long enough to have the header of one.".repeat(9),
    );
    assert_says(
        &env,
        &["copy", "nowhere", "out/a.sqlite"],
        2,
        &["nowhere/contest.sqlite holds no contest"],
    );
    assert_says(&env, &["copy", "notes.txt", "out/a.sqlite"], 2, &["not a database"]);
    assert!(!env.path("nowhere").exists() && !env.path("out").exists());

    drop(Served::without_worker(&env));
    env.judge(&["copy", &database::address(&env), "small.sqlite"]).assert().success();
    let judge = env.binary(crate::support::JUDGE);
    let limited = ["-c", "ulimit -f 100; exec \"$0\" copy small.sqlite out/a.sqlite"];
    let output = env.command("sh").args(limited).arg(judge).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("disk is full"), "{output:?}");
    assert_eq!(fs::read_dir(env.path("out")).unwrap().count(), 0);
}
