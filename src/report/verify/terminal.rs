//! For a person at a terminal: the evidence first, and the faults last, where the eye lands.

use std::path::Path;

use anstyle::Style;

use super::relative;
use super::table::{mark, table};
use crate::model::{Finding, Standing, Verification, counted, printable, show_decimal, show_time};
use crate::report::style::{BAD, GOOD, STRONG, WARN};

/// Of one check or submission: a broken reference may have thousands.
const MOST_FINDINGS: usize = 20;
const MOST_DETAIL_LINES: usize = 8;

/// Paths below `here` are shown relative to it.
pub fn terminal(verified: &[Verification], here: &Path) -> String {
    let mut text: String =
        verified.iter().map(|found| evidence(found, here).join("\n") + "\n\n").collect();
    for found in verified {
        text += &listed(WARN, &label("warning", found), &found.warnings);
    }
    for found in verified {
        let of_checks = found.checks.iter().map(|check| &check.faults);
        for faults in of_checks.chain(found.submissions.iter().map(|one| &one.faults)) {
            text += &listed(BAD, &label("fault", found), faults);
        }
    }
    if !text.ends_with("\n\n") {
        text.push('\n');
    }
    text + &conclusion(verified) + "\n"
}

/// Faults on their own, a line each.
pub fn findings(faults: &[Finding]) -> String {
    faults.iter().map(|fault| format!("{BAD}fault:{BAD:#} {}\n", fault.message)).collect()
}

fn label(kind: &str, found: &Verification) -> String {
    format!("{kind} in {}", printable(found.problem.as_bytes()))
}

fn evidence(found: &Verification, here: &Path) -> Vec<String> {
    let mut lines = vec![format!("{STRONG}{}{STRONG:#}", printable(found.problem.as_bytes()))];
    lines.extend(found.checks.iter().map(|check| {
        let summary = match check.faults.len() {
            0 => check.summary.clone(),
            faults => format!("{}, listed below", counted(faults, "fault")),
        };
        format!("  {}  {:9}  {summary}", mark(check.standing()), check.name)
    }));
    if !found.submissions.is_empty() {
        lines.push(String::new());
        lines.extend(table(found));
        lines.push(String::new());
    } else if !found.groups.is_empty() {
        let place = found.submissions_folder.as_ref().map(|folder| relative(folder, here));
        let place = place.map(|place| format!(" in {place}")).unwrap_or_default();
        lines.push(format!("  {}  found no submissions{place}", mark(Standing::Skipped)));
    }
    for skipped in found.submissions.iter().filter(|one| one.standing() == Standing::Skipped) {
        let why = skipped.skipped.as_deref().unwrap_or_default();
        lines.push(format!("  skipped {}: {why}", skipped.name));
    }
    lines.extend(found.margin.iter().map(|margin| {
        format!(
            "  time margin {}x: the slowest accepted run is {} on {}, {} of its {} limit",
            show_decimal(margin.factor(), 1),
            margin.submission,
            printable(margin.case.as_bytes()),
            show_time(margin.cpu),
            show_time(margin.limit)
        )
    }));
    lines.extend(
        found.remarks.iter().map(|remark| format!("  note: {}", printable(remark.as_bytes()))),
    );
    lines.pop_if(|last| last.is_empty());
    lines
}

fn listed(style: Style, label: &str, findings: &[Finding]) -> String {
    let mut text = String::new();
    for finding in findings.iter().take(MOST_FINDINGS) {
        text += &format!("{style}{label}:{style:#} {}\n", finding.message);
        // The bar also keeps a CI runner from taking a program's line for a command.
        let detail = finding.detail.iter().flat_map(|detail| detail.lines());
        text.extend(detail.take(MOST_DETAIL_LINES).map(|line| format!("  | {line}\n")));
    }
    if let more @ 1.. = findings.len().saturating_sub(MOST_FINDINGS) {
        text +=
            &format!("{style}{label}:{style:#} and {more} more; --format json lists them all\n");
    }
    text
}

fn conclusion(verified: &[Verification]) -> String {
    let faults = verified.iter().flat_map(Verification::faults).count();
    let warnings = verified.iter().map(|found| found.warnings.len()).sum();
    let submissions = || verified.iter().flat_map(|found| &found.submissions);
    let standing = |standing| submissions().filter(|one| one.standing() == standing).count();
    let mut parts = vec![counted(verified.len(), "problem")];
    parts.push(match submissions().count() {
        0 => "no submissions".into(),
        all => {
            format!("{} of {} as expected", standing(Standing::Passed), counted(all, "submission"))
        }
    });
    if let skipped @ 1.. = standing(Standing::Skipped) {
        parts.push(format!("{skipped} skipped"));
    }
    if warnings > 0 {
        parts.push(counted(warnings, "warning"));
    }
    match faults {
        0 => format!("{GOOD}Verified{GOOD:#}: {}", parts.join(", ")),
        _ => format!("{BAD}Failed with {}{BAD:#}: {}", counted(faults, "fault"), parts.join(", ")),
    }
}
