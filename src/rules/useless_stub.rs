//! A `disabled: true` stub with nothing to disable.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::resolve::roster::Remark;

pub const CODE: &Code = &Code {
    name: "useless-stub",
    topic: Topic::Project,
    severity: Severity::Warning,
    cause: "A `disabled: true` stub has an id that no role has.",
    host: "the role that was meant still runs",
    help: "correct the id, or remove the stub",
    example: Example::Role("---\nid: reveiwer\ndisabled: true\n---\n"),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let found = file.standing.remarks.iter().filter_map(|remark| match remark {
        Remark::DisablesNothing { nearest } if file.reading.is_stub => {
            let message = format!("there is no role {} for this stub to remove", quoted(&file.standing.name));
            Some(CODE.says(message).suggest(nearest.as_deref()).within(file.reading.id_span()))
        }
        _ => None,
    });
    found.collect()
}
