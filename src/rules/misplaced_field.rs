//! A route or an effort on a line where the host reads only text.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::source::{Source, Span};
use crate::base::text::quoted;
use crate::role::limit::Placement;

pub const CODE: &Code = &Code {
    name: "misplaced-field",
    topic: Topic::Fields,
    severity: Severity::Error,
    cause: "A whole line reads as `route`, `effort` or an alias of one, but is inside a text or near the top of the body.",
    host: "the host reads it as text, and the role runs on another model or effort than was written",
    help: "move it to a line of its own among the other fields; if it is text, put `# rolec: ignore[misplaced-field]` on a line of its own there",
    example: Example::Role("---\nid: pebble\nwhen: Counts pebbles.\n---\nroute: deepseek-flash\nCount the pebbles.\n"),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    file.scan()
        .into_iter()
        .flat_map(|scan| &scan.misplaced_fields)
        .map(|(span, placement)| error(file.source, span, *placement))
        .collect()
}

pub fn error(source: &Source, key: &Span, placement: Placement) -> Diagnostic {
    let place = if placement == Placement::InBody { "is part of the persona" } else { "is part of the text above it" };
    CODE.at(key.clone(), format!("{} {place}, so the host does not read it as a field", quoted(source.slice(key))))
        .on_suspicion()
}
