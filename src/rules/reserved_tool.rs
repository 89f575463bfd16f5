//! `run_code` in `allow`.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::host::RUN_CODE;

pub const CODE: &Code = &Code {
    name: "reserved-tool",
    topic: Topic::Tools,
    severity: Severity::Error,
    cause: "`allow` names `run_code`, which no mask can grant or withhold.",
    host: "the host cannot build a mask with it",
    help: "remove it from the list",
    example: Example::Fields("allow: [read, run_code]"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let names = context.role.tools.names().filter(|name| name.value.as_str() == RUN_CODE);
    names.map(|name| CODE.at(name.span.clone(), "`run_code` cannot be named in `allow`")).collect()
}
