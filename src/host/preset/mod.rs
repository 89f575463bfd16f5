//! Parent presets: the forms that they are stored in, and what their rows offer.

mod children;
mod dump;
mod file;
mod form;
mod host_tools;
mod no_presets;
mod packages;
mod parent;
mod providers;
mod role_tools;
mod row;
mod setting;

pub use file::PresetFile;
pub use form::{PresetForm, TextOrigin};
pub use no_presets::REGISTRY_ROW;
pub use packages::{Kind, Packages, RowConfig};
pub use parent::{Parent, Preset};
pub use role_tools::{PLUGIN_PACKAGE, PLUGIN_ROW};
pub use row::{PERSONA, Row, RowKind, SUBAGENT};

pub const DECLARATION: &str = "@deepseek-ai/dsh-agent-preset";
pub const REGISTRY: &str = "@deepseek-ai/dsh-agent-preset-registry";
/// The row list of a directory-form preset.
pub const ROWS_FILE: &str = "agent.cordis.yml";
/// The patch of a profile or a bundle.
pub const PATCH_FILE: &str = "cordis.patch.yml";
/// The keys under which the releases of dsh read a persona.
pub const PERSONA_KEYS: [&str; 2] = ["prefix", "text"];
pub const DEFAULT_PARENT: &str = "standard";
