//! Which files count, and for whom.

use std::os::unix::fs::symlink;

use predicates::str::contains;

use super::*;

#[test]
fn the_teacher_can_correct_a_contestant_or_a_problem() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alcie", RIGHT), ("bob_queens", RIGHT), ("carol_sum_final", WRONG)]);
    hand_in(&desk, &[("carol_sum", MOSTLY_RIGHT), ("model", RIGHT)]);
    let corrections = "\u{feff}File;Contestant;Problem\r\nalcie;Álice;\r\n;;\r\n\
        class/bob_queens;;SUM\r\ncarol_sum;;sum\r\nmodel;;ignore\r\n";
    desk.write("fixes.csv", corrections);
    grade(&desk, "marks", &["--assign", "fixes.csv"]).success();
    assert_eq!(totals(&desk, "marks"), ["Álice 100", "bob 100", "carol 75"]);
    assert!(ignored(&desk, "marks")["carol_sum_final"].contains("the teacher chose"));
}

#[test]
fn a_correction_that_fits_nothing_is_refused_with_its_line() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alice/sum", RIGHT), ("bob/sum", RIGHT)]);
    for (line, cause) in [
        ("alice/sun,carol,", "fixes.csv:3: the hand-ins hold no `alice/sun`"),
        ("sum,carol,", "could be alice/sum or bob/sum"),
        ("alice/sum,,product", "unknown problem `product`"),
        ("alice/sum", "expected a file, a contestant and a problem"),
    ] {
        desk.write("fixes.csv", format!("file,contestant,problem\n\n{line}\n"));
        grade(&desk, "marks", &["--assign", "fixes.csv"]).code(2).stderr(contains(cause));
    }
    assert!(!desk.path("marks").exists());
}

#[test]
fn links_are_listed_and_never_followed() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alice/sum", RIGHT), ("bob/notes.txt", "x"), ("carol/notes.txt", "x")]);
    symlink("../alice/sum", desk.path("class/bob/sum")).unwrap();
    symlink(desk.write("teacher/sum", RIGHT).parent().unwrap(), desk.path("class/carol/sum"))
        .unwrap();
    grade(&desk, "marks", &[]).success();
    assert_eq!(totals(&desk, "marks"), ["alice 100", "bob 0", "carol 0"]);
    let ignored = ignored(&desk, "marks");
    assert!(ignored["bob/sum"].contains("a link") && ignored["carol/sum"].contains("a link"));
}

#[test]
fn a_zip_that_escapes_is_refused_and_nothing_is_written() {
    let desk = desk_with_sum();
    desk.write("class.zip", zipped(&[("alice/sum", RIGHT), ("../../planted", "x")]));
    let mut command = desk.judge(&["grade", "class.zip", "-p", "./sum", "--out", "marks"]);
    command.assert().code(2).stderr(contains("`../../planted`, a path that escapes"));
    assert!(!desk.path("marks").exists());
    assert_eq!(fs::read_dir(desk.beside("tmp")).unwrap().count(), 0);
}

#[test]
fn a_contestants_zip_is_opened_and_a_bad_one_costs_only_them() {
    let desk = desk_with_sum();
    desk.write("class/alice.zip", zipped(&[("work/sum", RIGHT)]));
    desk.write("class/bob.zip", zipped(&[("../alice/sum", WRONG)]));
    desk.write("class/carol.zip", "cut short");
    fs::create_dir(desk.path("class/dave")).unwrap();
    grade(&desk, "marks", &[]).success();
    assert_eq!(totals(&desk, "marks"), ["alice 100", "bob 0", "carol 0", "dave 0"]);
    assert!(rows(&desk, "marks", &["notes"])[1].contains("escapes"));
}

#[test]
fn a_source_is_built_with_its_own_header_and_module() {
    let desk = desk_with_sum();
    let main = "#include <stdio.h>\n#include \"add.h\"\n\
        int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    hand_in(&desk, &[("alice/sum/main.c", main), ("alice/sum/add.h", "int add(int, int);")]);
    hand_in(&desk, &[("alice/sum/add.c", "int add(int a, int b) { return a + b; }")]);
    hand_in(&desk, &[("bob/sum.c.txt", main)]);
    grade(&desk, "marks", &[]).success();
    assert_eq!(rows(&desk, "marks", &["contestant", "sum verdict"]), ["alice AC", "bob CE"]);
    assert!(ignored(&desk, "marks").is_empty());
}

#[test]
fn a_file_whose_problem_is_unclear_is_never_guessed_at() {
    let desk = Desk::new();
    hand_in(&desk, &[("alice", "#!/bin/sh\necho hello\n"), ("bob.c", "int main( {")]);
    desk.judge(&["grade", "class", "--out", "marks"])
        .assert()
        .success()
        .stdout(contains("--assign"));
    let columns = ["contestant", "queens verdict", "knight verdict", "total"];
    assert_eq!(rows(&desk, "marks", &columns), ["alice missing missing 0", "bob CE CE 0"]);
    assert!(ignored(&desk, "marks")["alice"].contains("which problem"));
    assert!(result(&desk, "bob", "knight")["compile_output"].as_str().unwrap().contains("bob.c"));
}

#[test]
fn marks_among_the_hand_ins_are_not_graded_and_the_hand_ins_stay_as_they_were() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("alice/sum", RIGHT)]);
    let file = || desk.path("class/alice/sum").metadata().unwrap();
    let before = file();
    for _ in 0..2 {
        grade(&desk, "class/marks", &[]).success();
        assert_eq!(totals(&desk, "class/marks"), ["alice 100"]);
    }
    assert_eq!(file().permissions(), before.permissions());
    assert_eq!(file().modified().unwrap(), before.modified().unwrap());
    assert_eq!(fs::read_dir(desk.path("class/alice")).unwrap().count(), 1);
}

#[test]
fn a_path_without_hand_ins_is_refused() {
    let desk = desk_with_sum();
    grade(&desk, "marks", &[]).code(2).stderr(contains("cannot read class"));
    hand_in(&desk, &[("README.txt", "nothing yet")]);
    grade(&desk, "marks", &[]).code(2).stderr(contains("found no hand-ins in class"));
    let mut one_file = desk.judge(&["grade", "class/README.txt", "--out", "marks"]);
    one_file.assert().code(2).stderr(contains("neither a folder nor a zip"));
}
