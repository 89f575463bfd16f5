//! `effort` in a format that has another key for it.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::syntax::Entry;

pub const CODE: &Code = &Code {
    name: "effort-key-unread",
    topic: Topic::Routes,
    severity: Severity::Note,
    cause: "A card has `effort`, which this dialect does not read.",
    host: "the host ignores it",
    help: "write `reasoning_effort`",
    example: Example::Card("effort: high"),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let entry = file.document.get("effort").filter(|_| !file.reads_key("effort"));
    let note = |entry: &Entry| {
        CODE.at(entry.key_span.clone(), "`effort` has no effect on a card")
            .fix(entry.rename_fix("reasoning_effort", file.document))
    };
    Vec::from_iter(entry.map(note))
}
