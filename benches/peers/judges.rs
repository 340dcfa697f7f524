//! How each judge is run, and what it prints when its verdicts are right.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::race::Contender;
use crate::support::JUDGE;
use crate::work::Work;

/// Counts the cases whose output equals the answer. The arguments are the command.
const SHELL_LOOP: &str = r#"passed=0
for input in *.in; do "$@" <"$input" >../printed && cmp -s ../printed "${input%.in}.out" && passed=$((passed + 1)); done
echo "passed: $passed."
"#;

pub fn judge(work: &Work, problem: &Path, jobs: usize) -> (Command, Vec<String>) {
    let mut command = Command::new(JUDGE);
    command.arg("run").arg(&work.program.executable).arg("-p").arg(problem).args([
        "--no-shrink",
        "--time-limit",
        "10",
        "-j",
        &jobs.to_string(),
    ]);
    let passed = if work.accepted { work.inputs.len() } else { 0 };
    (command, vec![format!(" {passed} of {} case", work.inputs.len())])
}

pub fn ours(name: &str, work: &Work, problem: &Path, jobs: usize) -> Contender<'static> {
    let (command, signs) = judge(work, problem, jobs);
    Contender::command(name, command, signs)
}

pub struct Peers {
    has_bubblewrap: bool,
    online_judge_tools: Option<PathBuf>,
    bapctools: Option<PathBuf>,
    folder: PathBuf,
}

impl Peers {
    /// Into an environment in `folder`. Names each that cannot be had.
    pub fn install(folder: &Path) -> Self {
        let succeeds =
            |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
        let environment = folder.join("venv");
        let pip = environment.join("bin/pip");
        let has_python = succeeds(Command::new("python3").args(["-m", "venv"]).arg(&environment));
        let install = |package: &str, tool: &str| {
            if !(has_python
                && succeeds(Command::new(&pip).args(["install", "setuptools", package])))
            {
                println!("NOT MEASURED: could not install {package} with python3 and pip");
                return None;
            }
            let shown = Command::new(&pip).args(["show", package]).output().ok()?.stdout;
            println!(
                "{package} {}",
                String::from_utf8_lossy(&shown)
                    .lines()
                    .find_map(|line| line.strip_prefix("Version: "))?
            );
            Some(environment.join("bin").join(tool))
        };
        let has_bubblewrap =
            succeeds(Command::new("bwrap").args(["--unshare-all", "--ro-bind", "/", "/", "true"]));
        if !has_bubblewrap {
            println!(
                "NOT MEASURED: bubblewrap is missing or cannot run; install the `bubblewrap` package"
            );
        }
        Self {
            has_bubblewrap,
            online_judge_tools: install("online-judge-tools", "oj"),
            bapctools: install("bapctools", "bt"),
            folder: folder.to_owned(),
        }
    }

    pub fn on(&self, work: &Work) -> Vec<Contender<'static>> {
        let mut contenders = vec![shell_loop("shell loop with cmp", work, &[])];
        if self.has_bubblewrap {
            let confined = [
                "bwrap",
                "--unshare-all",
                "--die-with-parent",
                "--ro-bind",
                "/",
                "/",
                "--dev",
                "/dev",
                "--proc",
                "/proc",
            ];
            contenders.push(shell_loop("the loop under bubblewrap", work, &confined));
        }
        contenders
            .extend(self.online_judge_tools.as_deref().map(|oj| self.online_judge_tools(oj, work)));
        contenders.extend(self.bapctools.as_deref().map(|bt| self.bapctools(bt, work)));
        contenders
    }

    /// With its caches and temporary files in our folder.
    fn peer(&self, tool: &Path) -> Command {
        let mut command = Command::new(tool);
        command
            .env("XDG_CACHE_HOME", &self.folder)
            .env("TMPDIR", &self.folder)
            .env("NO_COLOR", "1");
        command
    }

    fn online_judge_tools(&self, oj: &Path, work: &Work) -> Contender<'static> {
        let mut command = self.peer(oj);
        command
            .args(["test", "--command"])
            .arg(&work.program.executable)
            .arg("--directory")
            .arg(&work.folder);
        let count = work.inputs.len();
        let sign = if work.accepted {
            format!("success: {count} cases")
        } else {
            format!("0 AC / {count} cases")
        };
        Contender::command("online-judge-tools", command, vec![sign])
    }

    fn bapctools(&self, bt: &Path, work: &Work) -> Contender<'static> {
        let package = work.folder.with_extension("contest").join("bench");
        let folder = package.join("submissions").join(if work.accepted {
            "accepted"
        } else {
            "wrong_answer"
        });
        let make = || {
            fs::create_dir_all(package.join("data/secret"))?;
            fs::create_dir_all(&folder)?;
            let settings = "problem_format_version: 2025-09\nname: Bench\nuuid: 6f0c2f0e-57a1-4c8e-9d53-0b1d1c7a4e21\nlimits:\n  time_limit: 10\n";
            fs::write(package.join("problem.yaml"), settings)?;
            fs::copy(
                &work.program.source,
                folder.join(work.program.source.file_name().unwrap_or_default()),
            )?;
            for input in &work.inputs {
                let copy = package.join("data/secret").join(input.file_name().unwrap_or_default());
                fs::hard_link(input.with_extension("out"), copy.with_extension("ans"))?;
                fs::hard_link(input, copy)?;
            }
            std::io::Result::Ok(())
        };
        make().expect("no room for the package");
        let mut command = self.peer(bt);
        command.current_dir(&package).args([
            "run",
            "--no-generate",
            "--no-bar",
            "--no-test-case-sanity-checks",
            "--all",
            "--all",
            "--jobs",
            "0",
        ]);
        let signs = vec![if work.accepted { ":  AC " } else { ":  WA " }.to_owned()];
        // It compiles on its first run, which the others are spared.
        crate::race::finish(&mut command, &signs, |_| {});
        Contender::command("BAPCtools", command, signs)
    }
}

fn shell_loop(name: &str, work: &Work, wrapper: &[&str]) -> Contender<'static> {
    let mut command = Command::new("sh");
    command
        .current_dir(&work.folder)
        .args(["-c", SHELL_LOOP, "sh"])
        .args(wrapper)
        .arg(&work.program.executable);
    Contender::command(
        name,
        command,
        vec![format!("passed: {}.", if work.accepted { work.inputs.len() } else { 0 })],
    )
}
