//! Packs the conformance suite into flat files, which `src/conformance/tree.rs` embeds.
//!
//! `include_dir!` would give each of some 4,000 entries two pointers, and the loader relocates those
//! at every start of every command. Flat bytes cost nothing until they are read.

#![expect(clippy::disallowed_methods, reason = "this is an edge")]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    // `include_dir!` embeds these few files, and cannot tell Cargo when one is added.
    println!("cargo::rerun-if-changed=roles");

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for (name, folder) in [("cases", "conformance/cases"), ("fixtures", "conformance/fixtures"), ("spec", "spec")] {
        println!("cargo::rerun-if-changed={folder}");
        fs::write(out.join(name), pack(Path::new(folder))?)?;
    }
    Ok(())
}

/// Each file's path and then its bytes, both after their length as a little-endian `u64`.
fn pack(folder: &Path) -> io::Result<Vec<u8>> {
    let mut packed = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            let parts = entry.path().strip_prefix(folder).map_err(io::Error::other)?.iter();
            let path = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            for field in [path.into_bytes(), fs::read(entry.path())?] {
                packed.extend((field.len() as u64).to_le_bytes());
                packed.extend(field);
            }
        }
    }
    Ok(packed)
}
