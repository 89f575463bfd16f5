//! A role that breaks `[policy]`. What cannot be proved counts as a breach.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::preset::Parent;
use crate::host::{Host, RUN_CODE};
use crate::resolve::access::ToolAccess;
use crate::resolve::child_effort::tool_above_limit;
use crate::resolve::mask::Mask;
use crate::resolve::reach::reaches_any_role;
use crate::resolve::route::Routing;
use crate::resolve::tool_set::{Denial, ToolSet};
use crate::role::setup::Setup;
use crate::syntax::declaration::effort_level;

pub const CODE: &Code = &Code {
    name: "policy-violation",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "A role breaks `[policy]`, or cannot be proved to keep it.",
    host: "",
    help: "narrow the role, or name it in `except`",
    example: Example::Words("A role without `allow`, under `require-allow = true`."),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let RoleContext { name, role, setup, .. } = *context;
    let exempt = &context.lookups.exempt;
    let is_bound = exempt.is_empty() || !exempt.contains(&(context.plugin.dialect, name.clone()));
    let Some(access) = context.access.filter(|_| is_bound) else { return Vec::new() };
    let violation = |breach: String| CODE.says(format!("{} {breach}", quoted(name))).within(role.anchor.clone());
    let mut found = Vec::new();
    let limit = setup.policy.max_effort.as_deref();
    for (parent, access) in setup.parents.iter().zip(access) {
        found.extend(setup.policy.require_allow.then(|| allow_breach(access, parent)).flatten().map(violation));
        let patterns = setup.policy.deny_tools.iter().enumerate();
        found.extend(patterns.filter_map(|pattern| tool_breach(pattern, access, parent, &setup.host)).map(violation));
        found.extend(limit.and_then(|limit| child_effort_breach(limit, access, parent, context)).map(violation));
    }
    let help = "give the role a `route` and an `effort` within the limit, or name it in `except`";
    found.extend(
        context.routing.and_then(|routing| effort_breach(routing, setup)).map(|breach| violation(breach).help(help)),
    );
    found
}

fn allow_breach(access: &ToolAccess, parent: &Parent) -> Option<String> {
    if access.own.open {
        return Some("has no enforced allow list, and `require-allow` is set".into());
    }
    let breach = || {
        format!(
            "has `run_code` under {}, so its allow list does not hold, and `require-allow` is set",
            quoted(&parent.id)
        )
    };
    access.own.tools.contains(RUN_CODE).then(breach)
}

/// `index` is the pattern's place in `deny-tools`.
fn tool_breach(
    (index, pattern): (usize, &String),
    access: &ToolAccess,
    parent: &Parent,
    host: &Host,
) -> Option<String> {
    // An open role gets whatever its host has, but only a row or server that rolec cannot see adds to that.
    let is_known = || {
        !pattern.contains(['*', '?'])
            && (host.host_tools.contains(pattern) || host.known_tools().any(|tool| tool == pattern))
    };
    let may_be_unseen = || parent.has_unknown_rows() || host.optional_host_tools.contains(pattern) || !is_known();
    let breach = |tools: &ToolSet, how: &str, is_masked: bool| match tools.denials.get(index)? {
        Some(Denial::Matches(names)) => Some(format!("{how} {names}, which `deny-tools` forbids")),
        Some(Denial::StandIn(tool)) => {
            Some(format!("{how} {}, which can stand in for the denied {}", quoted(tool), quoted(pattern)))
        }
        None if let Some(preset) = &tools.blind_spot => {
            Some(format!("can start an agent on {preset}, so it cannot be proved to lack {}", quoted(pattern)))
        }
        None => (tools.open && !is_masked && may_be_unseen()).then(|| {
            format!("{how} tools that no `allow` list limits, so it cannot be proved to lack {}", quoted(pattern))
        }),
    };
    let is_masked = matches!(access.mask.as_deref(), Some(Mask::Deny(names)) if names.contains(pattern));
    // A mask binds one child, and not that child's children.
    breach(&access.own, "has", is_masked)
        .or_else(|| breach(access.delegated.as_ref()?, "can start an agent that has", false))
}

fn child_effort_breach(limit: &str, access: &ToolAccess, parent: &Parent, context: &RoleContext<'_>) -> Option<String> {
    let Setup { host, delivery, .. } = context.setup;
    let role_above =
        context.lookups.startable_above_max_effort.iter().find(|(dialect, _)| *dialect == context.plugin.dialect);
    let whom = match tool_above_limit(effort_level(limit)?, access, parent, context.setup) {
        Some(tool) => format!("an agent through {}", quoted(tool)),
        None => quoted(&role_above.filter(|_| reaches_any_role(access, host, *delivery))?.1),
    };
    Some(format!("can start {whom} at an effort that may be above the `max-effort` of {}", quoted(limit)))
}

fn effort_breach(routing: &Routing, setup: &Setup) -> Option<String> {
    let limit = setup.policy.max_effort.as_ref()?;
    if routing.highest_effort(&setup.host).is_some_and(|level| Some(level) <= effort_level(limit)) {
        return None;
    }
    Some(match routing.effort.effective.as_ref().filter(|level| effort_level(level).is_some()) {
        Some(level) => format!("runs at {}, above the `max-effort` of {}", quoted(level), quoted(limit)),
        None => format!("runs at an effort that cannot be proved to be within the `max-effort` of {}", quoted(limit)),
    })
}
