//! What is known of the machines that judge, and whether they judge alike.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::model::{ContestSetup, Isolation, show_decimal};

/// How often a worker gives a sign of life.
pub const HEARTBEAT: Duration = Duration::from_secs(5);
/// A smaller difference may be noise.
const FAIR_SPEED_RATIO: f64 = 1.25;

/// What a worker says of itself. The serde form is the stored one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkerProfile {
    pub cores: usize,
    pub isolation: Isolation,
    /// The CPU time of a fixed program.
    pub benchmark: Duration,
    /// The version of each language that it takes, by key.
    pub compilers: BTreeMap<String, String>,
    /// Why it takes nothing.
    pub trouble: Option<String>,
}

pub struct WorkerStatus {
    pub name: String,
    /// Since its last sign of life.
    pub silence: Duration,
    pub jobs: usize,
    pub profile: WorkerProfile,
}

impl WorkerStatus {
    pub fn is_alive(&self) -> bool {
        self.silence < 3 * HEARTBEAT
    }

    pub fn is_ready(&self) -> bool {
        self.is_alive() && self.profile.trouble.is_none()
    }

    /// 1 for the fastest of those that are ready.
    pub fn speed_among(&self, all: &[Self]) -> f64 {
        let times = all.iter().filter(|it| it.is_ready()).map(|it| it.profile.benchmark);
        times.fold(self.profile.benchmark, Duration::min).div_duration_f64(self.profile.benchmark)
    }
}

/// What an administrator should know of the workers, each as a sentence.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct WorkerFindings {
    /// Some submissions would wait for ever.
    pub gaps: Vec<String>,
    /// A verdict could depend on which worker gave it.
    pub differences: Vec<String>,
}

impl View<'_> {
    /// Once the results are final, nothing is judged.
    pub fn worker_findings(self, workers: &[WorkerStatus]) -> WorkerFindings {
        match self.milestones.finalized {
            Some(_) => WorkerFindings::default(),
            None => WorkerFindings::of(workers, &self.contest.setup),
        }
    }
}

impl WorkerFindings {
    fn of(workers: &[WorkerStatus], setup: &ContestSetup) -> Self {
        let ready = Vec::from_iter(workers.iter().filter(|worker| worker.is_ready()));
        let by_time = |worker: &&&WorkerStatus| worker.profile.benchmark;
        let (Some(fast), Some(slow)) =
            (ready.iter().min_by_key(by_time), ready.iter().max_by_key(by_time))
        else {
            let gap =
                "No worker is ready, so submissions wait. Start judge worker on some machine.";
            return Self { gaps: vec![gap.into()], ..Self::default() };
        };
        let mut found = Self::default();
        let ratio = slow.profile.benchmark.div_duration_f64(fast.profile.benchmark);
        if ratio > FAIR_SPEED_RATIO {
            found.differences.push(format!(
                "{} takes {} times as long as {}. A program near its time limit may pass on only one of them.",
                slow.name,
                show_decimal(ratio, 2),
                fast.name
            ));
        }
        if ready.iter().any(|worker| worker.profile.isolation != fast.profile.isolation) {
            let tiers = "The workers confine programs in different tiers, which do not allow quite the same.";
            found.differences.push(tiers.into());
        }
        for key in &setup.offered_languages {
            let language = setup.language_name(key);
            match BTreeSet::from_iter(ready.iter().filter_map(|it| it.profile.compilers.get(key))).len() {
                0 => found.gaps.push(format!("No worker has {language}, so submissions in it wait.")),
                1 => {}
                count => found.differences.push(format!(
                    "The workers have {count} versions of {language}. A program may compile or pass with only one."
                )),
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worker(name: &str, milliseconds: u64, compiler: &str) -> WorkerStatus {
        let profile = WorkerProfile {
            cores: 1,
            isolation: Isolation::Namespaces,
            benchmark: Duration::from_millis(milliseconds),
            compilers: [("c".into(), compiler.into())].into(),
            trouble: None,
        };
        WorkerStatus { name: name.into(), silence: Duration::ZERO, jobs: 0, profile }
    }

    fn findings(workers: &[WorkerStatus], languages: &[&str]) -> WorkerFindings {
        let offered_languages = languages.iter().map(|&key| key.into()).collect();
        WorkerFindings::of(workers, &ContestSetup { offered_languages, ..ContestSetup::default() })
    }

    #[test]
    fn only_workers_that_could_change_a_verdict_are_warned_of() {
        let beside_a =
            |other| findings(&[worker("a", 100, "12"), other], &["c"]).differences.concat();
        assert_eq!(beside_a(worker("b", 120, "12")), "");
        assert!(beside_a(worker("b", 150, "12")).starts_with("b takes 1.5 times as long as a."));
        assert!(beside_a(worker("b", 100, "14")).contains("2 versions of c"));
        assert_eq!(beside_a(WorkerStatus { silence: 4 * HEARTBEAT, ..worker("b", 900, "14") }), "");
        let mut weaker = worker("b", 100, "12");
        weaker.profile.isolation = Isolation::Landlock;
        assert!(beside_a(weaker).contains("different tiers"));
    }

    #[test]
    fn a_language_that_no_ready_worker_has_is_a_gap() {
        let mut workers = [worker("a", 100, "12")];
        assert_eq!(
            findings(&workers, &["c", "go"]).gaps,
            ["No worker has go, so submissions in it wait."]
        );
        workers[0].profile.trouble = Some("no room".into());
        assert!(findings(&workers, &["c"]).gaps[0].starts_with("No worker is ready"));
    }
}
