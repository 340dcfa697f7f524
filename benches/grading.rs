//! How `judge grade` scales: `cargo bench --bench grading [-- SMALL LARGE]`, by default 200 and
//! 2,000 hand-ins. Needs `cc` and `taskset`, and `chromium` for the page.
//!
//! Each contestant hands in one program: a right queens, a right knight, or one of two wrong
//! knights. One in five is a source that must be compiled, and the others are executables.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use support::{JUDGE, PROGRAMS, compile, describe_machine, repository};
use tempfile::TempDir;

struct Class {
    folder: TempDir,
    size: usize,
}

struct Cost {
    seconds: f64,
    peak_mib: f64,
}

fn main() {
    let sizes: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let (small, large) = match sizes[..] {
        [] => (200, 2000),
        [small, large] => (small, large),
        _ => panic!("give two sizes, or none"),
    };

    describe_machine();
    println!(
        "| hand-ins | first run | each | judge's peak | unchanged | faster by | index.html | opens in |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let [few, many] = [small, large].map(|size| {
        let class = Class::new(size);
        let first = class.grade("0,1");
        let again = class.grade("0,1");
        let page = class.path("marks/index.html");
        println!(
            "| {size} | {:.1} s | {:.1} ms | {:.0} MiB | {:.2} s | {:.0} times | {:.1} MiB | {} |",
            first.seconds,
            first.seconds * 1e3 / size as f64,
            first.peak_mib.max(again.peak_mib),
            again.seconds,
            first.seconds / again.seconds,
            page.metadata().unwrap().len() as f64 / f64::from(1 << 20),
            opening_time(&page).map_or("(no chromium)".into(), |time| format!("{time:.2} s")),
        );
        first
    });
    let one_core = Class::new(small).grade("0");
    println!(
        "\n{:.1} times the hand-ins took {:.1} times as long.",
        large as f64 / small as f64,
        many.seconds / few.seconds
    );
    println!(
        "Two cores were {:.2} times as fast as one, on {small}.",
        one_core.seconds / few.seconds
    );
}

impl Class {
    fn new(size: usize) -> Self {
        let class = Self { folder: TempDir::new().unwrap(), size };
        for (kind, (problem, file, _)) in PROGRAMS.into_iter().enumerate() {
            let source = repository(&format!("cases/{problem}/submissions/{file}"));
            let built = compile(&source, &[], class.path("built"));
            for number in (kind..size).step_by(PROGRAMS.len()) {
                let folder = class.path(&format!("class/student{number}"));
                fs::create_dir_all(&folder).unwrap();
                // A mark of its own keeps each out of the cache, and apart from the others.
                let (name, original) = if number % 5 == 0 {
                    (format!("{problem}.c"), &source)
                } else {
                    (problem.into(), &built)
                };
                let mark = format!("// {number}\n").into_bytes();
                fs::write(folder.join(name), [fs::read(original).unwrap(), mark].concat()).unwrap();
            }
        }
        class
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs the whole command on these cores, and checks the marks.
    fn grade(&self, cores: &str) -> Cost {
        let start = Instant::now();
        let mut judge = Command::new("taskset")
            .args(["-c", cores, JUDGE, "grade", "class", "--out", "marks"])
            .current_dir(&self.folder)
            .env("XDG_CACHE_HOME", self.path("cache"))
            .stdout(Stdio::null())
            .spawn()
            .expect("taskset is needed");
        let (id, done) = (judge.id(), AtomicBool::new(false));
        let cost = thread::scope(|scope| {
            let watcher = scope.spawn(|| peak_mib(id, &done));
            let status = judge.wait().unwrap();
            let seconds = start.elapsed().as_secs_f64();
            done.store(true, Ordering::Relaxed);
            assert!(status.success(), "judge grade ended with {status}");
            Cost { seconds, peak_mib: watcher.join().unwrap() }
        });

        let mut gradebook = csv::Reader::from_path(self.path("marks/gradebook.csv")).unwrap();
        let header = gradebook.headers().unwrap().clone();
        let rows: Vec<_> = gradebook.records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), self.size);
        for (row, (problem, _, verdict)) in rows.iter().zip(PROGRAMS.into_iter().cycle()) {
            let column = header.iter().position(|name| name == format!("{problem} verdict"));
            assert_eq!(&row[column.unwrap()], verdict, "{}", &row[0]);
        }
        cost
    }
}

/// The judge's own peak: what `wait` reports would take in the compilers.
fn peak_mib(id: u32, done: &AtomicBool) -> f64 {
    let mut peak = 0.0;
    while !done.load(Ordering::Relaxed) {
        peak = support::peak_mib_of(id).unwrap_or(peak);
        thread::sleep(Duration::from_millis(10));
    }
    peak
}

/// Seconds from the start of loading until the whole page is parsed and laid out.
fn opening_time(page: &Path) -> Option<f64> {
    const STOPWATCH: &str = "<script>addEventListener('load', () => { document.body.offsetHeight; \
        document.documentElement.innerHTML = 'opened:' + performance.now() + ':'; });</script>";
    let (timed, profile) = (page.with_file_name("timed.html"), TempDir::new().unwrap());
    fs::write(&timed, fs::read_to_string(page).unwrap() + STOPWATCH).unwrap();
    let output = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--dump-dom"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(&timed)
        .output()
        .ok()?;
    let dom = String::from_utf8_lossy(&output.stdout);
    let milliseconds = dom.split_once("opened:").and_then(|(_, rest)| rest.split(':').next());
    Some(milliseconds.and_then(|time| time.parse::<f64>().ok()).expect("the page loads") / 1e3)
}
