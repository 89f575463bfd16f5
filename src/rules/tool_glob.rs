//! A pattern in `allow`, where the host matches exact names.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::names::ToolName;
use crate::base::source::Located;
use crate::base::text::quoted;
use crate::syntax::declaration::ToolPattern;

pub const CODE: &Code = &Code {
    name: "tool-glob",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "A name in `allow` is a pattern.",
    host: "dsh matches exact names, so it matches nothing",
    help: "list each tool by its full name",
    example: Example::Fields("allow: [read, mcp__beach__*]"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let is_pattern = |shape: &ToolPattern<'_>| matches!(shape, ToolPattern::Glob | ToolPattern::WithArguments { .. });
    let warning = |name: &Located<ToolName>| {
        CODE.at(name.span.clone(), format!("{} is a pattern, and dsh matches exact names", quoted(&name.value)))
    };
    context.unknown_names().filter(|(_, shape)| is_pattern(shape)).map(|(name, _)| warning(name)).collect()
}
