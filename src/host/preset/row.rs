//! One row of a parent preset, as a host reads it.

use serde_json::{Map, Value as Json};

use super::children::PresetChoice;
use crate::host::{Host, Platform, RUN_CODE};
use crate::syntax::Node;
use crate::syntax::declaration::PlatformGuard;

pub const PERSONA: &str = "@deepseek-ai/dsh-persona";
pub const MCP_CLIENT: &str = "@deepseek-ai/dsh-mcp-client";
pub const SUBAGENT: &str = "@deepseek-ai/dsh-tool-subagent";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Persona,
    Group,
    /// It stands for rows that rolec cannot read.
    Opaque,
    Tool {
        is_delegation: bool,
    },
    Infrastructure,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// Its index at each depth.
    pub path: Vec<usize>,
    pub id: Option<String>,
    pub name: String,
    /// The row as written.
    pub fields: Map<String, Json>,
    pub kind: RowKind,
    /// Indices into the parent's rows.
    pub children: Vec<usize>,
    /// What it registers when it is enabled.
    pub tools: Vec<String>,
    pub delegation_tools: Vec<String>,
    preset_choice: Option<PresetChoice>,
    /// It brings `run_code`, or chooses whether tools are presented through it.
    pub sets_tools_mode: bool,
    /// Neither it nor a group around it is certainly disabled.
    pub is_enabled: bool,
    /// It or a group around it is on for some platforms only.
    pub is_platform_bound: bool,
    /// It or a group around it is disabled by an expression that rolec does not understand.
    pub is_conditional: bool,
}

impl Row {
    pub(super) fn read(written: &Json, path: Vec<usize>, group: Option<&Self>, host: &Host) -> Option<Self> {
        let fields = written.as_object()?.clone();
        let name = fields.get("name")?.as_str()?.to_owned();
        let field = |key| fields.get(key).unwrap_or(&Json::Null);
        let (config, plugin) = (field("config"), host.plugins.get(&name));
        let kind = match name.as_str() {
            PERSONA => RowKind::Persona,
            "cordis:include" | "@deepseek-ai/cordis-plugin-include" => RowKind::Opaque,
            "cordis:group" | "@deepseek-ai/cordis-plugin-group" if config.is_object() => RowKind::Opaque,
            "cordis:group" | "@deepseek-ai/cordis-plugin-group" => RowKind::Group,
            _ if host.infrastructure.contains(&name) => RowKind::Infrastructure,
            _ => plugin.map_or(RowKind::Unknown, |plugin| RowKind::Tool { is_delegation: plugin.delegation }),
        };
        Some(Self {
            id: field("id").as_str().map(str::to_owned),
            tools: plugin.map(|plugin| plugin.registered(config)).unwrap_or_default(),
            delegation_tools: plugin.map(|plugin| plugin.delegation_tools(config)).unwrap_or_default(),
            preset_choice: PresetChoice::read(config, plugin.is_some_and(|plugin| plugin.delegation)),
            sets_tools_mode: plugin.is_some_and(|plugin| plugin.default_names().any(|tool| tool == RUN_CODE)),
            is_enabled: group.is_none_or(|group| group.is_enabled) && !is_disabled(field("disabled"), host.platform),
            is_platform_bound: group.is_some_and(|group| group.is_platform_bound) || guard(field("disabled")).is_some(),
            is_conditional: group.is_some_and(|group| group.is_conditional)
                || Node::js_expression(field("disabled")).is_some() && guard(field("disabled")).is_none(),
            children: Vec::new(),
            path,
            name,
            kind,
            fields,
        })
    }

    pub fn config(&self) -> &Json {
        self.fields.get("config").unwrap_or(&Json::Null)
    }

    /// Whether it may let a call choose its child's model. Such a row registers its tools for each agent.
    pub fn has_model_selection(&self) -> bool {
        self.config().get("modelSelectionSettings").is_some_and(|value| value != false)
    }

    pub fn may_register_anything(&self) -> bool {
        self.is_enabled && matches!(self.kind, RowKind::Unknown | RowKind::Opaque)
    }

    /// An MCP server's tools are unknown too, but their names all start with `mcp__`.
    pub fn may_register_any_name(&self) -> bool {
        self.may_register_anything() && self.name != MCP_CLIENT
    }

    /// Its id, or its name when it has none.
    pub fn label(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.name)
    }

    /// What it adds to an agent's tools.
    pub fn offered(&self) -> &[String] {
        if self.is_enabled { &self.tools } else { &[] }
    }

    /// The presets that it puts its children on, when it is enabled and names any.
    pub fn preset_choice(&self) -> Option<&PresetChoice> {
        self.preset_choice.as_ref().filter(|_| self.is_enabled)
    }

    /// The tools through which it could start a child, when their names are known.
    pub fn starting_tools(&self) -> Option<&[String]> {
        let is_computed = |value| Node::js_expression(value).is_some();
        let is_named = !is_computed(self.config()) && !self.config().get("toolName").is_some_and(is_computed);
        [&self.delegation_tools, &self.tools].into_iter().find(|tools| is_named && !tools.is_empty()).map(Vec::as_slice)
    }

    /// Its own `disabled` is true, or is an expression that could be.
    pub fn may_be_disabled(&self) -> bool {
        self.fields.get("disabled").is_some_and(is_truthy)
    }
}

fn guard(value: &Json) -> Option<PlatformGuard<'_>> {
    PlatformGuard::parse(Node::js_expression(value)?)
}

fn is_truthy(value: &Json) -> bool {
    !(value.is_null() || value == false || value == "" || value.as_f64() == Some(0.0))
}

/// Whether a `disabled` value certainly disables. An expression that rolec cannot settle does not.
pub(super) fn is_disabled(value: &Json, platform: Option<Platform>) -> bool {
    if Node::js_expression(value).is_none() {
        return is_truthy(value);
    }
    guard(value).zip(platform).is_some_and(|(guard, platform)| guard.holds_on(platform.name()))
}
