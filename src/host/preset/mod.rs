//! Parent presets: the forms that they are stored in, and what their rows offer.

mod dump;
mod file;
mod parent;
mod role_tools;
mod row;

pub use file::{PresetFile, PresetForm};
pub use parent::{Parent, Preset};
pub use role_tools::{PLUGIN_PACKAGE, PLUGIN_ROW};
pub use row::{PERSONA, Row, RowKind};

pub const DECLARATION: &str = "@deepseek-ai/dsh-agent-preset";
/// The row list of a directory-form preset.
pub const ROWS_FILE: &str = "agent.cordis.yml";
/// The keys under which the releases of dsh read a persona.
pub const PERSONA_KEYS: [&str; 2] = ["prefix", "text"];
pub const DEFAULT_PARENT: &str = "standard";
