//! The route and effort that a child ends with, in either dialect.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, codes};
use crate::host::{Caller, Host, Listing, Route};
use crate::syntax::declaration::effort_weight;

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

/// The step that chose a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Via {
    /// The call's own `provider` and `model`.
    Call,
    /// An alias.
    Alias,
    /// The allowed list.
    AllowedList,
    /// A provider's catalog.
    Catalog,
    /// The role's inline `model`.
    Inline,
    /// A card's `provider` and `model`.
    Exact,
    /// A pair that was taken as written.
    Unverified,
    /// None: the child runs on its caller's route.
    Inherited,
}

/// The model that a child runs on. What cannot be known is null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ResolvedRoute {
    /// The LLM provider.
    pub provider: Option<String>,
    /// The model's id there.
    pub model: Option<String>,
    /// How it was chosen.
    pub via: Via,
}

impl std::fmt::Display for ResolvedRoute {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.provider, &self.model) {
            (Some(provider), Some(model)) => write!(out, "{provider}/{model}"),
            _ => out.write_str("inherited"),
        }
    }
}

/// A child's reasoning effort.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Effort {
    /// What the role or the call asked for, as written.
    pub requested: Option<String>,
    /// What the child runs at. Null when that cannot be known, or the model has no levels.
    pub effective: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Routing {
    pub route: ResolvedRoute,
    pub effort: Effort,
}

impl Routing {
    pub fn inherited(caller: Option<&Caller>, requested: Option<&str>) -> Self {
        let (provider, model) = caller.map(|caller| (caller.provider.clone(), caller.model.clone())).unzip();
        let effort = Effort {
            requested: requested.map(str::to_owned),
            effective: caller.and_then(|caller| caller.effort.clone()),
        };
        Self { route: ResolvedRoute { provider, model, via: Via::Inherited }, effort }
    }

    pub fn named(route: Route, via: Via, requested: Option<&str>, effective: Option<String>) -> Self {
        let route = ResolvedRoute { provider: Some(route.provider), model: Some(route.model), via };
        Self { route, effort: Effort { requested: requested.map(str::to_owned), effective } }
    }

    /// The greatest weight that the child's effort can have, where that can be proved.
    pub fn heaviest_effort(&self, host: &Host) -> Option<u8> {
        if let Some(level) = &self.effort.effective {
            return effort_weight(level);
        }
        match host.listing(&Route::new(self.route.provider.as_ref()?, self.route.model.as_ref()?)) {
            Listing::Known(model) => {
                model.efforts.iter().try_fold(0, |most, level| Some(effort_weight(level)?.max(most)))
            }
            Listing::Unverifiable | Listing::Missing => None,
        }
    }
}

pub const LEVELS: &str = "the levels are off, minimal, low, medium, high, xhigh and max";

pub fn not_a_level(word: &str) -> Diagnostic {
    codes::UNKNOWN_EFFORT.says(format!("{} is not an effort level", crate::base::text::quoted(word))).help(LEVELS)
}

/// With no effort asked for: the caller's on the caller's route, else the model's default.
pub fn omitted_effort(route: &Route, listing: Listing<'_>, caller: Option<&Caller>) -> Option<String> {
    match (caller?, listing) {
        (caller, _) if caller.route() == *route => caller.effort.clone(),
        (_, Listing::Known(model)) => model.default_effort.clone(),
        _ => None,
    }
}
