//! The conformance runner, which judges a host through the protocol of spec/protocol.md.
//!
//! It imports nothing of the resolver and treats every input as JSON, so that the judge shares no
//! mistake with rolec as a host.
//!
//! ```text
//! tree → library, case → suite → filter → run (adapter, scratch, compare → verdict) → report
//! ```

#![expect(clippy::disallowed_methods, reason = "this is an edge")]

mod adapter;
mod case;
mod clause;
mod compare;
mod expected;
mod export;
mod filter;
mod group;
mod known_failures;
mod library;
mod operation;
mod process;
mod protocol;
pub(crate) mod report;
mod run;
mod scratch;
mod suite;
mod tree;
mod verdict;

pub use case::Case;
pub use clause::Level;
pub use compare::Difference;
pub(crate) use export::export;
pub(crate) use filter::Filter;
pub(crate) use known_failures::KnownFailures;
pub use library::Library;
pub(crate) use run::Run;
pub use suite::Suite;
pub use verdict::{Verdict, judge};
