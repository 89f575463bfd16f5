//! Reading within a limit, and writing whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::ROLE_BYTES;

/// The start of every name that is work in progress.
pub const TEMPORARY: &str = ".rolec-tmp";

/// One byte past the limit shows that there was more.
fn read_up_to(input: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    // Room for a typical file saves asking for its size.
    let mut bytes = Vec::with_capacity(16 << 10);
    input.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The listing has shown that this is a regular file, and the core checks the size.
pub fn read_role(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    File::open(path)
        .and_then(|file| read_up_to(file, ROLE_BYTES))
        .map_err(|error| codes::UNREADABLE_FILE.says(format!("cannot read this file: {error}")))
}

/// Reads a regular file, or a pipe that the shell has opened: `-` or `<(command)`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Failure> {
    let open = || {
        let is_open_already = ["/dev/fd", "/dev/stdin", "/proc/self/fd"].iter().any(|place| path.starts_with(place));
        if is_open_already || fs::metadata(path)?.is_file() {
            File::open(path)
        } else {
            Err(io::Error::other("it is not a regular file"))
        }
    };
    let bytes = match path.to_str() {
        Some("-") => read_up_to(io::stdin().lock(), limit),
        _ => open().and_then(|file| read_up_to(file, limit)),
    };
    match bytes.map_err(Failure::to("read", path))? {
        bytes if bytes.len() as u64 <= limit => Ok(bytes),
        _ => {
            let message = format!("{} is larger than the limit of {} MiB", quoted_path(path), limit >> 20);
            Err(codes::LIMIT_EXCEEDED.says(message).into())
        }
    }
}

/// Like [`read`], with `None` for a file that is not there.
pub fn read_if_present(path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Failure> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        _ => read(path, limit).map(Some),
    }
}

/// Writes a user's file by rename, through any link and with its old mode.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let replace = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // `make_in` leaves the mode to the umask, where a plain temporary file has 0600.
        let mut file = tempfile::Builder::new().prefix(TEMPORARY).make_in(folder, |path| File::create_new(path))?;
        let old = fs::metadata(&target).ok();
        old.iter().try_for_each(|old| file.as_file().set_permissions(old.permissions()))?;
        file.as_file_mut().write_all(bytes)?;
        // A power cut must not empty a file that was there. A new one can be written again.
        if old.is_some() {
            file.as_file().sync_data()?;
        }
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    replace().map_err(Failure::to("write", path))
}

/// Like [`write`], unless someone has changed the file since it was read as `old`.
pub fn replace(path: &Path, old: Option<&[u8]>, new: &[u8]) -> Result<(), Failure> {
    confirm_unchanged(path, old)?;
    write(path, new)
}

pub fn confirm_unchanged(path: &Path, old: Option<&[u8]>) -> Result<(), Failure> {
    if read_if_present(path, ROLE_BYTES)?.as_deref() == old {
        return Ok(());
    }
    let message = format!("{} changed while rolec was working, so it was left alone", quoted_path(path));
    Err(Failure::with_help(message, "run the command again"))
}

/// Creates a folder, and makes other runs that write to it wait until the result is dropped.
pub fn lock(folder: &Path) -> Result<File, Failure> {
    let acquire = || {
        fs::create_dir_all(folder)?;
        // Windows cannot lock a folder.
        let file = if cfg!(windows) { File::create(folder.join(".rolec-lock")) } else { File::open(folder) }?;
        file.lock()?;
        io::Result::Ok(file)
    };
    acquire().map_err(Failure::to("write to", folder))
}
