//! Each language accepts a right program, rejects a wrong one, and gives CE for a broken one.

use std::fs;
use std::process::Command;

use super::*;
use crate::support::{User, is_root};

fn on_knight(desk: &Desk, args: &[&str]) -> assert_cmd::Command {
    let fixed = ["run", "-p", "knight", "--group", "sample", "--no-shrink", "--format", "json"];
    desk.judge(&[&fixed, args].concat())
}

fn judges(extension: &str, users: &[User], limit_ms: f64) {
    for &user in users {
        let desk = Desk::of(user);
        let (right, wrong) = (format!("accepted.{extension}"), format!("wrong.{extension}"));
        let broken = format!("my broken.{extension}");
        desk.write(&right, submission(&right));
        desk.write(&wrong, submission(&wrong));
        desk.write(&broken, submission(&wrong).replacen('(', "(((", 1));

        for tier in TIERS {
            let report = expect_of(&mut on_knight(&desk, &[&right, "--isolation", tier]), "AC");
            assert_ne!(report["isolation"], "none");
            assert_eq!(report["cases"][0]["time_limit_ms"], limit_ms);
        }
        expect_of(&mut on_knight(&desk, &[&wrong, "--isolation", "landlock"]), "WA");
        let report = expect_of(&mut on_knight(&desk, &[&broken]), "CE");
        assert_has(text(&report["compile_output"]), &broken);
        assert_lacks(text(&report["compile_output"]), "submission.");
        assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 3, "a file beside the sources");
    }
}

/// Whoever runs the tests, and if that is root, an ordinary user too.
fn both_users() -> &'static [User] {
    if is_root() { &[User::Current, User::Ordinary] } else { &[User::Current] }
}

#[test]
fn c_is_judged() {
    judges("c", both_users(), 1000.0);
}

#[test]
#[ignore = "needs g++"]
fn cpp_is_judged() {
    judges("cpp", both_users(), 1000.0);
}

/// rustup installs into one user's home, where no other can reach it.
#[test]
fn rust_is_judged() {
    judges("rs", &[User::Current], 1000.0);
}

#[test]
#[ignore = "needs Python"]
fn python_is_judged() {
    judges("py", both_users(), 3000.0);
}

#[test]
#[ignore = "needs Java"]
fn java_is_judged() {
    judges("java", both_users(), 3000.0);
}

#[test]
#[ignore = "needs Node"]
fn javascript_is_judged() {
    judges("js", both_users(), 3000.0);
}

#[test]
#[ignore = "needs Go"]
fn go_is_judged() {
    judges("go", both_users(), 1000.0);
}

#[test]
#[ignore = "needs Free Pascal"]
fn pascal_is_judged() {
    judges("pas", both_users(), 1000.0);
}

#[test]
#[ignore = "needs Java"]
fn java_may_call_printf_for_each_square_of_the_largest_board() {
    let desk = Desk::new();
    desk.write("a.java", submission("accepted.java"));
    let report =
        desk.json(&["run", "a.java", "-p", "knight", "--case", "large-01", "--time-limit", "20"]);
    assert_eq!(report["verdict"], "AC", "{report:#}");
    assert_eq!(report["cases"][0]["time_limit_ms"], 20_000.0);
}

#[test]
#[ignore = "needs Java"]
fn a_java_class_may_have_any_name_and_any_package() {
    let desk = Desk::new();
    let main = format!("public static void main(String[] a) {{ System.out.print(\"{ANSWER}\"); }}");
    for source in [
        format!(
            "package 题.p1219;\n// public class Old {{\npublic class 八皇后 {{ long n = 1L << 40; {main} }}"
        ),
        format!("public class Helper {{}}\nclass Outer {{ static class Inner {{ {main} }} }}"),
    ] {
        desk.write("-第 1 题.JAVA", &source);
        expect(&desk, &["./-第 1 题.JAVA"], "AC");
    }
    desk.write("a.java", "class Library {}");
    assert_has(text(&expect(&desk, &["a.java"], "CE")["compile_output"]), "main");
}

#[test]
#[ignore = "needs Node"]
fn javascript_modules_run_and_their_syntax_errors_are_ce() {
    let desk = Desk::new();
    let source = format!("import fs from 'node:fs';\nfs.writeSync(1, '{ANSWER}');\n");
    for name in ["a.mjs", "a.js"] {
        desk.write(name, &source);
        expect(&desk, &[name], "AC");
        desk.write(name, format!("{source} let x = (;"));
        expect(&desk, &[name], "CE");
    }
}

#[test]
fn online_judge_is_defined_and_the_build_is_optimised() {
    let desk = Desk::new();
    desk.write(
        "a.c",
        c_source("#if !defined ONLINE_JUDGE || !defined __OPTIMIZE__\nreturn 1;\n#endif"),
    );
    expect(&desk, &["a.c"], "AC");
}

#[test]
fn a_flag_can_be_changed_in_the_settings() {
    let desk = Desk::new();
    desk.write("a.c", c_source("#ifndef CHOSEN\nreturn 1;\n#endif"));
    expect(&desk, &["a.c"], "RE");
    desk.write(
        "judge.toml",
        "version = 1\n[languages.c]\ncompile = 'gcc -DCHOSEN -o {output} {source}'",
    );
    expect(&desk, &["a.c"], "AC");
}

#[test]
fn a_language_can_be_added_and_takes_its_extensions_from_ours() {
    let desk = Desk::new();
    let settings = "version = 1\n[languages.shell]\nextensions = ['.sh', 'py']\n\
        compile = 'sh -n {source}'\nrun = ['sh', '{source}']\ntime_factor = 2.5";
    desk.write("judge.toml", settings);
    desk.write("a.py", format!("printf '{ANSWER}'"));
    desk.write("b.sh", "if then");
    let report = expect(&desk, &["a.py"], "AC");
    assert_eq!(
        (text(&report["language"]), &report["cases"][0]["time_limit_ms"]),
        ("shell", &2500.0.into())
    );
    assert_eq!(
        expect(&desk, &["a.py", "--time-limit", "2s"], "AC")["cases"][0]["time_limit_ms"],
        2000.0
    );
    assert_has(text(&expect(&desk, &["b.sh"], "CE")["compile_output"]), "b.sh");
}

#[test]
fn a_mistake_in_a_language_is_refused_with_its_place() {
    let desk = Desk::new();
    desk.write("a.c", c_source(""));
    for (line, complaint) in [
        ("compile = 'gcc -o {ouput} {source}'", "{output}"),
        ("compile = 'gcc {source} && strip a.out'", "sh -c"),
        ("run = ''", "empty"),
        ("time_factor = 0", "time factor"),
        ("extensions = ['tar.gz']", "extension"),
        ("compiel = 'gcc'", "compile"),
    ] {
        desk.write("judge.toml", format!("version = 1\n[languages.c]\n{line}\n"));
        refused(&mut on_sample(&desk, &["a.c"]), &["judge.toml:3:", complaint]);
    }
}

#[test]
fn doctor_gives_each_version_or_the_package_to_install() {
    let desk = Desk::new();
    let settings = "version = 1\n[languages.absent]\nextensions = ['x']\nrun = 'no-such-tool {source}'\npackage = 'absent-package'";
    desk.write("judge.toml", settings);
    let said = String::from_utf8(desk.judge(&["doctor"]).output().unwrap().stdout).unwrap();
    let version =
        String::from_utf8(Command::new("gcc").arg("--version").output().unwrap().stdout).unwrap();
    assert_has(&said, version.lines().next().unwrap());
    assert_has(&said, "absent-package");
}
