//! The tools and MCP servers that the host rows of a dump or a patch bring.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::dump::is_foreign;
use super::file::{PresetFile, id, name};
use super::form::{HOW_TO_DUMP, PresetForm};
use super::parent::Preset;
use super::row::{MCP_CLIENT, is_disabled};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::text::quoted;
use crate::host::{Host, McpServers, Need, Plugin};
use crate::syntax::Node;

const PLUGIN_MARKET: &str = "@deepseek-ai/dsh-plugin-market";

impl PresetFile {
    /// A dump shows every host row, so nothing that the tool table can tell from a row is left to assume.
    pub(super) fn forget_assumed_tools(&self, host: &mut Host) {
        if self.form == PresetForm::Dump {
            let in_table: BTreeSet<_> = host.plugins.values().flat_map(Plugin::default_names).collect();
            host.host_tools.retain(|tool| !in_table.contains(tool.as_str()));
            host.optional_host_tools.retain(|tool| !in_table.contains(tool.as_str()));
        }
    }

    /// Gives the host the tools of its rows, and the MCP servers that a child of one of these parents can see.
    pub fn add_host_tools(&self, parents: &[&Preset], host: &mut Host) -> Result<(), Diagnostic> {
        host.mcp_servers = self.mcp_servers(parents, host);
        if self.form == PresetForm::Dump {
            let has_market = self.host_rows.iter().any(|row| name(row) == Some(PLUGIN_MARKET));
            let needs = [
                (Need::AllowedList, !self.allowed_routes()?.is_empty()),
                (Need::McpServer, host.mcp_servers.as_ref().is_some_and(|servers| servers.has_any)),
                (Need::PluginMarket, has_market),
            ];
            needs.into_iter().filter(|(_, is_met)| !is_met).for_each(|(need, _)| host.withhold_tools(need));
        }
        for row in &self.host_rows {
            self.confirm_readable(row)?;
            let is_off = row.get("disabled").is_some_and(|value| is_disabled(&value.to_json(), host.platform));
            let Some(plugin) = name(row).and_then(|name| host.plugins.get(name)).filter(|_| !is_off).cloned() else {
                continue;
            };
            let config = row.get("config").map(Node::to_json).unwrap_or_default();
            let delegating = plugin.delegation_tools(&config);
            for (name, default) in plugin.renamed(&config) {
                host.classify_like(&name, host.abilities_of(&default));
            }
            plugin.registered(&config).iter().for_each(|tool| host.add_host_tool(tool, delegating.contains(tool)));
        }
        Ok(())
    }

    /// A patch can switch a stock row on by its id alone, and only a dump shows what that row then registers.
    fn confirm_readable(&self, row: &Node) -> Result<(), Diagnostic> {
        let is_tool_row = |id: &&str| id.starts_with("tool-") && *id != "tool-result-pruner" || *id == "plan-mode";
        let Some(id) = id(row).filter(is_tool_row).filter(|_| name(row).is_none() && row.get("disabled").is_some())
        else {
            return Ok(());
        };
        let message = format!("this patch switches on the host row {}, whose tools it does not show", quoted(id));
        Err(codes::INVALID_PRESET.at(row.span.start..row.span.start, message).help(HOW_TO_DUMP).in_file(&self.source))
    }

    fn mcp_servers(&self, parents: &[&Preset], host: &Host) -> Option<McpServers> {
        if self.form != PresetForm::Dump {
            return None;
        }
        let mut servers = McpServers { is_whole: !self.has_foreign_row(host), ..McpServers::default() };
        let clients = self.host_rows.iter().filter(|row| name(row) == Some(MCP_CLIENT));
        add_servers(&Vec::from_iter(clients.map(Node::to_json)), host, &mut servers);
        parents.iter().for_each(|parent| add_servers(&parent.plugins, host, &mut servers));
        Some(servers)
    }
}

fn add_servers(rows: &[Json], host: &Host, servers: &mut McpServers) {
    for row in rows.iter().filter(|row| !row.get("disabled").is_some_and(|value| is_disabled(value, host.platform))) {
        let config = row.get("config").unwrap_or(&Json::Null);
        match (row.get("name").and_then(Json::as_str).unwrap_or_default(), config.as_array()) {
            (MCP_CLIENT, _) => {
                let server = config.get("serverName").and_then(Json::as_str);
                servers.names.extend(server.map(str::to_owned));
                servers.is_whole &= server.is_some();
                servers.has_any = true;
            }
            (_, Some(children)) => add_servers(children, host, servers),
            (name, None) => servers.is_whole &= !is_foreign(name, host),
        }
    }
}
