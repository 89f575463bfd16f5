//! The report for people: each failure in full, then the totals, and the verdict last.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{Outcome, Report};
use crate::base::style::{BAD, BOLD, DIM, GOOD, listed, styled};
use crate::base::text::{counted, printable};
use crate::conformance::compare::Difference;
use crate::conformance::verdict::Verdict;

/// An adapter can answer with a megabyte. The JSON report has all of it.
const LONGEST_VALUE: usize = 2000;
const MOST_DIFFERENCES: usize = 20;

pub fn render(report: &Report<'_>) -> String {
    let mut lines = Vec::new();
    for outcome in
        report.outcomes.iter().filter(|outcome| outcome.is_unexpected_failure() || outcome.is_unexpected_pass())
    {
        let label = styled(if report.fails_run(outcome) { BAD } else { BOLD }, label(outcome));
        lines.push(format!("{label}: {} ({})", styled(BOLD, printable(&outcome.case.name)), outcome.case.level));
        lines.push(details(outcome));
    }

    let mut clauses = report.totals_by_clause();
    clauses.retain(|_, totals| totals.executed() > 0);
    let (met, unmet): (BTreeMap<_, _>, BTreeMap<_, _>) =
        clauses.into_iter().partition(|(_, totals)| totals.passed == totals.executed());
    let width = unmet.keys().map(|id| id.len()).max().unwrap_or_default();
    let row = |name: &str, value: &dyn std::fmt::Display| format!("{} {value}", styled(BOLD, format!("{name:<8}")));
    lines.extend(header(report).iter().map(|(name, value)| row(name, value)));
    lines.push(row("clauses", &format!("{} of {} tested had no failure", met.len(), met.len() + unmet.len())));
    lines.extend(unmet.iter().map(|(id, totals)| format!("  {id:<width$}  {totals}")));
    lines.extend(report.totals_by_level().iter().map(|(level, totals)| row(&level.to_string(), totals)));
    lines.push(String::new());
    lines.extend(report.notes().iter().map(|note| format!("{}: {note}", styled(BOLD, "note"))));
    lines.extend(report.problems().iter().map(|problem| format!("{}: {problem}", styled(BAD, "error"))));
    lines.push(conclusion(report));
    lines.join("\n") + "\n"
}

/// What a published result must quote.
pub(super) fn header(report: &Report<'_>) -> [(&'static str, String); 4] {
    let adapter = &report.adapter;
    [
        ("suite", format!("{} (rolec {})", report.digest, env!("CARGO_PKG_VERSION"))),
        ("adapter", clipped(&format!("{} {}", adapter.name, adapter.version))),
        ("dialects", listed(&adapter.dialects)),
        ("features", listed(&adapter.features)),
    ]
}

fn conclusion(report: &Report<'_>) -> String {
    let count = |is_counted: &dyn Fn(&Outcome<'_>) -> bool| {
        report.outcomes.iter().filter(|outcome| is_counted(outcome)).count()
    };
    let remarks = [
        (count(&|outcome| outcome.known && outcome.verdict.is_bad()), "known failure", ""),
        (count(&|outcome| outcome.is_unexpected_pass()), "known failure", " now passing"),
        (
            count(&|outcome| outcome.is_unexpected_failure() && !report.fails_run(outcome)),
            "failure",
            " that only `--strict` counts",
        ),
    ];
    let remarks = remarks
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, noun, rest)| format!("; {}{rest}", counted(*count, noun)));
    let verdict = if report.passed() { styled(GOOD, "PASS") } else { styled(BAD, "FAIL") };
    format!("{verdict}: {}{}", report.totals(), remarks.collect::<String>())
}

pub(super) fn label(outcome: &Outcome<'_>) -> &'static str {
    match outcome.known {
        true if outcome.is_unexpected_pass() => "unexpected pass",
        true if outcome.verdict.is_bad() => "known failure",
        _ => outcome.verdict.name(),
    }
}

/// All that it takes to mend one case, without opening another file.
pub(super) fn details(outcome: &Outcome<'_>) -> String {
    if outcome.is_unexpected_pass() {
        return "  Remove it from the known failures.\n".to_owned();
    }
    let mut lines = vec![printable(&outcome.case.about).into_owned(), String::new()];
    for clause in &outcome.case.clauses {
        lines.push(format!("{} ({}) {}", styled(BOLD, &clause.id), clause.level, styled(DIM, &clause.page)));
        lines.extend(clause.text.lines().map(|line| format!("  {line}")));
    }
    lines.push(String::new());
    match &outcome.verdict {
        Verdict::Error(fault) => lines.push(fault.to_string()),
        Verdict::Unsupported { .. } => {
            lines.push(format!("the adapter claims `{}`, and answered `unsupported`", outcome.case.feature))
        }
        verdict => lines.extend(diff(verdict.differences())),
    }
    lines.extend(outcome.verdict.message().map(|message| format!("message: {}", clipped(message))));
    lines.push(format!("rerun: {}", printable(&outcome.rerun)));
    lines.iter().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
}

fn diff(differences: &[Difference]) -> Vec<String> {
    let shown = |value: &Option<Json>| value.as_ref().map_or("nothing".to_owned(), |value| clipped(&value.to_string()));
    let mut lines = Vec::new();
    for Difference { field, expected, actual } in differences.iter().take(MOST_DIFFERENCES) {
        lines.push(styled(BOLD, clipped(field)));
        lines.push(format!("  {} {}", styled(GOOD, "expected"), shown(expected)));
        lines.push(format!("  {} {}", styled(BAD, "answered"), shown(actual)));
    }
    if differences.len() > MOST_DIFFERENCES {
        lines.push(format!("and {} more", differences.len() - MOST_DIFFERENCES));
    }
    lines
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((at, _)) => format!("{}…", printable(text.split_at(at).0)),
        None => printable(text).into_owned(),
    }
}
