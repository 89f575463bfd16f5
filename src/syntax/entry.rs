//! Faults in an entry's value that both dialects report alike, with their fixes.

use super::declaration::tool_list;
use super::document::Document;
use super::node::{Entry, Node, Value};
use super::quote;
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::Source;
use crate::base::splice::Splice;
use crate::base::text::quoted;

impl Entry {
    pub fn not_text(&self, source: &Source) -> Option<Diagnostic> {
        let span = self.value_span();
        let written = source.slice(&span);
        let fault = codes::WRONG_TYPE
            .at(span.clone(), format!("{} is {}, and needs text", quoted(&self.key), self.node.kind()));
        Some(match self.node.value {
            Value::Unreadable => return None,
            Value::Number(_) | Value::Bool(_) if self.node.is_plain => {
                let splice = Splice::replace(span.clone(), quote::double_quoted(written)).changing(&self.key);
                fault
                    .help(format!("write {}", quoted(&quote::double_quoted(written))))
                    .fix(Fix::safe("quote it", splice))
            }
            Value::List(_) | Value::Map(_) => {
                fault.help("write one line of text, in quotes if it starts with a bracket")
            }
            _ => fault.help("give it a value, or remove the key"),
        })
    }

    pub fn not_boolean(&self, source: &Source, document: &Document) -> Option<Diagnostic> {
        let meant = match self.node.text().map(str::to_ascii_lowercase).as_deref() {
            Some("true" | "yes" | "on") => Some("true"),
            Some("false" | "no" | "off") => Some("false"),
            _ => None,
        };
        let fix = meant.map(|value| {
            Fix::safe(format!("write `{value}`"), Splice::set_key(source, document, &self.key, Some(value)))
        });
        let fault = codes::WRONG_TYPE
            .at(self.value_span(), format!("{} is {}, not a boolean", quoted(&self.key), self.node.kind()));
        (!self.node.is_unreadable()).then(|| fault.help("write `true` or `false`").fix(fix))
    }

    pub fn renamed(&self, key: &str) -> Splice {
        Splice::replace(self.key_span.clone(), key).changing(&self.key).changing(key)
    }
}

impl Node {
    /// The tools that a list, or a comma-separated text, names. Any other value is `None`.
    pub fn tool_names(&self) -> Option<Vec<String>> {
        let texts: Vec<&str> = match &self.value {
            Value::Null => Vec::new(),
            Value::Text(text) => vec![text],
            Value::List(items) => items.iter().map(Self::text).collect::<Option<_>>()?,
            _ => return None,
        };
        // YAML splits `[Bash(ls:*, wc:*)]` at the comma, so the items are joined before they are split.
        Some(tool_list(&texts.join(", ")).map(str::to_owned).collect())
    }

    /// A scalar as it would be spelled.
    pub fn spelling(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Some(text.clone()),
            Value::Bool(value) => Some(value.to_string()),
            _ => None,
        }
    }
}
