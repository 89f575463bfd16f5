//! The record of what was seeded into a role folder, as it is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub const LEDGER_VERSION: u32 = 1;

/// What a package wrote into a folder. The plugin's ledger has the same shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeedLedger {
    pub version: u32,
    pub roles: BTreeMap<String, SeedRecord>,
    /// The records of files that a run is about to write. Only an interrupted run leaves any.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pending: BTreeMap<String, SeedRecord>,
}

impl SeedLedger {
    /// This ledger, with the files that `next` newly owns as pending.
    pub fn announcing(&self, next: &Self) -> Self {
        let mut pending = next.roles.clone();
        pending.retain(|name, record| record.mine && self.roles.get(name) != Some(record));
        Self { pending, ..self.clone() }
    }
}

impl Default for SeedLedger {
    fn default() -> Self {
        Self { version: LEDGER_VERSION, roles: BTreeMap::new(), pending: BTreeMap::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeedRecord {
    pub hash: String,
    /// The package owns the file.
    pub mine: bool,
    /// That package is a team's own, which the shipped roles must not refresh.
    #[serde(default, rename = "fromPack", skip_serializing_if = "std::ops::Not::not")]
    pub is_from_pack: bool,
}
