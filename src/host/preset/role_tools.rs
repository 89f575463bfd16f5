//! What rolec's own plugin asks of a dump, such as whether it is installed or has a rival.

use serde_json::Value as Json;

use super::dump::is_plugin;
use super::file::{PresetFile, id, name};
use crate::host::Host;
use crate::syntax::Node;

/// The package that `compile --emit plugin` writes, and the id of its one host row.
pub const PLUGIN_PACKAGE: &str = "dsh-rolec-roles";
pub const PLUGIN_ROW: &str = "rolec-roles";

impl PresetFile {
    pub fn has_rolec_row(&self) -> bool {
        self.host_rows.iter().any(is_rolec_row)
    }

    pub fn disables_rolec_row(&self) -> bool {
        self.disabled_rows.iter().any(is_rolec_row)
    }

    /// The name of the zeta plugin's tool, if that plugin is on.
    pub fn zeta_tool(&self) -> Option<String> {
        self.host_rows.iter().find(|row| is_plugin(row)).map(zeta_tool_name)
    }

    /// The id or name of a host row that is known, or configured, to register this tool.
    pub fn owner_of_tool(&self, tool: &str, host: &Host) -> Option<&str> {
        let registers = |row: &&Node| match name(row).and_then(|name| host.plugins.get(name)) {
            Some(plugin) => {
                let config = row.get("config").map(Node::to_json).unwrap_or_default();
                plugin.registered(&config).iter().any(|name| name == tool)
            }
            None if is_plugin(row) => zeta_tool_name(row) == tool,
            None => configured_tool_name(row) == Some(tool),
        };
        self.host_rows.iter().find(registers).and_then(|row| id(row).or(name(row)))
    }

    /// The config of each host row of this plugin that may be enabled.
    pub fn configs_of(&self, plugin: &str) -> Vec<Json> {
        let rows = self.host_rows.iter().filter(|row| name(row) == Some(plugin));
        rows.map(|row| row.get("config").map(Node::to_json).unwrap_or_default()).collect()
    }
}

fn is_rolec_row(row: &Node) -> bool {
    name(row).is_some_and(is_rolec_module)
}

pub(super) fn is_rolec_module(name: &str) -> bool {
    name.split('/').next() == Some(PLUGIN_PACKAGE)
}

fn configured_tool_name(row: &Node) -> Option<&str> {
    row.get("config")?.get("toolName")?.text()
}

fn zeta_tool_name(row: &Node) -> String {
    configured_tool_name(row).map_or_else(|| Host::default().tool_name, str::to_owned)
}
