//! What a role asks for, in no format's words, and the configuration that it is resolved under.

pub mod call;
pub mod config;
pub mod levels;
pub mod limit;
pub mod origin;
pub mod policy;
pub mod root;
pub mod setup;
pub mod spec;
