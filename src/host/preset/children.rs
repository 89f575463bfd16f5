//! The presets that a row puts its children on, and all that a child there can reach.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::row::Row;
use crate::base::text::quoted;
use crate::syntax::Node;

/// What a row's `agentPreset` and `allowedAgentPresets` say.
#[derive(Clone, Debug)]
pub struct PresetChoice {
    pub ids: Vec<String>,
    /// Some of it is `!!js`, or is no preset's id, so the child could be on any preset.
    pub is_unreadable: bool,
    /// A call that names no preset gets `agentPreset`, and not the caller's.
    pub has_default: bool,
}

impl PresetChoice {
    /// `None` when the config has neither key, and hides none behind an expression.
    pub(super) fn read(config: &Json, delegates: bool) -> Option<Self> {
        if Node::js_expression(config).is_some() {
            return delegates.then(|| Self { ids: Vec::new(), is_unreadable: true, has_default: false });
        }
        let setting = |key| config.get(key).filter(|value| !value.is_null());
        let (default, allowed) = (setting("agentPreset"), setting("allowedAgentPresets"));
        let listed = allowed.map(|list| list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice));
        let values = || default.into_iter().chain(listed.unwrap_or_default());
        default.or(allowed).map(|_| Self {
            ids: values().filter_map(Json::as_str).map(str::to_owned).collect(),
            is_unreadable: !values().all(Json::is_string),
            has_default: default.is_some_and(Json::is_string),
        })
    }
}

/// The rows outside a parent that decide what its agents can start.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The host's own rows that delegate, or that name a preset.
    pub host_rows: Vec<Row>,
    /// The enabled rows of each preset that a child can get to, if the file has it.
    pub presets: BTreeMap<String, Vec<Row>>,
}

/// All that children can get by way of some rows.
#[derive(Debug, Default)]
pub struct OtherPresets<'a> {
    /// Of the presets that rolec can see.
    pub ids: BTreeSet<&'a str>,
    pub tools: BTreeSet<&'a str>,
    /// Where a child could get any tool, as the words after "an agent on", each with the row that is to blame.
    pub blind_spots: BTreeMap<String, Option<&'a Row>>,
}

impl Surroundings {
    /// Finds the presets that `rows` lead to, however indirectly. `rows_of` reads one, if it can.
    pub(super) fn new(rows: &[Row], host_rows: Vec<Row>, rows_of: impl Fn(&str) -> Option<Vec<Row>>) -> Self {
        let named = |rows: &[Row]| -> Vec<String> {
            rows.iter().filter_map(Row::preset_choice).flat_map(|choice| choice.ids.clone()).collect()
        };
        let (mut pending, mut presets) = ([named(rows), named(&host_rows)].concat(), BTreeMap::new());
        while let Some(id) = pending.pop() {
            let Some(mut rows) = (!presets.contains_key(&id)).then(|| rows_of(&id)).flatten() else { continue };
            rows.retain(|row| row.is_enabled);
            pending.extend(named(&rows));
            presets.insert(id, rows);
        }
        Self { host_rows, presets }
    }

    /// A child on another preset has no mask, so it can use each row there, and each of the host's.
    pub fn behind<'a>(&'a self, rows: impl IntoIterator<Item = &'a Row>) -> OtherPresets<'a> {
        let mut pending: Vec<_> = rows.into_iter().filter(|row| row.preset_choice().is_some()).collect();
        if !pending.is_empty() {
            pending.extend(&self.host_rows);
        }
        let mut found = OtherPresets::default();
        while let Some(row) = pending.pop() {
            let Some(choice) = row.preset_choice() else { continue };
            if choice.is_unreadable {
                let words = format!("a preset that rolec cannot read from the row {}", quoted(row.label()));
                found.blind_spots.insert(words, Some(row));
            }
            for id in &choice.ids {
                let Some(rows) = self.presets.get(id) else {
                    found.blind_spots.insert(format!("{}, a preset that rolec cannot see", quoted(id)), None);
                    continue;
                };
                if !found.ids.insert(id) {
                    continue;
                }
                found.tools.extend(rows.iter().flat_map(Row::offered).map(String::as_str));
                for row in rows.iter().filter(|row| row.may_register_anything()) {
                    let words = format!("{}, whose row {} could register any tool", quoted(id), quoted(row.label()));
                    found.blind_spots.insert(words, Some(row));
                }
                pending.extend(rows);
            }
        }
        found
    }
}
