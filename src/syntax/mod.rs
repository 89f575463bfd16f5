//! Text to structure. pest pairs and YAML events never leave this module.

pub mod declaration;
mod document;
mod entry;
mod envelope;
pub mod keys;
pub mod loose;
mod node;
pub mod quote;
mod repair;
pub mod splice;
pub mod template;
pub mod yaml;

pub use document::Document;
pub use node::{Entry, Node, Value};
