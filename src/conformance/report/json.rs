//! The report for programs. It holds no time and no scratch path, so two runs can be compared.

use serde_json::{Value as Json, json};

use super::{Outcome, Report};
use crate::conformance::verdict::Verdict;

pub fn render(report: &Report<'_>) -> Json {
    json!({
        "version": 1,
        "passed": report.passed(),
        "strict": report.strict,
        "suite": { "rolec": env!("CARGO_PKG_VERSION"), "digest": report.digest },
        "adapter": report.adapter,
        "problems": report.problems(),
        "notes": report.notes(),
        "totals": report.totals(),
        "levels": report.totals_by_level(),
        "clauses": report.totals_by_clause(),
        "cases": report.outcomes.iter().map(|outcome| case(report, outcome)).collect::<Json>(),
    })
}

fn case(report: &Report<'_>, outcome: &Outcome<'_>) -> Json {
    let Outcome { case, verdict, known, .. } = outcome;
    json!({
        "name": case.name,
        "level": case.level,
        "feature": case.feature,
        "clauses": case.clauses.iter().map(|clause| clause.id.as_str()).collect::<Json>(),
        "verdict": verdict.name(),
        "knownFailure": known,
        "failsRun": report.fails_run(outcome),
        "differences": verdict.differences(),
        "message": verdict.message(),
        "error": if let Verdict::Error(fault) = verdict { Some(fault.to_string()) } else { None },
    })
}
