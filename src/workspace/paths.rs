//! Paths as rolec compares and shows them.

use std::path::{Component, Path, PathBuf};

use crate::base::failure::Failure;

/// A path, in the two forms that rolec needs.
#[derive(Clone, Debug)]
pub struct Place {
    /// As the user gave it.
    pub given: PathBuf,
    /// Absolute. Links stay, because a folder's own name chooses its dialect.
    pub absolute: PathBuf,
}

impl Place {
    pub fn new(given: &Path) -> Result<Self, Failure> {
        let absolute = std::path::absolute(given).map_err(Failure::to("find", given))?;
        Ok(Self { given: normalized(given), absolute: normalized(&absolute) })
    }

    pub fn existing(given: &Path) -> Result<Self, Failure> {
        given.symlink_metadata().map_err(Failure::to("read", given)).and_then(|_| Self::new(given))
    }

    pub fn join(&self, below: impl AsRef<Path>) -> Self {
        Self { given: normalized(&self.given.join(&below)), absolute: normalized(&self.absolute.join(below)) }
    }

    /// The same place as `ancestor`, which is absolute, spelled from this one. The way up goes by name, past any link.
    pub fn up_to(&self, ancestor: &Path) -> Self {
        let mut given = self.given.clone();
        for part in relative(&self.absolute, ancestor).components() {
            if part == Component::ParentDir && given.file_name().is_some() {
                given.pop();
            } else {
                given.push(part);
            }
        }
        Self { given, absolute: ancestor.to_owned() }
    }

    /// With `/`, and relative to the folder of `rolec.toml` when there is one.
    pub fn shown(&self, base: Option<&Path>) -> String {
        slashed(&base.map_or_else(|| self.given.clone(), |base| relative(base, &self.absolute)))
    }

    pub fn name(&self) -> &str {
        name(&self.absolute)
    }
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn slashed(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.is_empty() => ".".to_owned(),
        text if cfg!(windows) => text.replace('\\', "/"),
        text => text.into_owned(),
    }
}

/// Without `.`, and without a `..` that follows a real folder. After a link, `..` is not the way back.
fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && result.file_name().is_some() && !result.is_symlink() {
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}

/// The way from one absolute path to another.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    match from.components().zip(to.components()).take_while(|(left, right)| left == right).count() {
        0 => to.to_owned(),
        shared => {
            from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
        }
    }
}

/// Whether one shown path is another, or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    let stays_below = |rest: &Path| rest.components().all(|part| matches!(part, Component::Normal(_)));
    Path::new(path).strip_prefix(if folder == "." { "" } else { folder }).is_ok_and(stays_below)
}
