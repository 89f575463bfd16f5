//! An `allow` in which no name can give the child a tool.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::host::RUN_CODE;
use crate::syntax::declaration::ToolPattern;
use crate::syntax::declaration::tool_pattern;

pub const CODE: &Code = &Code {
    name: "no-known-tool",
    topic: Topic::Tools,
    severity: Severity::Error,
    cause: "No name in `allow` is a known tool.",
    host: "each call of this role fails",
    help: "use dsh's tool names, or write `allow: []` for no tools",
    example: Example::Fields("allow: [Read, Grep]"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let Some(allow) = context.role.tools.allow_list().filter(|allow| !allow.value.is_empty()) else {
        return Vec::new();
    };
    let may_be_tool = |name: &str| context.is_known_tool(name) || name.starts_with("mcp__");
    // `run_code`, `*` and `all` have errors of their own, which say enough.
    let is_refused = |name: &str| name == RUN_CODE || tool_pattern(name) == ToolPattern::Every;
    let is_useless = !allow.value.iter().any(|name| may_be_tool(&name.value) || is_refused(&name.value));
    Vec::from_iter(is_useless.then(|| CODE.at(allow.span.clone(), "no name in `allow` is a tool that dsh knows")))
}
