//! Two files of one layer with the same id.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::{quoted, quoted_list};
use crate::resolve::roster::Remark;

pub const CODE: &Code = &Code {
    name: "duplicate-id",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "Two files in one folder have one id.",
    host: "the host loads the first by name and ignores the other",
    help: "change one id, or remove one file",
    example: Example::Words("`roles/a.md` and `roles/b.md` both say `id: pebble`."),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let found = file.standing.remarks.iter().filter_map(|remark| match remark {
        Remark::DuplicateOf(paths) => {
            let message =
                format!("the id {} is in more than one file: {}", quoted(&file.standing.name), quoted_list(paths));
            Some(CODE.says(message).within(file.reading.id_span()))
        }
        _ => None,
    });
    found.collect()
}
