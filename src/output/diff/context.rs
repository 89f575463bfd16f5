//! What an analysis's manifests leave out, and a comparison needs.
//!
//! This is a stored format. It is the same whichever files were asked for, with or without
//! `--shipped`, so compiling one file into a folder that is up to date changes nothing there.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grant::{Grant, HashedGrant};
use super::host::HostContext;
use super::role::{Profile, Role};
use super::rows::Row;
use super::side::{Roster, Side};
use super::unseen::{Census, Scheme};
use crate::base::diagnostic::Diagnostic;
use crate::formats::NATIVE;
use crate::project::Analysis;
use crate::role::policy::Policy;

/// What `rolec diff` needs besides the manifests. Its size does not grow with the number of roles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Context {
    /// `[policy]`.
    pub policy: Policy,
    pub host: HostContext,
    /// How many errors there were, in the files that were asked for and in those beside them.
    pub errors: usize,
    /// By the parent's id.
    pub parents: BTreeMap<String, ParentContext>,
}

/// A parent, and the roles that serve under it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ParentContext {
    /// Every row, groups too, in document order.
    pub rows: Vec<Row>,
    /// Every role that serves, whether or not it has a manifest here.
    pub census: Census,
    /// The shipped roles that nothing overrides or disables.
    pub shipped: Vec<ShippedRoles>,
}

/// Shipped roles that have the same tools.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShippedRoles {
    /// By id.
    roles: BTreeMap<String, Profile>,
    grant: Grant,
}

impl Context {
    pub fn of(analysis: &Analysis) -> Result<Self, Diagnostic> {
        let Side { policy, host, rosters } = Side::reading_personas(analysis, |file| file.root.is_shipped)?;
        let parents = rosters.into_iter().map(|(id, roster)| (id, ParentContext::of(roster))).collect();
        Ok(Self { policy, host, errors: Side::errors(analysis).count(), parents })
    }

    /// A folder keeps what other runs wrote for other parents, so it keeps their context too.
    pub fn over(&self, earlier: &Self, has_files: impl Fn(&str) -> bool) -> Self {
        let parents = earlier.parents.iter().filter(|(id, _)| has_files(id)).chain(&self.parents);
        let parents = parents.map(|(id, parent)| (id.clone(), parent.clone())).collect();
        Self { policy: self.policy.clone(), host: self.host.clone(), errors: self.errors, parents }
    }
}

impl ParentContext {
    fn of(Roster { rows, roles, .. }: Roster) -> Self {
        let census = Census::of(&roles, Scheme::for_roles(&roles));
        let mut groups = BTreeMap::new();
        for Role { name, profile, grant, .. } in roles.into_iter().filter(|role| role.is_shipped) {
            let group = || ShippedRoles { roles: BTreeMap::new(), grant: grant.grant.clone() };
            groups.entry(grant.digest).or_insert_with(group).roles.insert(name, profile);
        }
        let mut shipped: Vec<_> = groups.into_values().collect();
        // By name, since a digest's order would shuffle a stored file at every change.
        shipped.sort_by(|left, right| left.roles.keys().cmp(right.roles.keys()));
        Self { rows, census, shipped }
    }
}

impl ShippedRoles {
    pub fn into_roles(self) -> impl Iterator<Item = Role> {
        let grant = Arc::new(HashedGrant::from(self.grant));
        let role = move |(name, profile)| Role {
            name,
            dialect: NATIVE.dialect,
            is_shipped: true,
            profile,
            grant: grant.clone(),
        };
        self.roles.into_iter().map(role)
    }
}
