//! The part of a manifest that roles with one allow list share, rendered once.

use schemars::JsonSchema;
use serde::Serialize;
use serde::ser::SerializeSeq;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::host::Host;
use crate::host::preset::Parent;
use crate::surface::{Reason, Surface};
use crate::zeta::plugins::{Plugins, plugins};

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
pub struct Lowered {
    pub rows: Rows,
    /// The rows to mount, with an empty persona.
    template: Plugins,
    rendered: Vec<Box<RawValue>>,
    pub digest: [u8; 32],
}

impl Lowered {
    pub fn new(surface: &Surface, parent: &Parent, host: &Host) -> Self {
        let outcomes = parent.rows.iter().zip(&surface.reasons);
        let (kept, dropped) = outcomes
            .map(|(row, &reason)| RowOutcome {
                path: row.path.clone(),
                id: row.id.clone(),
                name: row.name.clone(),
                reason,
            })
            .partition(|outcome| outcome.reason.keeps());
        let template = if surface.reasons.len() == parent.rows.len() {
            plugins(parent, &surface.reasons, host)
        } else {
            Plugins::default()
        };
        let mut canonical = json!([template.rows, surface.mask, surface.own.tools, surface.own.open]);
        canonical.sort_all_objects();
        Self {
            rows: Rows { kept, dropped },
            rendered: template.rows.iter().map(|row| to_raw_value(row).unwrap_or_default()).collect(),
            digest: Sha256::digest(canonical.to_string()).into(),
            template,
        }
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
