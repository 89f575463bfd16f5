//! The values that every layer shares: text and positions, diagnostics and their edits, limits and failures.

pub mod diagnostic;
pub mod dialect;
pub mod failure;
pub mod limits;
pub mod names;
pub mod parallel;
pub mod source;
pub mod splice;
pub mod style;
pub mod text;
