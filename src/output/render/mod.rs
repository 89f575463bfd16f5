//! Results as text for people, and in the formats of other tools.

pub mod explanation;
pub mod github;
mod reach;
pub mod report;
pub mod role;
pub mod roster;
pub mod sarif;
pub mod snippet;
pub mod table;
