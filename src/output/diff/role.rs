//! One role under one parent, reduced to what is compared.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeKind};
use super::digest::Digest;
use super::grant::HashedGrant;
use super::unseen::Scheme;
use crate::base::dialect::Dialect;
use crate::resolve::route::{Effort, ResolvedRoute, Via};

#[derive(Clone, Debug)]
pub struct Role {
    pub name: String,
    pub dialect: Dialect,
    pub is_shipped: bool,
    pub profile: Profile,
    pub grant: Arc<HashedGrant>,
}

/// What is a role's own, besides its tools.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub description: Option<String>,
    pub persona: Digest,
    /// `provider/model`. Null when the host would refuse the route.
    pub route: Option<String>,
    /// The level that it runs at, or else the one that it asks for.
    pub effort: Option<String>,
}

impl Profile {
    pub fn new(description: Option<&str>, persona: &str, routing: Option<(&ResolvedRoute, &Effort)>) -> Self {
        let route = |route: &ResolvedRoute| match (route.via, &route.model) {
            (Via::Inherited, Some(_)) => format!("{route} (inherited)"),
            _ => route.to_string(),
        };
        let effort = |effort: &Effort| {
            effort.effective.clone().or_else(|| Some(format!("{} (requested)", effort.requested.as_ref()?)))
        };
        Self {
            description: description.map(str::to_owned),
            persona: Digest::of_bytes(persona.as_bytes()),
            route: routing.map(|(resolved, _)| route(resolved)),
            effort: routing.and_then(|(_, resolved)| effort(resolved)),
        }
    }
}

impl Role {
    /// A zeta role and a card may have one name.
    pub fn key(&self) -> (&str, Dialect) {
        (&self.name, self.dialect)
    }

    /// A hash of everything but the persona, since hashing every body would slow compiling one file among many.
    pub fn checksum(&self, scheme: Scheme) -> Digest {
        let grant = match scheme {
            Scheme::Inline => self.grant.inline_digest(),
            Scheme::ReachDigest => self.grant.digest,
        };
        let Profile { description, route, effort, persona: _ } = &self.profile;
        Digest::of(&(self.key(), self.is_shipped, grant, description, route, effort))
    }

    pub fn arrival(&self) -> Option<Change> {
        self.is_shipped
            .then(|| Change::new(ChangeKind::Shipped, "nothing disables the shipped role now").widens_if(true))
    }
}

/// The changes that do not come from the grant.
pub fn changes(old: &Role, new: &Role) -> Vec<Change> {
    let (before, after) = (&old.profile, &new.profile);
    // A seeded copy can go without anything changing.
    let is_same = before == after && old.grant.digest == new.grant.digest;
    let returns = new.is_shipped && !old.is_shipped && !is_same;
    let dialect = if new.dialect.plugin().enforces_tools {
        Change::new(ChangeKind::Dialect, "is now a zeta role")
    } else {
        Change::new(ChangeKind::Dialect, "is now a card, which no mask binds").widens_if(true)
    };
    // Only another release of rolec rewords a shipped role, and an upgrade must not trip a gate on stored output.
    let is_reworded = before.persona != after.persona && !(old.is_shipped && new.is_shipped);
    let value =
        |kind, old: &Option<String>, new: &Option<String>| Change::of_value(kind, "", old.as_deref(), new.as_deref());
    let changes = [
        returns.then(|| {
            Change::new(ChangeKind::Shipped, "its override is gone, so the shipped role returns").widens_if(true)
        }),
        (old.dialect != new.dialect).then_some(dialect),
        value(ChangeKind::Route, &before.route, &after.route),
        value(ChangeKind::Effort, &before.effort, &after.effort),
        is_reworded.then(|| Change::new(ChangeKind::Persona, "has a different text")),
        value(ChangeKind::Description, &before.description, &after.description),
    ];
    changes.into_iter().flatten().collect()
}
