//! An id that is not its file's name.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::formats::FileKind;
use crate::formats::Naming;
use crate::resolve::roster::Remark;

pub const CODE: &Code = &Code {
    name: "id-mismatch",
    topic: Topic::Fields,
    severity: Severity::Note,
    cause: "A role's id is not its file's name.",
    host: "the host goes by the id, and its settings page saves to `<id>.md`",
    help: "rename the file, or change the id",
    example: Example::Role("---\nid: stone\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
};

pub const CHECK: Check = Check::Roster(check);

fn check(&RosterContext { file, plugin, reading, standing, is_refused, .. }: &RosterContext<'_>) -> Vec<Diagnostic> {
    let has_error = is_refused || standing.remarks.iter().any(|remark| matches!(remark, Remark::MissesOverride(_)));
    let id = reading.id.as_ref().filter(|id| {
        plugin.naming == Naming::ById
            && reading.kind == FileKind::Role
            && !has_error
            && reading.file_name_id.as_ref() != Some(&id.value)
    });
    let message = |id: &str| format!("the id is {}, but the file is {}", quoted(id), quoted(file.base_name()));
    Vec::from_iter(id.map(|id| CODE.at(id.span.clone(), message(&id.value))))
}
