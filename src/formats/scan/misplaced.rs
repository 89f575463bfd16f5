//! Whole lines that parse as real fields, in places where a host reads only text. Prose never counts.

use super::values;
use crate::base::source::{Source, Span, lines};
use crate::formats::tool_names::is_tool;
use crate::syntax::declaration::{is_list_shaped, is_setting};
use crate::syntax::envelope::{Line, LineKind};
use crate::syntax::keys::{self, RestrictionKey};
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
    let value = match written {
        "" if is_setting(key, "") => value_below(source, line, end)?,
        _ if has_form_of_field(key, kind, written) => Value::Text(unquoted(written)),
        _ => return None,
    };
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
            is_setting(key, "") || keys::slip_of_zeta_key(key).is_some() || names_a_tool()
        }
        Some(RestrictionKey::Hooks) => value.starts_with('{'),
        Some(_) => is_word,
    }
}

/// The value below a key, if the next line starts one.
///
/// Nothing shows where such a value ends and the text goes on, so only one unbroken list is read. Any other value is
/// [`Value::Unreadable`].
fn value_below(source: &Source, key_line: Span, end: usize) -> Option<Value> {
    let below = lines(&source.text, key_line.end..end).skip(1).map(|line| source.slice(&line));
    let is_filled = |text: &&str| text.trim_start().starts_with(|first| first != '#');
    let indent = |text: &str| text.len() - text.trim_start().len();
    let mut below = below.skip_while(|text| !is_filled(text)).peekable();
    let first = *below.peek()?;
    let Some(first_item) = item(first) else {
        let has_key = matches!(Line::parse(first, 0..first.len()).kind, LineKind::Declaration(_));
        let is_indented = indent(first) > indent(source.slice(&key_line));
        let starts_value =
            first.trim_start().starts_with('[') || is_indented && (has_key || is_list_shaped(first.trim()));
        return starts_value.then_some(Value::Unreadable);
    };
    let is_in_list = |text: &&str| item(text).is_some() && indent(text) == indent(first);
    let items: Vec<_> = std::iter::from_fn(|| below.next_if(is_in_list)).filter_map(item).collect();
    let may_go_on = below.find(is_filled).is_some_and(|text| item(text).is_some());
    is_list_shaped(first_item).then(|| if may_go_on { Value::Unreadable } else { Value::Text(items.join(", ")) })
}

/// The text of a `- item` line, without a comment.
fn item(line: &str) -> Option<&str> {
    line.trim().strip_prefix("- ")?.split(" #").next()
}
