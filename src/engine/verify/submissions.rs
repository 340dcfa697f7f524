//! Judges each submission, and gathers the evidence of how well the cases tell right from wrong.

use std::collections::HashMap;

use super::time_limit::{self, LEAST_SAFE_MARGIN};
use crate::engine::cases::{Detailed, Stop, conclude, judge_cases};
use crate::engine::context::Context;
use crate::model::{
    CancelToken, Cancelled, Case, CaseResult, Check, Error, Event, Expected, ExpectedSubmission,
    Fault, Finding, GroupKills, Problem, RunReport, SAMPLE_GROUP, Stage, SubmissionOutcome,
    SubmissionRules, Suite, TimeMargin, Verdict, Verification, fault_message, show_time,
};
use crate::source;
use crate::toolchain::{BuildOutcome, Runnable, Target};

/// Why a submission has no verdict.
enum Unjudged {
    /// This machine lacks the means.
    Skipped(String),
    Broken(String),
}

pub struct SubmissionJudge<'a> {
    pub context: &'a Context<'a>,
    pub strict: bool,
    pub stop: Stop,
    /// Each submission goes on until its score is known.
    pub needs_scores: bool,
}

impl SubmissionJudge<'_> {
    pub fn add_to(
        &self,
        mut found: Verification,
        problem: &Problem,
    ) -> Result<Verification, Fault> {
        let executor = self.context.executor;
        let Suite { submissions, misplaced, .. } = &problem.suite;
        found.submissions_folder = problem.suite.submissions_folder();
        if !misplaced.is_empty() {
            found.checks.push(Check::made("folders", "", misplaced.clone()));
        }
        let columns: HashMap<&str, usize> =
            problem.groups.iter().map(|group| group.name.as_str()).zip(0..).collect();
        found.groups = problem.groups.iter().map(|group| (group.name.clone(), 0)).collect();
        for column in problem.cases.iter().filter_map(|case| columns.get(case.group.as_str())) {
            found.groups[*column].1 += 1;
        }
        let stage = Stage::BuildingSubmissions(&problem.name);
        let builds = executor.map(stage, submissions.iter(), |one, executor| {
            Ok(self.build(one, problem, &executor.cancel))
        })?;
        executor.emit(Event::StageBegan(
            Stage::JudgingSubmissions(&problem.name),
            Some(submissions.len()),
        ));
        for (submission, build) in submissions.iter().zip(builds) {
            let report = match build {
                Ok(BuildOutcome::Ready(runnable)) => {
                    let report = self.run(problem, submission, &runnable)?;
                    if submission.expected.is_too_slow() {
                        let attempt = self.context.attempt(problem, &runnable);
                        time_limit::time_too_slow(attempt, &report, &mut found.fastest_too_slow)?;
                    }
                    Ok(report)
                }
                Ok(BuildOutcome::CompileError { language, output }) => {
                    Ok(RunReport::compile_error(&submission.name, language, output))
                }
                Ok(BuildOutcome::MissingCompiler(refusal)) => {
                    Err(Unjudged::Skipped(refusal.in_full()))
                }
                Err(unjudged) => Err(unjudged),
            };
            let outcome = match report {
                Ok(report) => record(submission, problem, &report, &columns, &mut found),
                Err(unjudged) => self.pass_over(submission, unjudged),
            };
            executor.emit(Event::SubmissionVerified(&outcome));
            found.submissions.push(outcome);
        }
        let tight = found.margin.as_ref().filter(|margin| margin.factor() < LEAST_SAFE_MARGIN);
        found.warnings.extend(tight.map(|TimeMargin { submission, case, cpu, limit }| {
            let (cpu, limit) = (show_time(*cpu), show_time(*limit));
            Finding::new(format!(
                "{submission} takes {cpu} of its {limit} on {case}: a slower machine may reject it"
            ))
        }));
        Ok(found)
    }

    fn build(
        &self,
        submission: &ExpectedSubmission,
        problem: &Problem,
        cancel: &CancelToken,
    ) -> Result<BuildOutcome, Unjudged> {
        let (toolchain, path) = (&self.context.toolchain, &submission.program.path);
        // Whoever verifies a problem is its setter.
        let rules = SubmissionRules { shows_graders: true, ..problem.submission_rules.clone() };
        let target = Target::Bundle(submission.program.clone());
        self.context.build(&target, &rules, cancel).map_err(|error| match error {
            Error::Refusal(refusal) => {
                let reason = refusal.in_full();
                if path.exists() && source::language_of(toolchain.languages(), path).is_none() {
                    Unjudged::Skipped(reason)
                } else {
                    Unjudged::Broken(reason)
                }
            }
            Error::Fault(fault) => Unjudged::Broken(fault_message(&fault)),
        })
    }

    fn run(
        &self,
        problem: &Problem,
        submission: &ExpectedSubmission,
        runnable: &Runnable,
    ) -> Result<RunReport, Cancelled> {
        let attempt = self.context.attempt(problem, runnable);
        let judge = |cases: &[&Case], stop| {
            judge_cases(attempt, cases, stop, Detailed::First, self.context.executor)
        };
        let cases: Vec<&Case> = problem.cases.iter().collect();
        let mut report = conclude(attempt, &submission.name, judge(&cases, self.stop)?);
        let is_open = |report: &RunReport| {
            submission.expected.needs_every_case(report)
                || (self.needs_scores && report.score.is_none())
                || !submission.earns.unmet(problem, report).is_empty()
        };
        // Time-outs are slow, so first each group without one gets its turn, and only then the rest.
        for stop in [Stop::AfterThreeTimeouts, Stop::Never] {
            for group in &problem.groups {
                let own = || report.cases.iter().enumerate().filter(|it| it.1.group == group.name);
                let with = |verdict| own().filter(move |(_, case)| case.verdict == verdict);
                let skipped = Vec::from_iter(with(Verdict::Skipped).map(|(at, _)| at));
                let can_wait = stop != Stop::Never && with(Verdict::TimeLimit).next().is_some();
                if skipped.is_empty() || can_wait || !is_open(&report) {
                    continue;
                }
                let judged = judge(&Vec::from_iter(skipped.iter().map(|&at| cases[at])), stop)?;
                let mut results = report.cases;
                skipped.into_iter().zip(judged).for_each(|(at, result)| results[at] = result);
                report = conclude(attempt, &submission.name, results);
            }
        }
        Ok(report)
    }

    fn pass_over(&self, submission: &ExpectedSubmission, unjudged: Unjudged) -> SubmissionOutcome {
        let mut outcome = blank(submission);
        match unjudged {
            Unjudged::Broken(why) => outcome.faults.push(about(submission, &why)),
            Unjudged::Skipped(why) => {
                if self.strict {
                    let fault = format!("skipped, which --strict forbids: {why}");
                    outcome.faults.push(about(submission, &fault));
                }
                outcome.skipped = Some(Finding::new(why.replace('\n', " ")).message);
            }
        }
        outcome
    }
}

fn blank(submission: &ExpectedSubmission) -> SubmissionOutcome {
    let (name, path) = (submission.name.clone(), submission.program.path.clone());
    SubmissionOutcome { name, path, ..SubmissionOutcome::default() }
}

fn about(submission: &ExpectedSubmission, fault: &str) -> Finding {
    Finding::new(format!("{}: {fault}", submission.name)).at(submission.program.path.clone())
}

fn record(
    submission: &ExpectedSubmission,
    problem: &Problem,
    report: &RunReport,
    columns: &HashMap<&str, usize>,
    found: &mut Verification,
) -> SubmissionOutcome {
    let kills: Vec<&CaseResult> =
        report.cases.iter().filter(|case| case.verdict.is_rejection()).collect();
    let stderr = || Some(kills.first()?.evidence.as_ref()?.stderr.text.clone());
    let printed = report.compile_output.clone().or_else(stderr).filter(|text| !text.is_empty());
    let unmet = [submission.expected.unmet(report), submission.earns.unmet(problem, report)];
    let faults = unmet.into_iter().flatten().map(|fault| {
        let finding = about(submission, &fault);
        Finding { detail: finding.detail.or_else(|| printed.clone()), ..finding }
    });
    let mut outcome = SubmissionOutcome {
        verdict: Some(report.verdict),
        score: report.score,
        groups: tally(&report.cases, columns),
        first_kill: kills.first().map(|case| case.id.clone()),
        cpu: report.cases.iter().filter_map(|case| case.usage).map(|usage| usage.cpu).sum(),
        faults: faults.collect(),
        ..blank(submission)
    };
    if matches!(&submission.expected, Expected::Rules(rules) if rules.is_empty())
        && submission.earns == Default::default()
    {
        outcome.skipped = Some("nothing is expected of it".into());
    } else if submission.expected.is_acceptance() {
        let margins = report.cases.iter().filter_map(|case| margin(submission, case));
        let margins = found.margin.take().into_iter().chain(margins);
        found.margin = margins.min_by(|a, b| a.factor().total_cmp(&b.factor()));
    } else if outcome.faults.is_empty() && outcome.groups.iter().all(|group| group.not_run == 0) {
        let weakness = match kills[..] {
            [only] => Some(format!("only {} catches it", only.id)),
            [_, ..] if kills.iter().all(|case| case.group == SAMPLE_GROUP) => {
                Some("only the samples catch it, and they carry no points".into())
            }
            _ => None,
        };
        found.warnings.extend(weakness.map(|weakness| about(submission, &weakness)));
    }
    outcome
}

fn tally(results: &[CaseResult], columns: &HashMap<&str, usize>) -> Vec<GroupKills> {
    let mut groups =
        vec![GroupKills::default(); if results.is_empty() { 0 } else { columns.len() }];
    for result in results {
        if let Some(group) = columns.get(result.group.as_str()).and_then(|&at| groups.get_mut(at)) {
            group.kills += usize::from(result.verdict.is_rejection());
            group.not_run += usize::from(result.verdict == Verdict::Skipped);
        }
    }
    groups
}

fn margin(submission: &ExpectedSubmission, result: &CaseResult) -> Option<TimeMargin> {
    let usage = result.usage?;
    let (submission, case) = (submission.name.clone(), result.id.clone());
    Some(TimeMargin { submission, case, cpu: usage.cpu, limit: usage.limits.cpu })
}
