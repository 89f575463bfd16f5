//! Reading one card.

use schemars::{Schema, json_schema};

use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::names::RoleId;
use crate::base::source::{Encoding, Located, Source};
use crate::base::text::kebab_case;
use crate::formats::{FileKind, Input, Reading, Skip, SkipKind};
use crate::role::spec::{RoleSpec, RouteRequest, Text, ToolRequest};
use crate::syntax::{Document, Value};

pub const KEYS: [&str; 7] =
    ["name", "description", "provider", "model", "reasoning_effort", "reasoningEffort", "disabled"];

pub fn read(input: &Input<'_>, diagnostics: &mut Vec<Diagnostic>) -> Reading {
    let Input { file, is_users_own, source, document } = *input;
    if file.is_readme() && document.get("name").is_none() && document.get("description").is_none() {
        return Reading::without_role(FileKind::NotARole("it is a README"));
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

    let path = file.name.strip_suffix(".md").unwrap_or(&file.name);
    let declared = name.filter(|_| is_users_own && description.is_some()).map(|name| kebab_case(name.value));
    let by_path = || path.strip_suffix(".agent").filter(|_| !is_users_own).unwrap_or(path).to_owned();
    let owned = |text: Option<Located<&str>>| text.map(|text| Located::new(text.value.to_owned(), text.span));
    let pair = RouteRequest::ExactPair { provider: owned(provider), model: owned(model) };
    let spec = RoleSpec {
        id: RoleId::new(declared.filter(|name| !name.is_empty()).unwrap_or_else(by_path)),
        anchor: document.fence.is_some().then(|| document.opening()),
        description: description.map(|text| Located::new(Text::read_from(source, &text.span, text.value), text.span)),
        route: if is_route_readable { pair } else { RouteRequest::Unreadable },
        effort: owned(effort.or(camel_effort)),
        tools: ToolRequest::ParentPreset,
        is_disabled,
        persona: Text::InFile(document.persona_span(source)),
    };
    let reading =
        Reading { skip: misread(source, document, is_disabled).map(Box::new), ..Reading::of_role(spec, diagnostics) };
    // The host would serve a card that was meant to be off.
    let is_wider = reading.skip_kind() == Some(SkipKind::Misread { hides_disabled: true });
    Reading { kind: if is_wider { FileKind::Broken } else { reading.kind }, ..reading }
}

/// Why the host takes the frontmatter for persona text, if it does.
fn misread(source: &Source, document: &Document, is_disabled: bool) -> Option<Skip> {
    let (reason, fix, hides_disabled) = if matches!(source.encoding, Encoding::Utf16Le | Encoding::Utf16Be) {
        ("is saved as UTF-16", Some(Fix::resave()), is_disabled)
    } else if document.fence.is_some() {
        document.fence_damage(source).map(|(reason, fix)| (reason, Some(fix), is_disabled))?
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
    Some(Skip { kind: SkipKind::Misread { hides_disabled }, reason, help: None, fix })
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
