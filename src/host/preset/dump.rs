//! What the host rows of a dump or a patch say about the host.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::file::{PresetFile, PresetForm, id, name};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::host::{BackgroundMode, Host, Model, RUN_CODE, Route};
use crate::syntax::{Node, Value};

const PLUGIN: &str = "dsh-roles-zeta";
const BUILT_IN_PROVIDER: &str = "deepseek-official";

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
    pub fn lacks_plugin(&self) -> bool {
        self.form == PresetForm::Dump && !self.host_rows.iter().any(|row| name(row) == Some(PLUGIN))
    }

    pub fn plugin_setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Diagnostic> {
        let config = self.host_rows.iter().rfind(|row| is_plugin(row)).and_then(|row| row.get("config"));
        config.map_or(Ok(None), |config| setting(config, key)).map_err(|error| error.in_file(&self.source))
    }

    pub fn configure(&self, host: &mut Host) -> Result<(), Diagnostic> {
        self.host_rows.iter().try_for_each(|row| configure(row, host)).map_err(|error| error.in_file(&self.source))
    }
}

/// A patch names the row by its id alone.
pub(super) fn is_plugin(row: &Node) -> bool {
    name(row).map_or(id(row) == Some("roles-zeta"), |name| name == PLUGIN)
}

fn configure(row: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    let empty = Node::new(Value::Null, row.span.clone());
    let config = row.get("config").unwrap_or(&empty);
    if let Some(plugin) = name(row).and_then(|name| host.plugins.get(name)).cloned() {
        let config = config.to_json();
        let delegating = plugin.delegation_tools(&config);
        for (name, default) in plugin.renamed(&config) {
            host.classify_like(&name, host.abilities_of(&default));
        }
        plugin.registered(&config).iter().for_each(|tool| host.add_host_tool(tool, delegating.contains(tool)));
    }
    let read = match (name(row), id(row)) {
        _ if is_plugin(row) => plugin_settings,
        (_, Some("subagent-model-selection-settings")) => allowed_list,
        (Some("@deepseek-ai/dsh-llm-pi-ai"), _) | (_, Some("llm-pi-ai")) => providers,
        (Some("@deepseek-ai/dsh-llm-deepseek"), _) | (_, Some("llm-deepseek")) => built_in_provider,
        (Some("@deepseek-ai/dsh-tools"), _) => tool_mode,
        (Some("@deepseek-ai/dsh-subagent"), _) | (None, Some("subagent")) => subagent_depth,
        _ => return Ok(()),
    };
    match config.value {
        Value::Map(_) | Value::Null => read(config, host),
        _ => Err(unreadable("config", config)),
    }
}

/// The message leaves out the value, which may be a secret.
fn unreadable(key: &str, node: &Node) -> Diagnostic {
    codes::INVALID_PRESET
        .at(node.span.clone(), format!("cannot read the host setting `{key}`, which is {}", node.kind()))
        .help("rolec evaluates no `!!js`, and will not guess a setting: write out its value in a copy of the dump")
}

fn setting<T: DeserializeOwned>(config: &Node, key: &str) -> Result<Option<T>, Diagnostic> {
    let Some(node) = config.get(key) else { return Ok(None) };
    serde_json::from_value(node.to_json()).map_err(|_| unreadable(key, node))
}

fn assign<T: DeserializeOwned>(config: &Node, key: &str, target: &mut T) -> Result<(), Diagnostic> {
    if let Some(value) = setting(config, key)? {
        *target = value;
    }
    Ok(())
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
    host.subagent_depth = setting(config, "maxDepth")?.or(host.subagent_depth);
    Ok(())
}

fn model_id(model: &Node) -> Result<String, Diagnostic> {
    setting(model, "id")?.ok_or_else(|| unreadable("models", model))
}

fn providers(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    for provider in config.get("providers").map(Node::entries).unwrap_or_default() {
        let models = provider.node.get("models").map(Node::items).unwrap_or_default();
        if models.is_empty() {
            host.open_providers.insert(provider.key.clone());
        }
        for model in models {
            let levels = model.get("reasoningEfforts").map(Node::entries).unwrap_or_default();
            let efforts = levels.iter().map(|level| level.key.clone()).collect();
            host.describe(Model {
                provider: provider.key.clone(),
                model: model_id(model)?,
                efforts,
                default_effort: None,
            });
        }
    }
    Ok(())
}

fn built_in_provider(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    let Some(stock) = host.models.iter().find(|model| model.provider == BUILT_IN_PROVIDER).cloned() else {
        return Ok(());
    };
    if let Some(Value::List(models)) = config.get("models").map(|node| &node.value) {
        host.models.retain(|model| model.provider != BUILT_IN_PROVIDER);
        for model in models {
            host.describe(Model { model: model_id(model)?, ..stock.clone() });
        }
    }
    let default_effort: Option<String> = setting(config, "reasoningEffort")?;
    let never_thinks = setting::<String>(config, "thinking")?.as_deref() == Some("disabled");
    for model in host.models.iter_mut().filter(|model| model.provider == BUILT_IN_PROVIDER) {
        if never_thinks {
            (model.efforts, model.default_effort) = (vec!["off".to_owned()], Some("off".to_owned()));
        } else if default_effort.is_some() {
            model.default_effort.clone_from(&default_effort);
        }
    }
    Ok(())
}

/// Stock dsh takes this from an environment variable that is normally unset, so only a literal counts.
fn tool_mode(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    if config.get("mode").and_then(Node::text).is_some_and(|mode| mode != "native") {
        host.add_host_tool(RUN_CODE, false);
    }
    Ok(())
}
