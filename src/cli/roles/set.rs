//! `rolec roles set`.

use super::{Location, zeta_folder};
use crate::agent_plugins::edits::{self, Owner};
use crate::base::diagnostic::{Code, Diagnostic, Severity, codes};
use crate::base::dialect::Dialect;
use crate::base::failure::{Failure, quoted_path};
use crate::base::text::{printable, quoted};
use crate::cli::{Outcome, Verdict};
use crate::compile::Compilation;
use crate::compile::judged::{Judged, Status};
use crate::compile::root::{Content, RoleFile};
use crate::output::render::report;
use crate::routing::Call;
use crate::workspace::Workspace;
use crate::workspace::terminal;
use crate::workspace::writer::{Expected, LockedFolder, Rewrite, rewrite_all};
use crate::zeta;

/// Warnings that say that a value does not exist.
const WRONG_VALUES: [&Code; 4] = [codes::DROPPED_ROUTE, codes::ROUTE_FALLBACK, codes::UNKNOWN_TOOL, codes::TOOL_GLOB];

pub fn run(role: &str, key: &str, value: &str, at: &Location) -> Outcome {
    let workspace = at.open()?;
    let before = workspace.compile(&Call::default(), true);
    let (file, _) = before.about(role)?;
    let is_disabled = file.dialect == Dialect::Zeta && file.status == Status::Disables;
    let refuse_disabled = |message| {
        Failure::with_help(
            message,
            "`rolec roles restore` brings a shipped role back, and `disabled false` one of yours",
        )
    };
    if is_disabled && key != "disabled" {
        return Err(refuse_disabled("the role is disabled, so the new value could not be checked"));
    }
    let edited = match file.dialect {
        Dialect::Zeta => zeta::edits::edit(&file.source, key, value),
        Dialect::AgentPlugins => edits::check_choice(&file.source, key, value, &workspace.setup.host)
            .and_then(|()| edits::edit(&file.source, Owner::User, key, value)),
    };
    let edited = edited.map_err(|fault| fault.in_file(&file.source))?;

    // The edit is compiled before it is written, so the values on offer come from the compiler's own errors.
    let (place, mut slot) = destination(file, &workspace)?;
    let (path, old) = match std::mem::replace(&mut slot.content, Content::Bytes(edited.encode().into())) {
        Content::OnDisk(path) => (path, Some(file.source.encode())),
        _ => (zeta_folder(&workspace)?.1.absolute.join(&slot.name), None),
    };
    if old.is_none() && path.symlink_metadata().is_ok() {
        return Err(Failure::with_help(format!("{} holds another role", quoted_path(&path)), "rename that file first"));
    }
    let mut roots = workspace.roots.clone();
    roots.get_mut(place.0).map(|root| root.files.splice(place.1..(place.1 + 1).min(root.files.len()), [slot]).count());
    let after = workspace.compile_roots(&roots, &Call::default(), true);
    let judged =
        after.files.iter().find(|judged| judged.place == place).ok_or_else(|| Failure::new("the edit left no role"))?;
    if judged.name != file.name
        && file.dialect == Dialect::Zeta
        && before.is_below(&file.name, place.0, &workspace.roots)
    {
        let message = format!("with another id, the {} that this file replaces would run again", quoted(&file.name));
        return Err(Failure::with_help(message, "copy the file under the new id, then `rolec roles remove` this role"));
    }
    let news = new_findings(&before, &after);
    terminal::tell(&report::diagnostics(news.iter().copied(), true));
    if news.iter().any(|found| found.is_error() || WRONG_VALUES.contains(&found.code)) {
        let message = "nothing was changed";
        return Err(if is_disabled { refuse_disabled(message) } else { Failure::new(message) });
    }
    if edited.text == file.source.text {
        return Verdict::Fine.after(terminal::print("No role file needed a change.\n"));
    }
    match &old {
        Some(old) => rewrite_all(&[Rewrite { path: &path, old, new: &edited.encode() }]).into_iter().collect(),
        None => LockedFolder::lock(&zeta_folder(&workspace)?.1.given)?.write(
            path.file_name().unwrap_or_default(),
            Expected::Absent,
            &edited.encode(),
        ),
    }?;
    Verdict::Fine.after(terminal::print(&format!("set {} in {}\n", quoted(key), printable(&judged.source.path))))
}

/// The role's own file or, for one that is only underneath, a new file that overrides it.
fn destination(file: &Judged, workspace: &Workspace) -> Result<((usize, usize), RoleFile), Failure> {
    let own =
        workspace.roots.get(file.place.0).and_then(|root| root.files.get(file.place.1)).filter(|own| own.is_reported);
    if let Some(own) = own {
        return Ok((file.place, own.clone()));
    }
    let (root, _) = zeta_folder(workspace)?;
    let count = workspace.roots.get(root).map_or(0, |root| root.files.len());
    Ok(((root, count), RoleFile::new(format!("{}.md", file.name), Vec::new())))
}

fn new_findings<'a>(before: &Compilation, after: &'a Compilation) -> Vec<&'a Diagnostic> {
    let known: std::collections::HashSet<_> =
        before.diagnostics().map(|found| (found.file(), found.code(), found.message())).collect();
    let is_new = |found: &&Diagnostic| !known.contains(&(found.file(), found.code(), found.message()));
    after
        .diagnostics()
        .filter(|found| found.severity > Severity::Note || found.code == codes::EFFORT_CLAMPED)
        .filter(is_new)
        .collect()
}
