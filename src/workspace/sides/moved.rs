//! Roles that a change took out of rolec's sight, which would pass for removed.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::base::failure::{Failure, quoted_path};
use crate::workspace::paths::{Place, name, relative};
use crate::workspace::{Workspace, discovery};

/// What discovery found in a project.
pub struct Found {
    project: Place,
    /// Each root, relative to the project, with the names of its files.
    roots: Vec<(PathBuf, HashSet<String>)>,
}

impl Found {
    pub fn of(workspace: &Workspace) -> Option<Self> {
        let project = workspace.searched.first()?.clone();
        let mut names: HashMap<usize, HashSet<String>> = HashMap::new();
        for (root, _, file) in workspace.project.files().filter(|(.., file)| !file.is_readme()) {
            names.entry(root).or_default().insert(file.base_name().to_owned());
        }
        let roots = workspace.roots_on_disk().map(|(index, _, folder)| {
            (relative(&project.absolute, &folder.absolute), names.remove(&index).unwrap_or_default())
        });
        Some(Self { roots: roots.collect(), project })
    }

    /// Fails when a root is gone, and one of its files is in a folder that is ignored or has another name.
    pub fn confirm_none_moved(&self, new: &Self) -> Result<(), Failure> {
        let read: HashSet<_> = new.roots.iter().map(|(root, _)| new.project.absolute.join(root)).collect();
        let gone = self.roots.iter().filter(|(root, _)| !read.contains(&new.project.absolute.join(root)));
        let names: HashSet<_> = gone.flat_map(|(_, names)| names).map(String::as_str).collect();
        if names.is_empty() {
            return Ok(());
        }
        let is_unread = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            let is_other_project = entry.depth() > 0 && entry.file_type().is_dir() && discovery::is_project(path);
            discovery::is_searched(path) && !read.contains(path) && !is_other_project
        };
        let mut entries = WalkDir::new(&new.project.absolute).into_iter().filter_entry(is_unread).flatten();
        let is_moved = |entry: &walkdir::DirEntry| {
            names.contains(name(entry.path()))
                && entry.file_type().is_file()
                && discovery::head(entry.path()).fence.is_some()
        };
        entries.find(is_moved).map_or(Ok(()), |entry| {
            let path = quoted_path(&new.project.up_to(entry.path()).given);
            let message = format!("{path} has the name of a role on the old side, but is in no role folder");
            Err(Failure::with_help(message, "list the role folders in `roots`, or delete the file"))
        })
    }
}
