//! What the routing form does to a card.

use schemars::JsonSchema;
use serde::Deserialize;

use super::route::INHERIT;
use crate::diagnostic::{Diagnostic, codes};
use crate::host::{Host, Listing, Route};
use crate::source::Source;
use crate::syntax::splice::set_keys;
use crate::syntax::{Document, quote};
use crate::text::quoted;

pub const AUTOMATIC: &str = "automatic";
const EFFORT_KEYS: [&str; 2] = ["reasoning_effort", "reasoningEffort"];

/// Who owns a card's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    User,
    /// A suite in the host's own checkouts, which a refresh may replace.
    Managed,
    External,
}

/// Sets `provider`, `model` or `effort` by the routing rules. Any other key is set to the YAML text `yaml`.
pub fn edit(source: &Source, owner: Owner, key: &str, value: &str, yaml: &str) -> Result<Source, Diagnostic> {
    let is_routing = ["provider", "model", "effort"].contains(&key);
    match owner {
        Owner::External => return Err(codes::REFUSED_EDIT.says("a card of an external source is read-only")),
        Owner::Managed if !is_routing => {
            let message =
                format!("a managed suite's card takes only `provider`, `model` and `effort`, not {}", quoted(key));
            return Err(codes::REFUSED_EDIT.says(message).help("copy it to `~/.agents/agents` to make it your own"));
        }
        Owner::Managed | Owner::User => {}
    }
    let (document, faults) = Document::parse(source);
    faults.into_iter().next().map_or(Ok(()), Err)?;
    let is_unchanged = document.get(key).and_then(|entry| entry.node.text()).map(str::trim) == Some(value);
    let written = Some(quote::scalar(value));
    let without_effort = EFFORT_KEYS.map(|key| (key, None));
    let mut changes = match key {
        "model" if value == INHERIT && !(is_unchanged && document.get("provider").is_none()) => {
            vec![(key, written), ("provider", None)]
        }
        "provider" | "model" if is_unchanged => return Ok(source.clone()),
        "provider" => vec![(key, written), ("model", None)],
        "model" => vec![(key, written)],
        "effort" if value == AUTOMATIC => Vec::new(),
        "effort" => return splice(source, &[("reasoning_effort", written), ("reasoningEffort", None)]),
        _ => return splice(source, &[(key, Some(yaml.to_owned()))]),
    };
    // Empty frontmatter does not load, and `model: inherit` says the same.
    if changes.is_empty()
        && !document.entries.is_empty()
        && document.entries.iter().all(|entry| EFFORT_KEYS.contains(&entry.key.as_str()))
    {
        changes.push(("model", Some(INHERIT.to_owned())));
    }
    changes.extend(without_effort);
    splice(source, &changes)
}

fn splice(source: &Source, changes: &[(&str, Option<String>)]) -> Result<Source, Diagnostic> {
    set_keys(source, changes)
        .map_err(|reason| codes::REFUSED_EDIT.says(format!("cannot edit this file safely: {reason}")))
}

/// What the effort control offers. It never guesses the levels of a route that is not exact.
pub fn effort_choices(host: &Host, provider: Option<&str>, model: Option<&str>, saved: Option<&str>) -> Vec<String> {
    let mut choices = vec![AUTOMATIC.to_owned()];
    if let Some(Listing::Known(model)) =
        provider.zip(model).map(|(provider, model)| host.listing(&Route::new(provider, model)))
    {
        choices.extend_from_slice(&model.efforts);
    }
    choices.extend(saved.filter(|saved| !choices.iter().any(|choice| choice == saved)).map(str::to_owned));
    choices
}
