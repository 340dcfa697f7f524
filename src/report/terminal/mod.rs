//! One run, for a person at a terminal: what ran, how each group did, what is wrong, and the verdict.

mod case;
mod case_table;
mod diff;

use case::Detail;

use super::layout::{Page, escaped};
use super::notes::{about_guess, numbered_code, shrunk_input};
use super::style::{FAINT, PLAIN, STRONG, WARN, of_verdict, paint};
use crate::model::{
    CaseResult, Note, RunReport, SmallestFailure, Usage, Verdict, clip, counted, deciding_case,
    show_decimal, show_time,
};

/// A report that would be taller than this gives up its least useful parts.
const USUAL_HEIGHT: usize = 40;
/// What the smallest terminal still shows once the prompt is back.
const SMALL_SCREEN: usize = 23;
/// The most that [`later_note`] takes for a quoted line.
pub const QUOTED_LINE_ROWS: usize = 4;
const COMPILER_LINES: usize = 30;

type CaseTable = fn(&mut Page, &[CaseResult]);

#[derive(Clone, Copy, Default)]
pub struct Presentation<'a> {
    /// The command that repeats the first failure.
    pub repeat: Option<&'a str>,
    pub lists_every_case: bool,
    pub cuts_nothing: bool,
    /// How many rows may be printed after the report.
    pub rows_to_follow: usize,
    /// The reader cannot run the cases, and may not be shown them all.
    pub is_from_contest: bool,
}

pub fn run(report: &RunReport, how: Presentation) -> String {
    let table = if how.lists_every_case { case_table::every_case } else { case_table::summary };
    let mut shown = body(report, how, table, Detail::Everything);
    let briefer: [(CaseTable, Detail); 3] = [
        (case_table::summary, Detail::NoDrawing),
        (case_table::summary, Detail::Diff),
        (case_table::failing_groups, Detail::Diff),
    ];
    for (case_table, detail) in briefer {
        if shown.height() > USUAL_HEIGHT && !how.lists_every_case && !how.cuts_nothing {
            shown = body(report, how, case_table, detail);
        }
    }
    shown.finish()
}

/// As a contest's server gave it, which may be with only some of its cases.
pub fn submitted(report: &RunReport) -> String {
    run(report, Presentation { is_from_contest: true, ..Presentation::default() })
}

/// A note that was not known when the report was printed.
pub fn later_note(found: &Note) -> String {
    let mut page = Page::default();
    note(&mut page, "note:", found);
    page.finish()
}

/// `detail` shortens only a first failure that a smaller one follows. The smaller one is always
/// shown in full, because it is easier to trace.
fn body(report: &RunReport, how: Presentation, case_table: CaseTable, detail: Detail) -> Page {
    let mut page = Page::default();
    heading(&mut page, report);
    page.gap();
    // `stress` lists only failures, and `check` has no time or memory to show.
    let complete = report.cases.len() as u64 >= report.cases_run;
    if complete && report.cases.iter().any(|case| case.usage.is_some()) {
        case_table(&mut page, &report.cases);
        page.gap();
    }
    if let Some(output) = &report.compile_output {
        compiler_output(&mut page, output, how.cuts_nothing);
    }
    let first = deciding_case(&report.cases);
    let is_shown = |case: &&CaseResult| {
        case.evidence.is_some()
            && (how.lists_every_case || case.verdict.is_pass())
            && first.is_none_or(|first| first.id != case.id)
    };
    for shown in report.cases.iter().filter(is_shown) {
        case::show(&mut page, &title(shown, &escaped(&shown.id)), shown, Detail::Everything);
        page.gap();
    }
    let last = first.map(|first| failures(&mut page, report, first, detail));
    notes(&mut page, report, first);
    page.gap();
    match how.is_from_contest {
        true => conclusion_in_contest(&mut page, report),
        false => conclusion(&mut page, report, complete),
    }
    let mut repeat = Page::default();
    how.repeat.iter().for_each(|line| repeat.line(format!("{} {line}", paint(FAINT, "Repeat:"))));
    let room = SMALL_SCREEN.saturating_sub(repeat.height() + how.rows_to_follow);
    if let Some(last) = last.filter(|last| page.height() - last.first_row > room) {
        // The conclusion takes up to two rows.
        case::recall(&mut page, &last.name, last.result, room.saturating_sub(2));
    }
    page.append(repeat);
    page
}

fn notes(page: &mut Page, report: &RunReport, first: Option<&CaseResult>) {
    let mut explained = first.map(CaseResult::explanation_notes).unwrap_or_default();
    explained.extend(report.smaller_failure().into_iter().flat_map(SmallestFailure::notes));
    let is_error = report.verdict == Verdict::JudgeError && first.is_none();
    for unexplained in report.notes.iter().filter(|note| !explained.contains(note)) {
        note(page, if is_error { "error:" } else { "note:" }, unexplained);
    }
}

fn note(page: &mut Page, label: &str, note: &Note) {
    let lead = format!("{} ", paint(WARN, label));
    if let Note::GuessedSpec { from, has_failed, spec } = note {
        page.prose(&lead, PLAIN, about_guess(*from, *has_failed));
        return page.verbatim("        ", spec);
    }
    let Some(line) = note.quoted_line() else { return page.prose(&lead, PLAIN, &note.to_string()) };
    page.prose(&lead, STRONG, &line.to_string());
    if !line.code.is_empty() {
        page.verbatim("    ", &numbered_code(line));
    }
}

pub(super) fn heading(page: &mut Page, report: &RunReport) {
    let language = report.language.as_ref().map(|language| format!(" ({language})"));
    let problem = report.problem.as_ref().map(|problem| format!(" on {problem}"));
    let (language, problem) = (language.unwrap_or_default(), problem.unwrap_or_default());
    let because =
        report.chosen_because.as_ref().map(|because| format!(", chosen because {because}"));
    let program = clip(&report.program, 200);
    page.prose("", STRONG, &format!("{program}{language}{problem}{}", because.unwrap_or_default()));
    let isolation = report.isolation.map(|tier| format!("isolation: {tier}"));
    let conditions: Vec<String> = limits(&report.cases).into_iter().chain(isolation).collect();
    page.prose("", FAINT, &conditions.join("; "));
}

/// Describes the limits that the cases ran under, which include the language's time factor.
fn limits(cases: &[CaseResult]) -> Option<String> {
    fn range<T: Ord + Copy>(
        values: impl Iterator<Item = T> + Clone,
        show: impl Fn(T) -> String,
    ) -> Option<String> {
        let (least, most) = (values.clone().min()?, values.max()?);
        Some(if least == most { show(least) } else { format!("{} to {}", show(least), show(most)) })
    }
    let limits = cases.iter().filter_map(|case| case.usage.map(|usage| usage.limits));
    let time = range(limits.clone().map(|limits| limits.cpu), show_time)?;
    let memory = range(limits.map(|limits| limits.memory), |size| size.to_string())?;
    Some(format!("limits: {time}, {memory}"))
}

fn compiler_output(page: &mut Page, output: &str, cuts_nothing: bool) {
    let (most, width) = if cuts_nothing { (usize::MAX, usize::MAX) } else { (COMPILER_LINES, 240) };
    let lines: Vec<String> = output.trim_end().lines().map(|line| clip(line, width)).collect();
    page.verbatim("", &lines[..lines.len().min(most)].join("\n"));
    if lines.len() > most {
        let more = counted(lines.len() - most, "more line");
        page.line(paint(FAINT, format!("... and {more}, with --full")));
    }
    page.gap();
}

/// The failure that is shown last, and so is the one to keep on the screen.
struct LastFailure<'a> {
    name: String,
    result: &'a CaseResult,
    first_row: usize,
}

fn failures<'a>(
    page: &mut Page,
    report: &'a RunReport,
    first: &'a CaseResult,
    detail: Detail,
) -> LastFailure<'a> {
    let name = escaped(&first.id);
    let Some(smaller) = report.smaller_failure() else {
        let first_row = page.height();
        case::show(page, &title(first, &name), first, Detail::Everything);
        if report.smallest_failure.as_ref().is_some_and(|smallest| !smallest.cut_short) {
            page.line("  This is the smallest failing input.");
        }
        page.gap();
        return LastFailure { name, result: first, first_row };
    };
    case::show(page, &title(first, &name), first, detail);
    page.gap();
    let (name, first_row) = (shrunk_input(smaller.cut_short).to_owned(), page.height());
    let mut result = smaller.result.clone();
    if let (Some(evidence), Some(shown)) = (&mut result.evidence, &first.evidence)
        && evidence.stderr == shown.stderr
        && case::shows_stderr(first.verdict, detail)
    {
        evidence.stderr = Default::default();
    }
    case::show(page, &title(&result, &name), &result, Detail::Everything);
    page.gap();
    LastFailure { name, result: &smaller.result, first_row }
}

fn title(case: &CaseResult, name: &str) -> String {
    format!("{} on {name}", case.verdict)
}

fn conclusion(page: &mut Page, report: &RunReport, complete: bool) {
    let count = |verdict| report.cases.iter().filter(|case| case.verdict == verdict).count();
    let ran = report.cases.iter().any(|case| case.usage.is_some());
    let mut parts = Vec::new();
    if !complete {
        parts.push(format!("{} tried", counted(report.cases_run as usize, "input")));
    } else if report.verdict == Verdict::Unchecked {
        let only = report.cases.first().filter(|_| report.cases.len() == 1);
        let cost = only.and_then(|case| case.usage).map(Usage::cost);
        parts.push(cost.unwrap_or_else(|| counted(report.cases.len(), "input")));
    } else if ran {
        let unanswered = count(Verdict::Unchecked);
        let all = counted(report.cases.len() - unanswered, "case");
        parts.push(format!("{} of {all} passed", count(Verdict::Accepted)));
        parts.extend((unanswered > 0).then(|| format!("{unanswered} more with no answer")));
    }
    if count(Verdict::Skipped) > 0 {
        parts.push(format!("{} skipped (--all runs them)", count(Verdict::Skipped)));
    }
    verdict_line(page, report, parts);
}

/// It counts no cases, since those that are shown may not be the ones that decided.
fn conclusion_in_contest(page: &mut Page, report: &RunReport) {
    let has_run = report.verdict.is_failed_run();
    let is_unexplained = has_run && deciding_case(&report.cases).is_none();
    verdict_line(page, report, Vec::from_iter(is_unexplained.then(|| "on a hidden case".into())));
}

fn verdict_line(page: &mut Page, report: &RunReport, mut parts: Vec<String>) {
    parts.extend(report.score.map(|score| format!("score {}", show_decimal(score, 2))));
    let verdict = format!("{} ({})", report.verdict, report.verdict.words());
    let verdict = paint(of_verdict(report.verdict), verdict);
    page.line(if parts.is_empty() { verdict } else { format!("{verdict}: {}", parts.join(", ")) });
    if report.verdict == Verdict::JudgeError {
        page.line("The judge, the machine or the problem is at fault, not the program.");
    }
}
