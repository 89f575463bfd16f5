//! What a role can get done by delegating. A mask binds one child, and not that child's children.

use std::collections::HashSet;
use std::sync::Arc;

use super::access::ToolAccess;
use super::tool_set::{Reach, ToolSet};
use crate::host::Host;
use crate::host::preset::Parent;
use crate::role::setup::Setup;

/// A role that the root agent starts is at this depth, where it reaches furthest.
pub const ROLE_DEPTH: u32 = 1;

/// Whether an agent at `depth` with these tools can start a role.
pub fn starts_roles(tools: &Reach, depth: u32, host: &Host) -> bool {
    tools.tools.contains(&host.tool_name) && depth < host.max_depth
}

/// Whether a role can start any role: itself, or through the child of a built-in delegation tool.
pub fn reaches_any_role(access: &ToolAccess, host: &Host) -> bool {
    let child_starts_roles =
        access.built_in_child.as_ref().is_some_and(|child| starts_roles(child, ROLE_DEPTH + 1, host));
    access.rows.is_some() && starts_roles(&access.own, ROLE_DEPTH, host) || child_starts_roles
}

/// The role tool starts any role, so this one set is the reach of all who have that tool.
pub fn of_any_role<'a>(roles: impl Iterator<Item = &'a ToolAccess>) -> Reach {
    let (mut reach, mut seen_children) = (Reach::default(), HashSet::new());
    for access in roles {
        reach.add(&access.own);
        access
            .built_in_child
            .iter()
            .filter(|child| seen_children.insert(Arc::as_ptr(child)))
            .for_each(|child| reach.add(child));
    }
    reach
}

/// Built-in delegation tools have a depth cap of their own, so `max-depth` does not hold them.
pub fn through_built_in(own: &ToolSet, child: &Arc<ToolSet>, parent: &Parent, setup: &Setup) -> Arc<ToolSet> {
    // The child has every known tool that the role has.
    if own.unverified.is_empty() {
        return child.clone();
    }
    Arc::new(ToolSet::new(Reach { unverified: own.unverified.clone(), ..Reach::clone(child) }, parent, setup))
}
