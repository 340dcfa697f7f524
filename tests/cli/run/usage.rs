use predicates::str::contains;

use super::*;

fn refused(desk: &Desk, args: &[&str], words: &[&str]) {
    let mut outcome = desk.judge(args).assert().code(2).stdout("");
    for word in words {
        outcome = outcome.stderr(contains(*word));
    }
}

#[test]
fn unknown_names_get_a_suggestion() {
    let desk = desk_with("knight()");
    refused(&desk, &arguments(&[&["-p", "knigth"]]), &["`knigth`", "did you mean `knight`"]);
    refused(
        &desk,
        &arguments(&[&["--group", "lrage"]]),
        &["no group `lrage`", "did you mean `large`"],
    );
    refused(&desk, &arguments(&[&["--case", "large-1"]]), &["no case `large-1`", "`large-01`"]);
}

#[test]
fn senseless_values_name_the_flag_and_the_cure() {
    let desk = Desk::new();
    for flag in ["--time-limit", "--memory-limit", "--output-limit"] {
        for value in ["0", "-1", "-0.5"] {
            refused(&desk, &arguments(&[&[flag, value]]), &[flag, "greater than zero", "such as"]);
        }
        refused(&desk, &arguments(&[&[flag, "2 cubits"]]), &[flag, "`cubits` is not a unit"]);
    }
    refused(&desk, &arguments(&[&["-j", "0"]]), &["--jobs", "from 1"]);
    refused(&desk, &arguments(&[&["--fail-fast", "--all"]]), &["--fail-fast", "--all"]);
    refused(&desk, &arguments(&[&["--allow-read", "nowhere"]]), &["--allow-read nowhere"]);
}

#[test]
fn exactly_one_program_must_be_given() {
    let desk = Desk::new();
    refused(&desk, &["run"], &["no program"]);
    refused(&desk, &["run", "./a.out", "--", "6"], &["`-- ./a.out 6`"]);
}
