//! Verdicts, judge errors, rejudging, and fairness between teams.

use super::*;

fn solved(client: &Client) -> Value {
    let rows = &client.api("scoreboard")["rows"];
    let row = |row: &Value| json!([row["team_id"], row["score"]["num_solved"]]);
    rows.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_mended_problem_changes_no_verdict_until_its_rejudge_is_applied() {
    let env = contest(&running(""));
    env.write("cases/sum/secret/2.out", format!("{SECRET}\n"));
    let served = Served::start(&env);
    let (ann, bob, boss) = (served.user("ann"), served.user("bob"), served.user("boss"));
    assert_eq!(ann.verdict(RIGHT), "WA");
    env.write("cases/sum/secret/2.out", "734830\n");
    assert_eq!(bob.verdict(HALF_RIGHT), "AC", "the edit is not loaded yet");
    assert_eq!(bob.verdict(WRONG), "WA");
    let before = json!([["bob", 1], ["ann", 0]]);

    boss.rejudge("outdated").says("2 results would change").says("2 → 1").hides("#3");
    boss.get("/submissions/1?judgement=proposed").says("AC: accepted");
    assert_eq!((solved(&ann), &ann.report("1")["verdict"]), (before.clone(), &json!("WA")));
    boss.form("/admin/rejudge", &[("scope", "all")]).is(409);
    boss.form("/admin/rejudge/1", &[("action", "cancel")]).is(303);
    assert_eq!(solved(&ann), before);
    boss.get("/admin").says("changed since 3 submissions");

    boss.rejudge("problem sum");
    drop(served);
    let served = Served::start(&env);
    let boss = served.user("boss");
    boss.form("/admin/rejudge/1", &[("action", "apply")]).is(409);
    boss.form("/admin/rejudge/2", &[("action", "apply")]).is(303);
    assert_eq!(solved(&boss), json!([["ann", 1], ["bob", 0]]));
    assert_eq!(column(&boss.api("judgements?submission_id=1"), "current"), json!([false, true]));

    env.write("cases/sum/statement.md", "# Adding up\n\nClearer words.\n");
    boss.form("/admin/reload", &[]).is(303);
    boss.get("/problems/sum").says("Clearer words");
    boss.get("/admin").hides("Outdated").says("boss applied the rejudge");
    env.write("judge.toml", "[contest");
    boss.form("/admin/reload", &[]).is(400).says("judge.toml:1");
    assert_eq!(served.api_user("bob").verdict(RIGHT), "AC");
}

#[test]
fn a_judge_error_is_tried_again_costs_nothing_and_waits_for_the_administrator() {
    let env = contest(&running(""));
    add_to_problem(&env, "checker = \"check.c\"\n");
    env.write(
        "check.c",
        "#include <stdio.h>\nint main() { fputs(\"the checker's secret\", stderr); return 3; }",
    );
    let served = Served::start(&env);
    let (ann, boss) = (served.user("ann"), served.user("boss"));
    let id = ann.submit("sum", RIGHT);
    wait_for("a second try", || {
        boss.get("/admin").text.contains("after 2 judge errors").then_some(())
    });
    assert_eq!(ann.report(&id)["verdict"], "JE");
    ann.get("/submissions/1").says("costs you nothing").hides("s secret");
    boss.get("/submissions/1").says("s secret");
    boss.get("/admin").says("Judge them again");
    let cell = |team: &Client| team.api("scoreboard")["rows"][0]["problems"][0].clone();
    assert_eq!(
        cell(&ann),
        json!({ "problem_id": "sum", "num_judged": 0, "num_pending": 1, "solved": false })
    );
    boss.get("/admin/gradebook.csv").says("Ann,,,ann,,ungraded");

    env.write("check.c", "int main() { return 0; }");
    boss.rejudge("errors");
    boss.form("/admin/rejudge/1", &[("action", "apply")]).is(303);
    assert_eq!((&cell(&ann)["solved"], &cell(&ann)["num_judged"]), (&json!(true), &json!(1)));
}

#[test]
fn a_timeout_is_confirmed_and_under_icpc_rules_ends_the_judging() {
    let env = contest(&running(""));
    add_to_problem(&env, "time = \"100ms\"\n");
    let served = Served::start(&env);
    let slow = "#include <time.h>\nint main() { while (clock() < 5 * CLOCKS_PER_SEC); }";
    assert_eq!(served.api_user("ann").verdict(slow), "TLE");
    let report = served.api_user("boss").report("1");
    assert_eq!(column(&report["cases"], "verdict"), json!(["TLE", "SKIPPED", "SKIPPED"]));
    assert!(report["notes"].to_string().contains("timeout_confirmed"));
}

#[test]
fn a_flood_waits_behind_another_teams_submission() {
    let env = contest(&running("scoring = \"points\""));
    let served = Served::with(&env, &["--accounts", "accounts.csv", "-j", "1"]);
    let (ann, bob) = (served.api_user("ann"), served.api_user("bob"));
    assert_eq!(bob.verdict(RIGHT), "AC");
    // Each takes 4.5 s, so the flood takes over a minute.
    (0..15).for_each(|_| {
        drop(ann.submit("sum", "#include <unistd.h>\nint main() { usleep(1500000); }"))
    });
    assert_eq!(bob.verdict(RIGHT), "AC");
    let judged = column(&bob.api("judgements"), "submission_id");
    assert!(
        judged.as_array().unwrap().len() < 8,
        "first come, first served would give 17: {judged}"
    );
}

#[test]
fn a_disqualified_team_leaves_the_scoreboard_and_gets_no_marks() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let (ann, boss) = (served.user("ann"), served.user("boss"));
    assert_eq!(ann.verdict(RIGHT), "AC");
    boss.form("/admin/accounts/ann", &[("action", "disqualify"), ("reason", "Copied")]).is(303);
    assert_eq!(solved(&ann), json!([["bob", 0]]));
    ann.try_submit("sum", RIGHT).unwrap().is(403);
    ann.get("/").says("Copied");
    boss.get("/admin/gradebook.csv").says("Ann,100,0,ann").says("Disqualified. Copied");
    boss.form("/admin/accounts/ann", &[("action", "reinstate")]).is(303);
    assert_eq!(solved(&ann), json!([["ann", 1], ["bob", 0]]));
}

#[test]
fn a_problem_is_judged_as_run_judges_it_once_its_own_files_are_gone() {
    let env = contest("");
    env.judge(&["new", "route"]).assert().success();
    env.write("guess/problem.yaml", "validation: custom interactive\nlimits:\n  time_limit: 1\n");
    env.write("guess/data/secret/1.in", "7\n");
    env.write("guess/data/secret/1.ans", "");
    env.write("guess/output_validators/talk/reply.h", "#define REPLY 42\n");
    env.write("guess/output_validators/talk/talk.c", "#include <stdio.h>\n#include \"reply.h\"\nint main(int n, char **v) {
        int secret, got = 0; fscanf(fopen(v[1], \"r\"), \"%d\", &secret); printf(\"%d 1\\n\", secret); fflush(stdout);
        scanf(\"%d\", &got); return got == secret + 1 ? REPLY : 43; }");
    let settings = std::fs::read_to_string(env.path("judge.toml")).unwrap();
    let keys =
        format!("problems = [\"sum\", \"route\", \"guess\"]\n{}", running("scoring = \"points\""));
    env.write("judge.toml", settings.replace("problems = [\"sum\"]", &keys));
    let sources = [RIGHT, HALF_RIGHT, WRONG];
    let result = |report: Value| {
        (report["verdict"].clone(), report["score"].clone(), column(&report["cases"], "verdict"))
    };
    let by_run = ["route", "guess"].map(|problem| {
        sources.map(|source| {
            env.write("a.c", source);
            result(env.json(&[
                "run",
                "a.c",
                "-p",
                problem,
                "--all",
                "--no-shrink",
                "--no-diagnose",
            ]))
        })
    });
    assert_eq!([&by_run[1][0].0, &by_run[1][2].0], ["AC", "WA"]);

    let served = Served::start(&env);
    for folder in ["cases", "guess"] {
        std::fs::remove_dir_all(env.path(folder)).unwrap();
    }
    let (ann, boss) = (served.api_user("ann"), served.api_user("boss"));
    let by_serve = ["route", "guess"]
        .map(|problem| sources.map(|it| result(boss.report(&ann.submit(problem, it)))));
    assert_eq!(by_serve, by_run);
}

#[test]
fn a_problem_that_only_an_administrator_has_tried_can_be_taken_out() {
    let env = contest("");
    let served = Served::start(&env);
    let boss = served.user("boss");
    boss.form("/problems/sum", &[("source", RIGHT), ("language", "c")]).is(303);
    assert_eq!(boss.report("1")["verdict"], "AC");
    let settings = std::fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", settings.replace("[\"sum\"]", "[\"queens\"]"));
    boss.form("/admin/reload", &[]).is(303);
    assert_eq!(column(&boss.api("problems"), "id"), json!(["queens"]));
    boss.get("/submissions").is(200).hides("#1<");
}
