//! A parent's rows, and how the ones that a role mounts changed.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::change::{Change, ChangeKind};
use super::digest::Digest;
use super::grant::Grant;
use crate::host::preset::{self, PERSONA_KEYS, Parent};

/// One row of a parent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    /// Its id, or its plugin when it has none.
    pub label: String,
    /// Of its fields in any order, without a group's rows or the persona's text.
    pub digest: Digest,
    /// It is enabled, and may register tools that rolec cannot know. Left out when false.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unknown: bool,
    /// Of the settings with which a delegation row limits its children, when it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Digest>,
}

pub fn of(parent: &Parent) -> Vec<Row> {
    let mut enclosing = Vec::new();
    let summary = |row: &preset::Row| {
        let own = Digest::of(&own_fields(row));
        enclosing.truncate(row.path.len().saturating_sub(1));
        enclosing.push(own);
        let unknown = row.may_register_anything();
        let limits =
            ["toolFilter", "maxDepth"].map(|key| row.config().get(key).filter(|_| !row.delegation_tools.is_empty()));
        let limits = limits.iter().any(Option::is_some).then(|| Digest::of(&limits));
        // A group decides when its rows are on and what they see, which no table tells for an unknown one.
        Row {
            label: row.label().to_owned(),
            digest: if unknown { Digest::of(&enclosing) } else { own },
            unknown,
            limits,
        }
    };
    // What rolec cannot see on a child's preset counts as an unknown row that every role keeps.
    let blind_spots = parent.around.behind(parent.rows.iter().chain(&parent.around.host_rows)).blind_spots;
    let unseen = blind_spots.into_iter().map(|(preset, row)| Row {
        label: format!("a child on {preset}"),
        digest: Digest::of(&row.map(own_fields)),
        unknown: true,
        limits: None,
    });
    parent.rows.iter().map(summary).chain(unseen).collect()
}

fn own_fields(row: &preset::Row) -> Json {
    let mut fields = row.fields.clone();
    match (row.kind, fields.get_mut("config")) {
        (preset::RowKind::Group, Some(rows)) => *rows = Json::Null,
        (preset::RowKind::Persona, Some(Json::Object(config))) => {
            config.retain(|key, _| !PERSONA_KEYS.contains(&key.as_str()))
        }
        _ => {}
    }
    let mut fields = Json::Object(fields);
    fields.sort_all_objects();
    fields
}

/// By label, which may repeat. A row's position does not count.
type Mounted<'a> = BTreeMap<&'a str, BTreeSet<(Digest, bool)>>;

fn kept<'a>(rows: &'a [Row], grant: &Grant) -> impl Iterator<Item = &'a Row> {
    rows.iter().enumerate().filter(|(index, _)| !grant.dropped.contains(index)).map(|(_, row)| row)
}

/// The old rows whose limits on their children no row has now, under any id.
fn unbound(old: (&[Row], &Grant), new: (&[Row], &Grant)) -> Vec<String> {
    let mut left: Vec<_> = kept(new.0, new.1).filter_map(|row| row.limits).collect();
    let mut is_lost = |limits| left.iter().position(|other| *other == limits).map(|at| left.swap_remove(at)).is_none();
    let lost = kept(old.0, old.1).filter(|row| new.1.reach.open && row.limits.is_some_and(&mut is_lost));
    lost.map(|row| row.label.clone()).collect()
}

fn mounted<'a>(rows: &'a [Row], grant: &Grant) -> Mounted<'a> {
    let mut mounted = Mounted::new();
    for row in kept(rows, grant) {
        mounted.entry(&row.label).or_default().insert((row.digest, row.unknown));
    }
    mounted
}

pub fn changes(old: (&[Row], &Grant), new: (&[Row], &Grant)) -> Vec<Change> {
    // An unknown row is kept for every role, so it serves any agent in reach whose mask could admit its tools.
    let is_exposed = new.1.reach.open || !new.1.reach.unverified.is_empty();
    let unbound = unbound(old, new);
    let (old, new) = (mounted(old.0, old.1), mounted(new.0, new.1));
    let (mut unknown, mut added, mut edited) = (Vec::new(), Vec::new(), Vec::new());
    for (&label, rows) in new.iter().filter(|(label, rows)| old.get(*label) != Some(rows)) {
        let before = old.get(label);
        let is_new_unknown = |row: &(Digest, bool)| row.1 && before.is_none_or(|before| !before.contains(row));
        match before {
            _ if is_exposed && rows.iter().any(is_new_unknown) => &mut unknown,
            Some(_) => &mut edited,
            None => &mut added,
        }
        .push(label.to_owned());
    }
    let lost = old.keys().filter(|label| !new.contains_key(*label)).map(|&label| label.to_owned()).collect();
    let changes = [
        Change { gained: unknown, ..Change::new(ChangeKind::Rows, "new or changed, and could register any tool") }
            .widens_if(true),
        Change { gained: unbound, ..Change::new(ChangeKind::Rows, "no longer limits its children as it did") }
            .widens_if(true),
        Change { gained: added, lost, ..Change::new(ChangeKind::Rows, "") },
        Change { gained: edited, ..Change::new(ChangeKind::Rows, "with other settings") },
    ];
    changes.into_iter().filter(|change| !change.gained.is_empty() || !change.lost.is_empty()).collect()
}
