//! An interpreter under the home folder works, and the rest of home stays closed.

use std::path::PathBuf;

use super::*;
use crate::support::{REF_QUEENS, User};

/// An "interpreter" that hands its script to the shell.
const INTERPRETER: &str = "#!/bin/sh\nexec sh \"$@\"\n";

const PRIVATE: [&str; 4] =
    ["../home/.cargo/credentials.toml", "../home/.local/share/notes", "../home/diary", "draft"];

fn home(desk: &Desk, below: &str) -> PathBuf {
    desk.beside("home").join(below)
}

/// `judge run` with this folder under home first on `PATH`.
fn at_home(desk: &Desk, on_path: &str, args: &[&str]) -> Command {
    let mut command = on_sample(desk, args);
    command
        .env("HOME", home(desk, ""))
        .env("PATH", format!("{}:/usr/bin:/bin", home(desk, on_path).display()));
    command
}

/// A program that `command` runs is accepted, unless it can read a private file.
fn works_and_opens_nothing_else(desk: &Desk, on_path: &str, command: &str) {
    let peeks = PRIVATE.map(|name| format!("cat {:?} 2>/dev/null\n", desk.write(name, "private")));
    let body = format!("{}printf '{ANSWER}'", peeks.concat());
    desk.write("body", &body);
    desk.script("by-env", format!("#!/usr/bin/env {command}\n{body}"));
    desk.script("wrapper", format!("#!/bin/sh\n{command} <<'END'\n{body}\nEND\n"));
    for program in [&["./by-env"][..], &["./wrapper"], &["--", command, "body"]] {
        for tier in TIERS {
            expect_of(
                &mut at_home(desk, on_path, &[&["--isolation", tier], program].concat()),
                "AC",
            );
        }
    }
    expect_of(&mut at_home(desk, on_path, &["--isolation", "none", "./by-env"]), "WA");
}

#[test]
fn a_hand_made_shim_reaches_its_own_managers_folder() {
    for (shims, command, target) in [
        (".manager/shims", "mylang", "$(dirname \"$0\")/../versions/1/bin/real"),
        (".manager/bin", "mylang", "$HOME/.manager/versions/1/bin/real"),
        (".local/bin", "python3", "$HOME/.manager/versions/1/bin/real"),
    ] {
        for user in [User::Current, User::Ordinary] {
            let desk = Desk::of(user);
            desk.script("../home/.manager/versions/1/bin/real", INTERPRETER);
            desk.script(
                &format!("../home/{shims}/{command}"),
                format!("#!/bin/sh\nexec \"{target}\" \"$@\"\n"),
            );
            works_and_opens_nothing_else(&desk, shims, command);
        }
    }
}

#[test]
fn an_installation_on_path_is_readable() {
    let desk = Desk::new();
    let library = desk.write("../home/.nvm/versions/node/v1/lib/start", "exec sh \"$@\"");
    let node =
        format!("#!/bin/sh\n. \"${{0%/bin/*}}\"/lib/{}", library.file_name().unwrap().display());
    desk.script("../home/.nvm/versions/node/v1/bin/node", node);
    works_and_opens_nothing_else(&desk, ".nvm/versions/node/v1/bin", "node");
}

#[test]
fn a_known_manager_is_asked_once_and_again_when_the_version_changes() {
    let desk = Desk::new();
    let log = desk.path("asked");
    desk.script("../home/.pyenv/shims/python3", "#!/bin/sh\nexit 9\npyenv exec python3\n");
    let which = "echo \"$PYENV_ROOT/versions/$(cat .python-version 2>/dev/null || echo 1)/bin/$2\"";
    desk.script("../home/.pyenv/libexec/pyenv", format!("#!/bin/sh\necho >>{log:?}\n{which}\n"));
    desk.script("../home/.pyenv/versions/1/bin/python3", INTERPRETER);
    desk.script("../home/.pyenv/versions/2/bin/python3", "#!/bin/sh\nexit 2\n");
    works_and_opens_nothing_else(&desk, ".pyenv/shims", "python3");
    assert_eq!(std::fs::read(&log).unwrap(), b"\n");

    desk.write(".python-version", "2");
    expect_of(&mut at_home(&desk, ".pyenv/shims", &["./by-env"]), "RE");
    // A version that leads out of the manager's folder is not followed.
    desk.script("bin/python3", "#!/bin/sh\nexit 3\n");
    desk.write(".python-version", "../../../work");
    expect_of(&mut at_home(&desk, ".pyenv/shims", &["./by-env"]), "AC");
}

#[test]
fn a_manager_that_only_the_program_names_is_not_run() {
    let desk = Desk::new();
    let mark = desk.path("mark");
    let shim = desk.script("theirs/shims/python3", "#!/bin/sh\npyenv exec python3\n");
    desk.script("theirs/libexec/pyenv", format!("#!/bin/sh\necho >{mark:?}\n"));
    desk.script("program", format!("#!{}\n", shim.display()));
    refused(&mut on_sample(&desk, &["./program"]), &["--allow-read"]);
    assert!(!mark.exists());
}

#[test]
fn a_programs_text_cannot_get_it_a_private_file_or_the_reference() {
    let desk = Desk::new();
    let solver = desk.script("../home/bin/solver", format!("#!/bin/sh\nprintf '{ANSWER}'"));
    desk.write("theirs/pyvenv.cfg", format!("home = {}", home(&desk, "bin").display()));
    desk.write("theirs/bin/other", "");
    std::os::unix::fs::symlink(&solver, desk.path("theirs/bin/python3")).unwrap();
    let (solver, link) = (solver.display(), desk.path("theirs/bin/python3"));
    for script in [
        format!("#!{solver}\n"),
        format!("#!/usr/bin/../..{solver}\n"),
        format!("#!{}\n", link.display()),
        format!("#!/bin/sh\n{}\n", link.display()),
        format!("#!/bin/sh\n{solver}\n"),
        format!("#!/bin/sh {solver}\n"),
        "#!/usr/bin/env solver\n".into(),
        format!("#!{REF_QUEENS}\n"),
        format!("#!/bin/sh\nexec {REF_QUEENS}\n"),
    ] {
        desk.script("program", &script);
        let status = at_home(&desk, "bin", &["./program"]).output().unwrap().status.code();
        assert!(matches!(status, Some(1 | 2)), "{script} gave {status:?}");
    }
    desk.script("python3", format!("#!/bin/sh\n{solver}\n"));
    expect_of(&mut at_home(&desk, "bin", &["./python3"]), "RE");
    desk.script("program", format!("#!/bin/sh\n{solver}\n"));
    expect_of(
        &mut at_home(&desk, "bin", &["./program", "--allow-read", &solver.to_string()]),
        "AC",
    );
}
