//! What a role can call, and how that changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeKind, names};
use super::digest::Digest;
use crate::resolve::access::ToolAccess;
use crate::resolve::mask::Mask;
use crate::resolve::tool_set::Reach;

/// What roles with one allow list share. The fields are a manifest's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Grant {
    pub mask: Option<Mask>,
    pub tools: BTreeSet<String>,
    pub open: bool,
    pub reach: Arc<Reach>,
    /// The parent's rows that are dropped, as indices in document order.
    pub dropped: BTreeSet<usize>,
}

/// A grant with its digest, so that each is hashed once and each pair compared once.
#[derive(Debug)]
pub struct HashedGrant {
    pub digest: Digest,
    pub grant: Grant,
}

impl From<Grant> for HashedGrant {
    fn from(grant: Grant) -> Self {
        Self { digest: Digest::of(&grant), grant }
    }
}

impl Grant {
    pub fn of(access: &ToolAccess) -> Self {
        let dropped =
            access.rows.iter().flat_map(|rows| &rows.reasons).enumerate().filter(|(_, reason)| !reason.keeps());
        Self {
            mask: access.mask.as_deref().cloned(),
            tools: access.own.tools.clone(),
            open: access.own.open,
            reach: access.reach().reach.clone(),
            dropped: dropped.map(|(index, _)| index).collect(),
        }
    }

    fn admits(&self, tool: &str) -> bool {
        self.mask.as_ref().is_none_or(|mask| mask.admits(tool))
    }

    fn masked_names(&self) -> impl Iterator<Item = &String> {
        self.mask.iter().flat_map(|(Mask::Allow(names) | Mask::Deny(names))| names)
    }

    /// All that a new role brings.
    pub fn introduction(&self) -> Vec<Change> {
        let note = match (self.open, self.tools.is_empty()) {
            (true, _) => "with no allow list, so with every tool that the host adds, and",
            (false, true) => "with no tools",
            (false, false) => "with",
        };
        let line = |note, gained| Change { gained, ..Change::new(ChangeKind::NewRole, note) };
        let beyond = |names: &BTreeSet<String>| names.difference(&self.tools).cloned().collect::<Vec<_>>();
        let mut unoffered = self.reach.unverified.clone();
        unoffered.extend(self.masked_names().filter(|name| self.admits(name)).cloned());
        let further = [
            line("and, where the host has them,", beyond(&unoffered)),
            line("and, by delegating,", beyond(&self.reach.tools)),
        ];
        let further = further.into_iter().filter(|change| !change.gained.is_empty());
        std::iter::once(line(note, self.tools.iter().cloned().collect())).chain(further).collect()
    }
}

pub fn changes(old: &Grant, new: &Grant) -> Vec<Change> {
    let note = if new.tools.is_empty() { "now has no tools" } else { "" };
    let tools = Change::of_names(ChangeKind::Tools, note, &names(&old.tools), &names(&new.tools));
    let by_name = [tools, mask(old, new), reach(old, new)].into_iter().flatten().map(Change::widens_by_gain);
    bounds(old, new).into_iter().chain(by_name).collect()
}

/// Whether tools that rolec cannot know have come within a role's grasp, or left it.
fn bounds(old: &Grant, new: &Grant) -> Option<Change> {
    let (kind, widens, note) = match ((old.open, new.open), (old.reach.open, new.reach.open)) {
        ((false, true), _) => {
            (ChangeKind::Mask, true, "has no allow list now, so it gets every tool that the host adds")
        }
        ((true, false), _) => (ChangeKind::Mask, false, "now has an allow list"),
        (_, (false, true)) => (ChangeKind::Reach, true, "can now start an agent that has no allow list"),
        (_, (true, false)) => (ChangeKind::Reach, false, "can no longer start an agent that has no allow list"),
        _ => return None,
    };
    Some(Change::new(kind, note).widens_if(widens))
}

/// A name counts though nothing registers it today, since the mask will still be there when something does.
fn mask(old: &Grant, new: &Grant) -> Option<Change> {
    let mentioned = || old.masked_names().chain(new.masked_names());
    let admitted = |grant: &Grant| names(mentioned().filter(|name| grant.admits(name)));
    Change::of_names(ChangeKind::Mask, "lets through", &admitted(old), &admitted(new))
}

/// Changes in reach that are not already reported as tool or mask changes.
fn reach(old: &Grant, new: &Grant) -> Option<Change> {
    let beyond = |one: &Grant, other: &Grant| -> Vec<String> {
        let known = one.reach.tools.difference(&other.reach.tools).filter(|name| !one.tools.contains(*name));
        // An open reach holds every unverified name, whether or not some allow list spells it out.
        let is_held = |name: &String| other.reach.open || other.reach.tools.contains(name);
        let unverified = one.reach.unverified.difference(&other.reach.unverified).filter(|name| !is_held(name));
        let is_in_mask = |name: &String| !one.open && one.admits(name) && !other.admits(name);
        names(known.chain(unverified.filter(|name| !is_in_mask(name)))).into_iter().map(str::to_owned).collect()
    };
    let change = Change { gained: beyond(new, old), lost: beyond(old, new), ..Change::new(ChangeKind::Reach, "") };
    (!change.gained.is_empty() || !change.lost.is_empty()).then_some(change)
}
