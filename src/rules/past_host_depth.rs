//! A `subagent` tool that the host's own depth limit keeps a child from using.

use super::{AccessContext, Check};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted_list;
use crate::host::Host;
use crate::host::preset::{Row, SUBAGENT};
use crate::resolve::built_in::mounted_rows;
use crate::resolve::reach::ROLE_DEPTH;
use crate::role::setup::Delivery;

pub const CODE: &Code = &Code {
    name: "past-host-depth",
    topic: Topic::Tools,
    severity: Severity::Note,
    cause: "`allow` names a `subagent` tool, and the host's own depth limit leaves a child no level for it.",
    host: "the call fails in a child, and works only for a user who picks the role's preset",
    help: "delegate through the role tool, or raise `maxDepth` in the tool's row or in dsh's subagent settings",
    example: Example::Fields("allow: [read, subagent]"),
};

pub const CHECK: Check = Check::Access(check);

fn check(context: &AccessContext<'_>) -> Vec<Diagnostic> {
    let AccessContext { access, parent, setup, .. } = context;
    // No role tool starts a bare preset, so its agent is at the top.
    if access.built_in_child.is_none() || setup.delivery == Delivery::Presets {
        return Vec::new();
    }
    let limited = mounted_rows(access.rows.as_deref(), parent)
        .filter(|row| depth_limit(row, &setup.host).is_some_and(|limit| limit <= ROLE_DEPTH.into()));
    let names: Vec<_> =
        limited.flat_map(|row| &row.delegation_tools).filter_map(|tool| context.granted(|name| name == tool)).collect();
    let message = || {
        let tools = quoted_list(names.iter().map(|name| &name.value));
        format!("in a child, a call of {tools} is past the host's depth limit")
    };
    Vec::from_iter(names.first().map(|name| CODE.at(name.span.clone(), message())))
}

/// The limit binds no other plugin: not `workflow`, `ralph` or Teams.
fn depth_limit(row: &Row, host: &Host) -> Option<u64> {
    let own = row.config().get("maxDepth").filter(|limit| !limit.is_null());
    own.map_or(host.subagent_depth.map(u64::from), |limit| limit.as_u64()).filter(|_| row.name == SUBAGENT)
}
