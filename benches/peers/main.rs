//! What judging costs, beside the floor and the peers: `cargo bench --bench peers`.
//!
//! Words after `--` choose parts: `overhead`, `cores`, `growth`, `references`; `alone` leaves out the peers.

mod judges;
mod race;
#[path = "../support/mod.rs"]
mod support;
mod work;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use judges::{Peers, ours};
use race::{Contender, race};
use support::JUDGE;
use work::{Programs, REF_KNIGHT, REF_QUEENS, Work};

const ROUNDS: usize = 11;
const SLOW_ROUNDS: usize = 3;

struct Bench {
    folder: PathBuf,
    programs: Programs,
}

fn main() {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| {
        words.iter().all(|word| word == "alone") || words.iter().any(|word| word == part)
    };
    let folder = tempfile::tempdir().expect("no temporary folder");
    std::env::set_current_dir(&folder).expect("no temporary folder");
    support::describe_machine();
    println!(
        "Confinement: {}",
        support::report(Command::new(JUDGE).args(["doctor", "--format", "json"]))["isolation"]
    );
    let bench =
        Bench { folder: folder.path().to_owned(), programs: Programs::build(folder.path()) };
    if wants("overhead") {
        bench.overhead(
            (!words.iter().any(|word| word == "alone"))
                .then(|| Peers::install(folder.path()))
                .as_ref(),
        );
        bench.built_in();
    }
    if wants("cores") {
        bench.cores();
        bench.grading();
    }
    if wants("growth") {
        bench.growth();
    }
    if wants("references") {
        bench.references();
    }
}

impl Bench {
    fn sums(&self, name: &str, count: usize) -> Work<'_> {
        let trivial = &self.programs.trivial;
        Work::new(
            self.folder.join(name),
            (0..count).map(|number| format!("{number} {}\n", number * 7)),
            trivial,
            trivial,
        )
    }

    fn overhead(&self, peers: Option<&Peers>) {
        let boards = || (1..=20).map(|start| format!("400 400 {} {start}\n", start * 20));
        let Programs { knight, spoilt_knight, .. } = &self.programs;
        let works = [
            ("2,000 trivial cases", self.sums("sums", 2000)),
            (
                "20 boards of 400x400",
                Work::new(self.folder.join("boards"), boards(), knight, knight),
            ),
            (
                "the same, the last square wrong in each",
                Work::new(self.folder.join("wrong"), boards(), knight, spoilt_knight),
            ),
        ];
        for (title, work) in &works {
            let first = if work.accepted {
                Contender::new("posix_spawn and wait", || work.alone())
            } else {
                ours("judge, all accepted", &works[1].1, &works[1].1.folder, 1)
            };
            let mut contenders = vec![first, ours("judge -j 1", work, &work.folder, 1)];
            contenders.extend(peers.into_iter().flat_map(|peers| peers.on(work)));
            race(title, ROUNDS, contenders);
        }
    }

    fn built_in(&self) {
        race::finish(
            Command::new(JUDGE).args(["gen", "-p", "knight", "--out", "generated"]),
            &[],
            |_| {},
        );
        let folder = self.folder.join("generated/knight");
        let files = fs::read_dir(&folder).expect("no cases").flatten().map(|entry| entry.path());
        let inputs: Vec<_> = files
            .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
            .collect();
        let right = Work {
            folder: folder.clone(),
            inputs: inputs.clone(),
            program: &self.programs.knight,
            accepted: true,
        };
        let wrong = Work { folder, inputs, program: &self.programs.spoilt_knight, accepted: false };
        let judge = |name, work| ours(name, work, Path::new("knight"), 1);
        race(
            "the built-in knight cases",
            ROUNDS,
            vec![
                Contender::new("posix_spawn and wait", || right.alone()),
                judge("judge -j 1", &right),
            ],
        );
        race(
            "the same, the last square wrong in each",
            ROUNDS,
            vec![judge("judge, all accepted", &right), judge("judge -j 1", &wrong)],
        );
    }

    fn cores(&self) {
        let busy = &self.programs.busy;
        let work = Work::new(
            self.folder.join("steps"),
            (0..24).map(|more| format!("{}\n", 20_000_000 + more)),
            busy,
            busy,
        );
        race(
            "24 CPU-bound cases",
            ROUNDS,
            vec![
                ours("judge -j 2", &work, &work.folder, 2),
                ours("judge -j 1", &work, &work.folder, 1),
            ],
        );
    }

    fn grading(&self) {
        const CLASS: usize = 12;
        let source = &self.programs.knight.source;
        let text = fs::read_to_string(source).expect("no baseline");
        fs::create_dir("class").expect("no room for the class");
        for number in 0..CLASS {
            let name = Path::new("class")
                .join(format!("contestant{number}_knight"))
                .with_extension(source.extension().unwrap_or_default());
            fs::write(name, format!("{text}\nint contestant{number};\n"))
                .expect("no room for the class");
        }
        let grade = |name: &str, jobs: &'static str, afresh: bool| {
            Contender::new(name, move || {
                if afresh {
                    let _ = ["marks", "cache"].map(fs::remove_dir_all);
                }
                let mut judge = Command::new(JUDGE);
                judge
                    .args(["grade", "class", "--out", "marks", "-p", "knight", "-j", jobs])
                    .env("XDG_CACHE_HOME", self.folder.join("cache"));
                let took = race::finish(&mut judge, &[], |_| {});
                let marks = fs::read_to_string("marks/gradebook.csv").expect("no gradebook");
                assert_eq!(
                    marks.lines().filter(|row| row.contains(",100")).count(),
                    CLASS,
                    "{marks}"
                );
                took
            })
        };
        race(
            "grading 12 sources",
            SLOW_ROUNDS,
            vec![grade("judge -j 2", "2", true), grade("judge -j 1", "1", true)],
        );
        race(
            "grading them twice",
            SLOW_ROUNDS,
            vec![grade("again, nothing changed", "2", false), grade("the first time", "2", true)],
        );
    }

    fn growth(&self) {
        let talkative = &self.programs.talkative;
        let printing = |megabytes: usize| {
            Work::new(
                self.folder.join(format!("mb{megabytes}")),
                [format!("{megabytes}\n")].into_iter(),
                talkative,
                talkative,
            )
        };
        let pairs = [
            (
                "ten times the cases",
                [
                    ("1,000 cases", self.sums("few", 1000)),
                    ("10,000 cases", self.sums("many", 10_000)),
                ],
            ),
            ("ten times the output", [("50 MB", printing(50)), ("500 MB", printing(500))]),
        ];
        for (title, pair) in &pairs {
            race(
                title,
                SLOW_ROUNDS,
                pair.iter().map(|(name, work)| ours(name, work, &work.folder, 1)).collect(),
            );
            for (name, work) in pair {
                let (mut judge, signs) = judges::judge(work, &work.folder, 1);
                race::finish(&mut judge, &signs, |id| {
                    println!("  the judge's memory at {name}: {:.1} MiB", race::peak_memory(id))
                });
            }
        }
    }

    fn references(&self) {
        let pairs = [
            ("ref-queens", REF_QUEENS, &self.programs.queens, "13"),
            ("ref-knight", REF_KNIGHT, &self.programs.knight, "400 400 1 1"),
        ];
        for (name, reference, baseline, input) in pairs {
            let path = self.folder.join("input");
            fs::write(&path, format!("{input}\n")).expect("no room for the input");
            let printed = |program: &Path| {
                Command::new(program)
                    .stdin(fs::File::open(&path).expect("no input"))
                    .output()
                    .expect("no output")
                    .stdout
            };
            let tokens = |program: &Path| {
                String::from_utf8_lossy(&printed(program))
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            assert!(
                tokens(reference.as_ref()) == tokens(&baseline.executable),
                "{name} and the baseline disagree"
            );
            let path = &path;
            let timed = |name, program| Contender::new(name, move || work::cpu_time(program, path));
            race(
                &format!("CPU time on `{input}`"),
                ROUNDS,
                vec![
                    timed(name, Path::new(reference)),
                    timed("the baseline at -O2", &baseline.executable),
                ],
            );
        }
    }
}
