//! An empty file that the host serves as a role.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};

pub const CODE: &Code = &Code {
    name: "empty-card",
    topic: Topic::Files,
    severity: Severity::Warning,
    cause: "A file in an agent-plugins folder is empty.",
    host: "the host offers it as a role with no persona, and all of its parent's tools",
    help: "write the card, or remove the file",
    example: Example::Words("What a failed export leaves."),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let is_empty = file.role.is_some() && file.document.is_complete && file.source.text.trim_start().is_empty();
    Vec::from_iter(is_empty.then(|| CODE.says("this card is empty")))
}
