//! Text to structure. pest pairs and YAML events never leave this module.

pub mod declaration;
mod document;
mod entry;
pub mod envelope;
pub mod keys;
mod node;
pub mod quote;
mod repair;
pub mod splice;
pub mod stray_character;
pub mod template;
pub mod yaml;

pub use document::Document;
pub use node::{Entry, Node, Value};
