//! A card whose frontmatter the host takes for persona text.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::formats::SkipKind;

pub const CODE: &Code = &Code {
    name: "misread-card",
    topic: Topic::Files,
    severity: Severity::Warning,
    cause: "An agent-plugins host does not find the frontmatter of a card in UTF-16, or with anything around its opening `---`.",
    host: "the host takes the frontmatter for persona text",
    help: "save it as UTF-8, with `---` as its first line",
    example: Example::Words("A card that starts with a blank line."),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let skip = file.reading.skip.as_deref().filter(|skip| skip.kind == SkipKind::Misread { hides_disabled: false });
    Vec::from_iter(skip.map(|skip| skip.annotate(CODE.says(format!("this card {}", skip.reason)))))
}
