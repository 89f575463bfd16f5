//! One difference, and which differences fail a run.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

/// What a change is about, in the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Policy,
    Parent,
    NewRole,
    RemovedRole,
    /// A shipped role serves where it did not.
    Shipped,
    Dialect,
    Tools,
    Mask,
    Reach,
    Rows,
    Route,
    Effort,
    Persona,
    Description,
}

/// Only `note` is in rolec's own words, so a renderer knows what to escape.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub struct Change {
    pub kind: ChangeKind,
    /// Something may now be done that could not be before. A new role has its own kind.
    pub widens: bool,
    /// What happened, for people. It may be empty.
    pub note: &'static str,
    /// Names that are there now, sorted.
    pub gained: Vec<String>,
    /// Names that are there no more, sorted.
    pub lost: Vec<String>,
    /// A single value as it was.
    pub old: Option<String>,
    /// That value as it is.
    pub new: Option<String>,
}

impl Change {
    pub fn new(kind: ChangeKind, note: &'static str) -> Self {
        Self { kind, widens: false, note, gained: Vec::new(), lost: Vec::new(), old: None, new: None }
    }

    /// Absent when the values are equal.
    pub fn of_value(kind: ChangeKind, note: &'static str, old: Option<&str>, new: Option<&str>) -> Option<Self> {
        let change = || Self { old: old.map(str::to_owned), new: new.map(str::to_owned), ..Self::new(kind, note) };
        (old != new).then(change)
    }

    /// Absent when the sets are equal.
    pub fn of_names(kind: ChangeKind, note: &'static str, old: &BTreeSet<&str>, new: &BTreeSet<&str>) -> Option<Self> {
        let only_in = |one: &BTreeSet<&str>, other| one.difference(other).map(|&name| name.to_owned()).collect();
        (old != new).then(|| Self { gained: only_in(new, old), lost: only_in(old, new), ..Self::new(kind, note) })
    }

    pub fn widens_if(self, widens: bool) -> Self {
        Self { widens, ..self }
    }

    pub fn widens_by_gain(self) -> Self {
        Self { widens: !self.gained.is_empty(), ..self }
    }
}

pub fn names<'a>(names: impl IntoIterator<Item = &'a String>) -> BTreeSet<&'a str> {
    names.into_iter().map(String::as_str).collect()
}

/// A class of changes that can fail a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum FailOn {
    Widening,
    NewRole,
    RemovedRole,
    Tools,
    Mask,
    Reach,
    Rows,
    Route,
    Effort,
    Persona,
    Description,
    Policy,
    Any,
    None,
}

impl FailOn {
    pub fn matches(self, change: &Change) -> bool {
        let kind = match self {
            Self::Widening => return change.widens,
            Self::Any => return true,
            Self::None => return false,
            Self::NewRole => ChangeKind::NewRole,
            Self::RemovedRole => ChangeKind::RemovedRole,
            Self::Tools => ChangeKind::Tools,
            Self::Mask => ChangeKind::Mask,
            Self::Reach => ChangeKind::Reach,
            Self::Rows => ChangeKind::Rows,
            Self::Route => ChangeKind::Route,
            Self::Effort => ChangeKind::Effort,
            Self::Persona => ChangeKind::Persona,
            Self::Description => ChangeKind::Description,
            Self::Policy => ChangeKind::Policy,
        };
        change.kind == kind
    }
}
