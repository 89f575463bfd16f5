//! The record of what rolec wrote into an output folder.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files;
use super::paths::is_within;
use super::writer::{Expected, LockedFolder};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::STORED_FILE_BYTES;
use crate::base::text::quoted;
use crate::output::diff::Context;
use crate::output::files::{Output, Owner};

pub const FILE_NAME: &str = ".rolec-ledger.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputLedger {
    version: u32,
    /// By path below the folder, with `/`.
    pub files: BTreeMap<String, OutputRecord>,
    pub context: Context,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputRecord {
    /// The SHA-256 of the file. A run that replaces it keeps both hashes, so that an interrupted write is recognised.
    pub hashes: Vec<String>,
    #[serde(flatten)]
    pub owner: Owner,
    /// What a bundle's presets were made from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Owner>,
}

impl OutputRecord {
    pub fn of(output: &Output<'_>, hashes: Vec<String>) -> Self {
        Self { hashes, owner: output.owner.clone(), parts: output.parts.clone() }
    }
}

impl OutputLedger {
    pub fn new(files: BTreeMap<String, OutputRecord>, context: Context) -> Self {
        Self { version: VERSION, files, context }
    }

    pub fn read(folder: &Path) -> Result<Option<Self>, Failure> {
        let path = folder.join(FILE_NAME);
        let ledger: Option<Self> = read_versioned(&path, VERSION)?;
        match ledger.iter().flat_map(|ledger| ledger.files.keys()).find(|name| !is_within(name, ".")) {
            Some(name) => Err(Failure::to("read", &path)(format!("{} is outside its folder", quoted(name)))),
            None => Ok(ledger),
        }
    }

    pub fn write(&self, folder: &LockedFolder) -> Result<(), Failure> {
        folder.write(FILE_NAME, Expected::Anything, &crate::base::text::pretty_json(self))
    }
}

/// Reads a ledger of any kind. One from a later release is refused, since a rewrite would lose a part of it.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, supported: u32) -> Result<Option<T>, Failure> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Some(bytes) = files::read_if_present(path, STORED_FILE_BYTES)? else { return Ok(None) };
    let text = crate::base::source::Source::decode("", &bytes).text;
    let damaged = |error| {
        let help = "restore it, or delete it; rolec then leaves alone each file that differs from what it would write";
        Failure::with_help(format!("the ledger {} is damaged: {error}", quoted_path(path)), help)
    };
    match serde_json::from_str::<Versioned>(&text).map_err(damaged)?.version {
        version if version == supported => serde_json::from_str(&text).map(Some).map_err(damaged),
        version => Err(Failure::with_help(
            format!("the ledger {} has version {version}, and rolec reads {supported}", quoted_path(path)),
            "upgrade rolec",
        )),
    }
}
