//! A file that another dsh plugin probably owns. Renaming its keys could lift the limits which that plugin enforces.

use super::{Check, RosterContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::formats::FileKind;

pub const CODE: &Code = &Code {
    name: "other-plugins-file",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "A file in one of dsh's own folders has no key that only zeta reads, and has keys of another plugin that reads the folder. rolec checks nothing else in it, and never edits it.",
    host: "a zeta host skips it, or serves it without its limits",
    help: "if it is that plugin's, give zeta a folder of its own, or set `other-plugins-file = \"note\"` under `[lint]`; if it is a zeta role, add `id` and `when`",
    example: Example::Words("`~/.dsh/agents/critic.md` has `name`, `description` and `tools`."),
};

pub const CHECK: Check = Check::Roster(check);

fn check(file: &RosterContext<'_>) -> Vec<Diagnostic> {
    let FileKind::OtherPlugin(candidates) = file.reading.kind else { return Vec::new() };
    let plugins: Vec<_> = candidates.names().map(quoted).collect();
    vec![CODE.says(format!("this file looks like an agent of another plugin, such as {}", plugins.join(" or ")))]
}
