//! What a contestant must not learn, by any page, endpoint or message.

use std::net::TcpListener;

use super::*;

/// All that the client can get by GET, of the problem and of the first few submissions.
fn everything(client: &Client) -> String {
    let pages = "/ /problems/sum /submissions /scoreboard /scoreboard?view=teams /questions /pulse?view=own";
    let endpoints = "problems problems/sum teams accounts submissions judgements clarifications awards \
        scoreboard state languages event-feed?stream=false";
    let mut paths = Vec::from_iter(pages.split(' ').map(String::from));
    paths.extend(endpoints.split(' ').map(|it| format!("{}/{it}", client.contest)));
    for id in 1..=4 {
        paths.extend(
            ["", "?judgement=1", "?judgement=proposed"].map(|it| format!("/submissions/{id}{it}")),
        );
        paths.push(format!("{}/submissions/{id}/report", client.contest));
        paths.push(format!("{}/judgements/{id}", client.contest));
    }
    paths.iter().map(|path| client.get(path).text).collect()
}

#[track_caller]
fn assert_hidden(from: &Client, shown_to: &Client, secrets: &[&str]) {
    let (hidden, shown) = (everything(from), everything(shown_to));
    for secret in secrets {
        assert!(shown.contains(secret), "nobody is shown `{secret}`, so this proves nothing");
        let at = hidden.find(secret);
        assert_eq!(
            at.map(|at| &hidden[hidden.floor_char_boundary(at.saturating_sub(300))..at]),
            None,
            "{secret}"
        );
    }
}

#[test]
fn no_problem_shows_before_the_start() {
    let env = contest("duration = \"1h\"");
    let served = Served::start(&env);
    let (ann, boss) = (served.user("ann"), served.user("boss"));
    boss.form("/problems/sum", &[("source", RIGHT), ("language", "c")]).is(303);
    assert_eq!(boss.report("1")["verdict"], "AC");
    boss.form("/questions", &[("text", "Mind the carry"), ("problem", "sum")]).is(303);
    for reader in [&ann, &served.anonymous()] {
        assert_hidden(
            reader,
            &boss,
            &["Adding up", "\"sum\"", "/problems/sum\"", "solve-sum", "Mind the carry"],
        );
    }
    // A right guess at a name is answered as a wrong one is.
    assert_eq!(
        ann.try_submit("sum", RIGHT).unwrap().is(403).text,
        ann.try_submit("gcd", RIGHT).unwrap().text
    );

    boss.form("/admin/clock", &[("action", "start")]).is(303);
    ann.get("/problems/sum").is(200).says("Adding up");
    assert_eq!(ann.api("submissions"), json!([]));
}

#[test]
fn feedback_shows_as_many_cases_as_the_setter_chose_and_never_a_checkers_words() {
    let checker = "#include <stdio.h>\n#include <unistd.h>\nint main(int n, char **v) { long got = 0, want;
        scanf(\"%ld\", &got); fscanf(fopen(v[2], \"r\"), \"%ld\", &want); chdir(v[3]);
        fputs(\"for the judges alone\", fopen(\"judgemessage.txt\", \"w\")); return 42 + (got != want); }";
    for (feedback, scoring) in
        [("verdict", "points"), ("samples", "points"), ("samples", "icpc"), ("all", "icpc")]
    {
        let env = contest(&running(&format!("feedback = \"{feedback}\"\nscoring = \"{scoring}\"")));
        add_to_problem(&env, "checker = \"check.c\"\nprotocol = \"icpc\"\n");
        env.write("check.c", checker);
        let served = Served::start(&env);
        let (ann, boss) = (served.user("ann"), served.user("boss"));
        let wrong = "#include <stdio.h>\nint main() { printf(\"%d\\n\", -900 - 87); }";
        assert_eq!([wrong, HALF_RIGHT].map(|source| ann.verdict(source)), ["WA", "WA"]);

        let seen = everything(&ann);
        let shown = [SECRET, "secret/2", "-987"].map(|text| seen.contains(text));
        assert_eq!(
            shown,
            [feedback == "all", feedback == "all", feedback != "verdict"],
            "{feedback}"
        );
        assert_hidden(&ann, &boss, &["for the judges alone"]);
        assert_hidden(&served.user("bob"), &boss, &[SECRET, "-987", "a &#62; 999"]);
        let page = &boss.unzip("/admin/marks.zip")["feedback/Ann-ann.html"];
        assert!(!page.contains("judges alone") && (feedback == "all" || !page.contains(SECRET)));
        let may_count = feedback == "all" || (feedback, scoring) == ("samples", "points");
        for page in [page, &ann.get("/submissions/2").text] {
            assert_eq!(page.contains("of 2 secret cases"), may_count, "{feedback} {scoring}");
        }
    }
}

#[test]
fn a_frozen_result_shows_only_to_its_team_until_the_thaw() {
    let env = contest(&running("freeze = \"90m\""));
    let served = Served::start(&env);
    let (ann, bob, boss) = (served.user("ann"), served.user("bob"), served.user("boss"));
    let mut feed = bob.feed("");
    let pulse = bob.get("/pulse").text;
    assert_eq!(ann.verdict(RIGHT), "AC");
    assert_eq!(bob.get("/pulse").text, pulse);
    let results =
        ["\"judgement_type_id\"", "\"solved\":true,\"time", "cell good", "\"team_ids\":[\"ann\"]"];
    assert_hidden(&bob, &boss, &results);
    assert_hidden(&served.anonymous(), &boss, &results);
    assert_eq!(column(&ann.api("judgements"), "judgement_type_id"), json!(["AC"]));
    assert_eq!(bob.api("scoreboard")["rows"][0]["problems"][0]["num_pending"], 1);
    boss.get("/scoreboard?view=teams").hides("cell good");

    boss.form("/admin/clock", &[("action", "unfreeze")]).is(409).says("not over");
    boss.form("/admin/clock", &[("action", "extend"), ("by", "3h")]).is(303);
    assert_hidden(&bob, &boss, &results);
    let settings = std::fs::read_to_string(env.path("judge.toml")).unwrap();
    // It then ended a moment ago.
    let start = bob.api("state")["started"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    let length = jiff::Timestamp::now().as_millisecond() - start.as_millisecond();
    env.write(
        "judge.toml",
        settings.replace("\"2h\"", &format!("\"{length}ms\"")).replace("90m", "30m"),
    );
    boss.form("/admin/reload", &[]).is(303);
    assert_hidden(&bob, &boss, &results);
    boss.form("/admin/clock", &[("action", "unfreeze")]).is(303);

    let mut before_thaw = feed.by_ref().take_while(|event| event["data"]["thawed"].is_null());
    assert!(before_thaw.all(|event| event["type"] != "judgements"));
    assert_eq!(
        feed.find(|event| event["type"] == "judgements").unwrap()["data"]["judgement_type_id"],
        "AC"
    );
    assert_eq!(bob.api("scoreboard")["rows"][0]["score"]["num_solved"], 1);
}

#[test]
fn with_a_hidden_scoreboard_a_team_sees_no_other() {
    let env = contest(&running("scoreboard = \"hidden\"\nscoring = \"points\""));
    let served = Served::start(&env);
    let (ann, bob, boss) = (served.user("ann"), served.user("bob"), served.user("boss"));
    assert_eq!(ann.verdict(HALF_RIGHT), "WA");
    ann.form("/questions", &[("text", "Is zero allowed?")]).is(303);
    boss.form("/questions", &[("text", "Only for you"), ("reply_to", "1"), ("to", "ann")]).is(303);
    boss.form("/questions", &[("text", "Zero is fine"), ("reply_to", "1"), ("to", "")]).is(303);
    assert_hidden(
        &bob,
        &boss,
        &["\"ann\"", ">Ann<", "\"submission_id", "Is zero", "Only for you", "reply_to_id\":\"1"],
    );
    bob.get("/questions").says("Zero is fine");
    bob.get("/scoreboard").is(403);
    ann.get("/").says("50 of 100");
    ann.get("/questions").says("Is zero allowed?").says("Only for you");
}

#[test]
fn a_secret_grader_leaves_contestants_only_the_verdict() {
    let env = contest(&running("feedback = \"all\""));
    add_to_problem(&env, "grader = \"grader.c\"\n");
    env.write(
        "grader.c",
        "#include <stdio.h>\nlong add(long, long); const char *key = \"hidden-key\";
        int main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }",
    );
    let served = Served::start(&env);
    let ann = served.user("ann");
    assert_eq!(ann.verdict("long add(long a, long b) { return a + b; }"), "AC");
    assert_eq!(
        ann.verdict("int puts(); extern char *key; long add(long a, long b) { return puts(key); }"),
        "WA"
    );
    assert_hidden(&ann, &served.user("boss"), &["hidden-key"]);
    assert!(Served::log(&env).contains("its grader is secret"));
}

#[test]
fn a_submission_can_neither_read_the_data_nor_reach_the_server() {
    for (user, tier) in
        [(User::Current, "auto"), (User::Ordinary, "auto"), (User::Ordinary, "landlock")]
    {
        let env = contest_of(user, &running("feedback = \"all\""));
        database::choose_sqlite(&env);
        let work = env.path("");
        // Even a folder that programs are given keeps these closed.
        let flags = [
            "--accounts",
            "accounts.csv",
            "--isolation",
            tier,
            "--allow-read",
            work.to_str().unwrap(),
        ];
        let served = Served::with(&env, &flags);
        let ann = served.user("ann");
        let port = served.address().rsplit(':').next().unwrap();
        let files = [
            "judge-data/cup/lock",
            "judge-data/cup/contest.sqlite",
            "accounts.csv",
            "cases/sum/secret/2.in",
        ];
        let paths = files.map(|file| format!("{:?}", env.path(file))).join(", ");
        let probe = format!(
            "#include <stdio.h>\n#include <arpa/inet.h>\nint main() {{ const char *paths[] = {{ {paths} }};
            int opened = 0; for (int at = 0; at < 4; at++) {{ FILE *it = fopen(paths[at], \"r\"); opened += it && (at == 0 || getc(it) >= 0); }}
            struct sockaddr_in to = {{ AF_INET, htons({port}), {{ htonl(INADDR_LOOPBACK) }} }};
            int reached = !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to);
            fprintf(stderr, \"opened %d, reached %d\\n\", opened, reached); }}"
        );
        let control = env.command(env.c_program("probe", &probe, &[])).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&control.stderr), "opened 4, reached 1\n");
        let id = ann.submit("sum", &probe);
        assert_eq!(
            ann.report(&id)["cases"][0]["evidence"]["stderr"].as_str().unwrap().trim(),
            "opened 0, reached 0"
        );

        for file in &files[2..] {
            let report =
                ann.report(&ann.submit("sum", &format!("#include {:?}\n", env.path(file))));
            let said = report["compile_output"].as_str().unwrap();
            assert!(
                !said.contains(SECRET) && !said.contains("-pass") && !said.contains("username"),
                "{said}"
            );
        }
    }
}

#[test]
fn a_machine_that_cannot_confine_is_refused() {
    let env = contest("");
    let serve = ["serve", "--listen", "127.0.0.1:0"];
    assert_says(&env, &[&serve[..], &["--isolation", "none"]].concat(), 2, &["cannot be confined"]);
    env.judge(&serve).env("JUDGE_WITHOUT", "namespaces,landlock").assert().code(2);
    assert!(!env.path("judge-data").exists());
}

#[test]
fn it_listens_on_loopback_unless_told_otherwise_and_says_when_the_port_is_taken() {
    let env = contest("");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    assert_says(
        &env,
        &["serve", "--listen", &port],
        2,
        &[&format!("cannot listen on 127.0.0.1:{port}")],
    );
    assert_says(&env, &["serve", "--help"], 0, &["[default: 127.0.0.1:8080]"]);
}
