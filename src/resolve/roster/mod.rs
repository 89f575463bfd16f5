//! The roster: which file is the role of each name.

mod by_id;
pub mod by_path;

use crate::base::names::RoleId;
use crate::formats::{FileKind, Naming, Reading};
use crate::role::root::Root;

/// A file that may be in the roster.
pub struct Candidate<'a> {
    pub root: &'a Root,
    pub path: &'a str,
    pub is_reported: bool,
    pub reading: &'a Reading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is the role of its name. Calling it may still fail.
    Serves,
    /// It switches its name off.
    Disables,
    /// Another file replaces, disables or blocks it.
    Displaced,
    /// Its text, fields or id have an error.
    Refused,
    NotARole,
}

impl Status {
    /// The status of a file that no other file competes with.
    fn of(kind: FileKind) -> Self {
        match kind {
            FileKind::Role => Self::Serves,
            FileKind::Disabled => Self::Disables,
            FileKind::Broken | FileKind::OtherDialect | FileKind::OtherPlugin(_) => Self::Refused,
            FileKind::Unread | FileKind::NotARole(_) => Self::NotARole,
        }
    }
}

/// A file's place in the roster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    pub name: RoleId,
    pub status: Status,
    /// Another id, from its file name, that this refused file keeps lower roles from serving.
    pub also_blocks: Option<RoleId>,
    /// It takes the place of a file that the user asked about, so it is linted too, and reported if it is refused.
    pub displaces_reported_file: bool,
    pub remarks: Vec<Remark>,
}

/// A fact about a file's place among the others. Rules turn these into diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    /// It takes the place of a lower role.
    Overrides,
    /// It was meant to replace or disable this role, but the host skips it.
    SkippedOverride(RoleId),
    /// Its file name is this lower role's id, and its own id is a typing slip away.
    MissesOverride(RoleId),
    /// It is broken, and so the other role with this id does not serve.
    Blocks(RoleId),
    /// The file with this path takes its place.
    ShadowedBy(String),
    /// The files with these paths all have its id.
    DuplicateOf(Vec<String>),
    /// It is a stub, and no role has its id.
    DisablesNothing { nearest: Option<RoleId> },
}

impl Standing {
    fn new(name: RoleId, status: Status) -> Self {
        Self { name, status, also_blocks: None, displaces_reported_file: false, remarks: Vec::new() }
    }

    /// Whether the file defines, overrides, disables or blocks the role of this name.
    pub fn is_about(&self, name: &RoleId) -> bool {
        self.name == *name || self.also_blocks.as_ref() == Some(name)
    }

    pub fn is_skipped_override(&self) -> bool {
        self.remarks.iter().any(|remark| matches!(remark, Remark::SkippedOverride(_)))
    }
}

/// One standing for each of a plugin's files, which come in the order of their roots.
pub fn standings(files: &[Candidate<'_>], naming: Naming) -> Vec<Standing> {
    match naming {
        Naming::ById => by_id::standings(files),
        Naming::ByPath => by_path::standings(files),
    }
}
