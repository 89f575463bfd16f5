//! The models that a host can route to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Host;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::names::EffortLevel;
use crate::base::text::quoted;
use crate::syntax::declaration::{effort_level, exact_route};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub provider: String,
    pub model: String,
}

impl Route {
    pub fn new(provider: &str, model: &str) -> Self {
        Self { provider: provider.to_owned(), model: model.to_owned() }
    }

    pub fn parse(name: &str) -> Option<Self> {
        exact_route(name).map(|(provider, model)| Self::new(provider, model))
    }

    pub fn quoted(&self) -> String {
        quoted(&self.to_string())
    }

    pub fn unverified(&self) -> Diagnostic {
        let message =
            format!("cannot verify {}: the models of {} are not described", self.quoted(), quoted(&self.provider));
        codes::UNVERIFIED_ROUTE.says(message)
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}/{}", self.provider, self.model)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Model {
    pub provider: String,
    pub model: String,
    #[serde(default)]
    pub efforts: Vec<String>,
    pub default_effort: Option<String>,
    /// What the host's data or a dump said of it before `[[models]]` did. dsh may still go by that.
    #[serde(skip)]
    pub overridden: Option<Box<Model>>,
}

impl Model {
    /// The highest level that it can run at when no effort is asked for, if all of its levels are on the scale.
    pub fn highest_level(&self) -> Option<EffortLevel> {
        let mut levels = self.efforts.iter().chain(self.overridden.iter().flat_map(|old| &old.efforts));
        levels.try_fold(EffortLevel::Off, |most, level| Some(effort_level(level)?.max(most)))
    }

    /// The highest level that it can run at for a child that names none, and whose caller is on another model.
    pub fn highest_default(&self) -> Option<EffortLevel> {
        let own = self.default_effort.as_ref().map_or_else(|| self.highest_level(), |level| effort_level(level))?;
        self.overridden.as_ref().map_or(Some(own), |old| Some(old.highest_default()?.max(own)))
    }

    pub fn route(&self) -> Route {
        Route::new(&self.provider, &self.model)
    }

    fn is(&self, provider: &str, model: &str) -> bool {
        self.provider == provider && self.model == model
    }
}

/// The delegating agent.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Caller {
    pub provider: String,
    pub model: String,
    pub effort: Option<String>,
}

impl Caller {
    pub fn route(&self) -> Route {
        Route::new(&self.provider, &self.model)
    }
}

pub const EFFORT_LEVELS: &str = "the levels are off, minimal, low, medium, high, xhigh and max";

pub fn not_an_effort_level(word: &str) -> Diagnostic {
    codes::UNKNOWN_EFFORT.says(format!("{} is not an effort level", quoted(word))).help(EFFORT_LEVELS)
}

/// What the host knows of a route.
#[derive(Clone, Copy, Debug)]
pub enum Listing<'a> {
    Known(&'a Model),
    /// The host may have it, but nothing that rolec was given says so.
    Unverifiable,
    Missing,
}

impl Host {
    pub fn known_model(&self, route: &Route) -> Option<&Model> {
        self.models.iter().find(|model| model.is(&route.provider, &route.model))
    }

    pub fn listing(&self, route: &Route) -> Listing<'_> {
        if let Some(model) = self.known_model(route) {
            return Listing::Known(model);
        }
        let provider = &route.provider;
        let is_listed = self.catalog_is_whole
            || self.absent_providers.contains(provider)
            || self.models.iter().any(|model| model.provider == *provider);
        let is_open = self.open_providers.contains(provider) || self.sign_in_providers.contains(provider);
        if is_listed && !is_open { Listing::Missing } else { Listing::Unverifiable }
    }

    /// The routes that a bare model id can mean. A provider that needs a sign-in counts only if no other has the id.
    pub fn routes_to(&self, id: &str) -> Vec<Route> {
        let routes = self.models.iter().filter(|model| model.model == id).map(Model::route);
        let (on_sign_in, others): (Vec<_>, Vec<_>) =
            routes.partition(|route| self.sign_in_providers.contains(&route.provider));
        if others.is_empty() { on_sign_in } else { others }
    }

    /// Replaces a provider's models. An open provider may have more.
    pub(super) fn add_provider(&mut self, provider: &str, models: Vec<Model>, is_open: bool) {
        self.remove_provider(provider);
        if is_open || !models.is_empty() {
            self.absent_providers.remove(provider);
        }
        self.open_providers.extend(is_open.then(|| provider.to_owned()));
        self.models.extend(models);
    }

    pub(super) fn remove_provider(&mut self, provider: &str) {
        self.models.retain(|model| model.provider != provider);
        self.open_providers.remove(provider);
        self.sign_in_providers.remove(provider);
        self.absent_providers.insert(provider.to_owned());
    }

    /// Adds a model that the user described, in place of any with its route.
    pub fn describe(&mut self, mut model: Model) {
        let replaced = self.models.iter().find(|known| known.is(&model.provider, &model.model));
        model.overridden = replaced.cloned().map(Box::new);
        self.models.retain(|known| !known.is(&model.provider, &model.model));
        self.models.push(model);
        self.catalog_is_whole = true;
    }

    /// Every name that a role's `route` could take.
    pub fn route_names(&self) -> Vec<String> {
        let catalog = self.models.iter().map(Model::route).collect();
        let routes = if self.allowed_routes.is_empty() { &catalog } else { &self.allowed_routes };
        self.routes.keys().cloned().chain(routes.iter().map(Route::to_string)).collect()
    }
}
