//! Which group kills which submission.

use crate::model::{GroupKills, Standing, SubmissionOutcome, Verification, clip, text_width};
use crate::report::style::{BAD, FAINT, GOOD, WARN};

const WIDEST_NAME: usize = 52;
/// Past this, the groups' columns are numbered instead of named.
const WIDEST_HEADINGS: usize = 64;
/// Past this, a column for each group would be unreadable, and they are added up in one.
const MOST_COLUMNS: usize = 24;

pub fn table(found: &Verification) -> Vec<String> {
    let merged = found.groups.len() > MOST_COLUMNS;
    let (headings, legend) = headings(found, merged);
    let sizes = found.groups.iter().map(|&(_, cases)| cases);
    let sizes: Vec<usize> = if merged { vec![sizes.sum()] } else { sizes.collect() };
    let sizes: Vec<String> = sizes.iter().map(usize::to_string).collect();
    let widths: Vec<usize> = headings
        .iter()
        .zip(&sizes)
        .map(|(name, size)| text_width(name).max(size.len() + 1))
        .collect();
    let names = found.submissions.iter().map(|submission| text_width(&submission.name));
    let name_width = names.fold("cases in the group".len(), usize::max).min(WIDEST_NAME);
    let row = |name: &str, verdict: &str, cells: &[String]| {
        let pad = |text: &str, width: usize| " ".repeat(width.saturating_sub(text_width(text)));
        let cells =
            cells.iter().zip(&widths).map(|(cell, &width)| format!(" {}{cell}", pad(cell, width)));
        let name = clip(name, name_width);
        let row =
            format!("{name}{} {verdict:3}{}", pad(&name, name_width), cells.collect::<String>());
        row.trim_end().to_owned()
    };
    let mut lines = vec![
        format!("  {:4}  {}", "", row("cases that kill", "", &headings)),
        format!("  {:4}  {FAINT}{}{FAINT:#}", "", row("cases in the group", "", &sizes)),
    ];
    lines.extend(found.submissions.iter().map(|submission| {
        let verdict = submission.verdict.map_or("", |verdict| verdict.code());
        let row = row(&submission.name, verdict, &cells(submission, merged));
        format!("  {}  {row}", mark(submission.standing()))
    }));
    let mut groups = found.submissions.iter().flat_map(|submission| &submission.groups);
    let unrun = "? is for cases not run after three time-outs; --all runs them".to_owned();
    let notes = legend.into_iter().chain(groups.any(|group| group.not_run > 0).then_some(unrun));
    lines.extend(notes.map(|note| format!("  {:4}  {FAINT}{note}{FAINT:#}", "")));
    lines
}

/// Four columns wide, and readable without colour.
pub fn mark(standing: Standing) -> String {
    let (style, word) = match standing {
        Standing::Passed => (GOOD, "ok"),
        Standing::Failed => (BAD, "FAIL"),
        Standing::Skipped => (WARN, "skip"),
    };
    format!("{style}{word:4}{style:#}")
}

fn headings(found: &Verification, merged: bool) -> (Vec<String>, Vec<String>) {
    let names = found.groups.iter().map(|(name, _)| crate::model::printable(name.as_bytes()));
    if merged {
        let note = format!("--format json tells the {} groups apart", found.groups.len());
        (vec!["all".into()], vec![note])
    } else if names.clone().map(|name| text_width(&name) + 1).sum::<usize>() > WIDEST_HEADINGS {
        (1..)
            .zip(names)
            .map(|(number, name)| (format!("#{number}"), format!("#{number} is {name}")))
            .unzip()
    } else {
        (names.collect(), Vec::new())
    }
}

fn cells(submission: &SubmissionOutcome, merged: bool) -> Vec<String> {
    let cell = |group: GroupKills| match (group.kills, group.not_run) {
        (0, 0) => ".".into(),
        (0, _) => "?".into(),
        (kills, 0) => kills.to_string(),
        (kills, _) => format!("{kills}?"),
    };
    let groups = submission.groups.iter().copied();
    if !merged {
        return groups.map(cell).collect();
    }
    let add = |a: GroupKills, b: GroupKills| GroupKills {
        kills: a.kills + b.kills,
        not_run: a.not_run + b.not_run,
    };
    groups.reduce(add).map(cell).into_iter().collect()
}
