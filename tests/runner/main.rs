//! `rolec conform` through the real binary, against adapters that are written in `sh`.

#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test fails by panicking")]
#![allow(clippy::disallowed_methods, reason = "tests are no part of the core")]

mod bad_adapters;
mod bench;
mod cases;
mod comparison;
mod reports;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;
