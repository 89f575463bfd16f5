//! The models that the provider rows of a dump or a patch give a host.

use super::file::{PresetFile, id, name};
use super::form::PresetForm;
use super::setting::{config_of, setting, unreadable};
use crate::base::diagnostic::Diagnostic;
use crate::host::pi_ai::Library;
use crate::host::{Host, Model};
use crate::syntax::declaration::effort_level;
use crate::syntax::{Node, Value};

const API_KEY_PROVIDER: &str = "deepseek-official";
const ACCOUNT_PROVIDER: &str = "deepseek-account";
const AGENT_LOOP: &str = "@deepseek-ai/dsh-agent-loop";

#[derive(Clone, Copy)]
enum ProviderRow {
    DeepSeek(&'static str),
    PiAi,
}

impl ProviderRow {
    fn of(row: &Node) -> Option<Self> {
        match (name(row), id(row)) {
            (Some("@deepseek-ai/dsh-llm-deepseek-api-key" | "@deepseek-ai/dsh-llm-deepseek"), _)
            | (None, Some("llm-deepseek")) => Some(Self::DeepSeek(API_KEY_PROVIDER)),
            (Some("@deepseek-ai/dsh-llm-deepseek-account"), _) | (None, Some("llm-deepseek-account")) => {
                Some(Self::DeepSeek(ACCOUNT_PROVIDER))
            }
            (Some("@deepseek-ai/dsh-llm-pi-ai"), _) | (None, Some("llm-pi-ai")) => Some(Self::PiAi),
            _ => None,
        }
    }
}

impl PresetFile {
    pub(super) fn configure_providers(&self, host: &mut Host) -> Result<(), Diagnostic> {
        let stock: Vec<_> = host.models.iter().filter(|model| model.provider == API_KEY_PROVIDER).cloned().collect();
        if self.form == PresetForm::Dump {
            host.catalog_is_whole = !self.has_foreign_row(host);
        }
        // No host runs without this row, so a dump that lacks it was cut down and proves no provider absent.
        if self.form == PresetForm::Dump && self.host_rows.iter().any(|row| name(row) == Some(AGENT_LOOP)) {
            [API_KEY_PROVIDER, ACCOUNT_PROVIDER].into_iter().for_each(|provider| host.remove_provider(provider));
        }
        for row in &self.disabled_rows {
            match ProviderRow::of(row) {
                Some(ProviderRow::DeepSeek(provider)) => host.remove_provider(provider),
                Some(ProviderRow::PiAi) => {
                    let providers = row.get("config").and_then(|config| config.get("providers"));
                    providers.into_iter().flat_map(Node::entries).for_each(|entry| host.remove_provider(&entry.key));
                }
                None => {}
            }
        }
        self.host_rows.iter().try_for_each(|row| match ProviderRow::of(row) {
            Some(ProviderRow::DeepSeek(provider)) => deepseek(provider, config_of(row)?, &stock, host),
            Some(ProviderRow::PiAi) => pi_ai(config_of(row)?, host),
            None => Ok(()),
        })
    }
}

fn model_id(model: &Node) -> Result<String, Diagnostic> {
    setting(model, "id")?.ok_or_else(|| unreadable("models", model))
}

fn is_expression(node: &Node) -> bool {
    matches!(node.value, Value::Js(_))
}

/// Both DeepSeek providers start from the `stock` models, and give each model the same levels.
fn deepseek(provider: &str, config: &Node, stock: &[Model], host: &mut Host) -> Result<(), Diagnostic> {
    let Some(first) = stock.first() else {
        host.add_provider(provider, Vec::new(), true);
        return Ok(());
    };
    let listed = config.get("models");
    let mut models = match listed.map(|node| &node.value) {
        Some(Value::List(models)) => {
            models.iter().map(|model| Ok(Model { model: model_id(model)?, ..first.clone() })).collect()
        }
        _ => Ok::<_, Diagnostic>(stock.to_vec()),
    }?;
    let default_effort: Option<String> = setting(config, "reasoningEffort")?;
    let never_thinks = setting::<String>(config, "thinking")?.as_deref() == Some("disabled");
    for model in &mut models {
        provider.clone_into(&mut model.provider);
        if never_thinks {
            (model.efforts, model.default_effort) = (vec!["off".to_owned()], Some("off".to_owned()));
        } else if default_effort.is_some() {
            model.default_effort.clone_from(&default_effort);
        }
    }
    let is_computed = listed.is_some_and(is_expression);
    host.add_provider(provider, if is_computed { Vec::new() } else { models }, is_computed);
    if provider == ACCOUNT_PROVIDER {
        host.sign_in_providers.insert(provider.to_owned());
    }
    Ok(())
}

fn pi_ai(config: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    let Some(providers) = config.get("providers") else { return Ok(()) };
    if is_expression(providers) {
        host.catalog_is_whole = false;
    }
    providers.entries().iter().try_for_each(|entry| pi_ai_provider(&entry.key, &entry.node, host))
}

/// `models` replaces the library's list, and `modelOverrides` adjusts it. What they leave out, the library supplies.
fn pi_ai_provider(provider: &str, settings: &Node, host: &mut Host) -> Result<(), Diagnostic> {
    if is_expression(settings) || settings.get("models").is_some_and(is_expression) {
        host.add_provider(provider, Vec::new(), true);
        return Ok(());
    }
    let library = Library::get();
    let supplied = library.models(provider);
    let default_effort: Option<String> = setting(settings, "reasoning")?;
    let model = |id: String, entry: Option<&Node>| {
        let efforts = match entry.map(declared_efforts).transpose()?.flatten() {
            Some(efforts) => efforts,
            None => supplied.get(id.as_str()).cloned().unwrap_or_default(),
        };
        let default_effort = default_effort.clone().filter(|level| efforts.contains(level));
        Ok(Model { provider: provider.to_owned(), model: id, efforts, default_effort, overridden: None })
    };
    let listed = settings.get("models").map(Node::items).unwrap_or_default();
    let models: Result<_, Diagnostic> = match settings.get("modelOverrides") {
        _ if !listed.is_empty() => listed.iter().map(|entry| model(model_id(entry)?, Some(entry))).collect(),
        Some(overrides) if is_expression(overrides) => Err(unreadable("modelOverrides", overrides)),
        overrides => supplied.keys().map(|&id| model(id.to_owned(), overrides.and_then(|all| all.get(id)))).collect(),
    };
    // Another release of the library may supply more.
    let is_open = listed.is_empty() && host.pi_ai_version.as_deref() != Some(library.version);
    host.add_provider(provider, models?, is_open);
    Ok(())
}

/// A model's own levels, lowest first, unless it leaves them to the library.
fn declared_efforts(model: &Node) -> Result<Option<Vec<String>>, Diagnostic> {
    if is_expression(model) {
        return Err(unreadable("modelOverrides", model));
    }
    let Some(levels) = model.get("reasoningEfforts") else { return Ok(None) };
    if is_expression(levels) {
        return Err(unreadable("reasoningEfforts", levels));
    }
    let mut efforts: Vec<_> = levels.entries().iter().map(|level| level.key.clone()).collect();
    efforts.sort_by_key(|level| effort_level(level));
    Ok(Some(efforts))
}
