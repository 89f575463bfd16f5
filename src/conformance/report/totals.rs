//! Counts of verdicts.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::Outcome;
use crate::conformance::case::Case;
use crate::conformance::verdict::Verdict;

/// Each case is in one count. A known failure is counted as what it is: a list excuses it, and no more.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub errors: usize,
    pub unsupported: usize,
    pub skipped: usize,
    pub abandoned: usize,
}

impl Totals {
    /// The totals under each key. A case counts under all of its keys.
    pub fn by<'a, K: Ord, Keys: IntoIterator<Item = K>>(
        outcomes: &[Outcome<'a>],
        keys: impl Fn(&'a Case) -> Keys,
    ) -> BTreeMap<K, Self> {
        let mut totals = BTreeMap::<K, Self>::new();
        for outcome in outcomes {
            for key in keys(outcome.case) {
                totals.entry(key).or_default().add(outcome);
            }
        }
        totals
    }

    fn add(&mut self, outcome: &Outcome<'_>) {
        *match outcome.verdict {
            Verdict::Passed => &mut self.passed,
            Verdict::Failed { .. } => &mut self.failed,
            Verdict::Error(_) => &mut self.errors,
            Verdict::Unsupported { .. } => &mut self.unsupported,
            Verdict::Skipped => &mut self.skipped,
            Verdict::Abandoned => &mut self.abandoned,
        } += 1;
    }

    pub fn executed(self) -> usize {
        self.passed + self.failed + self.errors + self.unsupported
    }
}

impl<'a, 'b> FromIterator<&'a Outcome<'b>> for Totals {
    fn from_iter<I: IntoIterator<Item = &'a Outcome<'b>>>(outcomes: I) -> Self {
        let mut totals = Self::default();
        outcomes.into_iter().for_each(|outcome| totals.add(outcome));
        totals
    }
}

/// Such as `12 passed, 1 failed`.
impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} passed", self.passed)?;
        let others = [
            (self.failed, "failed"),
            (self.errors, if self.errors == 1 { "error" } else { "errors" }),
            (self.unsupported, "unsupported"),
            (self.skipped, "skipped"),
            (self.abandoned, "abandoned"),
        ];
        others.iter().filter(|(count, _)| *count > 0).try_for_each(|(count, name)| write!(out, ", {count} {name}"))
    }
}
