//! The part of a manifest that roles with the same rows share, rendered once.

use schemars::JsonSchema;
use serde::Serialize;
use serde::ser::SerializeSeq;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::preset_rows::{Plugins, plugins};
use crate::host::Host;
use crate::host::preset::{Parent, Row};
use crate::resolve::access::ToolAccess;
use crate::resolve::rows::Reason;

/// What became of each of the parent's rows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rows {
    /// The rows in the role's preset.
    pub kept: Vec<RowOutcome>,
    /// The rows left out.
    pub dropped: Vec<RowOutcome>,
}

/// One of the parent's rows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RowOutcome {
    /// Its index at each depth, from 0.
    pub path: Vec<usize>,
    /// Its `id`, if it has one.
    pub id: Option<String>,
    /// Its plugin.
    pub name: String,
    /// Why it is kept or dropped.
    pub reason: Reason,
}

#[derive(Debug)]
pub struct SharedRows {
    pub rows: Rows,
    /// The rows to mount, with an empty persona.
    template: Plugins,
    rendered: Vec<Box<RawValue>>,
    /// The state of a digest that has taken in the rows.
    digest_so_far: Sha256,
}

impl SharedRows {
    /// `reasons` is absent for a child that runs on its parent's own preset.
    pub fn new(reasons: Option<&[Reason]>, parent: &Parent, host: &Host) -> Self {
        let outcome = |(row, &reason): (&Row, _)| RowOutcome {
            path: row.path.clone(),
            id: row.id.clone(),
            name: row.name.clone(),
            reason,
        };
        let outcomes = parent.rows.iter().zip(reasons.unwrap_or_default()).map(outcome);
        let (kept, dropped) = outcomes.partition(|outcome| outcome.reason.keeps());
        let template = reasons.map(|reasons| plugins(parent, reasons, host)).unwrap_or_default();
        let mut canonical = json!(template.rows);
        canonical.sort_all_objects();
        Self {
            rows: Rows { kept, dropped },
            rendered: template.rows.iter().map(|row| to_raw_value(row).unwrap_or_default()).collect(),
            digest_so_far: Sha256::new().chain_update(format!("[{canonical},")),
            template,
        }
    }

    /// The SHA-256 of the JSON array `[rows, mask, tools, open]`.
    pub fn digest_with(&self, access: &ToolAccess) -> [u8; 32] {
        let rest = serde_json::to_vec(&(&access.mask, &access.own.tools, access.own.open)).unwrap_or_default();
        self.digest_so_far.clone().chain_update(rest.strip_prefix(b"[").unwrap_or_default()).finalize().into()
    }

    pub fn plugins(&self, persona: &str) -> PresetRows<'_> {
        PresetRows { rendered: &self.rendered, persona: self.template.persona_row(persona) }
    }
}

/// The rows of a role's preset. They serialize as an array.
#[derive(Clone, Debug)]
pub struct PresetRows<'a> {
    rendered: &'a [Box<RawValue>],
    /// The one row that is the role's own, and its index.
    persona: Option<(usize, Json)>,
}

impl Serialize for PresetRows<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = serializer.serialize_seq(Some(self.rendered.len()))?;
        for (index, shared) in self.rendered.iter().enumerate() {
            match &self.persona {
                Some((at, own)) if *at == index => rows.serialize_element(own),
                _ => rows.serialize_element(shared),
            }?;
        }
        rows.end()
    }
}
