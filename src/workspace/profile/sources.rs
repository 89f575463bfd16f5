//! Where the installed roles and their settings came from.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::failure::{Failure, quoted_path};
use crate::workspace::Workspace;
use crate::workspace::paths::Place;

/// Real paths, as text.
#[derive(Serialize, Deserialize)]
pub struct Sources {
    settings: Option<String>,
    folders: Vec<String>,
    /// The folders that were searched for role folders.
    #[serde(skip)]
    projects: Vec<String>,
}

impl Sources {
    pub fn of(workspace: &Workspace) -> Self {
        let real = |place: &Place| Some(place.absolute.canonicalize().ok()?.to_string_lossy().into_owned());
        Self {
            settings: workspace.configured.file.as_ref().and_then(real),
            folders: workspace.native_roots().filter_map(|(.., place)| real(place)).collect(),
            projects: workspace.searched.iter().filter_map(real).collect(),
        }
    }

    /// Run from the wrong folder, an install would undo the right one's policy, overrides and stubs.
    pub fn confirm_replaces(&self, installed: &Self) -> Result<(), Failure> {
        let is_searched = |path: &Path| self.projects.iter().any(|project| path.starts_with(project));
        // What is gone was moved or deleted. Only a run that has found something else can stand for it.
        let is_needed = |path: &PathBuf| path.exists() || self.settings.is_none() && self.folders.is_empty();
        let other_settings = installed.settings.iter().filter(|&file| Some(file) != self.settings.as_ref());
        let other_folders = installed.folders.iter().filter(|folder| !self.folders.contains(folder));
        let settings = other_settings.map(PathBuf::from).filter(|file| file.exists() || !is_searched(file));
        let folders = other_folders.map(PathBuf::from).filter(|folder| !is_searched(folder));
        settings.chain(folders).find(is_needed).map_or(Ok(()), |path| {
            let message = format!("the last install came from {}, which this run leaves out", quoted_path(&path));
            Err(Failure::with_help(message, "run it as before or, to switch, run `rolec install --remove` first"))
        })
    }
}
