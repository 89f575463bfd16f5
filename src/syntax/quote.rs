//! Writing YAML that js-yaml and `yaml` both read back unchanged.

use std::fmt::Write;

use serde_json::Value as Json;

use super::layout::LONGEST_KEY;
use super::node::Node;
use crate::base::text::is_hidden;

fn needs_escape(letter: char) -> bool {
    letter.is_control() || is_hidden(letter) || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}')
}

pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' | '\n' | '\t' => quoted.extend(letter.escape_default()),
            _ if needs_escape(letter) && u32::from(letter) > 0xFFFF => {
                _ = write!(quoted, "\\U{:08x}", u32::from(letter))
            }
            _ if needs_escape(letter) => _ = write!(quoted, "\\u{:04x}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// In whichever quotes change the text least.
pub fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains(needs_escape) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        double_quoted(text)
    }
}

/// Without quotes where it is plainly text. That includes the effort `off`, since both hosts read YAML 1.2.
pub fn scalar(text: &str) -> String {
    let is_keyword =
        ["true", "false", "null", "yes", "no", "on", "y", "n"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|letter| letter.is_alphanumeric() || " -_./()".contains(letter));
    if is_plain && !is_keyword { text.to_owned() } else { quoted(text) }
}

pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| scalar(item.as_ref())).collect();
    format!("[{}]", items.join(", "))
}

/// A block-style document, with `!!js` restored.
pub fn document(value: &Json) -> String {
    let mut text = String::new();
    write_block(&mut text, value, 0);
    text
}

fn one_line(value: &Json) -> Option<String> {
    if let Some(expression) = Node::js_expression(value) {
        return Some(format!("!!js {}", double_quoted(expression)));
    }
    match value {
        Json::String(text) => Some(double_quoted(text)),
        Json::Array(items) if !items.is_empty() => None,
        Json::Object(entries) if !entries.is_empty() => None,
        _ => Some(value.to_string()),
    }
}

/// Writes from the current column, which is `depth` levels in, to the end of a line.
fn write_block(text: &mut String, value: &Json, depth: usize) {
    if let Some(line) = one_line(value) {
        return text.push_str(&(line + "\n"));
    }
    let items = value.as_array().into_iter().flatten().map(|item| (None, item));
    let entries = value.as_object().into_iter().flatten().map(|(key, item)| (Some(key), item));
    for (index, (key, item)) in items.chain(entries).enumerate() {
        let indent = "  ".repeat(if index == 0 { 0 } else { depth });
        let _ = match key.map(|key| scalar(key)) {
            None => write!(text, "{indent}- "),
            // A longer key needs a `?` before it.
            Some(key) if key.len() > LONGEST_KEY => write!(text, "{indent}? {key}\n{}: ", "  ".repeat(depth)),
            Some(key) if one_line(item).is_some() => write!(text, "{indent}{key}: "),
            Some(key) => write!(text, "{indent}{key}:\n{}", "  ".repeat(depth + 1)),
        };
        write_block(text, item, depth + 1);
    }
}
