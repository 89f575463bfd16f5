//! A case's role files on disk, where a host can read them.

use std::path::Path;
use std::{fs, io};

use serde_json::Value as Json;
use tempfile::TempDir;

use super::case::{CASE_FILE, Case, EXPECTED_FILE};
use super::protocol::Reply;
use crate::base::failure::Failure;

/// Elsewhere a link needs a privilege, so its cases are skipped.
pub const HAS_SYMLINKS: bool = cfg!(unix);

/// A folder whose name and content tell nothing of the case's name or answer. It goes when dropped.
pub struct Scratch {
    _folder: TempDir,
    /// The folder's path and a slash.
    pub prefix: String,
}

impl Scratch {
    pub fn new(case: &Case) -> Result<Self, Failure> {
        Self::create(case).map_err(|error| {
            Failure::with_help(
                format!("cannot lay out a case's files: {error}"),
                "point `TMPDIR` at a folder that you can write",
            )
        })
    }

    fn create(case: &Case) -> io::Result<Self> {
        // The default name starts with a dot, and hosts skip such folders.
        let folder = TempDir::with_prefix("rolec-")?;
        lay_role_files(case, folder.path())?;
        let path = std::path::absolute(folder.path())?;
        let path = path.to_str().ok_or_else(|| io::Error::other("the temporary folder's path is not UTF-8"))?;
        Ok(Self { prefix: format!("{path}/"), _folder: folder })
    }

    /// Makes the reply's paths relative to the case, as they are in `expected.json`.
    pub fn strip(&self, reply: &mut Reply) {
        if let Some(message) = &mut reply.message {
            *message = message.replace(&self.prefix, "");
        }
        let mut pending: Vec<_> = reply.output.iter_mut().flat_map(|output| output.values_mut()).collect();
        while let Some(value) = pending.pop() {
            match value {
                Json::String(text) if text.starts_with(&self.prefix) => text.replace_range(..self.prefix.len(), ""),
                Json::Array(items) => pending.extend(items),
                Json::Object(fields) => pending.extend(fields.values_mut()),
                _ => {}
            }
        }
    }
}

/// Writes the case's role files and links into a folder that is empty.
pub fn lay_role_files(case: &Case, folder: &Path) -> io::Result<()> {
    let place = |path: &str| {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path)
    };
    for (path, bytes) in case.files.iter().filter(|(path, _)| ![CASE_FILE, EXPECTED_FILE].contains(&path.as_str())) {
        fs::write(place(path)?, bytes)?;
    }
    #[cfg(unix)]
    for (link, target) in &case.symlinks {
        std::os::unix::fs::symlink(target, place(link)?)?;
    }
    Ok(())
}
