//! What a role can get done by delegating. A mask binds one child, and not that child's children.

use std::collections::HashSet;
use std::sync::Arc;

use super::access::ToolAccess;
use super::tool_set::{Reach, ToolSet};
use crate::host::Host;
use crate::host::preset::Parent;
use crate::role::setup::{Delivery, Setup};

/// A role that the root agent starts is at this depth.
pub const ROLE_DEPTH: u32 = 1;

/// A user can pick one of the plugin's presets for the root agent, which then has the role tool.
pub fn least_depth(delivery: Delivery) -> u32 {
    if delivery == Delivery::Plugin { 0 } else { ROLE_DEPTH }
}

/// Whether an agent at `depth` with these tools can start a role.
pub fn starts_roles(tools: &Reach, depth: u32, host: &Host) -> bool {
    tools.tools.contains(&host.tool_name) && depth < host.max_depth
}

/// Whether a role can start any role: itself, or through the child of a built-in delegation tool.
pub fn reaches_any_role(access: &ToolAccess, host: &Host, delivery: Delivery) -> bool {
    let child_starts_roles =
        access.built_in_child.as_ref().is_some_and(|child| starts_roles(&child.tools, ROLE_DEPTH + 1, host));
    access.rows.is_some() && starts_roles(&access.own, least_depth(delivery), host) || child_starts_roles
}

/// The role tool starts any role, so this one set is the reach of all who have that tool.
pub fn of_any_role<'a>(roles: impl Iterator<Item = &'a ToolAccess>, parent: &Parent, setup: &Setup) -> ToolSet {
    let (mut reach, mut seen_children, mut blind_spots) = (Reach::default(), HashSet::new(), Vec::new());
    for access in roles {
        reach.add(&access.own);
        let child = access.built_in_child.as_ref().map(|child| &child.tools);
        if let Some(child) = child.filter(|child| seen_children.insert(Arc::as_ptr(child))) {
            reach.add(child);
            blind_spots.extend(&child.blind_spot);
        }
    }
    ToolSet::new(reach, parent, setup).with_blind_spot(blind_spots.into_iter().min().cloned())
}

/// Built-in delegation tools have a depth cap of their own, so `max-depth` does not hold them.
pub fn through_built_in(own: &ToolSet, child: &Arc<ToolSet>, parent: &Parent, setup: &Setup) -> Arc<ToolSet> {
    if own.unverified.is_empty() && own.tools.is_subset(&child.tools) {
        return child.clone();
    }
    let mut reach = Reach::clone(child);
    reach.add(own);
    Arc::new(ToolSet::new(reach, parent, setup).with_blind_spot(child.blind_spot.clone()))
}
