//! The route and effort that a child ends with, in any dialect.

mod by_name;
mod effort;
mod exact_pair;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::names::EffortLevel;
use crate::host::{Caller, Host, Listing, Route};
use crate::role::setup::Setup;
use crate::role::spec::{RoleSpec, RouteRequest};
use crate::syntax::declaration::effort_level;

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
    /// The host would apply the requested effort to the caller's route too, if that route offers it.
    pub applies_effort_when_inherited: bool,
    /// The role names no route, and the host's default route serves.
    pub is_default: bool,
}

/// Absent when the route or the effort has an error.
pub fn resolve(role: &RoleSpec, setup: &Setup, faults: &mut Vec<Diagnostic>) -> Option<Routing> {
    resolve_on(&setup.host, role, setup, faults)
}

/// As [`resolve`], with a route name looked up on another host.
pub fn resolve_on(host: &Host, role: &RoleSpec, setup: &Setup, faults: &mut Vec<Diagnostic>) -> Option<Routing> {
    match &role.route {
        RouteRequest::ByName { name, inline } => {
            let request = by_name::Request { role, name: name.as_ref(), inline: inline.as_deref() };
            by_name::resolve(&request, host, setup, faults).map_err(|error| faults.push(error)).ok()
        }
        RouteRequest::ExactPair { provider, model } => {
            let routing = exact_pair::resolve(role, (provider.as_ref(), model.as_ref()), setup, faults);
            Some(Routing { applies_effort_when_inherited: true, ..routing })
        }
        RouteRequest::Unreadable => None,
    }
}

impl Routing {
    fn inherited(caller: Option<&Caller>, requested: Option<&str>) -> Self {
        let (provider, model) = caller.map(|caller| (caller.provider.clone(), caller.model.clone())).unzip();
        let effort = Effort {
            requested: requested.map(str::to_owned),
            effective: caller.and_then(|caller| caller.effort.clone()),
        };
        Self {
            route: ResolvedRoute { provider, model, via: Via::Inherited },
            effort,
            applies_effort_when_inherited: false,
            is_default: false,
        }
    }

    fn named(route: Route, via: Via, requested: Option<&str>, effective: Option<String>) -> Self {
        let route = ResolvedRoute { provider: Some(route.provider), model: Some(route.model), via };
        Self {
            route,
            effort: Effort { requested: requested.map(str::to_owned), effective },
            applies_effort_when_inherited: false,
            is_default: false,
        }
    }

    /// Whether this ends at the other's model, by whatever step, and at its effort where that is known.
    pub fn ends_like(&self, other: &Self) -> bool {
        let is_inherited = |routing: &Self| routing.route.via == Via::Inherited;
        (&self.route.provider, &self.route.model) == (&other.route.provider, &other.route.model)
            && is_inherited(self) == is_inherited(other)
            && (other.effort.effective.is_none() || self.effort == other.effort)
    }

    /// The highest level that the child can run at, where that can be proved.
    pub fn highest_effort(&self, host: &Host) -> Option<EffortLevel> {
        if let Some(level) = &self.effort.effective {
            return effort_level(level);
        }
        host.known_model(&Route::new(self.route.provider.as_ref()?, self.route.model.as_ref()?))?.highest_level()
    }
}

/// With no effort asked for: the caller's on the caller's route, else the model's default.
fn omitted_effort(route: &Route, listing: Listing<'_>, caller: Option<&Caller>) -> Option<String> {
    match (caller?, listing) {
        (caller, _) if caller.route() == *route => caller.effort.clone(),
        (_, Listing::Known(model)) => model.default_effort.clone(),
        _ => None,
    }
}
