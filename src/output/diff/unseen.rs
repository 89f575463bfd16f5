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
}

impl Census {
    pub fn of(roles: &[Role]) -> Self {
        let checksums = parallel::map(roles, Role::checksum);
        Self { count: roles.len(), checksum: checksums.into_iter().fold(Digest::default(), Digest::plus) }
    }

    /// What is left without `part`. Absent when that plainly is no part of it.
    pub fn without(self, part: Self) -> Option<Self> {
        let rest = Self { count: self.count.checked_sub(part.count)?, checksum: self.checksum.minus(part.checksum) };
        (rest.count > 0 || rest == Self::default()).then_some(rest)
    }
}

/// Takes out the roles that one side cannot see, and counts them. Absent unless they are the same on both.
pub fn set_aside(old: &mut Roster, new: &mut Roster) -> Option<usize> {
    if old.unseen.count == 0 && new.unseen.count == 0 {
        return Some(0);
    }
    let (before, after) = (hide(old, new), hide(new, old));
    // Rows can widen a role and leave its checksum alone.
    (before == after && old.rows == new.rows).then_some(before.count)
}

/// All of `roster` that is not compared role by role.
fn hide(roster: &mut Roster, other: &Roster) -> Census {
    let seen: HashSet<_> = other.roles.iter().map(Role::key).collect();
    let is_hidden = |role: &mut Role| other.unseen.count > 0 && !seen.contains(&role.key());
    let hidden = Census::of(&roster.roles.extract_if(.., is_hidden).collect::<Vec<_>>());
    Census {
        count: roster.unseen.count.saturating_add(hidden.count),
        checksum: roster.unseen.checksum.plus(hidden.checksum),
    }
}
