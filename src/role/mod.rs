//! What a role asks for, in no format's words, and the configuration that it is resolved under.

pub mod config;
pub mod setup;
