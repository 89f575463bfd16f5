//! What roles gained or lost between two compilations.

mod context;

pub use context::Context;
