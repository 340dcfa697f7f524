//! The programs and the folders of cases that are timed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{compile, repository};

pub const REF_QUEENS: &str = env!("CARGO_BIN_EXE_ref-queens");
pub const REF_KNIGHT: &str = env!("CARGO_BIN_EXE_ref-knight");

/// Names a folder with a `queens.cpp` and a `knight.cpp` to measure against, in place of our own.
const BASELINES: &str = "BASELINES";

pub struct Program {
    pub source: PathBuf,
    pub executable: PathBuf,
}

pub struct Programs {
    /// Adds two numbers.
    pub trivial: Program,
    /// Reads N, and takes N steps of arithmetic.
    pub busy: Program,
    /// Reads N, and prints N MB.
    pub talkative: Program,
    pub queens: Program,
    pub knight: Program,
    /// The same, but it spoils the last square as it ends.
    pub spoilt_knight: Program,
}

impl Programs {
    pub fn build(folder: &Path) -> Self {
        let build = |source: PathBuf, name: &str, flags: &[&str]| Program {
            executable: compile(&source, flags, folder.join(name)),
            source,
        };
        let own = |name: &str| build(repository(&format!("benches/programs/{name}.c")), name, &[]);
        let baseline = |problem: &str, ours: &str| match std::env::var_os(BASELINES) {
            Some(folder) => {
                std::path::absolute(folder).expect("no such folder").join(format!("{problem}.cpp"))
            }
            None => repository(ours),
        };
        let spoiler = repository("benches/programs/spoil_last_square.c");
        let (queens, knight) = (
            baseline("queens", "benches/programs/plain_queens.c"),
            baseline("knight", "cases/knight/submissions/accepted/bfs.c"),
        );
        println!("Baselines: {} and {}", queens.display(), knight.display());
        Self {
            trivial: own("trivial"),
            busy: own("busy"),
            talkative: own("talkative"),
            queens: build(queens, "queens", &[]),
            spoilt_knight: build(knight.clone(), "spoilt", &[&spoiler.to_string_lossy()]),
            knight: build(knight, "knight", &[]),
        }
    }
}

/// `NAME.in` beside `NAME.out`, with the program that they are for.
pub struct Work<'a> {
    pub folder: PathBuf,
    pub inputs: Vec<PathBuf>,
    pub program: &'a Program,
    pub accepted: bool,
}

impl<'a> Work<'a> {
    /// The answers are what `oracle` prints.
    pub fn new(
        folder: PathBuf,
        inputs: impl Iterator<Item = String>,
        program: &'a Program,
        oracle: &Program,
    ) -> Self {
        fs::create_dir(&folder).expect("no room for the cases");
        let write = |(number, input): (usize, String)| {
            let path = folder.join(format!("{number:05}.in"));
            fs::write(&path, input).expect("no room for the cases");
            run(
                &oracle.executable,
                &path,
                File::create(path.with_extension("out")).expect("no room for the cases").into(),
            );
            path
        };
        let inputs = inputs.enumerate().map(write).collect();
        Self { folder, inputs, program, accepted: program.executable == oracle.executable }
    }

    /// The least that any judge must do: `posix_spawn` and wait, with the output thrown away.
    pub fn alone(&self) -> Duration {
        let began = Instant::now();
        for input in &self.inputs {
            run(&self.program.executable, input, Stdio::null());
        }
        began.elapsed()
    }
}

fn start(executable: &Path, input: &Path, output: Stdio) -> std::process::Child {
    let input = File::open(input).expect("no such input");
    Command::new(executable)
        .env_clear()
        .stdin(input)
        .stdout(output)
        .spawn()
        .expect("the program did not start")
}

fn run(executable: &Path, input: &Path, output: Stdio) {
    assert!(start(executable, input, output).wait().is_ok_and(|status| status.success()));
}

/// The whole process's CPU time, read to the nanosecond before it is reaped.
pub fn cpu_time(executable: &Path, input: &Path) -> Duration {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    let mut child = start(executable, input, Stdio::null());
    waitid(WaitId::Pid(Pid::from_child(&child)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)
        .expect("lost the child");
    let account = fs::read_to_string(format!("/proc/{}/schedstat", child.id()))
        .expect("no scheduler statistics");
    assert!(child.wait().is_ok_and(|status| status.success()));
    Duration::from_nanos(
        account.split(' ').next().and_then(|time| time.parse().ok()).expect("no CPU time"),
    )
}
