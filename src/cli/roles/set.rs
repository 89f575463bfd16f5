//! `rolec roles set`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Location, zeta_folder};
use crate::base::diagnostic::{Code, Diagnostic, Severity, codes};
use crate::base::failure::{Failure, quoted_path};
use crate::base::text::{printable, quoted};
use crate::cli::{Outcome, Verdict};
use crate::formats::Naming;
use crate::output::render::report;
use crate::project::{Analysis, FileResult, Scope};
use crate::resolve::roster::Status;
use crate::role::root::{Content, RoleFile};
use crate::rules::{tool_glob, unknown_tool};
use crate::workspace::writer::{Expected, LockedFolder, Rewrite, rewrite_all};
use crate::workspace::{Workspace, terminal};

/// Warnings that say that a value does not exist.
const WRONG_VALUES: [&Code; 4] = [codes::DROPPED_ROUTE, codes::ROUTE_FALLBACK, unknown_tool::CODE, tool_glob::CODE];

/// Where the edited text goes.
enum Destination {
    /// The role's own file.
    Existing(PathBuf),
    /// A new file in this folder, which overrides a role that is only underneath.
    NewIn(PathBuf),
}

pub fn run(role: &str, key: &str, value: &str, at: &Location) -> Outcome {
    let mut workspace = at.open()?;
    let before = workspace.analyse(Scope::Reported);
    let (file, _) = before.about(role)?;
    let can_override = file.plugin().naming == Naming::ById;
    let is_stub = can_override && file.status == Status::Disables;
    let refuse_stub = |message| {
        Failure::with_help(
            message,
            "`rolec roles restore` brings a shipped role back, and `disabled false` one of yours",
        )
    };
    if is_stub && key != "disabled" {
        return Err(refuse_stub("the role is disabled, so the new value could not be checked"));
    }
    let source = std::sync::Arc::new(file.source()?);
    let edited =
        (file.plugin().edit)(&source, key, value, &before.setup.host).map_err(|fault| fault.in_file(&source))?;

    // The edit is compiled before it is written, so the values on offer come from the compiler's own errors.
    let (root, target, destination) = destination(file, &workspace)?;
    let (name, bytes) = (target.name.clone(), edited.encode());
    let id = workspace.project.set_file(
        root,
        &name,
        Some(RoleFile { content: Content::Bytes(bytes.clone().into()), ..target }),
    );
    let after = workspace.analyse(Scope::Reported);
    let result =
        after.files().find(|other| Some(other.id) == id).ok_or_else(|| Failure::new("the edit left no role"))?;
    if can_override && result.name() != file.name() && before.ids_below(root).contains(file.name().as_str()) {
        let message = format!("with another id, the {} that this file replaces would run again", quoted(file.name()));
        return Err(Failure::with_help(message, "copy the file under the new id, then `rolec roles remove` this role"));
    }
    let findings = new_findings(&before, &after);
    terminal::tell(&report::diagnostics(findings.iter().copied(), true));
    if findings.iter().any(|found| found.is_error() || WRONG_VALUES.contains(&found.code)) {
        let message = "nothing was changed";
        return Err(if is_stub { refuse_stub(message) } else { Failure::new(message) });
    }
    if edited.text == source.text {
        return Verdict::Fine.after(terminal::print("No role file needed a change.\n"));
    }
    match &destination {
        Destination::Existing(path) => {
            rewrite_all(&[Rewrite { path, old: &source.encode(), new: &bytes }]).into_iter().collect()
        }
        Destination::NewIn(folder) => LockedFolder::lock(folder)?.write(&name, Expected::Absent, &bytes),
    }?;
    Verdict::Fine.after(terminal::print(&format!("set {} in {}\n", quoted(key), printable(result.path()))))
}

/// The index of the root that takes the edit, the file there, and its place on disk.
fn destination(file: &FileResult, workspace: &Workspace) -> Result<(usize, RoleFile, Destination), Failure> {
    if let (Content::OnDisk(path), true) = (&file.file().content, file.file().is_reported) {
        return Ok((file.root_index, file.file().clone(), Destination::Existing(path.clone())));
    }
    let ((root, folder), name) = (zeta_folder(workspace)?, format!("{}.md", file.name()));
    let place = folder.join(&name);
    if place.absolute.symlink_metadata().is_ok() {
        return Err(Failure::with_help(
            format!("{} holds another role", quoted_path(&place.given)),
            "rename that file first",
        ));
    }
    Ok((root, RoleFile::new(name, Vec::new()), Destination::NewIn(folder.given.clone())))
}

fn new_findings<'a>(before: &Analysis, after: &'a Analysis) -> Vec<&'a Diagnostic> {
    let known: HashSet<_> = before.diagnostics().map(|found| (found.file(), found.code(), found.message())).collect();
    let is_new = |found: &&Diagnostic| !known.contains(&(found.file(), found.code(), found.message()));
    let is_worth_telling = |found: &&Diagnostic| found.severity > Severity::Note || found.code == codes::EFFORT_CLAMPED;
    after.diagnostics().filter(is_worth_telling).filter(is_new).collect()
}
