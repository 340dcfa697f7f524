//! The first minute, and the three ways to get an account.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::support::repository;

fn join(served: &Served, code: &str, username: &str) -> Got {
    let password = format!("{username}-pass");
    served.anonymous().form(
        "/join",
        &[("code", code), ("username", username), ("name", "New"), ("password", &password)],
    )
}

#[test]
fn an_empty_folder_gives_practice_on_the_built_in_problems() {
    let env = TestEnv::of(User::Ordinary);
    let served = Served::with(&env, &[]);
    let [password, code] =
        ["password", "join_code"].map(|key| served.started[key].as_str().unwrap().to_owned());
    let admin = served.anonymous().with_password("admin", &password).signed_in();
    assert_eq!(column(&admin.api("problems"), "id"), json!(["queens", "knight"]));

    join(&served, &code.to_uppercase(), "carol").is(303);
    let carol = served.user("carol");
    carol.get("/problems/knight").says("<math").says("Sample input 1");
    let wrong = fs::read_to_string(repository(
        "cases/knight/submissions/wrong_answer/formula_on_four_rows.c",
    ));
    let report = carol.report(&carol.submit("knight", &wrong.unwrap()));
    assert_eq!(report["smallest_failure"]["input"], "4 4 1 1\n");
    carol.get("/submissions/1").says("no path is that short");

    drop(served);
    let served = Served::with(&env, &[]);
    assert_eq!(
        (&served.started["password"], &served.started["join_code"]),
        (&Value::Null, &json!(code))
    );
    served.anonymous().with_password("admin", &password).signed_in();
}

#[test]
fn empty_passwords_are_generated_once_and_kept_only_as_hashes() {
    let env = contest("");
    env.write(
        "accounts.csv",
        "\u{feff}Username;Name;Password\r\n\r\nann;Ånn <b>;\r\nbob;;bob-pass\r\n",
    );
    let served = Served::start(&env);
    let page = std::path::PathBuf::from(served.started["slips"].as_str().unwrap());
    assert!(fs::read_to_string(&page).unwrap().contains("Ånn &#60;b&#62;"));
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o077, 0);
    let table = fs::read_to_string(page.with_extension("csv")).unwrap();
    let password = table.lines().nth(1).unwrap().rsplit(',').next().unwrap();
    served.anonymous().with_password("ann", password).signed_in();
    let cookie = served.user("bob").headers.pop().unwrap();

    env.judge(&["copy", &database::address(&env), "whole.sqlite"]).assert().success();
    let stored = fs::read(env.path("whole.sqlite")).unwrap();
    let holds = |text: &str| stored.windows(text.len()).any(|window| window == text.as_bytes());
    assert!(
        holds("$argon2id$") && !holds(password) && !holds("bob-pass") && !holds(&cookie.1[20..])
    );

    drop(served);
    env.write("accounts.csv", "username,name,password\nann,Anna,\nbob,,bob-pass\ncy,,cy-pass\n");
    let served = Served::start(&env);
    assert_eq!(served.started["slips"], Value::Null);
    assert_eq!(served.anonymous().with_password("ann", password).api("account")["name"], "Anna");
    served.user("cy");
    served.anonymous().with_header(cookie.0, &cookie.1).get("/").is(200);
}

#[test]
fn a_column_that_is_added_empty_counts_as_a_change_to_the_file() {
    let env = contest("");
    drop(Served::start(&env));
    for (file, role) in [("username\nboss\n", "admin"), ("username,role\nboss,\n", "team")] {
        env.write("accounts.csv", file);
        assert_eq!(Served::start(&env).api_user("boss").api("account")["type"], role);
    }
}

#[test]
fn an_administrator_adds_accounts_and_replaces_passwords() {
    let env = contest("");
    let served = Served::start(&env);
    let (boss, ann) = (served.user("boss"), served.user("ann"));
    let sign_in = |username, slips: Got| {
        served
            .anonymous()
            .with_password(username, slips.between("<dt>Password</dt><dd>", "<"))
            .signed_in()
    };
    sign_in("cy", boss.form("/admin/accounts", &[("username", "cy"), ("name", "Cy")]));
    boss.form("/admin/accounts", &[("username", "CY")]).is(409).says("taken");
    sign_in("dee", boss.upload("/admin/accounts", "more.csv", b"username\ndee\n"));
    boss.upload("/admin/accounts", "more.csv", b"username,role\nboss,\n")
        .is(400)
        .says("make you a team");
    boss.upload("/admin/accounts", "more.csv", b"username\nboss\nANN\n").is(303);
    assert_eq!(ann.api("account")["name"], "Ann", "a missing column changes nothing");
    assert_eq!(boss.api("account")["type"], "admin");
    let mut feed = ann.feed("");

    sign_in("ann", boss.form("/admin/accounts/ann", &[("action", "password")]));
    ann.get("/").is(303);
    ann.get("/api").is(401);
    boss.form("/questions", &[("text", "News")]).is(303);
    assert!(feed.all(|event| event["type"] != "clarifications"), "her open feed goes on");

    drop(served);
    let served = Served::with(&env, &["--accounts", "accounts.csv", "--new-password", "boss"]);
    served.api_user("ann").sign_in().is(403);
    served
        .anonymous()
        .with_password("boss", served.started["password"].as_str().unwrap())
        .signed_in();
}

#[test]
fn a_join_code_makes_only_new_teams_and_only_while_it_is_open() {
    let env = contest("");
    let served = Served::start(&env);
    let boss = served.user("boss");
    join(&served, "", "carol").is(403);
    boss.form("/admin/join-code", &[("action", "new")]).is(303);
    let code = boss.get("/admin/accounts").between("/join?code=", "<").to_owned();
    join(&served, "aaaa-bbbb-cccc", "carol").is(403).says("code is wrong");
    join(&served, &code, "BOSS").is(409);
    join(&served, &code, "../carol").is(400).says("cannot be a username");
    join(&served, &code, "c").is(400).says("from 8 to");
    let carol = served.anonymous().with_cookie_of(&join(&served, &code, "carol"));
    carol.get("/admin").is(403);
    boss.form("/admin/join-code", &[("action", "close")]).is(303);
    join(&served, &code, "dennis").is(403);
}

#[test]
fn a_mistake_in_the_accounts_or_the_table_is_named_with_its_place() {
    let env = contest("");
    let serve = ["serve", "--listen", "127.0.0.1:0", "--accounts", "accounts.csv"];
    let accounts = std::fs::read(env.path("accounts.csv")).unwrap();
    for (table, words) in [
        ("ann,Ann\n", "has no column `username`"),
        ("username,role\nann,judge\n", "accounts.csv:2: `judge` is no role"),
        ("username\nann\n\nAnn\n", "accounts.csv:4: line 2 has the username"),
        ("username,pasword\nann,x\n", "did you mean `password`?"),
        ("username\nann lee\n", "`ann lee` cannot be a username"),
    ] {
        env.write("accounts.csv", table);
        assert_says(&env, &serve, 2, &[words]);
    }
    env.write("accounts.csv", accounts);
    for (keys, words) in [
        ("start = 2027-01-09T10:00:00", "has no time zone"),
        ("duration = 120", "no length of time"),
        ("duration = \"1h\"\nfreeze = \"2h\"", "judge.toml:7:10: the `freeze` does not fit"),
        ("scoring = \"ioi\"", "choose from `icpc`, `points`"),
        ("source_limit = 256", "write its unit"),
    ] {
        configure(&env, keys);
        assert_says(&env, &serve, 2, &[words]);
    }
}
