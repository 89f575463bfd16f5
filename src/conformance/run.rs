//! Putting the chosen cases to an adapter, one after another.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use super::adapter::Adapter;
use super::case::Case;
use super::known_failures::KnownFailures;
use super::report::{Outcome, Report};
use super::suite::Suite;
use super::verdict::{Fault, Verdict};
use crate::base::failure::Failure;

pub struct Run<'a> {
    /// The adapter's program and arguments.
    pub command: &'a [OsString],
    pub timeout: Duration,
    pub strict: bool,
    pub known_failures: KnownFailures,
    /// The command line that repeats this run for the named case.
    pub rerun: &'a dyn Fn(&str) -> String,
}

impl Run<'_> {
    /// Calls `on_case` before each of `cases`, which are of `suite`.
    pub fn execute<'a>(
        &self,
        suite: &Suite,
        cases: &[&'a Case],
        mut on_case: impl FnMut(&Case),
    ) -> Result<Report<'a>, Failure> {
        let mut adapter = Adapter::start(self.command, self.timeout)?;
        let mut patience = Patience::default();
        let mut outcomes = Vec::new();
        for &case in cases {
            on_case(case);
            let start = Instant::now();
            let known = self.known_failures.has(&case.name);
            let verdict = if !adapter.can_run(case) {
                Verdict::Skipped
            } else if patience.is_spent() {
                Verdict::Abandoned
            } else {
                let verdict = adapter.run(case)?;
                patience.record(&verdict, known);
                verdict
            };
            outcomes.push(Outcome { case, verdict, known, time: start.elapsed(), rerun: (self.rerun)(&case.name) });
        }
        Ok(Report {
            digest: suite.digest(),
            adapter: adapter.finish(),
            strict: self.strict,
            outcomes,
            unmatched: self.known_failures.unmatched(suite),
        })
    }
}

/// When to give up on an adapter. Hangs add up over the run, since each costs the whole time limit.
#[derive(Default)]
struct Patience {
    errors_in_a_row: u32,
    hangs: u32,
}

impl Patience {
    fn record(&mut self, verdict: &Verdict, is_known_failure: bool) {
        match verdict {
            // Listing such cases is how a vendor gets past them.
            Verdict::Error(_) if is_known_failure => {}
            Verdict::Error(fault) => {
                self.errors_in_a_row += 1;
                self.hangs += u32::from(matches!(fault, Fault::Hang { .. }));
            }
            _ => self.errors_in_a_row = 0,
        }
    }

    fn is_spent(&self) -> bool {
        self.errors_in_a_row >= 5 || self.hangs >= 3
    }
}
