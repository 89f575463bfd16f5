//! Faults in an entry's value that every format reports alike, with their fixes.

use super::document::Document;
use super::node::{Entry, Node, Value};
use super::quote;
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Source, Span};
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
                    .fix(Fix::always_safe("quote it", splice))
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
            let fix = if (self.key.as_str(), value) == ("disabled", "true") { Fix::always_safe } else { Fix::safe };
            fix(format!("write `{value}`"), Splice::set_key(source, document, &self.key, Some(value)))
        });
        let fault = codes::WRONG_TYPE
            .at(self.value_span(), format!("{} is {}, not a boolean", quoted(&self.key), self.node.kind()));
        (!self.node.is_unreadable()).then(|| fault.help("write `true` or `false`").fix(fix))
    }

    /// An unsafe fix that gives the entry another key, unless the file has that key already.
    pub fn rename_fix(&self, key: &str, document: &Document) -> Option<Fix> {
        let splice = Splice::replace(self.key_span.clone(), key).changing(&self.key).changing(key);
        document.get(key).is_none().then(|| Fix::risky(format!("rename it to `{key}`"), splice))
    }
}

impl Node {
    /// A text as it stands in the file, without its quotes.
    pub fn inner_span(&self, source: &Source) -> Span {
        let written = source.slice(&self.span);
        let is_quoted_by =
            |quotes: &&str| !self.is_plain && written.strip_prefix(quotes).is_some_and(|rest| rest.ends_with(quotes));
        let width = ["\"\"\"", "'''", "\"", "'"].into_iter().find(is_quoted_by).map_or(0, str::len);
        self.span.start + width..self.span.end - width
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
