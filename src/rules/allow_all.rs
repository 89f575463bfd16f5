//! `*` or `all` in `allow`, where the host reads only names.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::syntax::declaration::ToolPattern;

pub const CODE: &Code = &Code {
    name: "allow-all",
    topic: Topic::Tools,
    severity: Severity::Error,
    cause: "`allow` names `*` or `all`.",
    host: "the host takes it for the name of a tool",
    help: "leave `allow` out to inherit every tool",
    example: Example::Fields("allow: [all]"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let names = context.unknown_names().filter(|(_, shape)| *shape == ToolPattern::Every);
    names
        .map(|(name, _)| CODE.at(name.span.clone(), format!("{} does not mean every tool", quoted(&name.value))))
        .collect()
}
