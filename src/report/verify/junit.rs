//! A test suite for each problem, and a test for each check and each submission.

use quick_junit::{NonSuccessKind, TestCaseStatus, TestSuite};

use crate::model::{Finding, Verification};
use crate::report::junit::{document, failure, skipped, test, xml};

pub fn junit(verified: &[Verification]) -> String {
    document("judge verify", verified.iter().map(suite))
}

fn suite(found: &Verification) -> TestSuite {
    let mut suite = TestSuite::new(xml(&found.problem));
    let class = format!("{}.checks", found.problem);
    for check in &found.checks {
        let skip = (!check.made).then_some(check.summary.as_str());
        suite.add_test_case(test(&class, check.name, status(&check.faults, skip)));
    }
    let class = format!("{}.submissions", found.problem);
    for submission in &found.submissions {
        let status = status(&submission.faults, submission.skipped.as_deref());
        let mut test = test(&class, &submission.name, status);
        test.set_time(submission.cpu);
        suite.add_test_case(test);
    }
    if !found.warnings.is_empty() {
        suite.set_system_err(xml(&in_full(&found.warnings)));
    }
    suite
}

fn status(faults: &[Finding], skip: Option<&str>) -> TestCaseStatus {
    match (faults, skip) {
        ([first, ..], _) => {
            failure(NonSuccessKind::Failure, "unexpected", &first.message, &in_full(faults))
        }
        ([], Some(reason)) => skipped(reason),
        ([], None) => TestCaseStatus::success(),
    }
}

fn in_full(findings: &[Finding]) -> String {
    let lines = findings.iter().flat_map(|one| std::iter::once(&one.message).chain(&one.detail));
    lines.map(|line| format!("{line}\n")).collect()
}
