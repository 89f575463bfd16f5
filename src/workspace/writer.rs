//! The one way to write or remove a user's file.
//!
//! A file is replaced whole or not at all, under its folder's lock, and only if it is still as rolec read it.
//! Another plugin's file is never replaced, renamed or removed.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::files::read_if_present;
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::ROLE_BYTES;
use crate::base::parallel;
use crate::formats::FileKind;

/// The name of work in progress is this prefix, then this many random letters and digits.
/// Whatever has such a name is deleted, so the prefix holds a token that no user would pick.
const TEMPORARY_PREFIX: &str = ".rolec-tmp-7c1e94d0b35a-";
const RANDOM_LETTERS: usize = 6;

/// A role file as rolec read it.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    pub bytes: &'a [u8],
    /// What `check` takes it for, in its own root.
    pub kind: FileKind,
}

impl Original<'_> {
    /// Every change passes through this. A command may also ask first, to spare the user a lesser error.
    pub fn confirm_ours(self, path: &Path) -> Result<(), Failure> {
        if !matches!(self.kind, FileKind::OtherPlugin(_)) {
            return Ok(());
        }
        let message = format!("{} looks like another plugin's file, so it was left alone", quoted_path(path));
        Err(Failure::with_help(
            message,
            "if it is a zeta role, add `id` and `when` to it; if not, give zeta a folder of its own",
        ))
    }
}

/// What a file must hold for rolec to go ahead.
#[derive(Clone, Copy)]
pub enum Expected<'a> {
    Absent,
    Role(Original<'a>),
    /// For rolec's own ledgers, which the lock alone protects.
    Anything,
}

impl<'a> From<Option<Original<'a>>> for Expected<'a> {
    fn from(original: Option<Original<'a>>) -> Self {
        original.map_or(Self::Absent, Self::Role)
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

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn path_of(&self, name: impl AsRef<Path>) -> PathBuf {
        self.path.join(name)
    }

    /// Writes a file with its old owner and mode. A link is replaced, and what it points to is left alone.
    pub fn write(&self, name: impl AsRef<Path>, expected: Expected<'_>, bytes: &[u8]) -> Result<(), Failure> {
        let path = self.path_of(name);
        let old = replaceable_file(&path, expected)?;
        let staged = self.stage(bytes, old.as_ref()).map_err(Failure::to("write", &path))?;
        // Staging is slow and an editor takes no lock, so the comparison comes last.
        confirm_unchanged(&path, expected)?;
        staged.persist(&path).map(drop).map_err(|failure| Failure::to("write", &path)(failure.error))
    }

    pub fn remove(&self, name: &str, original: Original<'_>) -> Result<(), Failure> {
        let (path, expected) = (self.path_of(name), Expected::Role(original));
        changeable_file(&path, expected)?;
        confirm_unchanged(&path, expected)?;
        fs::remove_file(&path).map_err(Failure::to("remove", &path))
    }

    /// Changes the case of a file's name, unless another file has the new spelling.
    pub fn respell(&self, old_name: &str, new_name: &str, original: Original<'_>) -> Result<(), Failure> {
        let (path, expected) = (self.path_of(old_name), Expected::Role(original));
        changeable_file(&path, expected)?;
        confirm_unchanged(&path, expected)?;
        // Where case does not count, the new name opens the old file, so only a listing tells the two apart.
        let folder = self.path.join(".");
        for entry in fs::read_dir(&folder).map_err(Failure::to("read", &self.path))? {
            if entry.map_err(Failure::to("read", &self.path))?.file_name() == new_name {
                return Err(changed_meanwhile(&self.path_of(new_name)));
            }
        }
        fs::rename(&path, self.path_of(new_name)).map_err(Failure::to("rename", &path))
    }

    /// Fails if [`LockedFolder::write`] would refuse this file.
    pub fn confirm_replaceable(&self, name: &str, original: Original<'_>) -> Result<(), Failure> {
        replaceable_file(&self.path_of(name), Expected::Role(original)).map(drop)
    }

    /// Fails if [`LockedFolder::remove`] would refuse this file.
    pub fn confirm_removable(&self, name: &str, original: Original<'_>) -> Result<(), Failure> {
        changeable_file(&self.path_of(name), Expected::Role(original)).map(drop)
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
    pub old: Original<'a>,
    pub new: &'a [u8],
}

/// Why a [`Rewrite`] was not made.
pub struct Unwritten {
    pub failure: Failure,
    /// The file had changed by the time that its folder was locked, so a new reading may succeed.
    pub is_outdated: bool,
}

/// The file that an edit of `path` goes to: itself, or the one that it links to.
pub fn link_target(path: &Path) -> PathBuf {
    path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten().unwrap_or_else(|| path.to_owned())
}

pub fn folder_and_name(path: &Path) -> (&Path, &OsStr) {
    (path.parent().unwrap_or(Path::new("")), path.file_name().unwrap_or_default())
}

/// Rewrites files in any folders, through any links. It returns an outcome for each, in their order.
pub fn rewrite_all(rewrites: &[Rewrite<'_>]) -> Vec<Result<(), Unwritten>> {
    let targets = parallel::map(rewrites, |rewrite| link_target(rewrite.path));
    let mut by_folder: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    for (index, (target, rewrite)) in targets.iter().zip(rewrites).enumerate() {
        let (folder, name) = folder_and_name(target);
        by_folder.entry(folder).or_default().push((index, name, rewrite));
    }
    // Only one lock is held at a time, so two runs cannot wait for each other.
    let mut outcomes = BTreeMap::new();
    for (folder, files) in by_folder {
        let locked = LockedFolder::lock(folder);
        outcomes.extend(parallel::map(&files, |&(index, name, Rewrite { old, new, .. })| {
            let (expected, refused) = (Expected::Role(*old), |failure| Unwritten { failure, is_outdated: false });
            let outcome = locked.as_ref().map_err(|failure| refused(failure.clone())).and_then(|folder| {
                confirm_unchanged(&folder.path_of(name), expected)
                    .map_err(|failure| Unwritten { failure, is_outdated: true })?;
                folder.write(name, expected, new).map_err(refused)
            });
            (index, outcome)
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

/// Like [`changeable_file`], for a file that a new one will replace.
fn replaceable_file(path: &Path, expected: Expected<'_>) -> Result<Option<Metadata>, Failure> {
    let file = changeable_file(path, expected)?;
    // A role's other names would keep the old text, and its old limits. A ledger is about its own folder alone.
    if matches!(expected, Expected::Role(_)) && file.as_ref().is_some_and(has_other_names) {
        let message = format!("{} has other hard links, so it was left alone", quoted_path(path));
        return Err(Failure::with_help(message, "edit it in place, or use symbolic links"));
    }
    Ok(file)
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// The regular file at `path`, if there is one. A rename would get past its mode, so the mode is checked here.
fn changeable_file(path: &Path, expected: Expected<'_>) -> Result<Option<Metadata>, Failure> {
    if let Expected::Role(original) = expected {
        original.confirm_ours(path)?;
    }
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
        Expected::Role(original) => Some(original.bytes),
    };
    // A preset may be larger than any role.
    let limit = ROLE_BYTES.max(expected.map_or(0, |bytes| bytes.len() as u64));
    if read_if_present(path, limit)?.as_deref() == expected { Ok(()) } else { Err(changed_meanwhile(path)) }
}

fn changed_meanwhile(path: &Path) -> Failure {
    let message = format!("{} changed while rolec was working, so it was left alone", quoted_path(path));
    Failure::with_help(message, "run the command again")
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn respelling_takes_no_file_that_changed_or_appeared() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = LockedFolder::lock(scratch.path()).unwrap();
        let respell = |bytes| folder.respell("a.md", "A.md", Original { bytes, kind: FileKind::Role });
        fs::write(folder.path_of("a.md"), "saved").unwrap();
        assert!(respell(b"read").is_err());
        fs::write(folder.path_of("A.md"), "appeared").unwrap();
        assert!(respell(b"saved").is_err());
        assert_eq!(fs::read(folder.path_of("A.md")).unwrap(), b"appeared");
    }
}
