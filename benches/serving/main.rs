//! `judge serve` under load, on loopback: `cargo bench --bench serving [-- PART...]`. Needs `cc`,
//! `taskset` and PostgreSQL's programs. Each part checks the verdicts that it times.

mod contest;
mod crowd;
mod judging;
#[path = "../support/mod.rs"]
mod measuring;
mod queue;
mod seeding;
#[path = "../../tests/cli/support.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support;

#[path = "../../tests/cli/serve"]
#[allow(dead_code, reason = "the tests use the rest")]
mod serve {
    pub mod client;
    pub mod database;
    pub mod harness;
}

use contest::Store;
use serve::database::Cluster;

type Part = fn(&[Store; 2]);

const PARTS: [(&str, Part); 6] = [
    ("latency", judging::latency),
    ("burst", judging::burst),
    ("crowd", crowd::following),
    ("growth", crowd::growth),
    ("workers", judging::two_workers),
    ("queue", queue::alone),
];

fn main() {
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let names = PARTS.map(|(name, _)| name);
    assert!(chosen.iter().all(|word| names.contains(&&**word)), "the parts are {names:?}");
    measuring::describe_machine();
    let cluster = Cluster::start();
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            println!("\n{name}");
            part(&[Store::Sqlite, Store::Postgres(&cluster)]);
        }
    }
}
