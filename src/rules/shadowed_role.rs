//! A role that a later root replaces or disables.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::resolve::roster::Remark;

pub const CODE: &Code = &Code {
    name: "shadowed-role",
    topic: Topic::Project,
    severity: Severity::Note,
    cause: "A later root replaces or disables this role.",
    host: "the host never runs this file",
    help: "remove the file, unless this is meant",
    example: Example::Words("Two of `roots` both hold `pebble`."),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let found = file.standing.remarks.iter().filter_map(|remark| match remark {
        Remark::ShadowedBy(path) => Some(CODE.says(format!("{} takes this role's place", quoted(path)))),
        _ => None,
    });
    found.collect()
}
