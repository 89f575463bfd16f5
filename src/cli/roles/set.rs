//! `rolec roles set`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Location, new_findings, zeta_folder};
use crate::base::diagnostic::{Code, Diagnostic, codes};
use crate::base::failure::{Failure, quoted_path};
use crate::base::source::Source;
use crate::base::text::{printable, quoted};
use crate::cli::{Outcome, Verdict};
use crate::formats::Naming;
use crate::output::render::report;
use crate::project::{Analysis, FileResult, Scope};
use crate::resolve::roster::Status;
use crate::role::root::{Content, RoleFile};
use crate::rules::{ignored_restriction, tool_glob, unknown_key, unknown_tool};
use crate::workspace::writer::{Expected, LockedFolder, Original, folder_and_name, link_target};
use crate::workspace::{Workspace, terminal};

/// Warnings that say that a value does not exist.
const WRONG_VALUES: [&Code; 4] = [codes::DROPPED_ROUTE, codes::ROUTE_FALLBACK, unknown_tool::CODE, tool_glob::CODE];

/// Where the edited text goes.
struct Destination {
    root_index: usize,
    file: RoleFile,
    /// Past any link.
    path: PathBuf,
    /// A new file overrides a role that is only underneath.
    is_new: bool,
}

pub fn run(role: &str, key: &str, value: &str, at: &Location) -> Outcome {
    let mut workspace = at.open()?;
    let (folder, before) = read_under_lock(role, &mut workspace)?;
    let (file, namesakes) = before.about(role)?;
    let Destination { root_index: root, file: target, path, is_new } = destination(file, &workspace)?;
    let source = std::sync::Arc::new(file.source()?);
    let original = Original { bytes: &source.encode(), kind: file.kind() };
    for namesake in namesakes.iter().filter(|other| other.id == file.id || is_new && other.root_index == root) {
        Original { bytes: &[], kind: namesake.kind() }.confirm_ours(namesake.path().as_ref())?;
    }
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
    let edited =
        (file.plugin().edit)(&source, key, value, &before.setup.host).map_err(|fault| fault.in_file(&source))?;

    if is_new && path.symlink_metadata().is_ok() {
        return Err(Failure::with_help(format!("{} holds another role", quoted_path(&path)), "rename that file first"));
    }

    // The edit is compiled before it is written, so the values on offer come from the compiler's own errors.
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
    // Once `allow` says what `tools` did, that key is only unknown. The role is narrower, and the fault is not new.
    let ignored: HashSet<_> = keys_with(ignored_restriction::CODE, file.diagnostics.iter(), &source).collect();
    let is_outgrown = |found: &Diagnostic| {
        found.file() == Some(result.path())
            && keys_with(unknown_key::CODE, [found], &edited).any(|key| ignored.contains(key))
    };
    if findings.iter().any(|found| found.is_error() && !is_outgrown(found) || WRONG_VALUES.contains(&found.code)) {
        let message = "nothing was changed";
        return Err(if is_stub { refuse_stub(message) } else { Failure::new(message) });
    }
    if edited.text == source.text {
        return Verdict::Fine.after(terminal::print("No role file needed a change.\n"));
    }
    folder.write(folder_and_name(&path).1, if is_new { Expected::Absent } else { Expected::Role(original) }, &bytes)?;
    Verdict::Fine.after(terminal::print(&format!("set {} in {}\n", quoted(key), printable(result.path()))))
}

/// Locks the folder that takes the edit, and analyses the files as they are under that lock.
fn read_under_lock(role: &str, workspace: &mut Workspace) -> Result<(LockedFolder, Analysis), Failure> {
    // Only an analysis shows which folder that is. With a single root, a guess nearly always saves one.
    let mut wanted = if let [only] = &workspace.folders[..] { Some(only.absolute.clone()) } else { None };
    loop {
        let locked = wanted.as_deref().map(LockedFolder::lock).transpose()?;
        workspace.reread()?;
        let analysis = workspace.analyse(Scope::Reported);
        let path = destination(analysis.about(role)?.0, workspace)?.path;
        let (folder, _) = folder_and_name(&path);
        match locked {
            Some(locked) if locked.path() == folder => return Ok((locked, analysis)),
            _ => wanted = Some(folder.to_owned()),
        }
    }
}

fn destination(file: &FileResult, workspace: &Workspace) -> Result<Destination, Failure> {
    if let (Content::OnDisk(path), true) = (&file.file().content, file.file().is_reported) {
        return Ok(Destination {
            root_index: file.root_index,
            file: file.file().clone(),
            path: link_target(path),
            is_new: false,
        });
    }
    let ((root_index, _, folder), name) = (zeta_folder(workspace)?, format!("{}.md", file.name()));
    Ok(Destination {
        root_index,
        path: folder.absolute.join(&name),
        file: RoleFile::new(name, Vec::new()),
        is_new: true,
    })
}

/// The keys that the diagnostics of this code point at.
fn keys_with<'a>(
    code: &'static Code,
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    source: &'a Source,
) -> impl Iterator<Item = &'a str> {
    diagnostics
        .into_iter()
        .filter(move |found| found.code == code)
        .filter_map(|found| Some(source.slice(found.span.as_ref()?)))
}
