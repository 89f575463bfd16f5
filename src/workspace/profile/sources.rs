//! Where the installed roles and their settings came from.
//!
//! An install that stops reading a file undoes that file's overrides, stubs or policy. That is allowed only where the
//! user has said so: by deleting or moving it, or by taking its folder out of `roots`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::failure::{Failure, quoted_path};
use crate::formats::NATIVE;
use crate::project::Analysis;
use crate::resolve::roster::Status;
use crate::workspace::paths::Place;
use crate::workspace::{Workspace, listing};

#[derive(Serialize, Deserialize)]
pub struct Sources {
    /// The path of `rolec.toml`.
    settings: Option<String>,
    /// Each role folder, with the names of the files in it that make or disable a role.
    folders: BTreeMap<String, Vec<String>>,
    /// The folders that `roots` names.
    listed: Vec<String>,
    /// The folder of this run's settings or, without any, the current one.
    #[serde(skip)]
    here: Option<PathBuf>,
}

impl Sources {
    pub fn of(workspace: &Workspace, analysis: &Analysis) -> Self {
        let configured = &workspace.configured;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let real = |place: &Place| place.absolute.canonicalize().ok();
        let settings = configured.file.as_ref().and_then(|file| Some(real(&configured.folder)?.join(file.name())));
        let listed = configured.config.roots.iter().filter_map(|root| real(&configured.place(root.path())));
        let mut files_by_root: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in analysis.files().filter(|file| matches!(file.status, Status::Serves | Status::Disables)) {
            files_by_root.entry(file.root_index).or_default().push(file.file().name.clone());
        }
        let with_files =
            |(index, _, place)| Some((text(&real(place)?), files_by_root.remove(&index).unwrap_or_default()));
        Self {
            settings: settings.as_deref().map(text),
            folders: workspace.native_roots().filter_map(with_files).collect(),
            listed: listed.map(|folder| text(&folder)).collect(),
            here: real(&configured.folder),
        }
    }

    /// What the last install came from and this run does not read. It fails if the user may not have meant that.
    pub fn confirm_replaces<'a>(&self, installed: &'a Self) -> Result<Vec<&'a String>, Failure> {
        let other_settings = installed.settings.iter().filter(|&file| Some(file) != self.settings.as_ref());
        let other_folders = installed.folders.keys().filter(|&folder| !self.folders.contains_key(folder));
        let dropped: Vec<_> = other_settings.chain(other_folders).collect();

        // A run that has found nothing cannot stand for what was moved, except in a project that had only a folder.
        let is_empty = self.settings.is_none() && self.folders.is_empty();
        let was_here = |path: &Path| installed.settings.is_none() && path.parent() == self.here.as_deref();
        let is_unlisted = |folder: &String| installed.listed.contains(folder) && !self.listed.contains(folder);
        let has_roles = |folder: &String| {
            let was_role = |name: &String| installed.folders.get(folder).is_some_and(|names| names.contains(name));
            // A folder that cannot be listed may hold anything.
            let Ok(files) = listing::list(folder.as_ref(), NATIVE) else { return true };
            files.iter().any(|file| !file.is_readme() || was_role(&file.name))
        };
        for name in &dropped {
            let path = Path::new(name);
            let help = match path.exists() {
                false if is_empty && !was_here(path) => "run from where it is now or, to drop it,",
                true if path.is_file() => "run from its project or pass it as `--config` or, to drop it,",
                true if has_roles(name) && !is_unlisted(name) => "name that folder too or, to drop it,",
                _ => continue,
            };
            let message = format!("the last install came from {}, which this run leaves out", quoted_path(path));
            return Err(Failure::with_help(message, format!("{help} run `rolec install --remove` first")));
        }
        Ok(dropped)
    }
}
