//! Names in `allow` that will not give the child a tool.

use std::collections::BTreeSet;

use super::mask::DELEGATION_NAMES;
use super::role::Role;
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::Located;
use crate::base::splice::Splice;
use crate::base::text::{nearest, quoted};
use crate::host::RUN_CODE;
use crate::host::preset::Parent;
use crate::role::setup::Setup;
use crate::syntax::declaration::{ToolName, tool_name};
use crate::tool_equivalents::equivalent;

pub type Known<'a> = BTreeSet<&'a str>;

pub fn known(setup: &Setup) -> Known<'_> {
    let in_rows = setup.parents.iter().flat_map(|parent| &parent.rows).flat_map(|row| &row.tools);
    setup.host.known_tools().chain(in_rows.map(String::as_str)).chain(DELEGATION_NAMES).collect()
}

pub fn check(role: &Role, known: &Known<'_>, setup: &Setup, diagnostics: &mut Vec<Diagnostic>) {
    let Some(allow) = &role.allow else { return };
    let mut has_usable_name = allow.value.is_empty();
    for name in &allow.value {
        if name.value != RUN_CODE && known.contains(name.value.as_str()) {
            has_usable_name = true;
            let lacking =
                setup.parents.iter().enumerate().filter(|(_, parent)| is_missed(name, &allow.value, parent, setup));
            diagnostics.extend(lacking.map(|(index, parent)| not_offered(name, parent).under(index)));
        } else {
            let fault = unknown(name, known);
            // An error on the name says enough.
            has_usable_name |= fault.is_error() || name.value.starts_with("mcp__");
            diagnostics.push(fault);
        }
    }
    if !has_usable_name {
        diagnostics.push(codes::NO_KNOWN_TOOL.at(allow.span.clone(), "no name in `allow` is a tool that dsh knows"));
    }
}

/// A portable role names both shells, and each platform offers one: that is no loss.
fn is_missed(name: &Located<String>, allow: &[Located<String>], parent: &Parent, setup: &Setup) -> bool {
    let is_shell = |name: &Located<String>| crate::host::SHELLS.contains(&name.value.as_str());
    let has_other_shell =
        || is_shell(name) && allow.iter().any(|other| is_shell(other) && parent.offered.contains(&other.value));
    let is_for_other_platform =
        || parent.rows.iter().any(|row| row.is_platform_bound && row.tools.contains(&name.value));
    !(parent.offered.contains(&name.value)
        || name.value == setup.host.tool_name
        || has_other_shell() && is_for_other_platform())
}

fn not_offered(name: &Located<String>, parent: &Parent) -> Diagnostic {
    let message = format!("the parent {} does not offer {}", quoted(&parent.id), quoted(&name.value));
    let warning = codes::TOOL_NOT_OFFERED.at(name.span.clone(), message);
    match parent.rows.iter().find(|row| row.tools.contains(&name.value)) {
        Some(row) => warning.help(format!("its row {} is disabled", quoted(row.label()))),
        None => warning,
    }
}

fn unknown(name: &Located<String>, known: &Known<'_>) -> Diagnostic {
    let (span, shown) = (name.span.clone(), quoted(&name.value));
    let is_described = |server| known.iter().any(|tool| tool_name(tool) == ToolName::Mcp { server });
    match tool_name(&name.value) {
        _ if name.value == RUN_CODE => codes::RESERVED_TOOL.at(span, "`run_code` cannot be named in `allow`"),
        ToolName::Every => codes::ALLOW_ALL.at(span, format!("{shown} does not mean every tool")),
        ToolName::Glob | ToolName::WithArguments { .. } => {
            codes::TOOL_GLOB.at(span, format!("{shown} is a pattern, and dsh matches exact names"))
        }
        ToolName::Mcp { server } if !is_described(server) => codes::MCP_TOOL_UNVERIFIED
            .at(span, format!("cannot verify {shown}: the server {} is not described", quoted(server))),
        ToolName::Mcp { .. } | ToolName::Plain => {
            let meant = equivalent(&name.value)
                .or_else(|| nearest(&name.value, known.iter().copied().filter(|tool| *tool != RUN_CODE)));
            let grant = |tool: &str| {
                Fix::risky(
                    format!("write {}, which grants that tool", quoted(tool)),
                    Splice::replace(span.clone(), tool).changing("allow"),
                )
            };
            codes::UNKNOWN_TOOL
                .at(span.clone(), format!("there is no tool {shown}"))
                .suggest(meant)
                .fix(meant.map(grant))
        }
    }
}
