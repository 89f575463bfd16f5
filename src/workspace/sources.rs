//! The files that `import` is pointed at.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::discovery::is_searched;
use super::listing::{NOT_REGULAR, walk};
use super::paths::Place;
use crate::base::failure::{Failure, quoted_path};
use crate::base::parallel;
use crate::formats;
use crate::role::root::{Content, RoleFile};

/// Named by their paths and sorted, each file once, and none of them from `out`.
pub fn list(paths: &[PathBuf], out: &Path) -> Result<Vec<RoleFile>, Failure> {
    let out = out.canonicalize().ok();
    let mut files = Vec::new();
    for path in paths {
        let (place, real) = (Place::new(path)?, path.canonicalize().map_err(Failure::to("read", path))?);
        let folder = if real.is_dir() { Some(real.as_path()) } else { real.parent() };
        if out.is_some() && folder == out.as_deref() {
            let message = format!("the roles would be written among their sources, in {}", quoted_path(path));
            return Err(Failure::with_help(message, "choose another folder for `--out`"));
        }
        if real.is_dir() {
            let found = walk(&real, |entry| is_entered(entry) && Some(entry.path()) != out.as_deref(), is_source)?;
            files.extend(found.into_iter().map(|file| RoleFile { name: place.join(&file.name).shown(None), ..file }));
        } else {
            let content =
                if real.is_file() { Content::OnDisk(real) } else { Content::Unreadable(NOT_REGULAR.to_owned()) };
            files.push(RoleFile { content, ..RoleFile::new(place.shown(None), Vec::new()) });
        }
    }
    Ok(distinct(files))
}

/// Agents live in dot folders, such as `.claude`. A dot file is an editor's or a file manager's.
fn is_entered(entry: &DirEntry) -> bool {
    is_searched(entry.path()) && (entry.file_type().is_dir() || !entry.file_name().as_encoded_bytes().starts_with(b"."))
}

fn is_source(entry: &DirEntry) -> bool {
    !entry.file_type().is_dir() && formats::for_import(&entry.file_name().to_string_lossy()).is_some()
}

/// PATHs can overlap, and a link can lead to a file that is listed too.
fn distinct(mut files: Vec<RoleFile>) -> Vec<RoleFile> {
    files.sort_by(|left, right| left.name.cmp(&right.name));
    let identities = parallel::map(&files, |file| match &file.content {
        Content::OnDisk(path) if file.is_symlink => path.canonicalize().unwrap_or_else(|_| path.clone()),
        Content::OnDisk(path) => path.clone(),
        _ => PathBuf::from(&file.name),
    });
    let mut seen = HashSet::new();
    files.into_iter().zip(identities).filter_map(|(file, identity)| seen.insert(identity).then_some(file)).collect()
}
