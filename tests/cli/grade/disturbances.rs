//! Whatever happens around `grade`, it gives no wrong mark, and the next run gives all the right ones.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::Signal;
use walkdir::WalkDir;

use super::*;
use crate::processes::{descendants, tasks_of_user, try_send};
use crate::support::User;

const MARKS: [&str; 6] = ["ann 100", "bob 75", "cat 0", "dan 100", "eve 75", "fay 100"];

/// What schedulers, service managers and terminals send.
const SIGNALS: [Signal; 5] = [Signal::TERM, Signal::KILL, Signal::INT, Signal::HUP, Signal::USR2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Disturbance {
    SignalSome,
    StopTheJob,
    SuspendTheJob,
    SweepSomeFiles,
    SweepAllFiles,
    EditCase,
    TakeTasks,
}

fn class_of_six(user: User) -> TestEnv {
    let env = with_sum(TestEnv::of(user));
    let in_c = |before: &str, sum: &str| {
        format!(
            "#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n\
             void *nap(void *it) {{ usleep(10000); return it; }}\n\
             int main() {{ int a, b; scanf(\"%d %d\", &a, &b); nap(0); {before}\n\
             printf(\"%d\\n\", {sum}); }}\n"
        )
    };
    let threads =
        "pthread_t t; for (int n = 0; n < 20; n++) if (pthread_create(&t, 0, nap, 0)) abort();";
    hand_in(
        &env,
        &[
            ("ann.c", &in_c("", "a + b")),
            ("bob.c", &in_c("", "a + b % 1000")),
            ("cat.c", &in_c("", "a +")),
            ("dan", "#!/bin/sh\nread a b; sleep 0.01 && echo $((a + b)) | cat\n"),
            ("eve.c", &in_c("if (a > 1000) abort();", "a + b")),
            ("fay.c", &in_c(threads, "a + b")),
        ],
    );
    env
}

struct Round<'a> {
    env: &'a TestEnv,
    random: ChaCha8Rng,
    /// How long an undisturbed run takes.
    length: Duration,
}

impl Round<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u64() as usize % bound
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len().max(1))).cloned()
    }

    /// Waits for up to one of so many equal `parts` of a run.
    fn wait(&mut self, parts: u32) {
        sleep(self.length * self.below(1000) as u32 / 1000 / parts);
    }

    /// Says whether the judge was still at work when the disturbance began.
    fn disturb(&mut self, disturbance: Disturbance, tier: &str) -> bool {
        let env = self.env;
        let mut judge = env.command("prlimit");
        if disturbance == Disturbance::TakeTasks {
            judge.arg(format!("--nproc={}", tasks_of_user(env.user_id()) + 30 + self.below(170)));
        }
        judge.arg(env.binary(crate::support::JUDGE));
        judge.args(["grade", "class", "-p", "./sum", "--out", "marks", "--isolation", tier]);
        judge.arg(format!("-j{}", 1 + self.below(4))).stdout(Stdio::null()).stderr(Stdio::null());
        let mut judge = judge.spawn().unwrap();
        self.wait(2);
        // Until it is waited for, its id stays its own.
        let was_at_work = judge.try_wait().unwrap().is_none();
        if was_at_work {
            match disturbance {
                Disturbance::SignalSome => self.signal_some(judge.id()),
                Disturbance::StopTheJob => self.stop(judge.id()),
                Disturbance::SuspendTheJob => self.suspend(judge.id()),
                Disturbance::SweepSomeFiles => self.sweep_some(),
                Disturbance::SweepAllFiles => self.temporary_files().iter().for_each(remove),
                Disturbance::EditCase => self.edit_case(),
                Disturbance::TakeTasks => self.take_tasks(),
            }
        }
        judge.wait().unwrap();
        was_at_work
    }

    fn signal_some(&mut self, judge: u32) {
        for _ in 0..8 {
            let family = descendants(judge);
            let programs = family.iter().copied().filter(|&id| is_program(id));
            let targets = if self.below(8) == 0 { family.clone() } else { programs.collect() };
            if let (Some(id), Some(signal)) = (self.pick(&targets), self.pick(&SIGNALS)) {
                try_send(id, signal);
            }
            self.wait(8);
        }
    }

    /// A scheduler signals each process in turn, and the judge may be the last.
    fn stop(&mut self, judge: u32) {
        let signal = SIGNALS[self.below(2)];
        for id in descendants(judge).into_iter().rev() {
            try_send(id, signal);
            self.wait(100);
        }
        self.wait(10);
        try_send(judge, signal);
    }

    fn suspend(&mut self, judge: u32) {
        try_send(judge, Signal::STOP);
        let family = [descendants(judge), vec![judge]].concat();
        for signal in [Signal::STOP, Signal::CONT] {
            family.iter().for_each(|&id| _ = try_send(id, signal));
            self.wait(4);
        }
    }

    fn temporary_files(&self) -> Vec<std::path::PathBuf> {
        let entries = WalkDir::new(self.env.beside("tmp")).min_depth(1).contents_first(true);
        entries.into_iter().flatten().map(walkdir::DirEntry::into_path).collect()
    }

    fn sweep_some(&mut self) {
        for _ in 0..8 {
            let files = self.temporary_files();
            self.pick(&files).iter().for_each(remove);
            self.wait(8);
        }
    }

    fn edit_case(&mut self) {
        let (case, kind) = (1 + self.below(3), ["in", "ans"][self.below(2)]);
        let path = format!("sum/data/secret/{case}.{kind}");
        let before = read(self.env, &path);
        self.env.write(&path, "9 9\n");
        self.wait(1);
        self.env.write(&path, before);
    }

    fn take_tasks(&mut self) {
        let sleeper = |_| self.env.command("sleep").arg("20").spawn().unwrap();
        let count = self.random.next_u32() % 150;
        let sleepers: Vec<Child> = (0..count).map(sleeper).collect();
        self.wait(2);
        for mut sleeper in sleepers {
            sleeper.kill().unwrap();
            sleeper.wait().unwrap();
        }
    }
}

/// A hand-in or a compiler, and not one of the judge's own helpers.
fn is_program(id: u32) -> bool {
    let command = fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
    !String::from_utf8_lossy(&command).contains("supervisor")
}

fn remove(path: &std::path::PathBuf) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
}

fn start_afresh(env: &TestEnv) {
    let _ = fs::remove_dir_all(env.path("marks"));
    let _ = fs::remove_dir_all(env.beside("cache").join("judge"));
}

#[test]
#[ignore = "needs util-linux, and both tiers"]
fn a_disturbed_run_resumes_to_the_same_marks() {
    use Disturbance::*;
    let kinds =
        [SignalSome, StopTheJob, SuspendTheJob, SweepSomeFiles, SweepAllFiles, EditCase, TakeTasks];
    let first = crate::support::number_in("JUDGE_DISTURBANCE_SEED", 0);
    let rounds = crate::support::number_in("JUDGE_DISTURBANCE_ROUNDS", 4 * kinds.len());

    // Root is exempt from a limit on tasks.
    let envs = [class_of_six(User::Unshared), class_of_six(User::Current)];
    let began = Instant::now();
    grade(&envs[0], "marks", &[]).success();
    let length = began.elapsed();
    assert_eq!(totals(&envs[0], "marks"), MARKS);

    let (mut struck, mut wrong) = (BTreeMap::new(), Vec::new());
    for seed in first..first + rounds {
        let (disturbance, pass) = (kinds[seed % kinds.len()], seed / kinds.len());
        let tier = ["namespaces", "landlock"][pass % 2];
        let env = &envs[if disturbance == TakeTasks { 0 } else { pass / 2 % 2 }];
        start_afresh(env);
        let mut round = Round { env, random: ChaCha8Rng::seed_from_u64(seed as u64), length };
        *struck.entry(disturbance).or_insert(0) += usize::from(round.disturb(disturbance, tier));

        // A case that was edited before the judge read it has other marks by right.
        if env.path("marks/gradebook.csv").exists() && disturbance != EditCase {
            let (cells, is_ungraded) =
                (rows(env, "marks", &["contestant", "sum"]), |it: &str| it.ends_with(' '));
            if !cells.iter().zip(MARKS).all(|(cell, right)| cell == right || is_ungraded(cell)) {
                wrong.push(format!(
                    "seed {seed}, {disturbance:?}, at once: {}",
                    results(env, "marks")
                ));
            }
        }
        let resumed = grade(env, "marks", &["--isolation", tier]).try_success();
        if resumed.is_err() || totals(env, "marks") != MARKS {
            wrong.push(format!("seed {seed}, {disturbance:?}, resumed: {resumed:?}"));
        }
    }
    println!("{rounds} rounds, {} wrong marks; struck in time: {struck:?}", wrong.len());
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(struck.values().sum::<usize>() > 0, "every run had ended before it was disturbed");
}
