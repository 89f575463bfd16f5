//! Whole lines that parse as real fields, in places where a host reads only text. Prose never counts.

use super::values;
use crate::base::source::{Source, Span, lines};
use crate::formats::tool_names::is_tool;
use crate::syntax::declaration::is_list_shaped;
use crate::syntax::envelope::{Line, LineKind};
use crate::syntax::keys::{self, RestrictionKey};
use crate::syntax::yaml::{self, Reader};
use crate::syntax::{Entry, Node, Value};

/// This many lines, blank ones aside, are the top of a body.
const TOP_LINES: usize = 5;
/// How far down a second `---` may be, for the lines above it to count as frontmatter that ended early.
const SECOND_FENCE_LINES: usize = 40;

/// The fields that a text of several lines has taken in.
pub fn in_text(source: &Source, node: &Node) -> Vec<Entry> {
    let span = node.inner_span(source);
    let starts_line = source.slice(&(0..node.span.start)).trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let own_lines = lines(&source.text, span.clone()).skip(usize::from(!starts_line));
    own_lines.filter_map(|line| field_on(source, line, span.end)).collect()
}

/// The fields that slipped past the closing fence.
pub fn in_body(source: &Source, body: &Span) -> Vec<Entry> {
    let filled = lines(&source.text, body.clone()).filter(|line| !source.slice(line).trim().is_empty());
    let (mut found, mut below_top) = (Vec::new(), Vec::new());
    let (mut has_markup, mut is_example) = (false, false);
    for (index, line) in filled.take(SECOND_FENCE_LINES).enumerate() {
        let text = source.slice(&line).trim();
        let is_code_fence = text.starts_with("```") || text.starts_with("~~~");
        // A code block is an example, unless it opens the body, as pasted frontmatter does.
        is_example = if is_code_fence { !is_example && index > 0 } else { is_example };
        has_markup |= is_code_fence || text.starts_with('#');
        if index >= TOP_LINES && has_markup {
            break;
        } else if text == "---" {
            found.append(&mut below_top);
        } else if !is_example {
            if index < TOP_LINES { &mut found } else { &mut below_top }.extend(field_on(source, line, body.end));
        }
    }
    found
}

/// The field that starts on this line, if its key is a real one and its value has that field's form.
fn field_on(source: &Source, line: Span, end: usize) -> Option<Entry> {
    const LONGEST_KEY: usize = 32;
    // Nearly every line is prose, and this shows it without the grammar.
    source.slice(&line).trim_start().chars().take(LONGEST_KEY).find(|letter| [':', '=', '：'].contains(letter))?;
    let LineKind::Declaration(declared) = Line::parse(&source.text, line.clone()).kind else { return None };
    let key = source.slice(&declared.key);
    let kind = keys::restriction_key(key);
    if kind.is_none() && !keys::is_routing_field(key) {
        return None;
    }
    let written = source.slice(&declared.value).split('#').next().unwrap_or_default().trim_end();
    let value = if written.is_empty() { value_below(source, line, end)? } else { Value::Text(unquoted(written)) };
    let node = Node::new(value, declared.value);
    has_form_of_field(key, kind, &node).then(|| Entry { key: key.to_owned(), key_span: declared.key, node })
}

/// A single word without its quotes, and anything longer as it stands.
fn unquoted(written: &str) -> String {
    let word = written.trim_matches(['"', '\'']);
    if word.contains(char::is_whitespace) { written } else { word }.to_owned()
}

/// Whether this reads as a setting. `kind` is `None` for a route or an effort.
fn has_form_of_field(key: &str, kind: Option<RestrictionKey>, node: &Node) -> bool {
    let is_sentence_start = key.starts_with(char::is_uppercase);
    let Some(text) = node.text() else { return !is_sentence_start };
    let is_word = !text.contains(char::is_whitespace) && !text.is_empty();
    let is_bracketed = text.starts_with('[') && text.ends_with(']');
    let names_a_tool = || values::names(text).is_some_and(|names| names.iter().any(|name| is_tool(name)));
    match kind {
        None => is_word && text.starts_with(char::is_alphanumeric) || key == "model" && text.starts_with('{'),
        // `Tools: Python, Docker` is a heading, so after a capital only a value that prose never has counts.
        Some(RestrictionKey::Only | RestrictionKey::Except) if is_sentence_start => {
            is_bracketed && (keys::slip_of_zeta_key(key).is_some() || names_a_tool())
        }
        Some(_) if is_sentence_start => ["true", "false"].contains(&text),
        Some(RestrictionKey::Only | RestrictionKey::Except) => key == "allow" || is_list_shaped(text),
        Some(RestrictionKey::Hooks) => text.starts_with('{'),
        Some(_) => is_word,
    }
}

/// The value on the lines below a key: a mapping, or else text, with the items of a list parted by commas.
fn value_below(source: &Source, key_line: Span, end: usize) -> Option<Value> {
    let indent = |text: &str| text.len() - text.trim_start().len();
    let key_indent = indent(source.slice(&key_line));
    let is_filled = |line: &Span| source.slice(line).trim_start().starts_with(|first| first != '#');
    let belongs_to_key = |line: &Span| {
        let text = source.slice(line);
        indent(text) > key_indent || ["- ", "["].iter().any(|start| text.trim_start().starts_with(start))
    };
    let below: Vec<_> =
        lines(&source.text, key_line.end..end).skip(1).filter(is_filled).take_while(belongs_to_key).collect();
    let parsed = yaml::parse(&source.text, below.first()?.start..below.last()?.end, Reader::Frontmatter);
    if let Ok(map @ Value::Map(_)) = parsed.map(|yaml| yaml.root.value) {
        return Some(map);
    }
    let item = |line| {
        let text = source.slice(line).split(" #").next().unwrap_or_default().trim().trim_end_matches(',');
        text.strip_prefix("- ").unwrap_or(text)
    };
    Some(Value::Text(below.iter().map(item).collect::<Vec<_>>().join(", ")))
}
