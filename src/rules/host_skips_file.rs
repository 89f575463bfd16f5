//! A role that the host passes over, for how or where it is saved.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::formats::SkipKind;

pub const CODE: &Code = &Code {
    name: "host-skips-file",
    topic: Topic::Files,
    severity: Severity::Warning,
    cause: "A zeta host does not read a file with a byte-order mark, in UTF-16, with anything around its opening `---`, behind a link, in a subfolder or with another extension than `.md`.",
    host: "the host does not load this role",
    help: "save it as a plain UTF-8 `.md` file, directly in the folder, that starts with `---`",
    example: Example::Role("\n---\nid: pebble\nwhen: Counts pebbles.\n---\nCount the pebbles.\n"),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let is_passed_over = |kind| match kind {
        SkipKind::Misplaced => true,
        // Where rolec writes the presets, it is rolec that reads the file.
        SkipKind::SavedDifferently => !file.setup.delivery.emits_presets(),
        _ => false,
    };
    let skip =
        file.reading.skip.as_deref().filter(|it| is_passed_over(it.kind) && !file.standing.is_skipped_override());
    Vec::from_iter(skip.map(|skip| skip.annotate(CODE.says(format!("this file {}", skip.reason)))))
}
