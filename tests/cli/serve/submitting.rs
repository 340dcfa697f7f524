//! What counts as a submission, and `judge submit`.

use super::client::{submission, zip_of};
use super::*;

#[test]
fn a_source_is_taken_however_it_was_saved_or_named() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let ann = served.user("ann");
    let windows = format!("\u{feff}{}", RIGHT.replace('\n', "\r\n"));
    let gbk = [b"// \xc4\xe3\xba\xc3\n", RIGHT.as_bytes()].concat();
    let parts = [
        ("src/main.c", "#include \"all.h\"\n"),
        ("src/all.h", RIGHT),
        ("__MACOSX/src/._main.c", "x"),
    ];
    let uploads: [(&str, &[u8]); 5] = [
        ("A.C", windows.as_bytes()),
        ("求和.c", &gbk),
        ("-o<b>.c", RIGHT.as_bytes()),
        ("../../up.c", RIGHT.as_bytes()),
        ("all.zip", &zip_of(&parts)),
    ];
    for (name, bytes) in uploads {
        let got = ann.upload("/problems/sum", name, bytes).is(303);
        assert_eq!(
            ann.report(got.header("location").rsplit('/').next().unwrap())["verdict"],
            "AC",
            "{name}"
        );
    }
    assert_eq!(
        Vec::from_iter(ann.unzip("/submissions/5/files").into_keys()),
        ["src/all.h", "src/main.c"]
    );
}

#[test]
fn what_is_no_program_is_refused_and_costs_nothing() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let ann = served.user("ann");
    ann.form("/problems/sum", &[("source", " \r\n"), ("language", "c")]).is(400).says("is empty");
    ann.form("/problems/sum", &[("source", RIGHT)]).is(400).says("add its extension: C");
    ann.form("/problems/sum", &[("source", RIGHT), ("language", "rust")])
        .is(400)
        .says("write it in C");
    ann.upload("/problems/sum", "a.py", b"print(3)").is(400).says("Python is not one of");
    ann.upload("/problems/sum", "a.c", b"\x7fELF\0\0").is(400).says("compiled already");
    ann.upload("/problems/sum", "a.zip", b"PK\x03\x04 torn").is(400).says("damaged");
    let post = |files: &[_]| ann.api_send("POST", "submissions", &submission("sum", files)).is(400);
    post(&[("../out.c", RIGHT)]).says("lead out");
    post(&[("_a.c", RIGHT), ("@a.c", "")]).says("cannot be the name");
    post(&[("a.c", RIGHT), ("b.c", WRONG)]).says("which of the files");
    assert_eq!(ann.api("submissions"), json!([]));
}

#[test]
fn answers_are_taken_where_the_problem_asks_for_them() {
    let env = contest(&running(""));
    env.write(
        "tables/problem.yaml",
        "problem_format_version: 2025-09\ntype: submit-answer\nname: Tables\n",
    );
    env.write("tables/statement/problem.en.pdf", "%PDF-1.4 the task");
    env.write("tables/data/secret/one.in", "1\n");
    env.write("tables/data/secret/one.ans", "2\n");
    let settings = std::fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", settings.replace("[\"sum\"]", "[\"tables\"]"));
    let served = Served::start(&env);
    let ann = served.user("ann");
    ann.get("/problems/tables").says("/problems/tables/pdf");
    ann.get("/problems/tables/pdf").says("the task");
    for (id, answer, verdict) in [("1", "2\n", "AC"), ("2", "3\n", "WA")] {
        ann.upload("/problems/tables", "mine.zip", &zip_of(&[("one.out", answer)])).is(303);
        assert_eq!(ann.report(id)["verdict"], verdict);
    }
    assert_eq!(column(&ann.api("languages"), "id"), json!(["c", "answers"]));

    let with_program = [("one.out", "2\n"), ("solve.c", WRONG)];
    ann.upload("/problems/tables", "all.zip", &zip_of(&with_program)).is(400).says("both answers");
    let verdict = |files: &[_]| ann.verdict_of_zip("tables", "answers", files);
    assert_eq!(verdict(&with_program), "AC");
    assert_eq!(verdict(&[("one.out", "2\n"), ("old/one.out", "3\n")]), "CE");
    assert_eq!(verdict(&[("other.txt", "2\n")]), "CE");
}

#[test]
fn the_function_is_judged_and_not_the_program_that_tries_it() {
    let env = contest(&running(""));
    add_to_problem(&env, "grader = \"grader.c\"\n");
    let grader =
        RIGHT.replace("a + b", "add(a, b)").replace("int main", "long add(long, long);\nint main");
    env.write("grader.c", &grader);
    let served = Served::start(&env);
    let function = ("sol.c", "long add(long a, long b) { return a + b; }");
    for other in [("grader.c", &*grader), ("try.c", WRONG)] {
        assert_eq!(served.api_user("ann").verdict_of_zip("sum", "c", &[other, function]), "AC");
    }
}

#[test]
fn the_chosen_language_wins_over_another_with_the_same_extension() {
    let env = contest(&running(""));
    let settings = std::fs::read_to_string(env.path("judge.toml")).unwrap();
    env.write("judge.toml", settings.replace("[\"c\"]", "[\"c\", \"odd\"]"));
    add_to_problem(
        &env,
        r#"[languages.c]
        extensions = ["c"]
        [languages.odd]
        extensions = ["c"]
        compile = "cc -DODD -o {output} {sources}"
        run = "{output}"
"#,
    );
    let served = Served::start(&env);
    let source = RIGHT.replace("int main", "#ifdef ODD\n#error\n#endif\nint main");
    let verdict =
        |language| served.api_user("ann").verdict_of_zip("sum", language, &[("a,2.c", &source)]);
    assert_eq!(["c", "odd"].map(verdict), ["AC", "CE"]);
}

#[test]
fn submit_shows_the_verdict_and_exits_as_run_does() {
    let env = contest(&running(""));
    let served = Served::start(&env);
    let submit = |args: &[&str], code| {
        let mut command = env.judge(&[&["submit", "--server", &served.url], args].concat());
        let output =
            command.env("JUDGE_USER", "ann").env("JUDGE_PASSWORD", "ann-pass").assert().code(code);
        String::from_utf8_lossy(
            &[&output.get_output().stdout[..], &output.get_output().stderr].concat(),
        )
        .into_owned()
    };
    env.write("mine/a.c", "#include \"../library/all.h\"\n");
    env.write("library/all.h", RIGHT);
    env.write("mine/half.c", HALF_RIGHT);
    env.write("mine/wrong.c", WRONG);
    env.write("mine/broken.c", BROKEN);
    assert!(submit(&["mine/a.c"], 0).contains("AC (accepted)"));
    let half = submit(&["mine/half.c", "-p", "A"], 1);
    assert!(
        half.contains("WA (wrong answer): on a hidden case") && !half.contains(SECRET),
        "{half}"
    );
    assert!(submit(&["mine/wrong.c", "-p", "SUM"], 1).contains("expected 3, got -987"));
    let json = submit(&["mine/broken.c", "--format", "json"], 1);
    assert!(
        json.contains("\"verdict\": \"CE\"") && json.contains("\"submission\": \"4\""),
        "{json}"
    );
    assert!(submit(&["mine/wrong.c", "--no-wait"], 0).contains("Submission #5 to sum is saved"));
    assert!(submit(&["mine/a.c", "-p", "gcd"], 2).contains("give -p sum (A)"));
    assert!(submit(&["mine/none.c"], 2).contains("cannot read"));
    assert!(submit(&["mine/a.c", "--user", "bob"], 2).contains("password is wrong"));

    let with_password = served.url.replace("://", "://bob:bob-pass@");
    let said = crate::support::said(&env, &["submit", "mine/a.c", "--server", &with_password], 0);
    assert!(!said.contains("bob-pass"), "{said}");
    let as_ann = ["submit", "mine/a.c", "--server", &with_password, "--user", "ann"];
    assert_says(&env, &as_ann, 2, &["no password is given"]);
    assert_says(&env, &["submit", "mine/a.c", "--server", &served.url], 2, &["add --user"]);
}
