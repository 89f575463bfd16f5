//! Reading a file within a limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::ROLE_BYTES;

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
