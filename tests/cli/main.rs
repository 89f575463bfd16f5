//! The binary, as its users drive it. One test program links faster than many.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a test fails by panicking")]
#![allow(clippy::disallowed_methods, reason = "tests are no part of the core")]

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod cards;
mod check;
mod compile;
mod diff;
mod dumps;
mod emit;
mod faults;
mod fix;
mod generated;
mod hosts;
mod import;
mod inputs;
mod out;
mod parents;
mod plugin;
mod policy;
mod presets;
mod properties;
mod reach;
mod released;
mod restrictions;
mod roles;
mod safety_properties;
mod show;
#[cfg(unix)]
mod writing;
mod yaml;
