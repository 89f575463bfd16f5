//! A host that has no plugin to load these roles.

use super::{Check, FolderContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};

pub const CODE: &Code = &Code {
    name: "plugin-missing",
    topic: Topic::Project,
    severity: Severity::Warning,
    cause: "The dump has neither the row of `rolec install` nor an enabled `dsh-roles-zeta` row.",
    host: "that host loads no zeta role",
    help: "run `rolec install`, or `dsh plugin --profile web add dsh-roles-zeta`",
    example: Example::Words("A dump of a fresh profile."),
};

pub const CHECK: Check = Check::Folder(check);

fn check(folder: &FolderContext<'_>) -> Vec<Diagnostic> {
    // The shipped roles lie under all of the plugin's folders, so this is said once.
    let needs_plugin = folder.root.is_shipped && !folder.setup.delivery.emits_presets();
    let dump = folder.setup.preset.as_ref().filter(|file| needs_plugin && file.lacks_plugin());
    Vec::from_iter(dump.map(|dump| CODE.says("this dump has no `dsh-roles-zeta` row").in_file(&dump.source)))
}
