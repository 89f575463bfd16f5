//! A file that was meant to replace or disable a role, and that will not.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::formats::SkipKind;
use crate::resolve::roster::Remark;

pub const CODE: &Code = &Code {
    name: "skipped-override",
    topic: Topic::Files,
    severity: Severity::Error,
    cause: "A file that the host skips or misreads is meant to replace or disable a role.",
    host: "the host runs the role that this file was meant to replace or disable",
    help: "save it as a plain UTF-8 `.md` file, directly in the folder, that starts with `---`",
    example: Example::Words(
        "`roles/reviewer.md` starts with a byte-order mark, and so the shipped `reviewer` would run.",
    ),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let skip = file.reading.skip.as_deref();
    let error = |remark: &Remark| match remark {
        Remark::SkippedOverride(id) => skip.map(|skip| {
            skip.annotate(CODE.says(format!("this file {}, so it does not override {}", skip.reason, quoted(id))))
        }),
        Remark::MissesOverride(id) => {
            let message =
                format!("the id is {}, so this file does not override {}", quoted(&file.standing.name), quoted(id));
            let help = "correct the id or rename the file; if both are meant, put `# rolec: ignore[skipped-override]` on this line";
            Some(CODE.says(message).within(file.reading.id_span()).help(help).on_suspicion())
        }
        _ => None,
    };
    let misread = skip.filter(|skip| skip.kind == SkipKind::Misread { hides_disabled: true });
    let misread = misread.map(|skip| {
        skip.annotate(CODE.says(format!("this card {}, so the host does not see `disabled: true`", skip.reason)))
    });
    file.standing.remarks.iter().filter_map(error).chain(misread).collect()
}
