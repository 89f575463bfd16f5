//! What is made of an analysis: manifests, diffs, presets and reports.

pub mod diff;
pub mod emit;
pub mod files;
pub mod import_report;
pub mod json;
pub mod manifest;
pub mod render;
