//! What this machine can confine and measure, as `doctor` finds it.

use serde::{Deserialize, Serialize};

use super::Isolation;

/// How the CPU time of children that nobody waits for is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChildAccounting {
    Cgroup,
    TaskClock,
    Sampled,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum TierReport {
    Available { tier: Isolation, accounting: ChildAccounting, claims: Vec<Claim> },
    Unavailable { tier: Isolation, reason: String, cure: String },
}

#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    pub what: &'static str,
    /// `None` where the probe could prove nothing.
    pub holds: Option<bool>,
}
