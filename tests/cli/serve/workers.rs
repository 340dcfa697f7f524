//! Workers and servers that share a database.

use std::fs;
use std::process::Command;

use rustix::process::Signal;

use super::*;

/// A language that only some machines have.
const RARE: &str =
    "[languages.rare]\nextensions = ['rare']\nrun = 'rare-shell {source}'\nversion = 'echo 1'\n";

/// On that machine, `rare-shell` is this program of the system's.
fn with_rare_shell(env: &TestEnv, mut command: Command, program: &str) -> Command {
    let tools = env.beside("installed").join(program);
    if fs::create_dir(&tools).is_ok() {
        std::os::unix::fs::symlink(format!("/bin/{program}"), tools.join("rare-shell")).unwrap();
    }
    command.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
    command
}

fn wait_until_held(env: &TestEnv, worker: &Service) {
    wait_for("a claim", || {
        sql(env, "SELECT holder FROM jobs").contains(&worker.name().into()).then_some(())
    });
}

/// As if their time had passed.
fn end_leases(env: &TestEnv) {
    sql(env, "UPDATE jobs SET held_until_ms = 0");
}

fn restore_to_before_last_submission(env: &TestEnv) {
    sql(
        env,
        "DELETE FROM jobs; DELETE FROM journal WHERE position = (SELECT last_position FROM head);
        UPDATE head SET last_position = last_position - 1",
    );
}

fn judged_by(boss: &Client, id: &str, worker: &Service) {
    assert_eq!(boss.report(id)["verdict"], "AC");
    boss.get(&format!("/submissions/{id}")).says(worker.name());
    assert_eq!(
        column(&boss.api(&format!("judgements?submission_id={id}")), "current"),
        json!([true])
    );
}

#[test]
fn a_worker_needs_only_the_database_and_follows_the_problems() {
    let env = contest_of(User::Ordinary, &running(""));
    let served = Served::without_worker(&env);
    let (ann, boss) = (served.api_user("ann"), served.user("boss"));
    let id = ann.submit("sum", RIGHT);
    boss.get("/admin").says("No worker is ready");
    boss.get("/api/health").is(503);

    fs::rename(env.path("cases"), env.path("away")).unwrap();
    let worker = Service::worker(&env, &[]);
    judged_by(&boss, &id, &worker);
    assert_eq!(ann.verdict(HALF_RIGHT), "WA");
    boss.get("/admin").says(worker.name()).says("100%").says("gcc").hides("No worker");
    assert_eq!(boss.get("/api/health").is(200).json()["workers"][0]["name"], worker.name());
    let metrics =
        boss.get("/api/metrics").says("judge_workers_ready 1\n").says("judge_queue_jobs 0\n");
    metrics.says("judge_submissions{verdict=\"WA\"} 1\n").says("{status=\"5xx\"} 1\n");

    fs::rename(env.path("away"), env.path("cases")).unwrap();
    env.write("cases/sum/secret/2.out", format!("{SECRET}\n"));
    boss.form("/admin/reload", &[]).is(303);
    assert_eq!(ann.verdict(HALF_RIGHT), "AC");

    fs::remove_dir_all(env.beside("cache").join("judge")).unwrap();
    assert_eq!(ann.verdict(HALF_RIGHT), "AC");

    // What it has cached, it does not fetch again.
    drop(worker);
    let cached = fs::read_dir(env.beside("cache").join("judge/contests")).unwrap();
    for file in cached.map(|file| file.unwrap().file_name()) {
        assert_eq!(
            sql(
                &env,
                &format!("DELETE FROM blobs WHERE digest = '{}' RETURNING part", file.display())
            ),
            ["0"]
        );
    }
    let _worker = Service::worker(&env, &[]);
    assert_eq!(ann.verdict(RIGHT), "WA");
}

#[test]
fn a_worker_takes_only_the_languages_that_it_has() {
    let env = contest(&running(""));
    let settings = fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", settings.replace("[\"c\"]", "[\"c\", \"rare\"]"));
    add_to_problem(&env, RARE);
    let served = Served::without_worker(&env);
    let (ann, boss) = (served.user("ann"), served.user("boss"));
    let plain = Service::worker(&env, &[]);
    ann.upload("/problems/sum", "a.rare", b"read a b; echo $((a + b))").is(303);
    judged_by(&boss, &ann.submit("sum", RIGHT), &plain);
    assert_eq!(sql(&env, "SELECT claims FROM jobs"), ["0"]);
    boss.get("/admin").says("No worker has rare");

    let command = with_rare_shell(&env, Service::worker_command(&env, &[]), "sh");
    judged_by(&boss, "1", &Service::start(&env, command));
}

#[test]
fn on_sigterm_a_worker_hands_its_work_back() {
    let env = contest(&running(""));
    let served = Served::without_worker(&env);
    let (worker, boss) = (Service::worker(&env, &[]), served.user("boss"));
    let id = served.api_user("ann").submit("sum", DROWSY);
    wait_until_held(&env, &worker);
    worker.stop();
    assert_eq!(
        sql(
            &env,
            "SELECT held_until_ms + failures FROM jobs WHERE holder = '' AND lapsed_with = ''"
        ),
        ["0"]
    );
    boss.get("/admin").says("None has joined");
    judged_by(&boss, &id, &Service::worker(&env, &[]));
}

#[test]
fn the_result_of_a_worker_that_lost_its_lease_is_dropped_and_its_pause_is_forgiven() {
    let env = contest(&running(""));
    let served = Served::without_worker(&env);
    let [paused, other] = [(); 2].map(|()| Service::worker(&env, &[]));
    other.signal(Signal::STOP);
    let id = served.api_user("ann").submit("sum", DROWSY);
    wait_until_held(&env, &paused);
    paused.signal(Signal::STOP);
    end_leases(&env);
    other.signal(Signal::CONT);
    wait_until_held(&env, &other);
    other.signal(Signal::STOP);
    sql(&env, "UPDATE jobs SET held_until_ms = held_until_ms + 3600000");
    assert_eq!(sql(&env, "SELECT lapsed_with FROM jobs"), [format!("{}/", paused.name())]);

    paused.signal(Signal::CONT);
    wait_for("the pardon", || (sql(&env, "SELECT lapsed_with FROM jobs") == [""]).then_some(()));
    other.signal(Signal::CONT);
    judged_by(&served.user("boss"), &id, &other);
}

#[test]
fn a_submission_that_three_workers_die_with_is_a_judge_error_and_takes_no_other_along() {
    let env = contest(&running(""));
    let served = Served::without_worker(&env);
    let (ann, bob, boss) = (served.api_user("ann"), served.api_user("bob"), served.user("boss"));
    let (killer, bystander) = (ann.submit("sum", DROWSY), bob.submit("sum", DROWSY));
    for held in [2, 1, 1] {
        let worker = Service::worker(&env, &[]);
        let holding = format!("SELECT submission FROM jobs WHERE holder = '{}'", worker.name());
        wait_for("the claims", || (sql(&env, &holding).len() == held).then_some(()));
        // Long enough for it to claim the other, if it would.
        std::thread::sleep(std::time::Duration::from_millis(300));
        drop(worker);
        end_leases(&env);
    }
    let worker = Service::worker(&env, &[]);
    assert_eq!(ann.report(&killer)["verdict"], "JE");
    boss.get("/submissions/1").says("3 workers died while they held it");
    judged_by(&boss, &bystander, &worker);
}

#[test]
fn a_damaged_source_is_a_judge_error_and_holds_nothing_up() {
    let env = contest(&running(""));
    let served = Served::without_worker(&env);
    let ann = served.api_user("ann");
    let id = ann.submit("sum", WRONG);
    let job: Value = serde_json::from_str(&sql(&env, "SELECT details FROM jobs")[0]).unwrap();
    sql(
        &env,
        &format!(
            "DELETE FROM blobs WHERE digest = '{}'",
            job["files"][0]["digest"].as_str().unwrap()
        ),
    );
    let _worker = Service::worker(&env, &[]);
    assert_eq!((ann.verdict(RIGHT), &ann.report(&id)["verdict"]), (json!("AC"), &json!("JE")));
}

#[test]
fn workers_that_differ_are_warned_of() {
    let env = contest(&running(""));
    let served = Served::without_worker(&env);
    let _worker = Service::worker(&env, &[]);
    let slower = r#"{"cores":4,"isolation":"none","benchmark":{"secs":90,"nanos":0},"compilers":{"c":"<b>cc 1"},"trouble":null}"#;
    sql(&env, &format!("INSERT INTO workers SELECT 'old\"one', seen_ms, '{slower}' FROM workers"));
    let boss = served.user("boss");
    boss.get("/admin")
        .says("times as long as")
        .says("different tiers")
        .says("2 versions of C")
        .hides("<b>cc");
    boss.get("/api/metrics")
        .says("judge_worker_differences 3\n")
        .says(r#"judge_worker_cores{worker="old\"one"} 4"#);
}

#[test]
fn servers_that_share_a_database_show_one_contest() {
    let env = contest(&running(""));
    let address = database::address(&env);
    database::choose(&env, &address);
    let first = Served::without_worker(&env);
    let mut elsewhere = env.process(&[]);
    elsewhere.current_dir(env.beside("home"));
    let second = Served::of(&env, elsewhere, &[]);
    assert_eq!(second.started["contest"], "cup");

    let teams = [first.user("ann"), second.user("bob")];
    let ids = std::thread::scope(|scope| {
        let submit =
            |team: &Client| [WRONG, BROKEN, RIGHT].map(|source| team.submit("sum", source));
        teams.each_ref().map(|team| scope.spawn(move || submit(team))).map(|it| it.join().unwrap())
    });
    let mut ids = ids.concat();
    ids.sort();
    assert_eq!(ids, ["1", "2", "3", "4", "5", "6"]);
    let bosses = [first.user("boss"), second.user("boss")];
    ids.iter().for_each(|id| drop(bosses[0].report(id)));
    assert_eq!(bosses[0].api("scoreboard")["rows"], bosses[1].api("scoreboard")["rows"]);

    let cookie = teams[0].headers.last().unwrap();
    let id = teams[0].submit("sum", RIGHT);
    second.anonymous().with_header(cookie.0, &cookie.1).get(&format!("/submissions/{id}")).is(200);
    bosses[1].form("/admin/reload", &[]).is(400).says("has no judge.toml");
    bosses[1].rejudge("submission 1").says("0 results");
}

#[test]
fn a_lease_is_renewed_while_the_job_is_judged() {
    let env = contest(&running(""));
    add_to_problem(&env, "time = \"10s\"\n");
    let served = Served::start(&env);
    served.api_user("ann").submit("sum", &DROWSY.replace("usleep(400000)", "sleep(9)"));
    let lease = || sql(&env, "SELECT held_until_ms FROM jobs WHERE claims = 1").pop();
    let first = wait_for("a claim", lease);
    wait_for("a renewal", || {
        Some(lease().expect("it was claimed again")).filter(|it| *it != first)
    });
}

#[test]
fn a_worker_on_which_a_checker_does_not_work_takes_nothing() {
    let env = contest(&running(""));
    env.write(
        "judge.toml",
        fs::read_to_string(env.path("judge.toml"))
            .unwrap()
            .replace("[problems", &format!("{RARE}[problems")),
    );
    env.write("check.rare", "exit 0\n");
    let server = with_rare_shell(&env, env.process(&[]), "sh");
    let served = Served::of(&env, server, &["--accounts", "accounts.csv", "-j", "0"]);
    let lacking = || with_rare_shell(&env, Service::worker_command(&env, &[]), "false");
    let (_lacking, boss) = (Service::start(&env, lacking()), served.user("boss"));
    add_to_problem(&env, "checker = \"check.rare\"\n");
    boss.form("/admin/reload", &[]).is(303);
    let id = served.api_user("ann").submit("sum", RIGHT);
    wait_for("its trouble", || {
        boss.get("/admin").text.contains("rejects the answer of").then_some(())
    });
    assert_eq!(sql(&env, "SELECT claims FROM jobs"), ["0"]);
    assert_cmd::Command::from_std(lacking())
        .timeout(std::time::Duration::from_secs(240))
        .assert()
        .code(3);

    let settings = fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", settings.replace("checker = \"check.rare\"\n", ""));
    boss.form("/admin/reload", &[]).is(303);
    assert_eq!(boss.report(&id)["verdict"], "AC");
    boss.get("/api/health").is(200);
}

#[test]
fn a_server_whose_database_has_gone_back_in_time_takes_nothing() {
    let env = contest(&running(""));
    let served = Served::without_worker(&env);
    let ann = served.api_user("ann");
    ann.submit("sum", RIGHT);
    restore_to_before_last_submission(&env);
    ann.try_submit("sum", WRONG).unwrap().is(503).says("older copy");
}

#[test]
fn a_result_from_before_a_restore_is_not_given_to_the_submission_that_took_its_number() {
    let env = contest(&running(""));
    let served = Served::without_worker(&env);
    let worker = Service::worker(&env, &[]);
    let lost = served.api_user("ann").submit("sum", DROWSY);
    wait_until_held(&env, &worker);
    worker.signal(Signal::STOP);
    drop(served);
    restore_to_before_last_submission(&env);

    let served = Served::without_worker(&env);
    let (ann, bob) = (served.api_user("ann"), served.api_user("bob"));
    assert_eq!(ann.submit("sum", WRONG), lost);
    sql(&env, "UPDATE jobs SET holder = 'other', claims = 1, held_until_ms = 9000000000000");
    worker.signal(Signal::CONT);
    assert_eq!(bob.verdict(DROWSY), "AC");
    end_leases(&env);
    assert_eq!(ann.report(&lost)["verdict"], "WA");
}
