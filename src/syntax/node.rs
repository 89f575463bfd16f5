//! A YAML tree with spans.

use serde_json::json;

use super::scalar;
use crate::base::source::Span;

/// The key under which dsh keeps a `!!js` expression in JSON.
const JS_KEY: &str = "__jsExpr";

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Span,
    /// A scalar without quotes, a block header or a tag.
    pub is_plain: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    /// As it was written.
    Number(String),
    Text(String),
    Js(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
    /// Its fault has been reported, and nothing more should be said of it.
    Unreadable,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Entry {
    pub fn span(&self) -> Span {
        self.key_span.start..self.node.span.end.max(self.key_span.end)
    }

    /// The value, or the key where there is no value to point at.
    pub fn value_span(&self) -> Span {
        if self.node.span.is_empty() { self.key_span.clone() } else { self.node.span.clone() }
    }
}

impl Node {
    pub fn new(value: Value, span: Span) -> Self {
        Self { value, span, is_plain: false }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.key == key).map(|entry| &entry.node)
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.value, Value::Unreadable)
    }

    /// What it is, for a message.
    pub fn kind(&self) -> &'static str {
        match &self.value {
            Value::Null | Value::Unreadable => "empty",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::Text(text) if text.trim().is_empty() => "blank",
            Value::Text(_) => "text",
            Value::Js(_) => "a `!!js` expression",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null | Value::Unreadable => serde_json::Value::Null,
            Value::Bool(value) => json!(value),
            Value::Number(text) => number(text),
            Value::Text(text) => json!(text),
            Value::Js(expression) => json!({ JS_KEY: expression }),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.node.to_json())).collect(),
        }
    }

    /// The expression that a JSON value stands for, if it came from `!!js`.
    pub fn js_expression(value: &serde_json::Value) -> Option<&str> {
        value.as_object().filter(|object| object.len() == 1)?.get(JS_KEY)?.as_str()
    }
}

fn number(text: &str) -> serde_json::Value {
    match (scalar::integer(text), scalar::float(text)) {
        (Some(integer), _) => json!(integer),
        (_, float) if float.is_finite() => json!(float),
        // JSON has no spelling for these, and null would change what the row means.
        _ => json!({ JS_KEY: scalar::printed(text) }),
    }
}
