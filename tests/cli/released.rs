//! What release 0.1.0 wrote still opens whole. The README beside the files says how they were made.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use predicates::str::contains;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{TestEnv, repository};

const PROBLEMS: [&str; 5] = ["queens", "sum", "count", "half", "divisor"];
const GENERATED_PROBLEMS: [&str; 3] = ["-p=queens", "-p=sum", "-p=count"];
const GRADED_PROBLEMS: [&str; 3] = ["-p=queens", "-p=sum", "-p=divisor"];

fn released(path: &str) -> PathBuf {
    repository("tests/data/released/0.1.0").join(path)
}

/// The text of every file below `folder`, by its path from there.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    files.map(|path| (path.strip_prefix(folder).unwrap().into(), read(&path))).collect()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn read_json(path: &Path) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

/// A copy of the released project, with copies of these grading folders inside it.
fn project_with(grading_folders: &[&str]) -> TestEnv {
    let env = TestEnv::new();
    for (from, to) in grading_folders.iter().map(|&name| (name, name)).chain([("project", "")]) {
        for (path, text) in files_in(&released(from)) {
            env.write(Path::new(to).join(path), text);
        }
    }
    env
}

/// A later release may add fields to an object, but may not drop or change one.
pub fn assert_keeps_values(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, then) in then {
                let now = now.get(key).unwrap_or_else(|| panic!("{place}.{key} is gone"));
                assert_keeps_values(now, then, &format!("{place}.{key}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_keeps_values(now, then, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

/// The words of each feedback page, without the markup and the style, which are free to change.
fn feedback_text(marks: &Path) -> BTreeMap<PathBuf, String> {
    let text_of = |page: &str| {
        let body = &page[page.find("<body").unwrap()..];
        let between_tags = body.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
        Vec::from_iter(between_tags.flat_map(str::split_whitespace)).join(" ")
    };
    let pages = files_in(&marks.join("feedback"));
    pages.into_iter().map(|(name, page)| (name, text_of(&page))).collect()
}

/// A later release may add columns, after those that it had.
fn assert_released_gradebook(marks: &Path) {
    let (now, then) = (read(&marks.join("gradebook.csv")), read(&released("marks/gradebook.csv")));
    assert_eq!(now.lines().count(), then.lines().count());
    for (now, then) in now.lines().zip(then.lines()) {
        assert!(now.starts_with(&format!("{then},")), "{now}\n{then}");
    }
}

fn assert_released_outputs(marks: &Path) {
    assert_released_gradebook(marks);
    let results = read_json(&marks.join("results.json"));
    assert_keeps_values(&results, &read_json(&released("marks/results.json")), "results");
    assert_eq!(feedback_text(marks), feedback_text(&released("marks")));
}

#[test]
fn list_and_show_give_the_released_values() {
    let env = project_with(&[]);
    let expected = |name: &str| read_json(&released(&format!("expected/{name}.json")));
    // The release left the extra case of `sum` out of `list`, though it judged and showed it.
    let mut listed = expected("list");
    for field in ["case_count", "groups"] {
        listed["problems"][2][field] = expected("show-sum")[field].clone();
    }
    // Since then, both built-in problems have gained an alias, and knight four cases.
    let queens_aliases = json!(["P1219", "checker", "八皇后", "eight-queens"]);
    listed["problems"][0]["aliases"] = queens_aliases.clone();
    listed["problems"][1]["aliases"] = json!(["P1443", "horse", "马的遍历"]);
    listed["problems"][1]["case_count"] = 84.into();
    assert_keeps_values(&env.json(&["list"]), &listed, "list");
    for problem in PROBLEMS {
        let mut then = expected(&format!("show-{problem}"));
        let now = env.json(&["show", problem, "--cases"]);
        if problem == "queens" {
            then["aliases"] = queens_aliases.clone();
            // Its statement has the same words, and is now Markdown.
            let words = |shown: &Value| {
                let text = shown["statement"].as_str().unwrap().replace("\\times", "x");
                text.replace("\\le", "").replace(|it: char| !it.is_alphanumeric(), "")
            };
            assert_eq!(words(&now), words(&then));
            then["statement"] = now["statement"].clone();
        }
        assert_keeps_values(&now, &then, problem);
    }
}

/// The release had no use for these names, so its users may have.
#[test]
fn luogus_titles_name_the_built_in_problems_until_the_user_has_taken_them() {
    let env = TestEnv::new();
    let meant = |name| env.json(&["show", name])["name"].clone();
    assert_eq!([meant("八皇后"), meant("马的遍历")], ["queens", "knight"]);
    env.write("马的遍历.c", "int main(void) { return 0; }");
    assert_eq!(env.json(&["run", "马的遍历.c", "--group=sample"])["problem"], "knight");

    env.write("马的遍历/1.in", "1\n");
    env.write("马的遍历/1.ans", "1\n");
    env.judge(&["new", "八皇后"]).assert().success();
    assert_eq!([meant("八皇后"), meant("马的遍历")], ["八皇后", "马的遍历"]);
    assert_eq!(env.json(&["show", "queens"])["aliases"], json!(["P1219", "checker"]));

    env.write("judge.toml", "version = 1\n[problems.knight]\naliases = ['马的遍历']");
    assert_eq!(env.json(&["show", "马的遍历"])["aliases"], json!(["P1443", "horse", "马的遍历"]));
}

#[test]
fn the_generators_still_match_the_released_cases() {
    let env = project_with(&[]);
    let check = || env.judge(&["gen", "--check"]).args(GENERATED_PROBLEMS).assert();
    check().success();
    env.write("cases/count/long-02.ans.sha256", format!("{:064}  long-02.ans\n", 0));
    check().code(1).stdout(contains("long-02.ans.sha256"));
}

#[test]
fn gen_rewrites_the_released_cases_byte_for_byte() {
    let env = project_with(&[]);
    env.judge(&["gen"]).args(GENERATED_PROBLEMS).assert().success();
    assert_eq!(files_in(&env.path("cases")), files_in(&released("project/cases")));
}

#[test]
fn the_released_problems_pass_verify_with_every_submission() {
    let env = project_with(&[]);
    let problems = PROBLEMS.map(|problem| format!("-p={problem}"));
    let verified = env.judge(&["verify", "--strict"]).args(problems).assert();
    verified.success().stdout(contains("5 problems, 8 of 8 submissions as expected"));
}

#[test]
fn released_shares_merge_into_the_released_outputs_and_stay_unchanged() {
    let shares = ["share-1", "share-2"];
    let env = project_with(&shares);
    env.judge(&["merge", "--out", "merged"]).args(shares).assert().success();
    assert_released_outputs(&env.path("merged"));
    for share in shares {
        assert_eq!(files_in(&env.path(share)), files_in(&released(share)));
    }
}

#[test]
fn a_released_grading_folder_loses_nothing_when_read_and_stored_again() {
    let env = project_with(&["marks"]);
    for (from, to) in [("marks", "merged"), ("merged", "merged-again")] {
        env.judge(&["merge", from, "--out", to]).assert().success();
        assert_released_outputs(&env.path(to));
    }
    assert_eq!(files_in(&env.path("marks")), files_in(&released("marks")));
}

#[test]
fn the_class_gets_the_released_marks_in_the_released_folder_and_in_a_new_one() {
    let env = project_with(&["marks"]);
    // Otherwise a run that wrote no gradebook would pass.
    fs::remove_file(env.path("marks/gradebook.csv")).unwrap();
    for out in ["marks", "new"] {
        env.judge(&["grade", "class", "--out", out]).args(GRADED_PROBLEMS).assert().success();
        assert_released_gradebook(&env.path(out));
    }
}

#[test]
fn grading_into_a_released_folder_upgrades_it_and_keeps_its_results() {
    let env = project_with(&["marks"]);
    env.judge(&["grade", "class", "--out", "marks", "-p=sum"]).assert().success();
    assert_eq!(read_json(&env.path("marks/judge-store/format.json"))["version"], 2);
    let kept = files_in(&env.path("marks/judge-store/results"));
    for (name, result) in files_in(&released("marks/judge-store/results")) {
        assert_eq!(kept.get(&name), Some(&result));
    }
}

#[test]
fn shares_from_two_versions_are_refused_for_that_reason_alone() {
    let env = project_with(&["share-1"]);
    let grade = ["grade", "class", "--shard", "2/2", "--out", "share-2"];
    env.judge(&grade).args(GRADED_PROBLEMS).assert().success();
    let merged = env.judge(&["merge", "share-1", "share-2", "--out", "marks"]).assert();
    merged.code(2).stderr(contains("share-1: the version of judge\n"));
}

#[test]
fn a_stress_seed_meets_the_same_failing_input_as_in_the_release() {
    let env = project_with(&[]);
    let narrow_sum = "cases/sum/submissions/wrong_answer/narrow_sum.c";
    for (problem, program) in [("sum", narrow_sum), ("knight", "class/bob/divisor.sh")] {
        let saved = format!("stress-{problem}");
        env.judge(&["stress", program, "-p", problem, "--save", &saved])
            .args(["--seed=7", "--cases=50", "--no-shrink"])
            .assert()
            .code(1);
        let mut inputs = files_in(&env.path(&saved));
        inputs.retain(|path, _| path.extension().is_some_and(|extension| extension == "in"));
        assert_eq!(inputs, files_in(&released(&format!("expected/{saved}"))));
    }
}
