//! A file with an error, which keeps the role that it was to replace from compiling.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::resolve::roster::Remark;

pub const CODE: &Code = &Code {
    name: "broken-override",
    topic: Topic::Project,
    severity: Severity::Note,
    cause: "A file with an error was to replace a role, so rolec compiles neither.",
    host: "the host may skip the file, and run the role that it was meant to replace",
    help: "fix the error in this file",
    example: Example::Words("`roles/reviewer.md` has invalid YAML."),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let blocked = file.standing.remarks.iter().filter_map(|remark| match remark {
        Remark::Blocks(id) => Some(id),
        Remark::Overrides if file.is_refused => Some(&file.standing.name),
        _ => None,
    });
    blocked
        .map(|id| CODE.says(format!("this file has an error, so the other {} is not compiled either", quoted(id))))
        .collect()
}
