//! What a run found, and whether it passes. Each format only renders this.

pub mod json;
pub mod junit;
pub mod text;
mod totals;

use std::collections::BTreeMap;
use std::time::Duration;

use super::case::Case;
use super::clause::Level;
use super::operation;
use super::protocol::Hello;
use super::verdict::Verdict;
use crate::base::dialect::Dialect;
use crate::base::text::{counted, nearest, quoted};
use totals::Totals;

pub struct Outcome<'a> {
    pub case: &'a Case,
    pub verdict: Verdict,
    /// It is listed as a known failure.
    pub known: bool,
    pub time: Duration,
    /// The command line that runs this case alone.
    pub rerun: String,
}

impl Outcome<'_> {
    fn is_unexpected_pass(&self) -> bool {
        self.known && matches!(self.verdict, Verdict::Passed)
    }

    fn is_unexpected_failure(&self) -> bool {
        !self.known && self.verdict.is_bad()
    }
}

pub struct Report<'a> {
    pub digest: String,
    pub adapter: Hello,
    pub strict: bool,
    pub outcomes: Vec<Outcome<'a>>,
    /// The known failures that name no case.
    pub unmatched: Vec<String>,
}

impl Report<'_> {
    pub fn passed(&self) -> bool {
        self.problems().is_empty() && !self.outcomes.iter().any(|outcome| self.fails_run(outcome))
    }

    fn fails_run(&self, outcome: &Outcome<'_>) -> bool {
        outcome.is_unexpected_pass()
            || outcome.is_unexpected_failure() && (self.strict || outcome.case.level == Level::Must)
    }

    /// What fails the run, and belongs to no one case.
    fn problems(&self) -> Vec<String> {
        let totals = self.totals();
        let unmatched = |name: &String| format!("the known failure {} names no case", quoted(name));
        let mut problems: Vec<_> = self.unmatched.iter().map(unmatched).collect();
        if totals.executed() == 0 {
            problems
                .push("no case ran: the adapter claims the dialect and feature of none that was selected".to_owned());
        }
        if totals.abandoned > 0 {
            problems.push(format!(
                "gave up on the adapter after repeated errors, with {} left; list the cases that break it as known failures to get past them",
                counted(totals.abandoned, "case")
            ));
        }
        problems
    }

    /// A misspelt claim skips cases in silence. It is no error, since it may be meant for a later suite.
    fn notes(&self) -> Vec<String> {
        let dialects: Vec<_> = <Dialect as clap::ValueEnum>::value_variants().iter().map(Dialect::to_string).collect();
        let features: Vec<_> = operation::features().map(str::to_owned).collect();
        let mut notes = Vec::new();
        for (kind, claims, known) in
            [("dialect", &self.adapter.dialects, dialects), ("feature", &self.adapter.features, features)]
        {
            for claim in claims.iter().filter(|claim| !known.contains(claim)) {
                let meant = nearest(claim, known.iter().map(String::as_str));
                let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
                notes.push(format!("the adapter claims the unknown {kind} {}{hint}", quoted(claim)));
            }
        }
        notes
    }

    fn totals(&self) -> Totals {
        self.outcomes.iter().collect()
    }

    fn totals_by_level(&self) -> BTreeMap<Level, Totals> {
        Totals::by(&self.outcomes, |case| [case.level])
    }

    fn totals_by_clause(&self) -> BTreeMap<&str, Totals> {
        Totals::by(&self.outcomes, |case| case.clauses.iter().map(|clause| clause.id.as_str()))
    }
}
