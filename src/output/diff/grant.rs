//! What a role can call, and how that changed.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeKind, names};
use super::digest::{Digest, json};
use crate::base::parallel;
use crate::host::MODEL_LIST_TOOL;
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
    /// Of the grant's fields, with the reach's digest in place of the reach. Stored checksums depend on its value.
    pub digest: Digest,
    pub grant: Grant,
    pub reach: Arc<HashedReach>,
    inline_digest: OnceLock<Digest>,
}

/// Every role that delegates has the same reach, which lists the tools of all roles.
#[derive(Debug)]
pub struct HashedReach {
    pub digest: Digest,
    pub json: String,
}

impl HashedReach {
    fn of(reach: &Reach) -> Arc<Self> {
        let json = json(reach);
        Arc::new(Self { digest: Digest::of_bytes(json.as_bytes()), json })
    }
}

impl From<Grant> for HashedGrant {
    fn from(grant: Grant) -> Self {
        let reach = HashedReach::of(&grant.reach);
        Self::new(grant, reach)
    }
}

impl HashedGrant {
    fn new(grant: Grant, reach: Arc<HashedReach>) -> Self {
        let Grant { mask, tools, open, reach: _, dropped } = &grant;
        let digest = Digest::of(&(mask, tools, open, reach.digest, dropped));
        Self { digest, grant, reach, inline_digest: OnceLock::new() }
    }

    /// Hashes the grants in order, and a reach that several share only once.
    pub fn all(grants: Vec<Grant>) -> Vec<Arc<Self>> {
        let address = |grant: &Grant| Arc::as_ptr(&grant.reach).addr();
        let distinct: HashMap<_, _> = grants.iter().map(|grant| (address(grant), &*grant.reach)).collect();
        let reaches = parallel::map(&Vec::from_iter(distinct), |&(address, reach)| (address, HashedReach::of(reach)));
        let reaches: HashMap<_, _> = reaches.into_iter().collect();
        parallel::map_owned(grants, |grant| {
            #[expect(clippy::indexing_slicing, reason = "`reaches` has the reach of each grant")]
            let reach = reaches[&address(&grant)].clone();
            Arc::new(Self::new(grant, reach))
        })
    }

    /// The digest of the grant's JSON, as rolec 0.1.0 made it. It costs a pass over the whole reach.
    pub fn inline_digest(&self) -> Digest {
        *self.inline_digest.get_or_init(|| {
            let Grant { mask, tools, open, reach: _, dropped } = &self.grant;
            let head = format!(r#"{{"mask":{},"tools":{},"open":{open},"reach":"#, json(mask), json(tools));
            let tail = format!(r#","dropped":{}}}"#, json(dropped));
            Digest::of_parts(&[head.as_bytes(), self.reach.json.as_bytes(), tail.as_bytes()])
        })
    }
}

/// The names that each of two reaches has and the other lacks. Many pairs of grants can share one.
pub struct ReachDifference {
    gained: Reach,
    lost: Reach,
}

impl ReachDifference {
    pub fn between(old: &Reach, new: &Reach) -> Self {
        let only_in = |one: &Reach, other: &Reach| {
            // An open reach holds every unverified name, whether or not some allow list spells it out.
            let is_held = |name: &String| other.open || other.tools.contains(name);
            Reach {
                tools: one.tools.difference(&other.tools).cloned().collect(),
                unverified: one
                    .unverified
                    .difference(&other.unverified)
                    .filter(|name| !is_held(name))
                    .cloned()
                    .collect(),
                open: one.open && !other.open,
            }
        };
        Self { gained: only_in(new, old), lost: only_in(old, new) }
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

pub fn changes(old: &Grant, new: &Grant, difference: &ReachDifference) -> Vec<Change> {
    let note = if new.tools.is_empty() { "now has no tools" } else { "" };
    let tools = Change::of_names(ChangeKind::Tools, note, &names(&old.tools), &names(&new.tools));
    let judged = |change: Change| {
        // That tool comes with an allowed list and only shows it. The list's own changes are judged apart.
        let widens = change.gained.iter().any(|tool| tool != MODEL_LIST_TOOL);
        change.widens_if(widens)
    };
    let by_name = [tools, mask(old, new), reach(old, new, difference)].into_iter().flatten().map(judged);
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
fn reach(old: &Grant, new: &Grant, difference: &ReachDifference) -> Option<Change> {
    let beyond = |extra: &Reach, one: &Grant, other: &Grant| -> Vec<String> {
        let known = extra.tools.iter().filter(|name| !one.tools.contains(*name));
        let is_in_mask = |name: &String| !one.open && one.admits(name) && !other.admits(name);
        let unverified = extra.unverified.iter().filter(|name| !is_in_mask(name));
        names(known.chain(unverified)).into_iter().map(str::to_owned).collect()
    };
    let (gained, lost) = (beyond(&difference.gained, new, old), beyond(&difference.lost, old, new));
    let change = Change { gained, lost, ..Change::new(ChangeKind::Reach, "") };
    (!change.gained.is_empty() || !change.lost.is_empty()).then_some(change)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grants() -> Vec<Grant> {
        let set = |name: &str| BTreeSet::from([name.to_owned()]);
        let reach = Arc::new(Reach { tools: set("read"), unverified: set("mcp__a__\"b"), open: false });
        let grant = |mask: Option<Mask>| Grant {
            open: mask.is_none(),
            mask,
            tools: set("read"),
            reach: reach.clone(),
            dropped: [1, 3].into(),
        };
        [None, Some(Mask::Allow(set("read"))), Some(Mask::Deny(set("bash")))].map(grant).into()
    }

    #[test]
    fn a_shared_reach_is_hashed_once() {
        let hashed = HashedGrant::all(grants());
        assert!(hashed.iter().all(|grant| Arc::ptr_eq(&grant.reach, &hashed[0].reach)));
        assert!(hashed.iter().all(|grant| grant.inline_digest.get().is_none()));
    }

    #[test]
    fn the_inline_digest_is_that_of_the_whole_json() {
        for hashed in HashedGrant::all(grants()) {
            assert_eq!(hashed.inline_digest(), Digest::of(&hashed.grant));
        }
    }
}
