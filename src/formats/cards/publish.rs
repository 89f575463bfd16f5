//! When a host sends the catalog.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalog::{Entry, sorted};
use super::modes::Mode;

/// A catalog, as far as change detection goes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Snapshot {
    /// Its roles.
    pub entries: Vec<Entry>,
    /// The mode that it is for.
    pub mode: Mode,
    /// Any text that changes when the wording around the entries does.
    pub guidance: String,
}

impl Snapshot {
    /// Its entries as a catalog lists them.
    pub fn in_order(&self) -> Vec<&Entry> {
        sorted(&self.entries)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.mode == other.mode && self.guidance == other.guidance && self.in_order() == other.in_order()
    }
}

/// A catalog in a session's log.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Published {
    /// What it held.
    #[serde(flatten)]
    pub snapshot: Snapshot,
    /// False once compaction has hidden it from the model.
    #[serde(default = "crate::base::text::yes")]
    pub visible: bool,
}

/// What a host sends at one step. A catalog always goes whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Publication {
    /// Nothing.
    None,
    /// The session's first catalog.
    First,
    /// A catalog that voids the earlier ones, even if it is empty.
    Replacement,
}

/// Decides one step. `current` is `None` after an incomplete read, and `history` has the oldest first.
pub fn publication(current: Option<&Snapshot>, history: &[Published]) -> Publication {
    let newest_visible = history.iter().rev().find(|published| published.visible).map(|published| &published.snapshot);
    match current {
        None => Publication::None,
        Some(snapshot) if newest_visible.is_some_and(|visible| visible.is_same(snapshot)) => Publication::None,
        Some(_) if !history.is_empty() => Publication::Replacement,
        Some(snapshot) if snapshot.entries.is_empty() => Publication::None,
        Some(_) => Publication::First,
    }
}
