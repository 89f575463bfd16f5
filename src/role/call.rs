//! What a call of the role tool can override.

use schemars::JsonSchema;
use serde::Deserialize;

/// What one call of the role tool overrides.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "A call's overrides")]
pub struct Call {
    /// A route alias (zeta)
    #[arg(long, value_name = "ALIAS")]
    pub route: Option<String>,
    /// A provider, together with a model
    #[arg(long)]
    pub provider: Option<String>,
    /// A model, together with a provider
    #[arg(long)]
    pub model: Option<String>,
    /// A reasoning effort (agent-plugins)
    #[arg(long)]
    pub effort: Option<String>,
}
