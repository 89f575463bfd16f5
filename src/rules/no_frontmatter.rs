//! Markdown in a role folder that is no role.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::formats::SkipKind;

pub const CODE: &Code = &Code {
    name: "no-frontmatter",
    topic: Topic::Files,
    severity: Severity::Warning,
    cause: "A Markdown file in a zeta folder has no frontmatter, and is not a README.",
    host: "the host does not load it as a role",
    help: "start the file with `---`, `id` and `when`, or move it out of the folder",
    example: Example::Role("Count the pebbles.\n"),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let skip = file
        .reading
        .skip
        .as_deref()
        .filter(|skip| skip.kind == SkipKind::NoFrontmatter && !file.standing.is_skipped_override());
    Vec::from_iter(skip.map(|skip| skip.annotate(CODE.says(format!("this file {}", skip.reason)))))
}
