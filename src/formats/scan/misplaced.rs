//! Whole lines that parse as real fields, in places where a host reads only text. Prose never counts.

use std::iter::Peekable;

use super::values;
use crate::base::source::{Source, Span, lines};
use crate::syntax::declaration::{is_heading, is_list_shaped, is_setting, tool_list, without_comment};
use crate::syntax::envelope::{Line, LineKind};
use crate::syntax::keys::{self, RestrictionKey};
use crate::syntax::tool_names::is_tool;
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
    let key_indent = indent(source.slice(&line));
    let below = lines(&source.text, line.end..end).skip(1).map(|line| source.slice(&line));
    let mut below = below.skip_while(|text| !is_filled(text)).peekable();
    let is_field = match written {
        "" => !is_heading(key) && starts_value(key, kind, key_indent, below.peek()?),
        _ => has_form_of_field(key, kind, written),
    };
    let value = is_field.then(|| value_of(written, key_indent, below))?;
    Some(Entry { key: key.to_owned(), key_span: declared.key, node: Node::new(value, declared.value) })
}

/// A single word without its quotes, and anything longer as it stands.
fn unquoted(written: &str) -> String {
    let word = written.trim_matches(['"', '\'']);
    if word.contains(char::is_whitespace) { written } else { word }.to_owned()
}

/// Whether a value on its key's line suits that key. `kind` is `None` for a route or an effort.
fn has_form_of_field(key: &str, kind: Option<RestrictionKey>, value: &str) -> bool {
    let is_word = !value.contains(char::is_whitespace);
    let names_a_tool = || values::names(value).is_some_and(|names| names.iter().any(|name| is_tool(name)));
    match kind {
        None => {
            is_word && unquoted(value).starts_with(char::is_alphanumeric) || key == "model" && value.starts_with('{')
        }
        Some(_) if key == "allow" => true,
        Some(_) if !is_setting(key, value) => false,
        // `Tools: [Python, Docker]` is a heading too.
        Some(RestrictionKey::Only | RestrictionKey::Except) => {
            !is_heading(key) || keys::slip_of_zeta_key(key).is_some() || names_a_tool()
        }
        Some(RestrictionKey::Hooks) => value.starts_with('{'),
        Some(_) => is_word,
    }
}

/// Whether the line below a bare key starts a value that suits that key.
fn starts_value(key: &str, kind: Option<RestrictionKey>, key_indent: usize, line: &str) -> bool {
    let belongs_to_key = indent(line) > key_indent || item(line).is_some();
    let text = without_comment(item(line).unwrap_or(line.trim())).trim_end();
    // A tool may be written as code, or as `server/tool`.
    let value = text.replace('`', "").replace('/', "_");
    let has_key = value.split_once(':').is_some_and(|(inner, _)| !inner.contains(' '));
    match kind {
        // An item may add a remark to a tool's name, as in `Read (files only)`.
        Some(RestrictionKey::Only | RestrictionKey::Except)
            if belongs_to_key && tool_list(&value).next().is_some_and(is_tool) =>
        {
            true
        }
        Some(RestrictionKey::Only | RestrictionKey::Except) if !belongs_to_key => {
            // A rule or a code fence has the characters of a name too.
            let is_markup = text.starts_with("---") || text.starts_with("```");
            is_list_shaped(&value) && !has_key && !is_markup
        }
        _ => belongs_to_key && (has_key && (kind.is_some() || key == "model") || has_form_of_field(key, kind, &value)),
    }
}

/// A field's value: what is `written` on its line, or else the unbroken list `below` it.
///
/// Nothing shows where such a value ends and the text goes on. So if the next line could still be part of it, it is
/// [`Value::Unreadable`], and so is any other value below the key.
fn value_of<'a>(written: &str, key_indent: usize, mut below: Peekable<impl Iterator<Item = &'a str>>) -> Value {
    let list_indent = below.peek().filter(|_| written.is_empty()).map(|first| indent(first));
    let is_in_list = |text: &&str| item(text).is_some() && Some(indent(text)) == list_indent;
    let items: Vec<_> = std::iter::from_fn(|| below.next_if(is_in_list)).filter_map(item).collect();
    let text = if written.is_empty() { items.join(", ") } else { unquoted(written) };
    let could_go_on =
        |next: &str| text.ends_with(',') || indent(next) > key_indent || !items.is_empty() && item(next).is_some();
    if text.is_empty() || below.find(|text| is_filled(text)).is_some_and(could_go_on) {
        return Value::Unreadable;
    }
    Value::Text(text)
}

/// The text of a `- item` or `* item` line, without a comment.
fn item(line: &str) -> Option<&str> {
    let rest = line.trim().strip_prefix(['-', '*']).filter(|rest| rest.starts_with([' ', '\t']))?;
    Some(without_comment(rest).trim())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether a line is neither blank nor a comment.
fn is_filled(line: &str) -> bool {
    line.trim_start().starts_with(|first| first != '#')
}
