//! Files that are plainly of the other dialect, in a folder whose name chose its own. One error stands for all of them.

use super::{Check, FolderContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::{counted, quoted};
use crate::formats::{FileKind, RolePlugin};

pub const CODE: &Code = &Code {
    name: "wrong-dialect",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "A folder's name chose one dialect, and its files are plainly of the other.",
    host: "a host of this dialect ignores their fields, tool lists included",
    help: "pass `--dialect`, or convert cards with `rolec import`",
    example: Example::Card("allow: [read]"),
};

pub const CHECK: Check = Check::Folder(check);

fn check(FolderContext { root, files, .. }: &FolderContext<'_>) -> Vec<Diagnostic> {
    let foreign: Vec<_> = files.iter().filter(|file| file.reading.kind == FileKind::OtherDialect).collect();
    let other = RolePlugin::ALL.into_iter().find(|plugin| plugin.dialect != root.dialect);
    let Some((first, other)) = foreign.iter().find(|file| file.is_reported).zip(other) else { return Vec::new() };
    let message = format!(
        "{} is read as {} because of its name, but holds {}",
        quoted(&root.path),
        root.dialect,
        counted(foreign.len(), other.noun)
    );
    vec![CODE.says(message).help(other.help_when_misplaced).in_file(first.source)]
}
