//! `rolec roles seed`, `remove` and `restore`.

use std::collections::HashSet;
use std::path::Path;

use super::{Location, Pack, new_findings, zeta_folder};
use crate::base::failure::Failure;
use crate::base::names::RoleId;
use crate::base::text::{printable, quoted, quoted_list};
use crate::cli::{Outcome, Verdict};
use crate::output::render::report;
use crate::project::Scope;
use crate::project::upkeep::{Files, Folder};
use crate::role::root::RoleFile;
use crate::syntax::declaration::role_id;
use crate::workspace::paths::Place;
use crate::workspace::terminal;
use crate::workspace::writer::LockedFolder;
use crate::workspace::{Configured, Workspace, role_folder};

pub fn seed(pack: &Pack, at: &Location) -> Outcome {
    let here = Place::new(at.dir.as_deref().unwrap_or(Path::new(".")))?;
    let mut configured = Configured::load(&at.settings, std::slice::from_ref(&here))?;
    if at.home {
        configured.follow_dump(&configured.setup()?)?;
    }
    if configured.config.seed_roles_dir == Some(false) {
        terminal::tell("`seed-roles-dir` is false, so nothing was written.\n");
        return Ok(Verdict::Fine);
    }
    let named = match &at.dir {
        Some(_) => Some(here),
        None if at.home => configured.roles_dir(),
        None => configured.config.roots.last().map(|root| configured.place(root.path())),
    };
    // A folder of the wrong dialect that this run made is not left behind.
    let made = named.filter(|place| !place.absolute.exists());
    made.iter()
        .try_for_each(|place| std::fs::create_dir_all(&place.absolute).map_err(Failure::to("create", &place.given)))?;
    let outcome = at.open().and_then(|workspace| {
        let package = read_package(pack, &workspace)?;
        // A shipped text on top of a lower root's role or stub would undo its limits.
        let lower = workspace.lower_ids(zeta_folder(&workspace)?.2)?;
        change(&workspace, pack, &package, true, |folder| {
            folder.seed(&without(&package, &lower));
            Ok(())
        })
    });
    made.iter().filter(|_| outcome.is_err()).for_each(|place| _ = std::fs::remove_dir(&place.absolute));
    outcome
}

pub fn remove(role: &str, force: bool, pack: &Pack, at: &Location) -> Outcome {
    let (mut workspace, id) = (at.open()?, id_of(role)?);
    let (root, ..) = zeta_folder(&workspace)?;
    let analysis = workspace.analyse(Scope::Role(&id));
    let lower = analysis.ids_below(root);
    let package = read_package(pack, &workspace)?;
    change(&workspace, pack, &package, force, |folder| folder.delete(&id, |id| lower.contains(id)))
}

pub fn restore(role: Option<&str>, force: bool, pack: &Pack, at: &Location) -> Outcome {
    let (workspace, id) = (at.open()?, role.map(id_of).transpose()?);
    let package = read_package(pack, &workspace)?;
    let lower = workspace.lower_ids(zeta_folder(&workspace)?.2)?;
    change(&workspace, pack, &package, force, |folder| match &id {
        Some(id) if lower.contains(id) => {
            folder.remove_files_of(id);
            Ok(())
        }
        Some(id) => folder.restore(id, &package),
        None => {
            let ids = package.values().filter_map(|file| file.id.as_deref());
            ids.filter(|id| lower.contains(*id)).for_each(|id| folder.remove_files_of(id));
            folder.restore_all(&without(&package, &lower))
        }
    })
}

fn read_package(pack: &Pack, workspace: &Workspace) -> Result<Files, Failure> {
    role_folder::read_package(pack.from.as_deref(), zeta_folder(workspace)?.1, workspace.project.setup())
}

fn without(package: &Files, ids: &HashSet<RoleId>) -> Files {
    let mut rest = package.clone();
    rest.retain(|_, file| file.id.as_ref().is_none_or(|id| !ids.contains(id)));
    rest
}

fn id_of(role: &str) -> Result<RoleId, Failure> {
    role_id(role).ok_or_else(|| Failure::new(format!("{} is not a valid id", quoted(role))))
}

fn change(
    workspace: &Workspace,
    pack: &Pack,
    package: &Files,
    force: bool,
    step: impl FnOnce(&mut Folder) -> Result<(), String>,
) -> Outcome {
    let (_, root, place) = zeta_folder(workspace)?;
    let folder = LockedFolder::lock(&place.given)?;
    let before = role_folder::read(&place.absolute, root, pack.from.is_some())?;
    let mut after = before.clone();
    step(&mut after).map_err(Failure::new)?;
    role_folder::confirm_storable(&folder, &before, &after)?;
    if pack.from.is_some() {
        refuse_new_errors(workspace, package, &before, &after)?;
    }
    let lost = before.edits_lost_in(&after, package);
    if !force && !lost.is_empty() {
        let loss = format!("this discards what you or your team wrote in {}", quoted_list(lost));
        match terminal::confirm(&format!("warning: {loss}. Go on?")) {
            Some(true) => {}
            Some(false) => return Err(Failure::new("nothing was changed")),
            None => return Err(Failure::with_help(loss, "there is no terminal to ask on, so pass `--force`")),
        }
    }
    let changes = role_folder::store(&folder, &before, &after)?;
    let lines: String =
        changes.iter().map(|(verb, path)| format!("{verb} {}\n", printable(&path.to_string_lossy()))).collect();
    Verdict::Fine.after(terminal::print(if lines.is_empty() { "No role file needed a change.\n" } else { &lines }))
}

/// Checks the project with a pack's roles in place, since its policy depends on all of its roles together.
fn refuse_new_errors(workspace: &Workspace, package: &Files, before: &Folder, after: &Folder) -> Result<(), Failure> {
    let written: Vec<_> = after.files.iter().filter(|(name, file)| before.files.get(*name) != Some(file)).collect();
    let packaged: HashSet<_> = package.values().map(|file| &file.bytes).collect();
    if !written.iter().any(|(_, file)| packaged.contains(&file.bytes)) {
        return Ok(());
    }
    let (root, mut project) = (zeta_folder(workspace)?.0, workspace.project.clone());
    let old = project.analyse(Scope::Reported);
    for name in before.files.keys().filter(|name| !after.files.contains_key(*name)) {
        project.set_file(root, name, None);
    }
    for (name, file) in written {
        project.set_file(root, name, Some(RoleFile::new(name, file.bytes.clone())));
    }
    let new = project.analyse(Scope::Reported);
    let errors: Vec<_> = new_findings(&old, &new).into_iter().filter(|found| found.is_error()).collect();
    if errors.is_empty() {
        return Ok(());
    }
    terminal::tell(&report::diagnostics(errors, true));
    Err(Failure::new("the pack would bring these errors, so nothing was changed"))
}
