//! Text to structure. pest pairs and YAML events never leave this module.

mod aliases;
pub mod declaration;
mod document;
mod entry;
pub mod envelope;
pub mod keys;
mod layout;
mod node;
pub mod quote;
mod repair;
mod scalar;
pub mod splice;
pub mod stray_character;
pub mod template;
pub mod tool_names;
pub mod yaml;

pub use document::Document;
pub use node::{Entry, Node, Value};
