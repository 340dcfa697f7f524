//! Cuts what a compiler said down to its first errors.

use super::compiler::Failure;
use super::names::OwnNames;
use crate::model::printable_lines;

const MAX_LINES: usize = 40;
const MAX_LINE_CHARS: usize = 300;

/// Printable, and never empty.
pub fn first_errors(failure: &Failure, names: &OwnNames) -> String {
    let said = names.restore(failure.messages.as_bytes());
    let said = String::from_utf8_lossy(&said);
    let lines = without_warnings(&said);
    let mut shown: Vec<_> = failure
        .stopped
        .iter()
        .map(|limit| format!("the compiler was stopped at its limit of {limit}"))
        .chain(lines.iter().take(MAX_LINES).map(|line| clipped(line)))
        .collect();
    if lines.len() > MAX_LINES {
        shown.push(format!("... and {} more lines", lines.len() - MAX_LINES));
    }
    if shown.is_empty() {
        shown.push(match failure.exit_code {
            Some(code) => format!("the compiler failed with exit code {code}, and said nothing"),
            None => "the compiler crashed, and said nothing".into(),
        });
    }
    printable_lines(shown.join("\n").as_bytes())
}

/// Warnings could push the first error out of sight. They stay where there is no error to show.
fn without_warnings(said: &str) -> Vec<&str> {
    let lines = said.trim_end().lines().filter(|line| *line != "# command-line-arguments");
    if !said.contains("error: ") {
        return lines.collect();
    }
    let mut kept = Vec::new();
    let mut in_warning = false;
    for line in lines {
        let is_continuation = line.starts_with(' ') || line.contains(" note: ");
        if !is_continuation {
            in_warning = line.contains(" warning: ") && !line.contains(" error: ");
        }
        if !in_warning {
            // Of two headings in a row, the first had only warnings under it.
            if is_heading(line) && kept.last().is_some_and(|last: &&str| is_heading(last)) {
                kept.pop();
            }
            kept.push(line);
        }
    }
    kept
}

fn is_heading(line: &str) -> bool {
    line.contains(": In function ") || line.ends_with(": At global scope:")
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line.to_owned(),
    }
}
