//! Putting one case to a host, and judging what comes back.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use serde_json::Value as Json;

use super::case::Case;
use super::compare::{Difference, differences};
use super::protocol::{Reply, Status};
use super::scratch::Scratch;
use crate::base::failure::Failure;

#[derive(Debug)]
pub enum Verdict {
    Passed,
    Failed {
        differences: Vec<Difference>,
        message: Option<String>,
    },
    /// The adapter claimed the feature, and then could not answer.
    Unsupported {
        message: Option<String>,
    },
    Error(Fault),
    /// The adapter does not claim it, or this system cannot lay out its files.
    Skipped,
    /// The runner had given up on the adapter.
    Abandoned,
}

/// Why there is no reply to judge. It never counts as a rejection.
#[derive(Debug)]
pub enum Fault {
    Hang { limit: Duration, ended: Option<ExitStatus> },
    Broken(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hang { limit, ended: None } => {
                write!(out, "the adapter gave no reply within {} s", limit.as_secs_f64())
            }
            Self::Hang { ended: Some(status), .. } => {
                write!(out, "the adapter ended ({status}), and what it started gave no reply")
            }
            Self::Broken(what) => write!(out, "the adapter {what}"),
        }
    }
}

impl Verdict {
    /// Whether the case ran and did not pass.
    pub(super) fn is_bad(&self) -> bool {
        matches!(self, Self::Failed { .. } | Self::Unsupported { .. } | Self::Error(_))
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed { .. } => "failed",
            Self::Unsupported { .. } => "unsupported",
            Self::Error(_) => "error",
            Self::Skipped => "skipped",
            Self::Abandoned => "abandoned",
        }
    }

    pub(super) fn differences(&self) -> &[Difference] {
        if let Self::Failed { differences, .. } = self { differences } else { &[] }
    }

    /// The `message` of a reply that did not pass.
    pub(super) fn message(&self) -> Option<&str> {
        if let Self::Failed { message, .. } | Self::Unsupported { message } = self { message.as_deref() } else { None }
    }
}

/// Lays out the case's files, has `ask` turn the request into a line of reply, and judges that line.
pub fn judge(
    case: &Case,
    seq: u64,
    compare_codes: bool,
    ask: impl FnOnce(&Json) -> Result<Vec<u8>, Fault>,
) -> Result<Verdict, Failure> {
    let scratch = Scratch::new(case)?;
    let mut reply = match ask(&case.request(seq, &scratch.prefix)).and_then(|line| Reply::parse(&line, seq)) {
        Ok(reply) => reply,
        Err(fault) => return Ok(Verdict::Error(fault)),
    };
    scratch.strip(&mut reply);
    if reply.status == Status::Unsupported {
        return Ok(Verdict::Unsupported { message: reply.message });
    }
    let differences = differences(&case.answers, &reply, compare_codes);
    Ok(if differences.is_empty() { Verdict::Passed } else { Verdict::Failed { differences, message: reply.message } })
}
