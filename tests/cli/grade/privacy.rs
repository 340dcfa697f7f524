//! What programs and contestants must not see.

use predicates::str::contains;

use super::*;
use crate::support::User;

#[test]
fn no_hand_in_can_use_anothers_file_or_the_answers() {
    for user in [User::Current, User::Ordinary] {
        let desk = with_sum(Desk::of(user));
        let path = |name: &str| desk.path(name).display().to_string();
        let source = "#include <stdio.h>\n\
            int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";
        let (answer, script) = (path("sum/data/secret/1.ans"), path("class/alice/sum"));
        desk.script("class/alice/sum", RIGHT);
        desk.write("marks/judge-store/format.json", r#"{"version":1}"#);
        desk.write("marks/kept", RIGHT);
        hand_in(
            &desk,
            &[
                ("bob/sum.c", source),
                ("includer/sum.c", &format!("#include \"{}\"\n", path("class/bob/sum.c"))),
                ("interpreted/sum", &format!("#!/bin/sh {script}\n")),
                ("peeker/sum", &format!("#!/bin/sh\ncat {answer}\n")),
                ("runner/sum", &format!("#!/bin/sh\nsh {script} || sh {}\n", path("marks/kept"))),
            ],
        );
        let verdicts = |out| rows(&desk, out, &["total"]).join(" ");
        grade(&desk, "control", &["--isolation", "none"]).success();
        assert_eq!(verdicts("control"), "100 100 100 100 25 100");
        // Not even when the folder above them is readable.
        fs::remove_dir_all(desk.beside("cache").join("judge")).unwrap();
        grade(&desk, "marks", &["--allow-read", &path("")]).success();
        assert_eq!(verdicts("marks"), "100 100 0 0 0 0");
    }
}

#[test]
fn a_first_line_cannot_name_the_teachers_solution() {
    let desk = desk_with_sum();
    let solution = desk.script("private/solution", RIGHT);
    hand_in(&desk, &[("alice/sum", &format!("#!{}\n", solution.display()))]);
    grade(&desk, "marks", &[]).success();
    assert_eq!(totals(&desk, "marks"), ["alice 0"]);
}

#[test]
fn grading_without_confinement_must_be_asked_for() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alice", RIGHT)]);
    let grade = |more: &[&str]| {
        let mut command = desk.judge(&["grade", "class", "-p", "./sum", "--out", "marks"]);
        command.args(more).env("JUDGE_WITHOUT", "namespaces,landlock").assert()
    };
    grade(&[]).code(2).stderr(contains("--isolation none"));
    grade(&["--isolation", "none"]).success().stdout(contains("isolation: none"));
}

#[test]
fn a_feedback_page_shows_nobody_else() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alice/sum", WRONG), ("Alice/sum", RIGHT), ("robert/sum", WRONG)]);
    grade(&desk, "marks", &[]).success();
    let pages = rows(&desk, "marks", &["feedback"]);
    assert_ne!(pages[0].to_lowercase(), pages[1].to_lowercase());
    let page = read(&desk, &format!("marks/{}", pages[2]));
    assert!(page.contains("robert") && page.contains("737000"));
    assert!(!page.to_lowercase().contains("alice") && !page.contains("dentical"));
}

#[test]
fn feedback_on_samples_holds_nothing_from_a_secret_case() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alice", "#!/bin/sh\nread a b; echo out$a; echo err$b >&2\n")]);
    let secrets = ["424000", "313000", "737000", "hard"];
    grade(&desk, "marks", &[]).success();
    let page = read(&desk, "marks/feedback/alice.html");
    assert!(secrets.iter().all(|secret| page.contains(secret)));

    grade(&desk, "marks", &["--feedback", "samples"]).success();
    let page = read(&desk, "marks/feedback/alice.html");
    assert!(page.contains("out1") && page.contains("err2"));
    assert!(secrets.iter().all(|secret| !page.contains(secret)));
    assert!(read(&desk, "marks/index.html").contains("737000"));
}

#[test]
fn a_checkers_message_for_the_judge_stays_with_the_teacher() {
    let desk = desk_with_sum();
    desk.write("sum/problem.yaml", "name: Sum\nvalidation: custom\n");
    let checker = "#!/bin/sh\necho FOR-JUDGES > $3/judgemessage.txt\n\
        echo FOR-TEAMS > $3/teammessage.txt\nexit 43\n";
    desk.write("sum/output_validators/check/run", checker);
    hand_in(&desk, &[("alice", RIGHT)]);
    grade(&desk, "marks", &[]).success();
    let page = read(&desk, "marks/feedback/alice.html");
    assert!(page.contains("FOR-TEAMS") && !page.contains("FOR-JUDGES"));
    assert!(read(&desk, "marks/index.html").contains("FOR-JUDGES"));
}
