//! Reading a file within a limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::ROLE_BYTES;

/// The listing has shown that this is a regular file. The core checks the size, for which it needs one byte more.
pub fn read_role(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    // Room for a typical file saves asking for its size.
    let mut bytes = Vec::with_capacity(16 << 10);
    let read = File::open(path).and_then(|file| file.take(ROLE_BYTES + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| codes::UNREADABLE_FILE.says(format!("cannot read this file: {error}")))
}

/// Reads a regular file, or a pipe that the shell has opened: `-` or `<(command)`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Failure> {
    read_checking_start(path, limit, |_| Ok(()))
}

/// Like [`read`]. `check_start` sees the first bytes, and can refuse the input before the rest takes any memory.
pub fn read_checking_start(
    path: &Path,
    limit: u64,
    check_start: impl FnOnce(&[u8]) -> Result<(), Failure>,
) -> Result<Vec<u8>, Failure> {
    const START_BYTES: u64 = 4 << 10;
    let too_large = || {
        let message = format!("{} is larger than the limit of {} MiB", quoted_path(path), limit >> 20);
        Err(codes::LIMIT_EXCEEDED.says(message).into())
    };
    let is_open_already = ["/dev/fd", "/dev/stdin", "/proc/self/fd"].iter().any(|place| path.starts_with(place));
    let input: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        match fs::metadata(path).map_err(Failure::to("read", path))? {
            found if !found.is_file() && !is_open_already => {
                return Err(Failure::to("read", path)("it is not a regular file"));
            }
            found if found.len() > limit => return too_large(),
            _ => Box::new(File::open(path).map_err(Failure::to("read", path))?),
        }
    };
    // One byte past the limit shows that there was more.
    let (mut input, mut bytes) = (input.take(limit + 1), Vec::new());
    input.by_ref().take(START_BYTES).read_to_end(&mut bytes).map_err(Failure::to("read", path))?;
    check_start(&bytes)?;
    input.read_to_end(&mut bytes).map_err(Failure::to("read", path))?;
    if bytes.len() as u64 > limit { too_large() } else { Ok(bytes) }
}

/// Like [`read`], with `None` for a file that is not there.
pub fn read_if_present(path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Failure> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        _ => read(path, limit).map(Some),
    }
}
