//! A profile whose agents run on no preset, such as `headless`. All of its tools are the host's own.

use super::dump::is_registry;
use super::file::{PresetFile, id, name};
use super::form::PresetForm;
use super::parent::Preset;
use crate::syntax::Node;

/// The id of the empty parent that stands for such a profile.
const PARENT: &str = "profile";
/// The id of the row by which rolec's bundle lets such a profile mount the roles' presets.
pub const REGISTRY_ROW: &str = "rolec-preset-registry";
/// dsh 0.1 lacks this row. Its dumps declare no preset either, but its agents may have one.
const ROW_SINCE_0_2: &str = "@deepseek-ai/dsh-working-directory";

/// The parent for a file that declares none, if that file is the dump of such a profile.
pub(super) fn stand_in(form: PresetForm, host_rows: &[Node]) -> Option<Preset> {
    let is_recent = host_rows.iter().any(|row| name(row) == Some(ROW_SINCE_0_2));
    let has_own_registry = host_rows.iter().any(|row| is_registry(row) && id(row) != Some(REGISTRY_ROW));
    (form == PresetForm::Dump && is_recent && !has_own_registry).then(|| Preset::empty(PARENT))
}

impl PresetFile {
    /// The empty parent, when the file's agents run on no preset.
    pub fn stand_in_parent(&self) -> Option<&Preset> {
        self.presets.first().filter(|_| self.has_no_presets)
    }
}
