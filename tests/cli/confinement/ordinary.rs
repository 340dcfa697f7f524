//! What must go on working under confinement.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{cells, parse};

#[test]
fn ordinary_programs_do_not_notice_confinement() {
    let acts = [
        "threads",
        "shell",
        "map-input",
        "seek-input",
        "reopen-streams",
        "devices",
        "tmpfile",
        "tmpdir",
        "own-files",
        "lock",
        "own-proc",
        "recurse",
        "signal-child",
        "unknown-call",
        "x32-call",
    ];
    for cell in cells("ordinary") {
        for act in acts {
            cell.expect("AC", &[], act, "");
        }
    }
}

#[test]
fn a_static_binary_runs() {
    for cell in cells("ordinary") {
        cell.build("ordinary", &["-static"]);
        cell.expect("AC", &[], "tmpfile", "");
    }
}

#[test]
fn a_private_program_behind_a_link_runs_through_a_shell_wrapper() {
    for cell in cells("ordinary") {
        let wrapper = cell.desk.script("my files/wrapper", "#!/bin/sh\ncat | \"$1\" nothing\n");
        for private in [&wrapper, &cell.desk.path("my files"), &cell.desk.path("program")] {
            fs::set_permissions(private, Permissions::from_mode(0o700)).unwrap();
        }
        symlink("my files", cell.desk.path("link")).unwrap();
        let report = parse(cell.judge(cell.tier, &[], &["link/wrapper", "./program"]));
        assert_eq!(report["verdict"], "AC", "{cell}: {report:#}");
    }
}

#[test]
fn a_denied_read_names_the_flag_that_allows_it() {
    for cell in cells("ordinary") {
        let table = cell.desk.write("table.txt", "2 4 6 1 3 5\n3 6 2 5 1 4\n4 1 5 2 6 3\n4\n");
        cell.desk.script("lookup", format!("#!/bin/sh\ncat {}\n", table.display()));
        let denied = parse(cell.judge(cell.tier, &[], &["./lookup"]));
        assert!(
            denied["verdict"] == "RE" && denied["notes"].to_string().contains("--allow-read"),
            "{cell}: {denied:#}"
        );
        assert_eq!(
            parse(cell.judge(cell.tier, &["--allow-read", "table.txt"], &["./lookup"]))["verdict"],
            "AC",
            "{cell}"
        );
    }
}
