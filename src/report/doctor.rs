//! What `doctor` found, for a person or a script.

use serde::Serialize;

use super::style::{BAD, FAINT, GOOD, STRONG, WARN};
use crate::model::{ChildAccounting, Claim, Isolation, TierReport, printable};

#[derive(Serialize)]
pub struct Checkup {
    pub schema: u32,
    /// The tier that `auto` gives.
    pub isolation: Option<Isolation>,
    pub tiers: Vec<TierReport>,
    pub languages: Vec<LanguageStatus>,
}

#[derive(Serialize)]
pub struct LanguageStatus {
    pub name: String,
    pub extensions: Vec<String>,
    /// `None` where it is not installed.
    pub version: Option<String>,
    pub cure: Option<String>,
}

pub fn human(checkup: &Checkup) -> String {
    let mut lines = Vec::new();
    for report in &checkup.tiers {
        match report {
            TierReport::Unavailable { tier, reason, cure } => {
                lines.push(format!("{STRONG}{tier}{STRONG:#}: {WARN}unavailable{WARN:#}"));
                lines.push(format!("  why: could not {}", printable(reason.as_bytes())));
                lines.push(format!("  to get it: {cure}"));
            }
            TierReport::Available { tier, accounting, claims }
                if checkup.isolation == Some(*tier) =>
            {
                lines.push(format!("{STRONG}{tier}{STRONG:#}: {GOOD}in use{GOOD:#} (the tier that `--isolation auto` gives here)"));
                if *tier == Isolation::None {
                    lines.push(format!(
                        "  {WARN}Programs are not confined: they can do all that you can.{WARN:#}"
                    ));
                }
                lines.extend(claims.iter().map(claim_line));
                lines.push(format!(
                    "  CPU time of children that nobody waits for: {}",
                    accounting_words(*accounting)
                ));
            }
            TierReport::Available { tier, claims, .. } => {
                let passed = claims.iter().filter(|claim| claim.holds == Some(true)).count();
                let kind = if *tier == Isolation::None { ", limits only" } else { "" };
                lines.push(format!(
                    "{STRONG}{tier}{STRONG:#}: available{kind} ({passed} of {} probes passed)",
                    claims.len()
                ));
                lines.extend(
                    claims.iter().filter(|claim| claim.holds != Some(true)).map(claim_line),
                );
            }
        }
    }
    lines.push(format!("\n{STRONG}Languages{STRONG:#}"));
    let width =
        checkup.languages.iter().map(|language| language.name.chars().count()).max().unwrap_or(0);
    for language in &checkup.languages {
        let status = match &language.version {
            Some(version) => printable(version.as_bytes()),
            None => format!(
                "{WARN}not installed{WARN:#}: {}",
                printable(language.cure.as_deref().unwrap_or_default().as_bytes())
            ),
        };
        lines.push(format!("  {:width$}  {status}", printable(language.name.as_bytes())));
    }
    lines.join("\n") + "\n"
}

fn claim_line(claim: &Claim) -> String {
    match claim.holds {
        Some(true) => format!("  {GOOD}ok{GOOD:#}      {}", claim.what),
        Some(false) => format!("  {BAD}FAILED{BAD:#}  {}", claim.what),
        None => format!(
            "  {FAINT}untried{FAINT:#} {} (the probe fails here even unconfined)",
            claim.what
        ),
    }
}

fn accounting_words(accounting: ChildAccounting) -> &'static str {
    match accounting {
        ChildAccounting::Cgroup => "exact (cgroup)",
        ChildAccounting::TaskClock => "exact (task clock)",
        ChildAccounting::Sampled => "sampled, since neither a cgroup nor a task clock is allowed",
    }
}
