//! The files of one root, as its dialect's host would find them.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::paths::slashed;
use crate::base::failure::Failure;
use crate::formats::RolePlugin;
use crate::role::root::{Content, RoleFile};

pub const NOT_REGULAR: &str = "this is not a regular file";

pub fn list(folder: &Path, plugin: &RolePlugin) -> Result<Vec<RoleFile>, Failure> {
    let is_entered = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        // A plugin may read a dot file, but `.#name` is the link with which Emacs locks `name`.
        name != b"node_modules" && (!name.starts_with(b".") || entry.file_type().is_file())
    };
    let is_listed = |entry: &DirEntry| {
        !entry.file_type().is_dir() && (plugin.lists)(entry.file_name().as_encoded_bytes(), entry.path_is_symlink())
    };
    walk(folder, is_entered, is_listed)
}

/// Sorted by name. Links to folders are not followed, so no loop can form.
pub fn walk(
    folder: &Path,
    is_entered: impl Fn(&DirEntry) -> bool,
    is_listed: impl Fn(&DirEntry) -> bool,
) -> Result<Vec<RoleFile>, Failure> {
    // The walk joins names to `folder`, so cutting bytes is safe, and much faster than comparing components.
    let start = folder.join("").to_string_lossy().len();
    let name_of = |path: &Path| slashed(Path::new(path.to_string_lossy().get(start..).unwrap_or_default()));
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_entered) {
        match entry {
            Ok(entry) if is_listed(&entry) => {
                let (name, is_symlink) = (name_of(entry.path()), entry.path_is_symlink());
                let content = content(&entry, &name);
                files.push(RoleFile { name, is_symlink, content, is_reported: true });
            }
            Ok(_) => {}
            Err(error) => {
                let reason = error.io_error().map(ToString::to_string).unwrap_or_default();
                let Some(path) = error.path().filter(|_| error.depth() > 0) else {
                    return Err(Failure::to("read", folder)(reason));
                };
                let content = Content::Unreadable(format!("cannot read this folder: {reason}"));
                files.push(RoleFile { content, ..RoleFile::new(name_of(path), Vec::new()) });
            }
        }
    }
    files.sort_unstable_by(|left, right| left.name.cmp(&right.name));
    Ok(files)
}

fn content(entry: &DirEntry, name: &str) -> Content {
    let is_regular = if entry.path_is_symlink() { entry.path().is_file() } else { entry.file_type().is_file() };
    match () {
        () if !is_regular => Content::Unreadable(NOT_REGULAR.to_owned()),
        () if name.contains(char::REPLACEMENT_CHARACTER) && entry.path().to_str().is_none() => {
            Content::Unreadable("this file's name is not UTF-8".to_owned())
        }
        () => Content::OnDisk(entry.path().to_owned()),
    }
}
