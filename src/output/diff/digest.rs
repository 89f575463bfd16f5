//! A short fingerprint, which stands in for what is only ever compared.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// The first 128 bits of a SHA-256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u128);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::of_parts(&[bytes])
    }

    /// The digest of the parts, joined.
    pub fn of_parts(parts: &[&[u8]]) -> Self {
        let hash = parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize();
        Self(hash.iter().take(size_of::<u128>()).fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
    }

    pub fn of(value: &impl Serialize) -> Self {
        Self::of_bytes(json(value).as_bytes())
    }

    /// Sums let a set's digest be built in any order, and taken apart again.
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    pub fn minus(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

/// The text that [`Digest::of`] hashes.
pub fn json(value: &impl Serialize) -> String {
    // Only a map whose keys are not text can fail, and rolec has none.
    serde_json::to_string(value).unwrap_or_default()
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        format!("{:032x}", digest.0)
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u128::from_str_radix(&hex, 16).map(Self)
    }
}

impl JsonSchema for Digest {
    fn schema_name() -> Cow<'static, str> {
        "Digest".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "A fingerprint, only to be compared.", "type": "string", "pattern": "^[0-9a-f]{32}$"})
    }
}
