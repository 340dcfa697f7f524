//! What the benchmarks share.
#![allow(dead_code, reason = "each benchmark uses a part of this")]

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Each with its problem, and the verdict that it must get.
pub const PROGRAMS: [(&str, &str, &str); 4] = [
    ("queens", "accepted/bitmask.c", "AC"),
    ("knight", "accepted/bfs.c", "AC"),
    ("knight", "wrong_answer/missing_move.c", "WA"),
    ("knight", "wrong_answer/start_swapped.c", "WA"),
];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Builds C or C++ with `-O2`, by the source's extension.
pub fn compile(source: &Path, flags: &[&str], executable: PathBuf) -> PathBuf {
    let compiler =
        if source.extension().is_some_and(|extension| extension == "c") { "cc" } else { "c++" };
    let built = Command::new(compiler)
        .args(["-O2", "-w", "-pthread"])
        .arg(source)
        .args(flags)
        .arg("-o")
        .arg(&executable)
        .status();
    assert!(
        built.is_ok_and(|status| status.success()),
        "{compiler} could not build {}",
        source.display()
    );
    executable
}

pub fn report(judge: &mut Command) -> Value {
    let output = judge.output().expect("judge did not start");
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{judge:?} gave no report: {output:?}"))
}

/// The median, the least and the most of some readings.
pub struct Spread {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl Spread {
    pub fn of(readings: impl IntoIterator<Item = f64>) -> Self {
        let mut readings: Vec<f64> = readings.into_iter().collect();
        readings.sort_by(f64::total_cmp);
        let last = readings.len() - 1;
        Self {
            median: (readings[last / 2] + readings[last.div_ceil(2)]) / 2.0,
            least: readings[0],
            most: readings[last],
        }
    }
}

impl std::fmt::Display for Spread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{:.2} ({:.2} to {:.2})", self.median, self.least, self.most))
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn describe_machine() {
    let field = |file: &str, name: &str| {
        let text = std::fs::read_to_string(file).unwrap_or_default();
        text.lines()
            .find_map(|line| {
                Some(line.strip_prefix(name)?.trim_start_matches([' ', '\t', ':']).to_owned())
            })
            .unwrap_or_default()
    };
    println!(
        "{} cores of {}, Linux {}",
        cores(),
        field("/proc/cpuinfo", "model name"),
        field("/proc/sys/kernel/osrelease", "")
    );
    println!("Each figure is a median, with the least and the most in brackets.");
}

/// The most resident memory that the process has had so far. `None` once it has ended.
pub fn peak_mib_of(id: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(kib.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}
