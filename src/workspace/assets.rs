//! The files beside a parent preset, which an emitted copy of it would otherwise lose.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::paths::{Place, relative, slashed};
use super::{Workspace, files};
use crate::base::failure::Failure;
use crate::base::limits::PRESET_BYTES;
use crate::base::text::quoted;
use crate::host::preset::ROWS_FILE;
use crate::output::emit::{Asset, OWN_FILES, relative_references};

/// All of a preset's own folder, since a plugin may import its siblings. Beside any other file, what the rows name.
pub fn read(workspace: &Workspace, out: &Path) -> Result<Vec<Asset>, Failure> {
    let Some(preset) =
        workspace.configured.preset.as_ref().filter(|_| workspace.project.setup().host.directory_presets)
    else {
        return Ok(Vec::new());
    };
    let folder = if preset.absolute.is_dir() {
        preset.clone()
    } else {
        preset.up_to(preset.absolute.parent().unwrap_or(&preset.absolute))
    };
    let mut starts =
        Vec::from_iter((preset.absolute.is_dir() || preset.name() == ROWS_FILE).then(|| folder.absolute.clone()));
    for reference in workspace.project.setup().parents.iter().flat_map(relative_references) {
        let place = folder.join(reference);
        if !place.absolute.starts_with(&folder.absolute) {
            let message =
                format!("the parent names {}, which is outside its folder and cannot move with it", quoted(reference));
            return Err(Failure::with_help(
                message,
                "move it into the preset's folder, or name it by an absolute path",
            ));
        } else if place.absolute.exists() {
            starts.push(place.absolute);
        } else {
            crate::workspace::terminal::tell(&format!(
                "warning: the parent names {}, which is not beside it, so the presets lack it too\n",
                quoted(reference)
            ));
        }
    }
    let out = Place::new(out)?.absolute;
    let is_copied = |entry: &DirEntry| {
        let is_rewritten = OWN_FILES.iter().any(|name| entry.path() == folder.absolute.join(name));
        entry.file_name() != ".git" && entry.path() != out && !is_rewritten
    };
    let mut assets = BTreeMap::new();
    for entry in
        starts.iter().flat_map(|start| WalkDir::new(start).follow_links(true).into_iter().filter_entry(is_copied))
    {
        let entry = entry.map_err(Failure::to("copy", &folder.given))?;
        let name = slashed(&relative(&folder.absolute, entry.path()));
        if !entry.file_type().is_dir() && !assets.contains_key(&name) {
            let asset = Asset {
                name: name.clone(),
                bytes: files::read(entry.path(), PRESET_BYTES)?,
                is_executable: is_executable(&entry),
            };
            assets.insert(name, asset);
        }
    }
    Ok(assets.into_values().collect())
}

#[cfg(unix)]
fn is_executable(entry: &DirEntry) -> bool {
    entry.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::mode(&found) & 0o100 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &DirEntry) -> bool {
    false
}
