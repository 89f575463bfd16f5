//! Whole lines that parse as real fields, in places where a host reads only text. Prose never counts.

use crate::base::source::{Source, Span, lines};
use crate::syntax::declaration::is_list_shaped;
use crate::syntax::envelope::{Line, LineKind};
use crate::syntax::keys::{self, RestrictionKey};
use crate::syntax::{Entry, Node, Value};

/// The fields, besides restrictions, whose loss would put a role on another model.
const ROUTING_FIELDS: [&str; 2] = ["route", "effort"];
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

/// The field on this line, if its key is a real one and its value has that field's form.
fn field_on(source: &Source, line: Span, end: usize) -> Option<Entry> {
    const LONGEST_KEY: usize = 24;
    // Nearly every line is prose, and this shows it without the grammar.
    source.slice(&line).trim_start().chars().take(LONGEST_KEY).find(|letter| [':', '=', '：'].contains(letter))?;
    let LineKind::Declaration(declared) = Line::parse(&source.text, line.clone()).kind else { return None };
    let key = source.slice(&declared.key);
    let written = source.slice(&declared.value).split(" #").next().unwrap_or_default().trim_end();
    let value = if written.is_empty() { items_below(source, line.end..end)? } else { written.to_owned() };
    let word = value.trim_matches(['"', '\'']);
    let is_one_word = !word.contains(char::is_whitespace);
    let is_boolean = ["true", "false"].contains(&word);
    let is_field = match (
        keys::is_one_line_restriction(key).then(|| keys::restriction_key(key)).flatten(),
        keys::slip_of_zeta_key(key),
    ) {
        (Some(RestrictionKey::Only | RestrictionKey::Except), _) => key == "allow" || is_list_shaped(&value),
        (Some(_), _) => is_one_word,
        // `Allow:` can start a sentence, so there only a list in brackets counts.
        (None, Some(RestrictionKey::Only)) => value.starts_with('[') && value.ends_with(']'),
        (None, Some(_)) => is_boolean,
        (None, None) => ROUTING_FIELDS.contains(&key) && is_one_word && word.starts_with(char::is_alphanumeric),
    };
    let node = Node::new(Value::Text(if is_one_word { word.to_owned() } else { value }), declared.value);
    is_field.then(|| Entry { key: key.to_owned(), key_span: declared.key, node })
}

/// The `- item` lines that follow a key, as a list with commas.
fn items_below(source: &Source, below: Span) -> Option<String> {
    let items = lines(&source.text, below).skip(1).map_while(|line| source.slice(&line).trim().strip_prefix("- "));
    Some(items.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
}
