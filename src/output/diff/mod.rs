//! What roles gained or lost between two analyses.
//!
//! Role files and compiled output are each reduced to a [`Side`], so the comparison never knows their form.

mod change;
mod context;
mod digest;
mod grant;
mod host;
mod pairing;
mod policy;
pub mod render;
mod report;
mod role;
mod rows;
mod side;
pub mod stored;
mod unseen;

pub use change::FailOn;
pub use context::Context;
pub use pairing::compare;
pub use report::DiffOutput;
pub use side::Side;
