//! Finding a project's role folders.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::WalkBuilder;
use walkdir::WalkDir;

use super::paths::{Place, name, slashed};
use crate::base::failure::Failure;
use crate::base::source::Source;
use crate::role::config::FILE_NAME;
use crate::syntax::Document;

const ROOT_NAMES: [&str; 2] = ["roles", "agents"];

pub fn is_project(folder: &Path) -> bool {
    folder.join(".git").exists() || folder.join(FILE_NAME).exists()
}

/// The folders from `folder` up to its project's, or to the top when it is in none.
fn ancestors_in_project(folder: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(folder), |folder| folder.parent().filter(|_| !is_project(folder)))
}

/// The nearest project at or above a folder.
pub fn project_of(folder: &Place) -> Place {
    folder.up_to(ancestors_in_project(&folder.absolute).last().unwrap_or(&folder.absolute))
}

/// Another checkout of the repository around it, which has its own settings or none.
pub fn is_worktree(folder: &Path) -> bool {
    let link = folder.join(".git");
    link.is_file() && std::fs::read_to_string(link).is_ok_and(|link| link.rsplit('/').nth(1) == Some("worktrees"))
}

/// The root that a file belongs to: the nearest folder with a root's name, else its own.
pub fn root_of(file: &Place) -> Place {
    let folder = file.up_to(file.absolute.parent().unwrap_or(&file.absolute));
    let named = ancestors_in_project(&folder.absolute).find(|above| ROOT_NAMES.contains(&name(above)));
    // Outside a project, a distant `agents` is more likely a checkout's name than a root.
    let is_in_project = ancestors_in_project(&folder.absolute).last().is_some_and(is_project);
    let is_named = |above: &&Path| {
        *above == folder.absolute
            || !is_project(above) && (is_in_project || file.up_to(above).given.file_name().is_some())
    };
    named.filter(is_named).map_or_else(|| folder.clone(), |above| file.up_to(above))
}

/// Only the project's own ignore files count, so that every machine finds the same folders.
fn walker(project: &Path) -> WalkBuilder {
    let mut builder = WalkBuilder::new(project);
    builder.standard_filters(false).git_ignore(true).require_git(false);
    builder
}

pub fn is_searched(path: &Path) -> bool {
    ![".git", "node_modules"].contains(&name(path))
}

fn is_markdown(path: &Path) -> bool {
    let name = name(path).to_ascii_lowercase();
    name.ends_with(".md") && !name.starts_with("readme.")
}

/// The folders with a root's name and role files that git does not ignore, relative to the project.
pub fn roots(project: &Path) -> Result<Vec<PathBuf>, Failure> {
    let found = Arc::new(Mutex::new(BTreeSet::new()));
    let record = found.clone();
    let descends = move |entry: &ignore::DirEntry| {
        let path = entry.path();
        // Only cards count in subfolders, which keeps Ansible's `roles` out.
        let depth = if name(path) == "agents" { usize::MAX } else { 1 };
        let holds_roles =
            || WalkDir::new(path).max_depth(depth).into_iter().flatten().any(|file| is_markdown(file.path()));
        if ROOT_NAMES.contains(&name(path)) && holds_roles() {
            record.lock().unwrap_or_else(PoisonError::into_inner).insert((entry.path_is_symlink(), path.to_owned()));
            return false;
        }
        is_searched(path) && entry.file_type().is_some_and(|kind| kind.is_dir())
    };
    for entry in walker(project).filter_entry(descends).build() {
        let hides_roles = |error: &ignore::Error| matches!(error, ignore::Error::WithPath { path, .. } if ROOT_NAMES.contains(&name(path)));
        if let Some(error) = entry.err().filter(hides_roles) {
            return Err(Failure::to("search", project)(error));
        }
    }
    // Real folders sort first, so a link to one of them adds nothing.
    let mut seen = HashSet::new();
    let found = std::mem::take(&mut *found.lock().unwrap_or_else(PoisonError::into_inner));
    let distinct = found.into_iter().map(|(_, path)| path).filter(|path| seen.insert(path.canonicalize().ok()));
    let mut roots: Vec<_> = distinct.filter_map(|path| Some(path.strip_prefix(project).ok()?.to_owned())).collect();
    roots.sort();
    Ok(roots)
}

pub fn may_be_in_root(path: &Path) -> bool {
    ancestors_in_project(path).any(|folder| ROOT_NAMES.contains(&name(folder)))
}

/// Every folder in which a root could appear.
pub fn searched_folders(project: &Path) -> impl Iterator<Item = PathBuf> {
    let is_folder =
        |entry: &ignore::DirEntry| is_searched(entry.path()) && entry.file_type().is_some_and(|kind| kind.is_dir());
    walker(project).filter_entry(is_folder).build().flatten().map(ignore::DirEntry::into_path)
}

/// Folders near the top that hold Markdown, for a user whose roles were not found.
pub fn likely_folders(project: &Place) -> BTreeSet<String> {
    const LOOKED_AT: usize = 5000;
    let entries = walker(&project.absolute).max_depth(Some(4)).filter_entry(|entry| is_searched(entry.path())).build();
    let files = entries.flatten().take(LOOKED_AT).filter(|entry| is_markdown(entry.path()));
    files.filter_map(|entry| Some(slashed(&project.up_to(entry.path().parent()?).given))).collect()
}

/// Whether a folder is plainly a root itself: by its name, or by the frontmatter at its top.
pub fn is_root(folder: &Path) -> bool {
    ROOT_NAMES.contains(&name(folder)) || heads(folder).any(|document| document.fence.is_some())
}

/// Whether a file at a folder's top is a zeta role, rather than some page with frontmatter.
pub fn holds_zeta_role(folder: &Path) -> bool {
    heads(folder).any(|document| {
        let has = |key| document.get(key).is_some();
        let marks = ["id", "when", "allow", "disabled"].into_iter().filter(|key| has(key)).count();
        marks > usize::from(name(folder) != "roles")
    })
}

fn heads(folder: &Path) -> impl Iterator<Item = Document> {
    let files = WalkDir::new(folder).max_depth(1).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter(|file| is_markdown(file.path())).map(|file| head(file.path()))
}

/// A regular file's frontmatter, as far as it can be read.
pub fn head(path: &Path) -> Document {
    Document::parse(&Source::decode("", &super::files::read_role(path).unwrap_or_default())).0
}
