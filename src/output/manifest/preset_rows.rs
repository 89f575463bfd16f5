//! The rows of a role preset: the kept ones, with the role's persona.

use serde_json::{Value as Json, json};

use crate::base::text::first_free;
use crate::host::Host;
use crate::host::preset::{PERSONA, PERSONA_KEYS, Parent};
use crate::resolve::rows::Reason;

/// Rows whose persona is still to be filled in.
#[derive(Debug, Default)]
pub struct Plugins {
    pub rows: Vec<Json>,
    /// The persona row's index at each depth.
    persona_path: Vec<usize>,
    persona_keys: Vec<String>,
}

pub fn plugins(parent: &Parent, reasons: &[Reason], host: &Host) -> Plugins {
    let persona = parent.persona.and_then(|index| parent.rows.get(index));
    let written = PERSONA_KEYS.into_iter().filter(|key| persona.is_some_and(|row| row.config().get(key).is_some()));
    let written: Vec<_> = written.map(str::to_owned).collect();
    // dsh ignores a key that it does not know, so where releases differ the persona goes under each.
    let persona_keys = if written.is_empty() { host.persona_keys().map(str::to_owned).collect() } else { written };
    let mut plugins = Plugins { persona_keys, ..Plugins::default() };
    plugins.rows = kept(parent, parent.top_rows(), reasons, &mut plugins.persona_path);
    if persona.is_none() {
        let id = first_free("persona", |id| parent.rows.iter().any(|row| row.id.as_deref() == Some(id)));
        plugins.rows.insert(0, json!({"id": id, "name": PERSONA}));
        plugins.persona_path = vec![0];
    }
    plugins.rows = plugins.with_persona("");
    plugins
}

fn kept(
    parent: &Parent,
    indices: impl Iterator<Item = usize>,
    reasons: &[Reason],
    persona_path: &mut Vec<usize>,
) -> Vec<Json> {
    let mut rows = Vec::new();
    for index in indices.filter(|&index| reasons.get(index).is_some_and(|reason| reason.keeps())) {
        let Some(row) = parent.rows.get(index) else { continue };
        let mut fields = row.fields.clone();
        let was_found = !persona_path.is_empty();
        if !row.children.is_empty() {
            fields
                .insert("config".to_owned(), kept(parent, row.children.iter().copied(), reasons, persona_path).into());
        }
        if parent.persona == Some(index) {
            fields.shift_remove("disabled");
        }
        if parent.persona == Some(index) || !was_found && !persona_path.is_empty() {
            persona_path.insert(0, rows.len());
        }
        rows.push(fields.into());
    }
    rows
}

impl Plugins {
    /// The one top-level row that holds the persona, and its index.
    pub fn persona_row(&self, persona: &str) -> Option<(usize, Json)> {
        let (&index, inner) = self.persona_path.split_first()?;
        let mut top = self.rows.get(index)?.clone();
        let row = inner.iter().try_fold(&mut top, |group, &position| group.get_mut("config")?.get_mut(position))?;
        let config = row.as_object_mut()?.entry("config").or_insert(Json::Null);
        if !config.is_object() {
            *config = json!({});
        }
        config.as_object_mut()?.extend(self.persona_keys.iter().map(|key| (key.clone(), persona.into())));
        Some((index, top))
    }

    pub fn with_persona(&self, persona: &str) -> Vec<Json> {
        let mut rows = self.rows.clone();
        if let Some((index, row)) = self.persona_row(persona) {
            rows.splice(index..=index, [row]);
        }
        rows
    }
}
