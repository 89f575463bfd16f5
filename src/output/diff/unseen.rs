//! Roles that serve but have no manifest in an output, as when one file was compiled among many.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::role::Role;
use super::side::Roster;
use crate::base::parallel;

/// A set of roles, in the same few bytes however many they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Census {
    pub count: usize,
    /// The sum of a digest of each role's name, grant, route, effort and description.
    pub checksum: Digest,
    /// How each grant is hashed. Left out when `inline`.
    #[serde(default, skip_serializing_if = "Scheme::is_inline")]
    pub scheme: Scheme,
}

/// How a grant's reach enters a checksum. Checksums of different schemes cannot be compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scheme {
    /// Its whole text, once for each grant. It is the only scheme of rolec 0.1.0.
    #[default]
    Inline,
    /// Its digest, so that a reach that many grants share is hashed once.
    ReachDigest,
}

impl Scheme {
    /// How many bytes `Inline` may hash again. A change here makes stored ledgers stale.
    const REPEATED_BYTES: usize = 4 << 20;

    /// `Inline` unless that is slow, so that a ledger from 0.1.0 stays up to date.
    pub fn for_roles(roles: &[Role]) -> Self {
        let (mut grants, mut reaches) = (HashSet::new(), HashSet::new());
        let distinct = roles.iter().map(|role| &role.grant).filter(|grant| grants.insert(grant.digest));
        let repeated = distinct.map(|grant| &grant.reach).filter(|reach| !reaches.insert(reach.digest));
        let bytes = repeated.map(|reach| reach.json.len()).fold(0, usize::saturating_add);
        if bytes > Self::REPEATED_BYTES { Self::ReachDigest } else { Self::Inline }
    }

    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    fn is_inline(&self) -> bool {
        *self == Self::Inline
    }
}

impl Census {
    pub fn of(roles: &[Role], scheme: Scheme) -> Self {
        let checksums = parallel::map(roles, |role| role.checksum(scheme));
        Self { count: roles.len(), checksum: checksums.into_iter().fold(Digest::default(), Digest::plus), scheme }
    }

    /// What is left without `roles`. Absent when they plainly are no part of it.
    pub fn without(self, roles: &[Role]) -> Option<Self> {
        let part = Self::of(roles, self.scheme);
        let rest =
            Self { count: self.count.checked_sub(part.count)?, checksum: self.checksum.minus(part.checksum), ..self };
        (rest.count > 0 || rest.checksum == Digest::default()).then_some(rest)
    }
}

/// Takes out the roles that one side cannot see, and counts them. Absent unless they are the same on both.
pub fn set_aside(old: &mut Roster, new: &mut Roster) -> Option<usize> {
    let mut schemes =
        [old.unseen, new.unseen].into_iter().filter(|unseen| unseen.count > 0).map(|unseen| unseen.scheme);
    let Some(scheme) = schemes.next() else { return Some(0) };
    if schemes.any(|other| other != scheme) {
        return None;
    }
    let (before, after) = (hide(old, new, scheme), hide(new, old, scheme));
    // Rows can widen a role and leave its checksum alone.
    (before == after && old.rows == new.rows).then_some(before.count)
}

/// All of `roster` that is not compared role by role.
fn hide(roster: &mut Roster, other: &Roster, scheme: Scheme) -> Census {
    let seen: HashSet<_> = other.roles.iter().map(Role::key).collect();
    let is_hidden = |role: &mut Role| other.unseen.count > 0 && !seen.contains(&role.key());
    let hidden = Census::of(&roster.roles.extract_if(.., is_hidden).collect::<Vec<_>>(), scheme);
    Census {
        count: roster.unseen.count.saturating_add(hidden.count),
        checksum: roster.unseen.checksum.plus(hidden.checksum),
        scheme,
    }
}
