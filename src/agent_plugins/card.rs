//! Reading one card.

use schemars::{Schema, json_schema};

use super::catalog::{LONGEST_DESCRIPTION, units};
use super::names::kebab_case;
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Encoding, Located, Source, Span};
use crate::base::splice::Splice;
use crate::base::text::{collapse_white_space, nearest, quoted};
use crate::compile::load::Reading;
use crate::syntax::keys::{Restriction, restriction};
use crate::syntax::{Document, Value};

pub const KEYS: [&str; 7] =
    ["name", "description", "provider", "model", "reasoning_effort", "reasoningEffort", "disabled"];

#[derive(Debug)]
pub struct Card {
    /// Its name when no other card claims it.
    pub base: String,
    pub description: Option<String>,
    pub provider: Option<Located<String>>,
    pub model: Option<Located<String>>,
    pub effort: Option<Located<String>>,
    /// False when a fault hides what route was meant.
    pub is_route_readable: bool,
    pub is_disabled: bool,
    pub persona: Span,
    pub anchor: Option<Span>,
}

pub fn read(reading: Reading<'_>) -> Option<Box<Card>> {
    let Reading { root, file, source, document, diagnostics, keeps_text } = reading;
    if file.is_readme() && document.get("name").is_none() && document.get("description").is_none() {
        diagnostics.clear();
        return None;
    }
    if document.is_complete && source.text.trim_start().is_empty() {
        diagnostics.push(codes::EMPTY_CARD.says("this card is empty"));
    }
    let mut is_route_readable = document.is_complete;
    let mut text = |key: &str| {
        let entry = document.get(key)?;
        let text = entry.node.text().map(str::trim).filter(|text| !text.is_empty());
        if text.is_none() {
            diagnostics.extend(entry.not_text(source));
            is_route_readable &= ["name", "description"].contains(&key);
        }
        Some(Located::new(text?, entry.value_span()))
    };
    let [name, description, provider, model, effort, camel_effort] =
        ["name", "description", "provider", "model", "reasoning_effort", "reasoningEffort"].map(&mut text);
    if let Some((_, other)) =
        effort.as_ref().zip(camel_effort.as_ref()).filter(|(effort, other)| effort.value != other.value)
    {
        diagnostics
            .push(codes::CONFLICTING_KEYS.at(other.span.clone(), "`reasoningEffort` differs from `reasoning_effort`"));
    }
    let is_disabled = document.get("disabled").is_some_and(|entry| match entry.node.value {
        Value::Bool(value) => value,
        _ => {
            diagnostics.extend(entry.not_boolean(source, document));
            false
        }
    });
    diagnostics.extend(misread(source, document, is_disabled));
    diagnostics.extend(description.as_ref().and_then(description_cut));
    check_other_keys(document, diagnostics);

    let path = file.name.strip_suffix(".md").unwrap_or(&file.name);
    let declared = name.filter(|_| root.origin.is_user && description.is_some()).map(|name| kebab_case(name.value));
    let by_path = || path.strip_suffix(".agent").filter(|_| !root.origin.is_user).unwrap_or(path).to_owned();
    let owned = |text: Option<Located<&str>>| text.map(|text| Located::new(text.value.to_owned(), text.span));
    Some(Box::new(Card {
        base: declared.filter(|name| !name.is_empty()).unwrap_or_else(by_path),
        description: description.filter(|_| keeps_text).map(|text| text.value.to_owned()),
        provider: owned(provider),
        model: owned(model),
        effort: owned(effort.or(camel_effort)),
        is_route_readable,
        is_disabled,
        persona: document.persona_span(source),
        anchor: document.fence.is_some().then(|| document.opening()),
    }))
}

/// Frontmatter that the host takes for persona text. That widens when it says `disabled: true`.
fn misread(source: &Source, document: &Document, is_disabled: bool) -> Option<Diagnostic> {
    let (reason, splice, is_disabled) = if matches!(source.encoding, Encoding::Utf16Le | Encoding::Utf16Be) {
        ("is saved as UTF-16", Some(Splice::resave()), is_disabled)
    } else if document.fence.is_some() {
        document.fence_damage(source).map(|(reason, splice)| (reason, Some(splice), is_disabled))?
    } else {
        // An example in a code block is not the card's own frontmatter.
        let prose_end = source.text.find("```").unwrap_or(source.text.len());
        let lines: Vec<_> = document.loose_declarations(source).take_while(|line| line.key.start < prose_end).collect();
        let value =
            |key| lines.iter().find(|line| source.slice(&line.key) == key).map(|line| source.slice(&line.value));
        let is_disabled = value("disabled").is_some_and(|value| value.to_lowercase().starts_with("true"));
        (is_disabled || value("name").and(value("description")).is_some()).then_some((
            "has fields, but does not start with a `---` line",
            None,
            is_disabled,
        ))?
    };
    let fault = if is_disabled {
        codes::SKIPPED_OVERRIDE.at(0..0, format!("this card {reason}, so the host does not see `disabled: true`"))
    } else {
        codes::MISREAD_CARD.at(0..0, format!("this card {reason}"))
    };
    Some(fault.fix(splice.map(|splice| Fix::safe("save it as the host reads it", splice))))
}

fn description_cut(description: &Located<&str>) -> Option<Diagnostic> {
    let length =
        (description.value.len() > LONGEST_DESCRIPTION).then(|| units(&collapse_white_space(description.value)))?;
    let message =
        || format!("the description is {length} UTF-16 units long, and the catalog shows {LONGEST_DESCRIPTION}");
    (length > LONGEST_DESCRIPTION).then(|| codes::DESCRIPTION_CUT.at(description.span.clone(), message()))
}

/// Other keys are the author's own, unless they look as if they did something.
fn check_other_keys(document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    for entry in document.entries.iter().filter(|entry| !KEYS.contains(&entry.key.as_str())) {
        let (key, span) = (entry.key.as_str(), entry.key_span.clone());
        let rename = |meant: &str| {
            document.get(meant).is_none().then(|| Fix::risky(format!("rename it to `{meant}`"), entry.renamed(meant)))
        };
        let unknown = |meant| {
            codes::UNKNOWN_KEY
                .at(span.clone(), format!("unknown key {}", quoted(key)))
                .suggest(Some(meant))
                .fix(rename(meant))
        };
        diagnostics.extend(match restriction(key) {
            _ if key == "effort" => Some(
                codes::EFFORT_KEY_UNREAD
                    .at(span.clone(), "`effort` has no effect on a card")
                    .fix(rename("reasoning_effort")),
            ),
            Some(Restriction::Mode)
                if entry.node.spelling().is_some_and(|mode| crate::syntax::keys::mode_can_write(&mode)) =>
            {
                None
            }
            Some(Restriction::Only | Restriction::Except | Restriction::Mode) => {
                Some(codes::TOOLS_NOT_APPLIED.at(
                    span.clone(),
                    format!("{} has no effect: the child gets all of its parent's tools", quoted(key)),
                ))
            }
            Some(Restriction::Off) => Some(unknown("disabled").fix(None)),
            // Short keys are a letter away from many words, such as `mode` and `game`.
            None => nearest(key, KEYS)
                .filter(|meant| {
                    key.len() >= meant.len() && key.starts_with(meant.get(..1).unwrap_or_default())
                        || meant.len() > 5
                        || key.eq_ignore_ascii_case(meant)
                })
                .map(unknown),
        });
    }
}

pub fn schema() -> Schema {
    let text = |description| json_schema!({"description": description, "type": "string", "pattern": "\\S"});
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "agent-plugins frontmatter",
        "type": "object",
        "properties": {
            "name": text("The card's title. A user's own card is called by it."),
            "description": text("What the catalog says of the role."),
            "provider": text("Selects a route, together with `model`."),
            "model": text("Selects a route, together with `provider`, or is `inherit`."),
            "reasoning_effort": text("A level that the model offers. It is never clamped."),
            "reasoningEffort": text("An alias of `reasoning_effort`."),
            "disabled": {"description": "Switches the card off.", "type": "boolean"},
            "tools": {"description": "Kept, and not applied."},
            "disallowedTools": {"description": "Kept, and not applied."},
        },
    })
}
