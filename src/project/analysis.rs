//! The results for a whole project, at one moment. Later edits do not change them.

use std::collections::HashSet;
use std::sync::Arc;

use super::FileResult;
use crate::base::diagnostic::{Diagnostic, codes, has_error};
use crate::base::dialect::Dialect;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::formats::FileKind;
use crate::formats::OfferedRole;
use crate::resolve::roster::Status;
use crate::role::root::Root;
use crate::role::setup::Setup;

#[derive(Debug)]
pub struct Analysis {
    pub setup: Arc<Setup>,
    pub(super) roots: Vec<Arc<Root>>,
    /// By dialect, then root, then file name.
    pub(super) files: Vec<Arc<FileResult>>,
    /// Diagnostics about a folder or a preset.
    pub general: Vec<Diagnostic>,
}

impl Analysis {
    pub fn files(&self) -> impl DoubleEndedIterator<Item = &FileResult> + Clone {
        self.files.iter().map(Arc::as_ref)
    }

    pub fn reported(&self) -> impl Iterator<Item = &FileResult> {
        self.files().filter(|file| file.is_reported)
    }

    /// Every diagnostic, in the order of the files.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.general.iter().chain(self.reported().flat_map(|file| &file.diagnostics))
    }

    /// The diagnostics that no manifest holds.
    pub fn diagnostics_outside_manifests(&self) -> impl Iterator<Item = &Diagnostic> {
        let without_manifest = self.reported().filter(|file| file.compiled().is_none());
        self.general.iter().chain(without_manifest.flat_map(|file| &file.diagnostics))
    }

    pub fn has_error(&self) -> bool {
        self.diagnostics().any(Diagnostic::is_error)
    }

    /// The files of a dialect with this status, by name.
    pub fn roster(&self, dialect: Dialect, status: Status) -> Vec<&FileResult> {
        let mut files: Vec<_> =
            self.files().filter(|file| file.dialect() == dialect && file.status == status).collect();
        files.sort_by_key(|file| file.name());
        files
    }

    /// The roles that a dialect's plugin offers, by name.
    pub fn offered(&self, dialect: Dialect) -> Vec<OfferedRole<'_>> {
        self.roster(dialect, Status::Serves).into_iter().filter_map(FileResult::offered).collect()
    }

    /// The file that decides what `name` is, and all that define, override, disable or block it, that one first.
    pub fn about(&self, name: &str) -> Result<(&FileResult, Vec<&FileResult>), Diagnostic> {
        let mut files: Vec<_> = self.files().rev().filter(|file| file.is_about(name)).collect();
        files.sort_by_key(|file| {
            let rank = match file.status {
                Status::Serves => 0,
                Status::Disables => 1,
                Status::Refused => 2,
                Status::NotARole => 3,
                Status::Displaced => 4,
            };
            (matches!(file.kind(), FileKind::OtherPlugin(_)), !file.is_reported, rank, !has_error(&file.diagnostics))
        });
        Ok((files.first().ok_or_else(|| self.unknown_role(name))?, files))
    }

    fn unknown_role(&self, name: &str) -> Diagnostic {
        let names = || self.files().filter(|file| file.status == Status::Serves).map(|file| file.name().as_str());
        let qualified: Vec<_> =
            names().filter(|full| full.strip_suffix(name).is_some_and(|rest| rest.ends_with('/'))).collect();
        let unknown = codes::UNKNOWN_ROLE.says(format!("there is no role {}", quoted(name)));
        if qualified.is_empty() {
            unknown.help(format!("the roles are {}", quoted_list(names()))).suggest(nearest(name, names()))
        } else {
            unknown.help(format!("it goes by a longer name: {}", quoted_list(qualified)))
        }
    }

    /// The ids in the roots that this one overrides, or stands beside.
    pub fn ids_below(&self, root_index: usize) -> HashSet<&str> {
        let Some(root) = self.roots.get(root_index) else { return HashSet::new() };
        let is_lower = |file: &&FileResult| {
            file.dialect() == root.dialect && file.root_index != root_index && file.root.layer <= root.layer
        };
        self.files()
            .filter(is_lower)
            .filter(|file| file.status != Status::NotARole)
            .map(|file| file.name().as_str())
            .collect()
    }
}
