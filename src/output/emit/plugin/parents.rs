//! What the roles were compiled against, for the plugin to compare with the running host.

use serde_json::{Value as Json, json};

use crate::host::preset::Parent;
use crate::role::setup::Setup;

/// A parent, with the rows of each preset that decides what its roles get or reach.
pub fn parent(parent: &Parent, setup: &Setup) -> Json {
    let is_preset = setup.stand_in_parent().is_none();
    let matters = |id: &String| is_preset && (*id == parent.id || parent.around.presets.contains_key(id));
    let presets = setup.preset.iter().flat_map(|file| &file.presets).filter(|preset| matters(&preset.id));
    let presets: Vec<_> = presets.map(|preset| json!({"id": preset.id, "plugins": preset.plugins})).collect();
    json!({"id": parent.id, "isPreset": is_preset, "presets": presets})
}

/// The settings of the host's own rows that delegate under a name of their choice. Only a dump shows them all.
///
/// A mask keeps out whatever else a new host row brings, since rolec knows those names.
pub fn host_rows(setup: &Setup) -> Vec<Json> {
    let Some(dump) = setup.dump() else { return Vec::new() };
    let plugins = setup.host.plugins.iter().filter(|(_, plugin)| plugin.can_rename());
    plugins.map(|(name, _)| json!({"name": name, "configs": dump.configs_of(name)})).collect()
}
