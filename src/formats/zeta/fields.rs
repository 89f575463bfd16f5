//! Reading the frontmatter fields of a zeta role.

use heck::ToKebabCase;
use schemars::{Schema, json_schema};

use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::names::{RoleId, ToolName};
use crate::base::source::{Located, Source};
use crate::base::splice::Splice;
use crate::base::text::quoted;
use crate::formats::scan::values;
use crate::host::{Host, Route};
use crate::role::spec::RouteRequest;
use crate::syntax::declaration::role_id;
use crate::syntax::tool_names::is_tool;
use crate::syntax::{Document, Entry, Node, Value, quote};

/// The fields, then their aliases.
pub const KEYS: [&str; 11] = [
    "id",
    "when",
    "route",
    "effort",
    "allow",
    "delegation",
    "disabled",
    "description",
    "model",
    "reasoningEffort",
    "model_reasoning_effort",
];

/// A field, then its aliases.
pub const WHEN: &[&str] = &["when", "description"];
pub const ROUTE: &[&str] = &["route", "model"];
pub const EFFORT: &[&str] = &["effort", "reasoningEffort", "model_reasoning_effort"];

pub struct Fields<'a> {
    pub source: &'a Source,
    pub document: &'a Document,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

/// A field whose fault has been reported.
struct Faulty;

impl Fields<'_> {
    /// The text of the first of `keys` that has any.
    fn text(&mut self, keys: &[&str]) -> Result<Option<Located<String>>, Faulty> {
        let is_absent = |entry: &Entry| match &entry.node.value {
            Value::Null => true,
            Value::Text(text) => text.trim().is_empty(),
            Value::Map(_) => entry.key == "model",
            _ => false,
        };
        let mut present = keys.iter().filter_map(|key| self.document.get(key)).filter(|entry| !is_absent(entry));
        let Some(entry) = present.next() else { return Ok(None) };
        let Some(text) = entry.node.text().map(str::trim) else {
            self.diagnostics.extend(entry.not_text(self.source));
            return Err(Faulty);
        };
        for alias in present.filter(|alias| alias.node.text().is_none_or(|other| other.trim() != text)) {
            let message = format!("{} differs from {}, which wins", quoted(&alias.key), quoted(&entry.key));
            self.diagnostics.push(codes::SHADOWED_KEY.at(alias.key_span.clone(), message));
        }
        Ok(Some(Located::new(text.to_owned(), entry.value_span())))
    }

    fn required(&mut self, keys: &[&str], fix: impl FnOnce() -> Option<Fix>) -> Option<Located<String>> {
        let (text, key) = (self.text(keys).ok()?, keys.first()?);
        if text.is_none() && self.document.is_complete {
            let span = self.document.get(key).map_or_else(|| self.document.opening(), Entry::span);
            let help = if *key == "id" {
                "add `id: NAME`, which calls go by"
            } else {
                "add `when: TEXT`, one line on when to use the role"
            };
            self.diagnostics
                .push(codes::MISSING_FIELD.at(span, format!("the role has no `{key}`")).help(help).fix(fix()));
        }
        text
    }

    pub fn id(&mut self, from_file_name: Option<&str>) -> Option<Located<RoleId>> {
        let (source, document) = (self.source, self.document);
        let set_id = |id: &str| Splice::set_key(source, document, "id", Some(&quote::scalar(id)));
        // With a misspelled `id` in the file, its value is what was meant, and not the file's name.
        let is_misspelled =
            || document.entries.iter().any(|entry| entry.key != "id" && entry.key.eq_ignore_ascii_case("id"));
        let from_name =
            || Some(Fix::safe("take the id from the file name", set_id(from_file_name.filter(|_| !is_misspelled())?)));
        let written = self.required(&["id"], from_name)?;
        let id = role_id(&written.value);
        if id.is_none() {
            let fix = role_id(&written.value.to_kebab_case())
                .map(|id| Fix::risky(format!("change the id to {}", quoted(&id)), set_id(&id)));
            let message = format!("{} is not a valid id", quoted(&written.value));
            self.diagnostics.push(codes::INVALID_ID.at(written.span.clone(), message).fix(fix));
        }
        Some(Located::new(id?, written.span))
    }

    pub fn when(&mut self) -> Option<Located<String>> {
        let mut when = self.required(WHEN, || None)?;
        if when.value.contains(['\n', '\r']) {
            let lines = when.value.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
            when.value = lines.collect::<Vec<_>>().join(" ");
            let key = if self.document.get("when").is_some_and(|entry| entry.value_span() == when.span) {
                "when"
            } else {
                "description"
            };
            let splice = Splice::set_key(self.source, self.document, key, Some(&quote::scalar(&when.value)));
            let warning = codes::MULTILINE_WHEN.at(when.span.clone(), format!("`{key}` has more than one line"));
            self.diagnostics.push(warning.fix(Fix::safe("join the lines", splice)));
        }
        Some(when)
    }

    pub fn route(&mut self) -> RouteRequest {
        let name = self.text(ROUTE);
        let inline =
            self.document.get("model").filter(|entry| matches!(entry.node.value, Value::Map(_))).map(|entry| {
                let part =
                    |key| entry.node.get(key).and_then(Node::text).map(str::trim).filter(|text| !text.is_empty());
                let route = part("provider").zip(part("model")).map(|(provider, model)| Route::new(provider, model));
                route.map(|route| Located::new(route, entry.value_span())).ok_or_else(|| {
                    let fault = codes::WRONG_TYPE
                        .at(entry.value_span(), "an inline `model` needs a `provider` and a `model`, both text");
                    self.diagnostics.push(fault.help("write `model: {provider: NAME, model: NAME}`"));
                })
            });
        match (name, inline.transpose()) {
            (Ok(name), Ok(inline)) if self.document.is_complete => {
                RouteRequest::ByName { name, inline: inline.map(Box::new) }
            }
            _ => RouteRequest::Unreadable,
        }
    }

    pub fn effort(&mut self) -> Option<Located<String>> {
        self.text(EFFORT).ok()?
    }

    /// Absent is false. A value that is neither true nor false is `None`.
    pub fn flag(&mut self, key: &str) -> Option<bool> {
        let Some(entry) = self.document.get(key) else { return Some(false) };
        match &entry.node.value {
            Value::Bool(value) => Some(*value),
            Value::Text(text) if text == "true" || text == "false" => Some(text == "true"),
            _ => {
                self.diagnostics.extend(entry.not_boolean(self.source, self.document));
                None
            }
        }
    }

    pub fn allow(&mut self) -> Option<Located<Vec<Located<ToolName>>>> {
        let entry = self.document.get("allow").filter(|entry| !entry.node.is_unreadable())?;
        let Value::List(items) = &entry.node.value else {
            let fix = entry.node.text().and_then(|text| self.as_list(text));
            let fault =
                codes::WRONG_TYPE.at(entry.value_span(), format!("`allow` is {}, not a list", entry.node.kind()));
            self.diagnostics.push(fault.help("write `allow: [read, grep]`, or `allow: []` for no tools").fix(fix));
            return None;
        };
        let mut names = Vec::with_capacity(items.len());
        for item in items {
            match item.text().map(str::trim) {
                Some("") => {}
                Some(name) => names.push(Located::new(ToolName::new(name), item.span.clone())),
                None => self.diagnostics.push(
                    codes::WRONG_TYPE
                        .at(item.span.clone(), format!("an item of `allow` is {}, not a tool's name", item.kind())),
                ),
            }
        }
        Some(Located::new(names, entry.value_span()))
    }

    /// The fix for `allow: read, grep`. There is none for `all but bash`, which must not become a grant of `bash`.
    fn as_list(&self, text: &str) -> Option<Fix> {
        let names = values::names(text).filter(|names| !names.is_empty())?;
        let has_commas = names.iter().eq(text.split(',').map(str::trim).filter(|name| !name.is_empty()));
        // In `read, except, bash`, a word that is no tool may qualify the others.
        let host = Host::default_data();
        let is_known = |name: &String| is_tool(name) || host.is_classified(name) || *name == host.tool_name;
        let list = quote::list(names.iter().filter(|_| text != "none"));
        Some(
            Fix::safe("make it a list", Splice::set_key(self.source, self.document, "allow", Some(&list)))
                .only_safe_if(has_commas && (text == "none" || names.iter().all(is_known))),
        )
    }
}

pub fn schema() -> Schema {
    let flag = |description| json_schema!({"description": description, "enum": [true, false, "true", "false"]});
    let text = |description| json_schema!({"description": description, "type": "string"});
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "zeta frontmatter",
        "type": "object",
        "required": ["id"],
        "properties": {
            "id": {"description": "The name that calls go by. `_` is `-`.", "type": "string", "pattern": "^[A-Za-z0-9][A-Za-z0-9_-]*$"},
            "when": text("One line on when to use the role. Required, except in a stub."),
            "route": text("An alias, a model id or `provider/model`."),
            "effort": text("off, minimal, low, medium, high, xhigh or max, clamped to what the route offers."),
            "allow": {"description": "The only tools that the child gets.", "type": "array", "items": {"type": "string"}},
            "delegation": flag("Keeps the delegation tools in a role without `allow`."),
            "disabled": flag("Removes the role with this id."),
            "description": text("An alias of `when`."),
            "model": {
                "description": "An alias of `route`, or an inline model.",
                "type": ["string", "object"],
                "required": ["provider", "model"],
                "properties": {"provider": {"type": "string"}, "model": {"type": "string"}},
                "additionalProperties": false,
            },
            "reasoningEffort": text("An alias of `effort`."),
            "model_reasoning_effort": text("An alias of `effort`."),
        },
        "additionalProperties": false,
    })
}
