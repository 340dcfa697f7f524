//! Times contenders in turn, round after round, so that the machine's moods fall on all alike.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Spread;

/// A contender that has used this much sits out the remaining rounds.
pub const ALLOWANCE: Duration = Duration::from_secs(20);

pub struct Contender<'a> {
    name: String,
    /// Does the work once, checks its verdicts, and says how long it took.
    run: Box<dyn FnMut() -> Duration + 'a>,
}

impl<'a> Contender<'a> {
    pub fn new(name: &str, run: impl FnMut() -> Duration + 'a) -> Self {
        Self { name: name.to_owned(), run: Box::new(run) }
    }

    /// A whole command, which must print each of `signs`.
    pub fn command(name: &str, mut command: Command, signs: Vec<String>) -> Self {
        Self::new(name, move || finish(&mut command, &signs, |_| {}))
    }
}

/// `watch` is given the process id, and may return at once.
pub fn finish(command: &mut Command, signs: &[String], watch: impl FnOnce(u32)) -> Duration {
    let mut log = tempfile::tempfile().expect("no temporary file");
    let stream = |log: &File| log.try_clone().expect("no spare handle");
    command.stdin(Stdio::null()).stdout(stream(&log)).stderr(stream(&log));
    let began = Instant::now();
    let mut child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    watch(child.id());
    child.wait().expect("lost the child");
    let took = began.elapsed();
    let mut printed = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut printed)).expect("lost the output");
    let printed = String::from_utf8_lossy(&printed);
    for sign in signs {
        assert!(
            printed.contains(sign),
            "{command:?} did not print {sign:?}:\n{}",
            printed.chars().take(3000).collect::<String>()
        );
    }
    took
}

/// The most memory that a process itself held, in MiB, watched until it ends.
pub fn peak_memory(id: u32) -> f64 {
    let read = || crate::support::peak_mib_of(id);
    let readings =
        std::iter::from_fn(|| read().inspect(|_| std::thread::sleep(Duration::from_millis(2))));
    readings.last().unwrap_or(0.0)
}

/// Prints each contender's time, and its ratio to the first contender's in the same round.
pub fn race(title: &str, rounds: usize, mut contenders: Vec<Contender>) {
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        for (at, contender) in contenders.iter_mut().enumerate() {
            if at == 0 || times[at].iter().sum::<f64>() < ALLOWANCE.as_secs_f64() {
                times[at].push((contender.run)().as_secs_f64());
            }
        }
    }
    println!("\n{title}");
    for (contender, own) in contenders.iter().zip(&times) {
        let ratio = Spread::of(own.iter().zip(&times[0]).map(|(own, first)| own / first));
        println!(
            "  {:<30}{:>10.1} ms   x {ratio:<28}{} rounds",
            contender.name,
            Spread::of(own.iter().copied()).median * 1e3,
            own.len()
        );
    }
}
