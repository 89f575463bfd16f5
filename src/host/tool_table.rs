//! Which tools a plugin row registers.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Ability, Host};
use crate::syntax::Node;

/// The tool that no mask holds.
pub const RUN_CODE: &str = "run_code";

/// The tool that shows the allowed list of models.
pub const MODEL_LIST_TOOL: &str = "list_subagent_models";

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plugin {
    pub tools: Vec<Tool>,
    /// Its tools start other agents, under whatever names.
    #[serde(default)]
    pub delegation: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a tool's name, or a table with `name`")]
pub enum Tool {
    Fixed(String),
    Configured(ConfiguredTool),
}

/// A tool that follows its row's config.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ConfiguredTool {
    name: String,
    /// The config key that renames it.
    name_key: Option<String>,
    /// The config key that turns it on or off.
    switch: Option<String>,
    /// Whether it is on without that key. The default is true.
    on: Option<bool>,
    /// Config values that turn it off.
    #[serde(default)]
    off_when: BTreeMap<String, String>,
    /// False for a delegation plugin's tool that starts no agent.
    delegates: Option<bool>,
    /// What the host must have for the row to register it.
    needs: Option<Need>,
}

/// Something outside a row that one of its tools depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    /// The allowed list of models is on.
    AllowedList,
    /// An MCP server is declared.
    McpServer,
    /// The plugin market's own row is on.
    PluginMarket,
}

impl Need {
    pub fn how_to_meet(self) -> &'static str {
        match self {
            Self::AllowedList => "switch on dsh's allowed list of models for subagents",
            Self::McpServer => "add an MCP server to dsh",
            Self::PluginMarket => "add the plugin market bundle to dsh",
        }
    }
}

impl Tool {
    fn default_name(&self) -> &str {
        match self {
            Self::Fixed(name) | Self::Configured(ConfiguredTool { name, .. }) => name,
        }
    }

    /// Its name under this config, unless it is certainly off.
    fn registered<'a>(&'a self, config: &'a Json) -> Option<&'a str> {
        let Self::Configured(tool) = self else { return Some(self.default_name()) };
        let setting = |key: &Option<String>| config.get(key.as_ref()?).filter(|value| !value.is_null());
        let is_on = match setting(&tool.switch) {
            Some(value) => value != false,
            None => tool.on != Some(false) || Node::js_expression(config).is_some(),
        };
        let is_excluded = tool.off_when.iter().any(|(key, value)| config.get(key).is_some_and(|set| set == value));
        (is_on && !is_excluded).then(|| setting(&tool.name_key).and_then(Json::as_str).unwrap_or(&tool.name))
    }
}

impl Plugin {
    pub fn default_names(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().map(Tool::default_name)
    }

    pub fn can_rename(&self) -> bool {
        self.tools.iter().any(|tool| matches!(tool, Tool::Configured(ConfiguredTool { name_key: Some(_), .. })))
    }

    /// The tools that this config renames, each as its new name and its default one.
    pub fn renamed(&self, config: &Json) -> Vec<(String, String)> {
        let names = self.tools.iter().filter_map(|tool| Some((tool.registered(config)?, tool.default_name())));
        names.filter(|(name, default)| name != default).map(|(name, default)| (name.into(), default.into())).collect()
    }

    pub fn registered(&self, config: &Json) -> Vec<String> {
        self.tools.iter().filter_map(|tool| tool.registered(config)).map(str::to_owned).collect()
    }

    /// Those of [`Plugin::registered`] that start another agent.
    pub fn delegation_tools(&self, config: &Json) -> Vec<String> {
        let delegates = |tool: &&Tool| !matches!(tool, Tool::Configured(ConfiguredTool { delegates: Some(false), .. }));
        let tools = self.tools.iter().filter(|_| self.delegation).filter(delegates);
        tools.filter_map(|tool| tool.registered(config)).map(str::to_owned).collect()
    }
}

impl Host {
    /// Every name that some row or installation of this host could register, and those of other releases.
    pub fn known_tools(&self) -> impl Iterator<Item = &str> {
        let in_table = self.plugins.values().flat_map(Plugin::default_names);
        let outside = self.host_tools.iter().chain(&self.optional_host_tools).chain([&self.tool_name]);
        in_table.chain(outside.chain(&self.other_release_tools).map(String::as_str))
    }

    /// Takes the tools that have this need out of their rows. They stay optional, since a user can meet it at any time.
    pub fn withhold_tools(&mut self, need: Need) {
        let has_need = |tool: &mut Tool| matches!(tool, Tool::Configured(tool) if tool.needs == Some(need));
        for tool in self.plugins.values_mut().flat_map(|plugin| plugin.tools.extract_if(.., has_need)) {
            self.optional_host_tools.insert(tool.default_name().to_owned());
            self.withheld_tools.insert(tool.default_name().to_owned(), need);
        }
    }

    pub fn add_host_tool(&mut self, tool: &str, delegates: bool) {
        self.host_tools.insert(tool.to_owned());
        if delegates || tool != self.tool_name && self.abilities_of(tool).has(Ability::Delegate) {
            self.delegation_tools.insert(tool.to_owned());
        }
    }
}
