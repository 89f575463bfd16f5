//! A folder's files as bytes, whether they come from the binary or from disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::base::failure::Failure;

pub type Bytes = Cow<'static, [u8]>;

/// Files by their path below the folder, with `/` between its parts.
pub type Tree = BTreeMap<String, Bytes>;

pub fn cases() -> Tree {
    unpack(include_bytes!(concat!(env!("OUT_DIR"), "/cases")))
}

pub fn fixtures() -> Tree {
    unpack(include_bytes!(concat!(env!("OUT_DIR"), "/fixtures")))
}

pub fn spec() -> Tree {
    unpack(include_bytes!(concat!(env!("OUT_DIR"), "/spec")))
}

/// Reads what `build.rs` packed.
fn unpack(mut packed: &'static [u8]) -> Tree {
    let mut field = || {
        let (length, rest) = packed.split_first_chunk()?;
        let (field, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        packed = rest;
        Some(field)
    };
    std::iter::from_fn(|| Some((String::from_utf8_lossy(field()?).into_owned(), field()?.into()))).collect()
}

/// Every file below `folder`. Dot-named and git-ignored files count: some cases are about them.
pub fn read(folder: &Path) -> Result<Tree, Failure> {
    let mut tree = Tree::new();
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry.map_err(|error| {
            Failure::to("read", folder)(error.io_error().map_or_else(|| error.to_string(), ToString::to_string))
        })?;
        // A link is declared in `case.toml`, so one on disk is an export's copy of that.
        if entry.file_type().is_file() {
            let path = entry.path();
            let bytes = fs::read(path).map_err(Failure::to("read", path))?;
            tree.insert(slashed(path.strip_prefix(folder).unwrap_or(path)), bytes.into());
        }
    }
    Ok(tree)
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
