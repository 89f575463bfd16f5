//! What the roles were compiled against, for the plugin to compare with the running host.

use serde_json::{Value as Json, json};

use crate::host::preset::{Parent, PresetFile, PresetForm};
use crate::role::setup::Setup;

/// A parent, with the rows of each preset that decides what its roles get or reach.
pub fn parent(parent: &Parent, setup: &Setup) -> Json {
    let file = setup.preset.as_ref();
    let is_preset = file.and_then(PresetFile::stand_in_parent).is_none();
    let matters = |id: &String| is_preset && (*id == parent.id || parent.around.presets.contains_key(id));
    let presets = file.into_iter().flat_map(|file| &file.presets).filter(|preset| matters(&preset.id));
    let presets: Vec<_> = presets.map(|preset| json!({"id": preset.id, "plugins": preset.plugins})).collect();
    json!({"id": parent.id, "isPreset": is_preset, "presets": presets})
}

/// The settings of the host's own tool rows, by plugin. Only a dump shows them all.
///
/// Where agents run on no preset, these rows are the parent. Elsewhere a mask keeps out what a new row brings, unless
/// the row can give its tool a name of its own.
pub fn host_rows(setup: &Setup) -> Vec<Json> {
    let Some(dump) = setup.preset.as_ref().filter(|file| file.form == PresetForm::Dump) else { return Vec::new() };
    let plugins = setup.host.plugins.iter().filter(|(_, it)| dump.stand_in_parent().is_some() || it.can_rename());
    plugins.map(|(name, _)| json!({"name": name, "configs": dump.configs_of(name)})).collect()
}
