//! The report for CI servers. A test is red exactly when it fails the run.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Outcome, Report, text};
use crate::base::failure::Failure;
use crate::base::text::printable;
use crate::conformance::verdict::Verdict;

pub fn render(report: &Report<'_>) -> Result<String, Failure> {
    let mut suite = TestSuite::new("conformance");
    let header = text::header(report).map(|(name, value)| (name.to_owned(), value));
    let notes = report.notes().into_iter().map(|note| ("note".to_owned(), note));
    let levels =
        report.totals_by_level().into_iter().map(|(level, totals)| (format!("level.{level}"), totals.to_string()));
    let clauses =
        report.totals_by_clause().into_iter().map(|(id, totals)| (format!("clause.{id}"), totals.to_string()));
    suite.add_properties(
        header.into_iter().chain(notes).chain(levels).chain(clauses).map(|(name, value)| (name, xml(&value))),
    );
    suite.add_test_cases(report.outcomes.iter().map(|outcome| test_case(report, outcome)));
    for problem in report.problems() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(xml(&problem));
        suite.add_test_case(TestCase::new(xml(&problem), status));
    }
    let mut junit = quick_junit::Report::new("rolec conform");
    junit.add_test_suite(suite);
    junit.to_string().map_err(|error| Failure::new(format!("cannot write the report: {error}")))
}

fn test_case(report: &Report<'_>, outcome: &Outcome<'_>) -> TestCase {
    let mut status = match (&outcome.verdict, report.fails_run(outcome)) {
        (Verdict::Passed, false) => TestCaseStatus::success(),
        (Verdict::Error(_), true) => TestCaseStatus::non_success(NonSuccessKind::Error),
        (_, true) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (_, false) => TestCaseStatus::skipped(),
    };
    status.set_message(format!("{} ({})", text::label(outcome), outcome.case.level));
    if outcome.verdict.is_bad() || outcome.is_unexpected_pass() {
        status.set_description(xml(&text::details(outcome)));
    }
    let (topic, name) = outcome.case.name.rsplit_once('/').unwrap_or_default();
    let mut case = TestCase::new(xml(&printable(name)), status);
    case.set_classname(xml(&printable(topic))).set_time(outcome.time);
    case
}

/// quick-junit drops colours and control characters, but not these two, which XML forbids as well.
fn xml(text: &str) -> String {
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
