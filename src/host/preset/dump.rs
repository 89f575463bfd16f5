//! What the host rows of a dump or a patch say about the host.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::DEFAULT_PARENT;
use super::file::{PresetFile, id, name};
use super::form::PresetForm;
use super::role_tools::is_rolec_module;
use super::setting::{assign, config_of, setting};
use crate::base::diagnostic::Diagnostic;
use crate::host::{BackgroundMode, Host, RUN_CODE, Route};
use crate::syntax::Node;

const PLUGIN: &str = "dsh-roles-zeta";

/// A route as dsh stores it, perhaps with more keys.
#[derive(Deserialize)]
struct StoredRoute {
    provider: String,
    model: String,
}

impl From<StoredRoute> for Route {
    fn from(StoredRoute { provider, model }: StoredRoute) -> Self {
        Self { provider, model }
    }
}

impl PresetFile {
    /// Whether it shows that the host has no enabled row of this plugin.
    pub fn is_dump_without(&self, plugin: &str) -> bool {
        self.form == PresetForm::Dump && !self.host_rows.iter().any(|row| name(row) == Some(plugin))
    }

    pub fn lacks_plugin(&self) -> bool {
        self.is_dump_without(PLUGIN)
    }

    pub fn runs_plugin(&self) -> bool {
        self.form == PresetForm::Dump && !self.lacks_plugin()
    }

    pub fn plugin_setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Diagnostic> {
        let config = self.host_rows.iter().rfind(|row| is_plugin(row)).and_then(|row| row.get("config"));
        config.map_or(Ok(None), |config| setting(config, key)).map_err(|error| error.in_file(&self.source))
    }

    /// Applies the settings and the providers. [`PresetFile::add_host_tools`] follows, once the parents are chosen.
    pub fn configure(&self, host: &mut Host) -> Result<(), Diagnostic> {
        self.forget_assumed_tools(host);
        self.apply_settings(host)?;
        self.configure_providers(host).map_err(|error| error.in_file(&self.source))
    }

    /// The allowed list in the host's own settings. It is empty when it is off.
    pub fn allowed_routes(&self) -> Result<Vec<Route>, Diagnostic> {
        let mut host = Host::default();
        self.apply_settings(&mut host).map(|()| host.allowed_routes)
    }

    fn apply_settings(&self, host: &mut Host) -> Result<(), Diagnostic> {
        self.host_rows.iter().try_for_each(|row| configure(row, host)).map_err(|error| error.in_file(&self.source))
    }

    /// The preset that new sessions start on. A patch's registry may name one that is declared elsewhere.
    pub fn default_parent(&self) -> Result<String, Diagnostic> {
        let read = |row| match setting(config_of(row)?, "selectedDefault")? {
            None => setting::<String>(config_of(row)?, "default"),
            selected => Ok(selected),
        };
        let registry = self.host_rows.iter().rfind(|row| is_registry(row));
        let named = registry
            .map_or(Ok(None), read)
            .map_err(|error| error.help("name the parent with `--parent`").in_file(&self.source))?;
        let is_here = |id: &String| self.form == PresetForm::Dump || self.presets.iter().any(|preset| preset.id == *id);
        Ok(named.filter(is_here).unwrap_or_else(|| match self.presets.as_slice() {
            [only] => only.id.clone(),
            _ => DEFAULT_PARENT.to_owned(),
        }))
    }

    pub(super) fn has_foreign_row(&self, host: &Host) -> bool {
        self.host_rows.iter().filter_map(name).any(|name| is_foreign(name, host))
    }
}

/// A patch names the row by its id alone.
pub(super) fn is_plugin(row: &Node) -> bool {
    name(row).map_or(id(row) == Some("roles-zeta"), |name| name == PLUGIN)
}

/// Whether a row may do what rolec cannot see, such as add a provider or an MCP server.
pub(super) fn is_foreign(name: &str, host: &Host) -> bool {
    let is_role_plugin = name == PLUGIN || is_rolec_module(name);
    !(name.starts_with("@deepseek-ai/dsh-")
        || name == "@deepseek-ai/cordis-plugin-timer"
        || is_role_plugin
        || host.plugins.contains_key(name))
}

fn configure(row: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    let read = match (name(row), id(row)) {
        _ if is_plugin(row) => plugin_settings,
        _ if is_allowed_list(row) => allowed_list,
        (Some("@deepseek-ai/dsh-tools"), _) | (None, Some("tools")) => tool_mode,
        (Some("@deepseek-ai/dsh-subagent"), _) | (None, Some("subagent")) => subagent_depth,
        _ => return Ok(()),
    };
    read(config_of(row)?, host)
}

fn is_allowed_list(row: &Node) -> bool {
    name(row) == Some("@deepseek-ai/dsh-tool-subagent/model-selection-settings")
        || id(row) == Some("subagent-model-selection-settings")
}

pub(super) fn is_registry(row: &Node) -> bool {
    name(row).map_or(id(row) == Some("agent-preset-registry"), |name| name == super::REGISTRY)
}

fn plugin_settings(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    let routes: BTreeMap<String, StoredRoute> = setting(config, "routes")?.unwrap_or_default();
    host.routes.extend(routes.into_iter().map(|(alias, route)| (alias, route.into())));
    assign(config, "defaultRoute", &mut host.default_route)?;
    assign(config, "toolName", &mut host.tool_name)?;
    assign(config, "maxDepth", &mut host.max_depth)?;
    assign(config, "commands", &mut host.commands)?;
    assign(config, "commandPrefix", &mut host.command_prefix)?;
    assign::<BackgroundMode>(config, "backgroundMode", &mut host.background_mode)?;
    assign(config, "enableRunInBackground", &mut host.enable_run_in_background)
}

fn allowed_list(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    if setting(config, "enabled")? == Some(true) {
        let routes: Vec<StoredRoute> = setting(config, "allowedModels")?.unwrap_or_default();
        host.allowed_routes = routes.into_iter().map(Route::from).collect();
    }
    Ok(())
}

fn subagent_depth(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    // It feeds only a note, so an expression leaves it unknown.
    host.subagent_depth = setting(config, "maxDepth").map_or(None, |depth| depth.or(host.subagent_depth));
    Ok(())
}

/// Stock dsh takes this from an environment variable that is normally unset, so only a literal counts.
fn tool_mode(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    if config.get("mode").and_then(Node::text).is_some_and(|mode| mode != "native") {
        host.add_host_tool(RUN_CODE, false);
    }
    Ok(())
}
