//! Where the installed roles and their settings came from.
//!
//! An install that stops reading a file undoes that file's overrides, stubs or policy. That is allowed only where the
//! user has said so: by deleting or moving it, or by taking its folder out of `roots`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::failure::{Failure, quoted_path};
use crate::formats::NATIVE;
use crate::role::root::RoleFile;
use crate::workspace::paths::Place;
use crate::workspace::{Workspace, listing};

#[derive(Serialize, Deserialize)]
pub struct Sources {
    settings: Option<String>,
    folders: Vec<String>,
    /// The folders that `roots` names.
    listed: Vec<String>,
    /// The folder of this run's settings or, without any, the current one.
    #[serde(skip)]
    here: Option<PathBuf>,
}

impl Sources {
    pub fn of(workspace: &Workspace) -> Self {
        let configured = &workspace.configured;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let real = |place: &Place| place.absolute.canonicalize().ok();
        let settings = configured.file.as_ref().and_then(|file| Some(real(&configured.folder)?.join(file.name())));
        let listed = configured.config.roots.iter().filter_map(|root| real(&configured.place(root.path())));
        Self {
            settings: settings.as_deref().map(text),
            folders: workspace.native_roots().filter_map(|(.., place)| real(place)).map(|it| text(&it)).collect(),
            listed: listed.map(|folder| text(&folder)).collect(),
            here: real(&configured.folder),
        }
    }

    pub fn confirm_replaces(&self, installed: &Self) -> Result<(), Failure> {
        // A run that has found nothing, and is in another folder, cannot stand for what was moved.
        let is_empty = self.settings.is_none() && self.folders.is_empty();
        let is_lost = |path: &str| is_empty && Path::new(path).parent() != self.here.as_deref();
        let is_unlisted = |folder: &String| installed.listed.contains(folder) && !self.listed.contains(folder);
        let has_files = |folder: &String| {
            listing::list(folder.as_ref(), NATIVE).is_ok_and(|files| !files.iter().all(RoleFile::is_readme))
        };
        let other_settings = installed.settings.iter().filter(|&file| Some(file) != self.settings.as_ref());
        let other_folders = installed.folders.iter().filter(|folder| !self.folders.contains(folder));
        let settings = other_settings.filter(|file| is_lost(file) || Path::new(file).exists());
        let folders = other_folders.filter(|folder| match Path::new(folder).exists() {
            true => has_files(folder) && !is_unlisted(folder),
            false => is_lost(folder),
        });
        settings.chain(folders).next().map_or(Ok(()), |path| {
            let path = quoted_path(path.as_ref());
            let message = format!("the last install came from {path}, which this run leaves out");
            Err(Failure::with_help(
                message,
                "to keep it, run from its project or name it; to drop it, run `rolec install --remove` first",
            ))
        })
    }
}
