//! The two ways in which a host reads a role folder.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The plugin that reads a folder. It belongs to the host, so it is never guessed from a file.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Dialect {
    /// dsh-roles-zeta: `id`, `when`, `route`, `effort` and an enforced `allow`.
    Zeta,
    /// Cards in Claude Code's format, whose tool lists are not applied.
    AgentPlugins,
}

impl std::fmt::Display for Dialect {
    /// The name that the command line and JSON use.
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}
