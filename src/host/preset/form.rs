//! Telling a dump, a patch and a bare row list apart.

use super::file::{is_declaration, name};
use super::row::PERSONA;
use super::{PATCH_FILE, ROWS_FILE};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::host::Host;
use crate::syntax::Node;

/// Every host has this row, and it has no settings that a patch would change.
const HOST_ROW: &str = "@deepseek-ai/dsh-llm";

pub const HOW_TO_DUMP: &str = "pass what `dsh --profile web --dump-config` prints, which has every patch applied";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PresetForm {
    /// A bare row list, as dsh 0.1 keeps in a folder.
    Directory,
    Patch,
    Dump,
}

/// Where a text came from. A patch that only changes rows has the same shape as a row list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextOrigin {
    /// The `agent.cordis.yml` of a preset's folder.
    RowsFile,
    /// The `cordis.patch.yml` of a profile or a bundle.
    PatchFile,
    /// A caller of the library, who has no file name to vouch for a row list.
    Library,
    Other,
}

impl TextOrigin {
    pub fn of_file(name: &str) -> Self {
        match name {
            ROWS_FILE => Self::RowsFile,
            PATCH_FILE => Self::PatchFile,
            _ => Self::Other,
        }
    }
}

impl PresetForm {
    /// Whatever is not understood as a dump or a row list is a patch.
    pub(super) fn of(items: &[Node], origin: TextOrigin) -> Self {
        let has_row = |is_wanted: &dyn Fn(&str) -> bool| items.iter().filter_map(name).any(is_wanted);
        let inserts = items.iter().any(|item| item.get("insert").is_some());
        let is_all_rows = !inserts && items.iter().all(|item| name(item).is_some());
        if is_all_rows && has_row(&|name| name == HOST_ROW) {
            return Self::Dump;
        }
        let is_row_list = match origin {
            _ if inserts || items.iter().any(is_declaration) => false,
            TextOrigin::RowsFile => true,
            TextOrigin::PatchFile => false,
            TextOrigin::Library if items.is_empty() || is_all_rows && has_row(&is_tool_row) => true,
            TextOrigin::Library | TextOrigin::Other => items.iter().any(is_preset_row),
        };
        if is_row_list { Self::Directory } else { Self::Patch }
    }

    /// The error for a file of this form that declares no preset.
    pub(super) fn lacks_presets(self) -> Diagnostic {
        match self {
            Self::Dump => codes::INVALID_PRESET.says("this dump declares no preset").help(
                "on dsh 0.2, use `dsh --profile web --dump-config`; \
                 on dsh 0.1, pass the folder that holds `agent.cordis.yml`",
            ),
            _ => codes::INVALID_PRESET
                .says("this file reads as a patch to a profile, and declares no preset")
                .help(format!("{HOW_TO_DUMP}; for a dsh 0.1 preset, pass the folder that holds `agent.cordis.yml`")),
        }
    }
}

fn is_tool_row(name: &str) -> bool {
    Host::default_data().plugins.contains_key(name)
}

/// Whether a row is a preset's, and would mean nothing in a patch. An item of a patch changes the host row that has its id.
fn is_preset_row(row: &Node) -> bool {
    let changes_a_row =
        row.get("id").is_some() && row.entries().iter().any(|entry| !["id", "name"].contains(&&*entry.key));
    let holds_persona = |rows: &Node| rows.items().iter().any(|row| name(row) == Some(PERSONA));
    name(row).is_some_and(|name| name == PERSONA || is_tool_row(name) && !changes_a_row)
        || row.get("config").is_some_and(holds_persona)
}
