//! A role that gets no slash command.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::formats::zeta::commands::command_name;

pub const CODE: &Code = &Code {
    name: "command-skipped",
    topic: Topic::Project,
    severity: Severity::Warning,
    cause: "A role's slash command is taken, or is not a valid command name.",
    host: "the role has no slash command, and still works through the tool",
    help: "change the id, or set a `command-prefix`",
    example: Example::Role("---\nid: plan\nwhen: Plans.\n---\nPlan.\n"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let host = &context.setup.host;
    let has_command = context.plugin.has_commands && host.commands && context.access.is_some();
    let reason = has_command.then(|| command_name(context.name, host).err()).flatten();
    Vec::from_iter(reason.map(|reason| CODE.says(reason).within(context.role.anchor.clone())))
}
