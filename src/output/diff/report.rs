//! The result of a comparison, and its JSON.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::change::{Change, ChangeKind, FailOn};
use super::role::Role;
use crate::base::dialect::Dialect;
use crate::output::manifest::VERSION;

/// Roles that changed alike share their changes.
pub type Changes = Vec<Arc<Change>>;

pub fn shared(changes: impl IntoIterator<Item = Change>) -> Changes {
    changes.into_iter().map(Arc::new).collect()
}

#[derive(Debug, Default)]
pub struct Report {
    /// To the policy and the parents.
    pub(super) general: Changes,
    /// Sorted by role, then parent.
    pub(super) entries: Vec<Entry>,
    /// There are several, so a role's name is not enough.
    pub(super) names_parents: bool,
    /// How many roles were compared by checksum alone.
    pub unseen: usize,
}

/// A role that changed under one parent.
#[derive(Debug)]
pub struct Entry {
    pub role: String,
    pub dialect: Dialect,
    pub parent: String,
    pub changes: Changes,
}

impl Entry {
    pub fn new(role: &Role, parent: &str, mut changes: Changes) -> Self {
        changes.sort_by_key(|change| (!change.widens, change.kind));
        Self { role: role.name.clone(), dialect: role.dialect, parent: parent.to_owned(), changes }
    }
}

/// How much of a reviewer's attention some changes need, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Widened,
    New,
    Changed,
    Removed,
}

impl Weight {
    pub fn of(changes: &[Arc<Change>]) -> Self {
        let weight = |change: &Arc<Change>| match change.kind {
            _ if change.widens => Self::Widened,
            ChangeKind::NewRole => Self::New,
            ChangeKind::RemovedRole => Self::Removed,
            _ => Self::Changed,
        };
        changes.iter().map(weight).min().unwrap_or(Self::Changed)
    }
}

/// What `rolec diff --format json` prints.
#[derive(Serialize, JsonSchema)]
pub struct DiffOutput<'a> {
    version: u32,
    /// Some change is of a kind in `--fail-on`, so the exit status is 1.
    failed: bool,
    /// Those of no role, then by role and parent. Never folded.
    changes: Vec<PlacedChange<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct PlacedChange<'a> {
    /// Null for the policy and the parents, and so are `dialect` and `parent`.
    role: Option<&'a str>,
    dialect: Option<Dialect>,
    /// The parent's id on the new side.
    parent: Option<&'a str>,
    #[serde(flatten)]
    change: &'a Change,
}

impl Report {
    fn changes(&self) -> impl Iterator<Item = (Option<&Entry>, &Change)> {
        let of_roles =
            self.entries.iter().flat_map(|entry| entry.changes.iter().map(move |change| (Some(entry), change)));
        self.general.iter().map(|change| (None, change)).chain(of_roles).map(|(entry, change)| (entry, &**change))
    }

    pub fn fails(&self, fail_on: &[FailOn]) -> bool {
        self.changes().any(|(_, change)| fail_on.iter().any(|class| class.matches(change)))
    }

    pub fn output(&self, fail_on: &[FailOn]) -> DiffOutput<'_> {
        let changes = self.changes().map(|(entry, change)| PlacedChange {
            role: entry.map(|entry| entry.role.as_str()),
            dialect: entry.map(|entry| entry.dialect),
            parent: entry.map(|entry| entry.parent.as_str()),
            change,
        });
        DiffOutput { version: VERSION, failed: self.fails(fail_on), changes: changes.collect() }
    }
}
