//! Parent presets: the forms that they are stored in, and what their rows offer.

mod dump;
mod file;
mod parent;
mod row;

pub use file::{Form, PresetFile};
pub use parent::{Parent, Preset};
pub use row::{Kind, PERSONA, Row};

pub const DECLARATION: &str = "@deepseek-ai/dsh-agent-preset";
/// The row list of a directory-form preset.
pub const ROWS_FILE: &str = "agent.cordis.yml";
pub const DEFAULT_PARENT: &str = "standard";
