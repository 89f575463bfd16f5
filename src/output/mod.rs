//! What is made of an analysis: manifests, diffs, presets and reports.

pub mod diff;
pub mod emit;
pub mod manifest;
pub mod render;
