//! What a child can call: the rows that it keeps, its mask, the tools that result, and its reach.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::built_in::{BuiltInChild, mounted_rows};
use super::mask::{Mask, RequestedTools};
use super::reach;
use super::rows::{self, KeptRows};
use super::tool_set::{Reach, ToolSet};
use crate::base::parallel;
use crate::host::preset::Parent;
use crate::host::{MODEL_LIST_TOOL, RUN_CODE};
use crate::role::setup::Setup;

/// A role's tools under one parent. Its parts are shared with other roles, so a clone is cheap.
#[derive(Clone, Debug)]
pub struct ToolAccess {
    /// Absent when the child runs on its parent's own preset.
    pub rows: Option<Arc<KeptRows>>,
    pub mask: Option<Arc<Mask>>,
    /// What the child itself can call.
    pub own: Arc<ToolSet>,
    /// What the child of a built-in delegation tool gets, when the role has such a tool.
    pub built_in_child: Option<BuiltInChild>,
    /// Its own tools and those of every agent that it can start, when it can start one.
    pub delegated: Option<Arc<ToolSet>>,
}

/// One for each parent.
pub type AccessByParent = Arc<[ToolAccess]>;

impl ToolAccess {
    pub fn reach(&self) -> &ToolSet {
        self.delegated.as_ref().unwrap_or(&self.own)
    }

    /// All but the part of the reach that depends on other roles.
    fn new(wanted: &RequestedTools, rows: Option<Arc<KeptRows>>, parent: &Parent, setup: &Setup) -> Self {
        let (host, mask) = (&setup.host, wanted.mask(parent, setup));
        let mounted = rows.as_ref().map_or(&parent.offered, |rows| &rows.mounted.tools);
        let own = match wanted {
            RequestedTools::Only(names) => {
                let admitted = names.iter().map(String::as_str).chain([RUN_CODE]);
                let tools: BTreeSet<_> = admitted.filter(|name| mounted.contains(*name)).map(str::to_owned).collect();
                let has_unnamed_tool = mounted_rows(rows.as_deref(), parent)
                    .any(|row| row.preset_choice().is_some() && row.starting_tools().is_none());
                // A name that is in the table could come only from a row that rolec cannot see.
                let could_appear = |name: &&String| {
                    name.starts_with("mcp__")
                        || host.optional_host_tools.contains(*name)
                        || parent.has_unknown_rows()
                        || has_unnamed_tool
                };
                let unmasked = beside_model_list(names, parent, setup).filter(|tool| !tools.contains(*tool));
                let unverified = names.difference(&tools).filter(could_appear).chain(unmasked).cloned().collect();
                Reach { unverified, tools, open: false }
            }
            _ => {
                let admitted = mounted.iter().filter(|tool| mask.as_ref().is_none_or(|mask| mask.admits(tool)));
                Reach { tools: admitted.cloned().collect(), open: true, ..Reach::default() }
            }
        };
        let own = Arc::new(ToolSet::new(own, parent, setup));
        let built_in_child = BuiltInChild::of(&own, rows.as_deref(), parent, setup);
        let delegated = built_in_child.as_ref().map(|child| reach::through_built_in(&own, &child.tools, parent, setup));
        Self { rows, mask: mask.map(Arc::new), own, built_in_child, delegated }
    }
}

/// The delegation tools that come with [`MODEL_LIST_TOOL`]. Their row puts both in the agent's own scope, where
/// the zeta plugin's mask hides nothing.
fn beside_model_list<'a>(
    allowed: &BTreeSet<String>,
    parent: &'a Parent,
    setup: &Setup,
) -> impl Iterator<Item = &'a String> {
    let keeps_row = allowed.contains(MODEL_LIST_TOOL) && !setup.delivery.emits_presets();
    let rows = parent.rows.iter().filter(move |row| keeps_row && row.is_enabled);
    rows.filter(|row| row.has_model_selection()).flat_map(|row| &row.delegation_tools)
}

/// The access of every role that one plugin serves.
#[derive(Clone, Debug, Default)]
pub struct AccessTable {
    by_request: HashMap<RequestedTools, AccessByParent>,
    /// For each parent, what the role tool reaches.
    any_role: Vec<Arc<ToolSet>>,
}

impl AccessTable {
    pub fn get(&self, wanted: &RequestedTools) -> Option<&AccessByParent> {
        self.by_request.get(wanted)
    }

    /// Makes this the table of exactly these requests. An entry that has not changed stays the same allocation.
    pub fn update<'a>(&mut self, requests: impl Iterator<Item = &'a RequestedTools>, setup: &Setup) {
        let requests: HashSet<_> = requests.collect();
        self.by_request.retain(|wanted, _| requests.contains(wanted));
        let new: Vec<_> = requests.into_iter().filter(|wanted| !self.by_request.contains_key(wanted)).collect();
        let mut by_parent: Vec<_> = setup.parents.iter().map(|parent| under(parent, &new, setup).into_iter()).collect();
        for wanted in new {
            self.by_request.insert(wanted.clone(), by_parent.iter_mut().filter_map(Iterator::next).collect());
        }
        self.update_reach(setup);
    }

    fn update_reach(&mut self, setup: &Setup) {
        let any_role = setup.parents.iter().enumerate().map(|(index, parent)| {
            let new =
                reach::of_any_role(self.by_request.values().filter_map(|access| access.get(index)), parent, setup);
            let unchanged =
                self.any_role.get(index).filter(|old| old.reach == new.reach && old.blind_spot == new.blind_spot);
            unchanged.cloned().unwrap_or_else(|| Arc::new(new))
        });
        self.any_role = any_role.collect();
        let is_outdated = |(access, any_role): (&ToolAccess, &Arc<ToolSet>)| {
            reach::reaches_any_role(access, &setup.host, setup.delivery)
                && !access.delegated.as_ref().is_some_and(|old| Arc::ptr_eq(old, any_role))
        };
        let updated = |pair @ (access, any_role): (&ToolAccess, &Arc<ToolSet>)| match is_outdated(pair) {
            true => ToolAccess { delegated: Some(any_role.clone()), ..access.clone() },
            false => access.clone(),
        };
        for access in self.by_request.values_mut().filter(|access| access.iter().zip(&self.any_role).any(is_outdated)) {
            *access = access.iter().zip(&self.any_role).map(updated).collect();
        }
    }
}

/// The access for each request under one parent. Requests that keep the same rows share them.
fn under(parent: &Parent, requests: &[&RequestedTools], setup: &Setup) -> Vec<ToolAccess> {
    let reasons = parallel::map(requests, |wanted| rows::reasons(wanted, parent, setup));
    let distinct = Vec::from_iter(reasons.iter().flatten().collect::<HashSet<_>>());
    let kept = parallel::map(&distinct, |&reasons| (reasons, Arc::new(KeptRows::new(reasons.clone(), parent, setup))));
    let kept: HashMap<_, _> = kept.into_iter().collect();
    parallel::map(&Vec::from_iter(requests.iter().zip(&reasons)), |(wanted, reasons)| {
        ToolAccess::new(wanted, reasons.as_ref().and_then(|reasons| kept.get(reasons)).cloned(), parent, setup)
    })
}
