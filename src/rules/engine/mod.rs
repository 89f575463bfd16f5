//! What runs the rules, and gives the user a say over them.

pub mod context;
pub mod ignore;
pub mod levels;
pub mod parent;
pub mod run;
mod safe_fixes;
