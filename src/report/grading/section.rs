//! One contestant's results, cut down to what their reader may see. Templates get nothing else.

use askama::Template;

use super::lateness;
use super::listing::Listing;
use super::marks::{choice_remark, label, overruled, reason, score};
use crate::model::{
    CaseResult, Column, ContestScoring, DiffKind, Feedback, Mark, Note, Points, QuotedLine,
    RunReport, SAMPLE_GROUP, Status, Usage, Verdict, counted,
};
use crate::report::groups::by_group;
use crate::report::notes::{numbered_code, shrunk_input};

/// The most failures that are listed without their details.
const BRIEF_FAILURES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Teacher,
    Contestant(Feedback),
}

/// One contestant's result on one problem.
#[derive(Template)]
#[template(path = "section.html", config = "src/report/grading/askama.toml")]
pub struct ProblemSection<'a> {
    column: &'a Column,
    pub score: String,
    label: &'static str,
    words: &'static str,
    css_class: &'static str,
    /// The file, its language and how many cases it passed.
    facts: Vec<String>,
    pub remarks: Vec<String>,
    /// Those that belong to no case.
    lines: Vec<QuotedLine>,
    compile_output: Option<String>,
    groups: Vec<GroupResult>,
    detailed: Vec<CaseResult>,
    brief: Vec<CaseResult>,
    unlisted: usize,
    comment: Option<String>,
    pub listings: Vec<Listing>,
    /// For the teacher.
    pub appeal: Option<Appeal>,
}

/// How the teacher can look into a mark.
pub struct Appeal {
    /// The graded program, from the grading folder.
    pub link: String,
    /// It runs one case again.
    pub command: String,
}

struct GroupResult {
    name: String,
    passed: usize,
    cases: usize,
}

impl GroupResult {
    /// Of the groups in which some case ran.
    fn all_of(cases: &[CaseResult]) -> Vec<Self> {
        let result = |cases: Vec<&CaseResult>| {
            let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
            let (name, passed) = (cases[0].group.clone(), count(Verdict::Accepted));
            let has_run = count(Verdict::Skipped) < cases.len();
            has_run.then_some(Self { name, passed, cases: cases.len() })
        };
        by_group(cases).into_iter().filter_map(result).collect()
    }
}

impl<'a> ProblemSection<'a> {
    /// `contest_scoring` is `None` for a class that was graded.
    pub fn new(
        column: &'a Column,
        mark: &Mark,
        mut report: RunReport,
        reader: Reader,
        contest_scoring: Option<ContestScoring>,
    ) -> Self {
        let mut remarks = Vec::from_iter(reason(mark));
        if reader == Reader::Teacher {
            remarks.extend(choice_remark(mark));
        } else if let Status::Ungraded(_) = mark.status {
            report = report.for_contestant(Feedback::Verdict);
            let wait = || "Not graded yet. This is no fault of yours.".into();
            remarks = Vec::from_iter(mark.score().is_none().then(wait));
        }
        let computed = mark.computed_score().map(Points::new);
        remarks.splice(0..0, mark.adjustment.score.map(|_| overruled("score", computed)));
        remarks.extend(lateness::remark(mark));
        remarks.extend_from_slice(&mark.remarks);

        let file = mark.file.as_ref();
        let file = file.map(|file| if reader == Reader::Teacher { &file.path } else { &file.name });
        let mut facts: Vec<String> =
            file.cloned().into_iter().chain(report.language.take()).collect();
        let secret = || report.cases.iter().filter(|case| case.group != SAMPLE_GROUP);
        let may_count = match reader {
            Reader::Teacher | Reader::Contestant(Feedback::All) => true,
            Reader::Contestant(Feedback::Samples) => contest_scoring != Some(ContestScoring::Icpc),
            Reader::Contestant(Feedback::Verdict) => false,
        };
        let is_countable =
            may_count && report.cases.iter().all(|case| case.verdict != Verdict::Skipped);
        if is_countable && let count @ 1.. = secret().count() {
            let passed = secret().filter(|case| case.verdict == Verdict::Accepted).count();
            facts.push(format!("passed {passed} of {}", counted(count, "secret case")));
        }

        facts.extend((column.weight != 1.0).then(|| format!("weight {}", column.weight)));

        // A team that plays for points may learn which subtasks gave them.
        let subtasks = (may_count && contest_scoring == Some(ContestScoring::Points))
            .then(|| GroupResult::all_of(&report.cases));
        if let Reader::Contestant(feedback) = reader {
            report = report.for_contestant(feedback);
        }
        let smallest = report.smaller_failure().map(|smallest| CaseResult {
            id: format!("On {}", shrunk_input(smallest.cut_short)),
            ..smallest.result.clone()
        });
        let (mut lines, notes, mut cases) = (Vec::new(), report.notes, report.cases);
        let shown: Vec<_> = cases.iter().flat_map(CaseResult::notes).collect();
        for note in notes.into_iter().filter(|note| !shown.contains(note)) {
            match note {
                Note::AtLine(line) => lines.push(line),
                note => remarks.push(note.to_string()),
            }
        }
        let groups = subtasks.unwrap_or_else(|| GroupResult::all_of(&cases));
        cases.retain(|case| !matches!(case.verdict, Verdict::Accepted | Verdict::Skipped));
        cases.splice(0..0, smallest);
        let (detailed, mut brief): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|case| case.evidence.is_some());
        let unlisted = brief.len().saturating_sub(BRIEF_FAILURES);
        brief.truncate(BRIEF_FAILURES);
        Self {
            column,
            score: score(mark),
            label: label(mark),
            words: if let Status::Graded { verdict, .. } = mark.status {
                verdict.words()
            } else {
                ""
            },
            css_class: css_class(mark),
            facts,
            remarks,
            lines,
            compile_output: report.compile_output,
            groups,
            detailed,
            brief,
            unlisted,
            comment: mark.adjustment.comment.clone(),
            listings: Vec::new(),
            appeal: None,
        }
    }

    /// Keeps the details of `detailed` failures, and lists `brief` more.
    pub fn shorten(&mut self, detailed: usize, brief: usize) {
        let demoted = self.detailed.split_off(detailed.min(self.detailed.len()));
        self.brief.splice(0..0, demoted);
        self.unlisted += self.brief.len().saturating_sub(brief);
        self.brief.truncate(brief);
    }

    fn usage(case: &CaseResult) -> String {
        case.usage.map(Usage::cost).unwrap_or_default()
    }

    /// A class for the style sheet, and a label that needs no colour.
    fn diff_kind(kind: &DiffKind) -> (&'static str, &'static str) {
        match kind {
            DiffKind::Same => ("same", "        "),
            DiffKind::Expected => ("expected", "expected"),
            DiffKind::Got => ("got", "     got"),
        }
    }
}

/// The style sheet's class for a mark.
pub fn css_class(mark: &Mark) -> &'static str {
    match mark.status {
        Status::Graded { verdict, score } => verdict_class(verdict, score),
        Status::Missing(_) => "none",
        Status::Ungraded(_) => "held",
    }
}

pub fn verdict_class(verdict: Verdict, score: f64) -> &'static str {
    match verdict {
        Verdict::Accepted => "good",
        Verdict::JudgeError => "held",
        Verdict::Skipped => "none",
        _ if score > 0.0 => "part",
        _ => "bad",
    }
}
