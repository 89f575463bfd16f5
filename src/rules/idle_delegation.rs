//! `delegation: true` beside an `allow` that names no delegation tool.

use super::{AccessCheck, AccessContext, Check, FileContext};
use crate::base::diagnostic::{Code, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::Ability;
use crate::syntax::Value;

pub const CODE: &Code = &Code {
    name: "idle-delegation",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "A role has `delegation: true`, and an `allow` that names no delegation tool.",
    host: "`allow` alone decides, so the child can start no agent",
    help: "add the role tool to `allow`, or remove `delegation`",
    example: Example::Fields("allow: [read]\ndelegation: true"),
};

pub const CHECK: Check = Check::FileThenAccess(check);

const KEY: &str = "delegation";

fn check(file: &FileContext<'_>) -> Option<AccessCheck> {
    file.role.filter(|_| file.reads_key(KEY))?.tools.allow_list()?;
    let span = file.document.get(KEY).filter(|entry| matches!(entry.node.value, Value::Bool(true)))?.span();
    Some(Box::new(move |AccessContext { role, parent, setup, .. }| {
        if role.tools.names().any(|name| parent.abilities_of(&name.value, &setup.host).has(Ability::Delegate)) {
            return Vec::new();
        }
        let warning = CODE.at(span.clone(), "`delegation` has no effect: `allow` names no delegation tool");
        vec![warning.help(format!("add {} to `allow`, or remove `delegation`", quoted(&setup.host.tool_name)))]
    }))
}
