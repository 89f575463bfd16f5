//! What the routing form does to a card.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::INHERIT;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::Source;
use crate::base::text::{quoted, quoted_list};
use crate::host::not_an_effort_level;
use crate::host::{Host, Listing, Route};
use crate::syntax::declaration::effort_level;
use crate::syntax::splice::set_keys;
use crate::syntax::{Document, quote};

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

/// Sets `provider`, `model` or `effort` by the routing rules. Any other key is content.
pub fn edit(source: &Source, owner: Owner, key: &str, value: &str) -> Result<Source, Diagnostic> {
    let key = if is_effort(key) { "effort" } else { key };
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
        "effort" => return set_keys(source, &[("reasoning_effort", written), ("reasoningEffort", None)]),
        "disabled" if ["true", "false"].contains(&value) => return set_keys(source, &[(key, Some(value.to_owned()))]),
        _ => return set_keys(source, &[(key, written)]),
    };
    // Empty frontmatter does not load, and `model: inherit` says the same.
    if changes.is_empty()
        && !document.entries.is_empty()
        && document.entries.iter().all(|entry| EFFORT_KEYS.contains(&entry.key.as_str()))
    {
        changes.push(("model", Some(INHERIT.to_owned())));
    }
    changes.extend(without_effort);
    set_keys(source, &changes)
}

/// Refuses a value that the form would not offer, where compiling the card would not show it to be wrong.
pub fn check_choice(source: &Source, key: &str, value: &str, host: &Host) -> Result<(), Diagnostic> {
    let (document, _) = Document::parse(source);
    let text = |key| document.get(key).and_then(|entry| entry.node.text());
    let providers: BTreeSet<_> = host.models.iter().map(|model| &model.provider).chain(&host.open_providers).collect();
    let refuse = |message, values| Err(codes::REFUSED_EDIT.says(message).help(format!("choose one of {values}")));
    match key {
        "provider" if host.catalog_is_whole && !providers.iter().any(|provider| *provider == value) => {
            refuse(format!("there is no provider {}", quoted(value)), quoted_list(providers))
        }
        "model" if value != INHERIT && text("provider").is_none() => {
            let help = format!("set `provider` first, to one of {}, or choose `{INHERIT}`", quoted_list(providers));
            Err(codes::REFUSED_EDIT.says("a `model` has no effect without a `provider`").help(help))
        }
        _ if is_effort(key) => match effort_choices(host, text("provider"), text("model"), None) {
            choices if choices.iter().any(|choice| choice == value) => Ok(()),
            choices if choices.len() > 1 => {
                refuse(format!("the card's route has no effort {}", quoted(value)), quoted_list(choices))
            }
            _ => effort_level(value).map(drop).ok_or_else(|| not_an_effort_level(value)),
        },
        _ => Ok(()),
    }
}

fn is_effort(key: &str) -> bool {
    key == "effort" || EFFORT_KEYS.contains(&key)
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
