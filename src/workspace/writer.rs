//! The one way to write or remove a user's file.
//!
//! A file is replaced whole or not at all, under its folder's lock, and only if it is still as rolec read it.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::files::read_if_present;
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::ROLE_BYTES;
use crate::base::parallel;

/// The name of work in progress is this prefix, then this many random letters and digits.
const TEMPORARY_PREFIX: &str = ".rolec-tmp";
const RANDOM_LETTERS: usize = 6;

/// What a file must hold for rolec to go ahead.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Absent,
    Bytes(&'a [u8]),
    /// For rolec's own ledgers, which the lock alone protects.
    Anything,
}

impl<'a> From<Option<&'a [u8]>> for Expected<'a> {
    fn from(bytes: Option<&'a [u8]>) -> Self {
        bytes.map_or(Self::Absent, Self::Bytes)
    }
}

/// A folder that no other run of rolec writes to until this is dropped.
pub struct LockedFolder {
    path: PathBuf,
    _lock: File,
}

impl LockedFolder {
    /// Creates the folder, waits for its lock, and clears what a killed run left in it.
    pub fn lock(path: &Path) -> Result<Self, Failure> {
        let folder = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let acquire = || {
            fs::create_dir_all(folder)?;
            // Windows cannot lock a folder.
            let lock = if cfg!(windows) { File::create(folder.join(".rolec-lock")) } else { File::open(folder) }?;
            lock.lock()?;
            clear_leftovers(folder)?;
            io::Result::Ok(lock)
        };
        Ok(Self { path: path.to_owned(), _lock: acquire().map_err(Failure::to("write to", folder))? })
    }

    pub fn path_of(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// Writes a file with its old owner and mode. A link is replaced, and what it points to is left alone.
    pub fn write(&self, name: impl AsRef<Path>, expected: Expected<'_>, bytes: &[u8]) -> Result<(), Failure> {
        let path = self.path_of(name);
        let old = writable_file(&path)?;
        let staged = self.stage(bytes, old.as_ref()).map_err(Failure::to("write", &path))?;
        // Staging is slow and an editor takes no lock, so the comparison comes last.
        confirm_unchanged(&path, expected)?;
        staged.persist(&path).map(drop).map_err(|failure| Failure::to("write", &path)(failure.error))
    }

    pub fn remove(&self, name: &str, expected: &[u8]) -> Result<(), Failure> {
        let path = self.path_of(name);
        writable_file(&path)?;
        confirm_unchanged(&path, Expected::Bytes(expected))?;
        fs::remove_file(&path).map_err(Failure::to("remove", &path))
    }

    pub fn rename(&self, old_name: &str, new_name: &str) -> Result<(), Failure> {
        let path = self.path_of(old_name);
        writable_file(&path)?;
        fs::rename(&path, self.path_of(new_name)).map_err(Failure::to("rename", &path))
    }

    /// A scratch folder on the same file system, from which files can be renamed into place.
    pub fn scratch_folder(&self) -> Result<TempDir, Failure> {
        temporary_name().tempdir_in(&self.path).map_err(Failure::to("write to", &self.path))
    }

    fn stage(&self, bytes: &[u8], old: Option<&Metadata>) -> io::Result<NamedTempFile> {
        let Some(old) = old else {
            // `make_in` leaves the mode to the umask, where a plain temporary file has 0600.
            let mut file = temporary_name().make_in(&self.path, |path| File::create_new(path))?;
            return file.write_all(bytes).map(|()| file);
        };
        let mut file = temporary_name().tempfile_in(&self.path)?;
        keep_owner(file.as_file(), old)?;
        file.as_file().set_permissions(old.permissions())?;
        file.as_file_mut().write_all(bytes)?;
        // A power cut must not empty a file that was there. A new one can be written again.
        file.as_file().sync_data()?;
        Ok(file)
    }
}

/// New bytes for a file that exists.
pub struct Rewrite<'a> {
    pub path: &'a Path,
    pub old: &'a [u8],
    pub new: &'a [u8],
}

/// Rewrites files in any folders, through any links. It returns an outcome for each, in their order.
pub fn rewrite_all(rewrites: &[Rewrite<'_>]) -> Vec<Result<(), Failure>> {
    let targets = parallel::map(rewrites, |rewrite| match rewrite.path {
        link if link.is_symlink() => fs::canonicalize(link).unwrap_or_else(|_| link.to_owned()),
        file => file.to_owned(),
    });
    let mut by_folder: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for (index, (target, rewrite)) in targets.iter().zip(rewrites).enumerate() {
        let (folder, name) = (target.parent().unwrap_or(Path::new("")), target.file_name().unwrap_or_default());
        by_folder.entry(folder).or_default().push((index, name, rewrite));
    }
    // Only one lock is held at a time, so two runs cannot wait for each other.
    let mut outcomes = BTreeMap::new();
    for (folder, files) in by_folder {
        let locked = LockedFolder::lock(folder);
        outcomes.extend(parallel::map(&files, |&(index, name, Rewrite { old, new, .. })| {
            let locked = locked.as_ref().map_err(Failure::clone);
            (index, locked.and_then(|folder| folder.write(name, Expected::Bytes(old), new)))
        }));
    }
    outcomes.into_values().collect()
}

fn temporary_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).rand_bytes(RANDOM_LETTERS);
    builder
}

/// The caller holds the lock, so no run is using these.
fn clear_leftovers(folder: &Path) -> io::Result<()> {
    let is_random = |rest: &str| rest.len() == RANDOM_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric());
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.file_name().to_str().and_then(|name| name.strip_prefix(TEMPORARY_PREFIX)).is_some_and(is_random) {
            if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }?;
        }
    }
    Ok(())
}

/// The regular file at `path`, if there is one. A rename would get past its mode, so the mode is checked here.
fn writable_file(path: &Path) -> Result<Option<Metadata>, Failure> {
    let Some(file) = fs::symlink_metadata(path).ok().filter(Metadata::is_file) else { return Ok(None) };
    #[cfg(unix)]
    let is_denied = rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err();
    #[cfg(not(unix))]
    let is_denied = false;
    if is_denied || file.permissions().readonly() {
        let message = format!("{} is read-only, so it was left alone", quoted_path(path));
        return Err(Failure::with_help(message, "make it writable, and run the command again"));
    }
    Ok(Some(file))
}

#[cfg(unix)]
fn keep_owner(new: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;
    let now = new.metadata()?;
    if (now.uid(), now.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    std::os::unix::fs::fchown(new, Some(old.uid()), Some(old.gid()))
        .map_err(|error| io::Error::other(format!("its owner and group could not be kept ({error})")))
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

fn confirm_unchanged(path: &Path, expected: Expected<'_>) -> Result<(), Failure> {
    let expected = match expected {
        Expected::Anything => return Ok(()),
        Expected::Absent => None,
        Expected::Bytes(bytes) => Some(bytes),
    };
    if read_if_present(path, ROLE_BYTES)?.as_deref() == expected {
        return Ok(());
    }
    let message = format!("{} changed while rolec was working, so it was left alone", quoted_path(path));
    Err(Failure::with_help(message, "run the command again"))
}
