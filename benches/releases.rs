//! This build beside another, on the same work: `OTHER_JUDGE=PATH cargo bench --bench releases`.

#[path = "peers/race.rs"]
#[allow(dead_code, reason = "the peers' benchmark uses the rest")]
mod race;
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use race::{ALLOWANCE, Contender, finish, peak_memory, race};
use support::{JUDGE, compile, repository};

const MOST_ROUNDS: usize = 31;
const KNIGHT: &str = "cases/knight/submissions/accepted/bfs.c";
const WRONG_KNIGHT: &str = "cases/knight/submissions/wrong_answer/formula_on_four_rows.c";

/// A title, the arguments, what must be printed, and the folders to remove before each run.
type Comparison = (&'static str, &'static str, &'static str, &'static [&'static str]);

const COMPARISONS: [Comparison; 12] = [
    ("one trivial case", "run ./trivial -p one", " 1 of 1 case", &[]),
    ("2,000 trivial cases", "run ./trivial -p sums -j 1", " 2000 of 2000 ", &[]),
    ("10,000 trivial cases", "run ./trivial -p many -j 1", " 10000 of 10000 ", &[]),
    ("20 boards of 400x400", "run ./knight -p boards -j 1", " 20 of 20 ", &[]),
    ("the built-in knight cases", "run ./knight -j 1", "AC (accepted)", &[]),
    ("a wrong program, with shrinking", "run ./wrong -p knight", "WA (wrong answer)", &[]),
    ("24 CPU-bound cases on two cores", "run ./busy -p steps -j 2", " 24 of 24 ", &[]),
    ("stress on 6,084 inputs", "stress ./knight -p knight --exhaustive 12", "AC (accepted)", &[]),
    (
        "grading 20 sources",
        "grade class -p knight --out marks",
        "20 with full",
        &["marks", "cache"],
    ),
    ("grading them again", "grade class -p knight --out marks", "20 unchanged", &[]),
    ("grading a class of one", "grade alone -p steps --out one-mark", "1 with full", &["one-mark"]),
    (
        "verify queens, with a warm cache",
        "verify -p queens --config project/judge.toml",
        "as expected",
        &[],
    ),
];

fn main() {
    let other = std::env::var_os("OTHER_JUDGE").expect("set OTHER_JUDGE to another judge binary");
    let other = fs::canonicalize(other).expect("OTHER_JUDGE names no file");
    support::describe_machine();
    let top = tempfile::tempdir().expect("no temporary folder");
    // Each has a folder of its own, since their caches and their marks may differ in format.
    let judges =
        [("the other judge", other), ("this judge", JUDGE.into())].map(|(name, binary)| {
            let folder = top.path().join(name);
            write_work(&folder);
            (name, binary, folder)
        });
    for (title, arguments, sign, afresh) in COMPARISONS {
        let run = |binary: &Path, folder: &Path, watch: &mut dyn FnMut(u32)| {
            afresh.iter().for_each(|name| drop(fs::remove_dir_all(folder.join(name))));
            let mut judge = Command::new(binary);
            judge.args(arguments.split(' ')).current_dir(folder);
            finish(judge.env("XDG_CACHE_HOME", folder.join("cache")), &[sign.into()], watch)
        };
        // This first run also warms the cache.
        let [(peak, took), (own_peak, _)] = judges.each_ref().map(|(_, binary, folder)| {
            let mut peak = 0.0;
            let took = run(binary, folder, &mut |id| peak = peak_memory(id));
            (peak, took)
        });
        let contenders = judges.iter().map(|(name, binary, folder)| {
            Contender::new(name, move || run(binary, folder, &mut |_| {}))
        });
        let rounds = ALLOWANCE.div_duration_f64(took) as usize;
        race(title, rounds.clamp(1, MOST_ROUNDS), contenders.collect());
        println!("  memory: {peak:.1} MiB, and {own_peak:.1} MiB for this judge");
    }
}

fn write_work(folder: &Path) {
    for name in ["class", "alone", "project"] {
        fs::create_dir_all(folder.join(name)).expect("no room for the work");
    }
    let build = |source: &str, name: &str| compile(&repository(source), &[], folder.join(name));
    let trivial = build("benches/programs/trivial.c", "trivial");
    let busy = build("benches/programs/busy.c", "busy");
    let knight = build(KNIGHT, "knight");
    build(WRONG_KNIGHT, "wrong");
    for (name, count) in [("one", 1), ("sums", 2000), ("many", 10_000)] {
        write_cases(folder.join(name), &trivial, (0..count).map(|n| format!("{n} {}\n", n * 7)));
    }
    write_cases(folder.join("boards"), &knight, (1..=20).map(|n| format!("400 400 {n} {n}\n")));
    write_cases(folder.join("steps"), &busy, (0..24).map(|n| format!("{}\n", 20_000_000 + n)));
    fs::copy(busy, folder.join("alone/ann")).expect("no room for the class");
    let source = fs::read_to_string(repository(KNIGHT)).expect("no solution");
    for number in 0..20 {
        let path = folder.join(format!("class/contestant{number}_knight.c"));
        fs::write(path, format!("{source}int contestant{number};\n"))
            .expect("no room for the class");
    }
    // The repository's own file may have keys that the other build does not know.
    fs::write(folder.join("project/judge.toml"), "version = 1\n").expect("no room for the project");
    std::os::unix::fs::symlink(repository("cases"), folder.join("project/cases"))
        .expect("no room for the project");
}

/// `solution` gives the answers.
fn write_cases(folder: PathBuf, solution: &Path, inputs: impl Iterator<Item = String>) {
    fs::create_dir(&folder).expect("no room for the cases");
    for (number, input) in inputs.enumerate() {
        let path = folder.join(format!("{number}.in"));
        fs::write(&path, input).expect("no room for the cases");
        let solved =
            Command::new(solution).stdin(fs::File::open(&path).expect("no input")).output();
        fs::write(path.with_extension("out"), solved.expect("no answer").stdout)
            .expect("no room for the cases");
    }
}
