//! What a role can get done by delegating. A mask binds one child, and not that child's children.

use crate::host::Host;
use crate::surface::{Reach, Surface};

/// A role that the root agent starts is at this depth, where it reaches furthest.
pub const ROLE_DEPTH: u32 = 1;

/// Whether an agent at `depth` with these tools can start a role.
pub fn starts_roles(tools: &Reach, depth: u32, host: &Host) -> bool {
    tools.tools.contains(&host.tool_name) && super::call::within_depth(depth, host.max_depth)
}

/// Sets the reach of every role under one parent.
///
/// The role tool starts any role, so one union serves all who have it, and the work is linear.
/// Built-in delegation tools have a depth cap of their own, so `maxDepth` does not hold them.
pub fn settle<'a>(surfaces: impl Iterator<Item = &'a Surface> + Clone, host: &Host) {
    let mut any_role = Reach::default();
    for surface in surfaces.clone() {
        std::iter::once(&surface.own).chain(&surface.unmasked).for_each(|tools| any_role.add(tools));
    }
    for surface in surfaces {
        let through_built_in = surface.unmasked.as_ref().is_some_and(|child| starts_roles(child, ROLE_DEPTH + 1, host));
        if starts_roles(&surface.own, ROLE_DEPTH, host) || through_built_in {
            surface.delegated.get_or_init(|| any_role.clone());
        } else if let Some(child) = &surface.unmasked {
            let mut reach = surface.own.clone();
            reach.add(child);
            surface.delegated.get_or_init(|| reach);
        }
    }
}
