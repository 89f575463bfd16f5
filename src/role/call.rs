//! What a call of the role tool can override.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::host::{Host, Route};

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

impl Call {
    /// Every call of zeta's role tool that can succeed: with no override, with each alias and with each allowed model.
    pub(crate) fn possible(host: &Host) -> impl Iterator<Item = Self> {
        let alias = |alias: &String| Self { route: Some(alias.clone()), ..Self::default() };
        let pair = |Route { provider, model }| Self { provider: Some(provider), model: Some(model), ..Self::default() };
        let aliases = host.routes.keys().map(alias);
        std::iter::once(Self::default()).chain(aliases).chain(host.allowed_routes.iter().cloned().map(pair))
    }
}
