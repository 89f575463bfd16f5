//! The cases that a host is known not to pass.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::suite::Suite;
use crate::base::failure::Failure;

#[derive(Default)]
pub struct KnownFailures(BTreeSet<String>);

impl KnownFailures {
    /// One name on each line. `#` starts a comment.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let bytes = fs::read(path).map_err(Failure::to("read", path))?;
        // This follows a byte order mark, which PowerShell's `>` writes.
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let names = text.lines().filter_map(|line| line.split('#').next()).map(str::trim);
        Ok(Self(names.filter(|name| !name.is_empty()).map(str::to_owned).collect()))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Held against the whole suite, so that one list serves under any filter.
    pub(super) fn unmatched(&self, suite: &Suite) -> Vec<String> {
        self.0.iter().filter(|name| suite.case(name).is_none()).cloned().collect()
    }
}
