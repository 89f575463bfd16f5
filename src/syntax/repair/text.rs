//! The fixes for a text that lacks quotes or indentation. None that is safe makes text of what may be a field.

use std::sync::Arc;

use super::{WholeFrontmatter, is_plain_restriction};
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Source, Span, lines};
use crate::base::splice::Splice;
use crate::base::text::quoted;
use crate::syntax::declaration::{is_list_shaped, is_setting, tool_list, without_comment};
use crate::syntax::envelope::{Declaration, Line};
use crate::syntax::tool_names::is_tool;
use crate::syntax::yaml::{self, Reader};
use crate::syntax::{Node, Value, keys, quote};

/// A text that needs quotes, as its author meant it, and the fault with its fix.
pub fn unquoted_text(
    source: &Source,
    head: &Declaration,
    rest: &[Line],
    error: Diagnostic,
    whole: &WholeFrontmatter<'_>,
) -> (Node, Diagnostic) {
    let (span, text) = intended_text(source, head, rest);
    let mut fault = unquoted(source, source.slice(&head.key), &span, &text, error);
    if let Some(line) = possible_field(source, rest, whole) {
        fault = may_be_indented_field(source, line, fault);
    }
    // A line with a colon is only judged to be prose, and a judgement must not open a role.
    if rest.iter().any(|line| around_colon(source.slice(&line.span)).is_some()) {
        fault.fix.iter_mut().for_each(|fix| Arc::make_mut(fix).is_safe_without_allow = false);
    }
    // Where the fault is in the key, quotes around the value would be added again on every run.
    let before = source.slice(&(source.line_at(head.key.start).start..span.start));
    let after = source.slice(&(span.end..source.line_at(span.end).end));
    let mended = [before, &quote::quoted(&text), after].concat();
    if yaml::parse(&mended, 0..mended.len(), Reader::Frontmatter).is_err() {
        fault.fix = None;
    }
    (Node::new(Value::Text(text), span), fault)
}

/// Quoting would join this line to the text above it, so only its author can say whether it is text.
fn may_be_indented_field(source: &Source, line: &Line, mut fault: Diagnostic) -> Diagnostic {
    let number = source.position(line.span.start).line;
    let fix = fault.fix.take().map(|fix| Fix::clone(&fix).only_safe_if(false));
    fault
        .help(format!("if line {number} is a field, start it at the beginning of the line, or else quote the text"))
        .fix(fix)
}

pub fn unindented_text(
    source: &Source,
    head: &Declaration,
    rest: &[Line],
    stray: &Line,
    whole: &WholeFrontmatter<'_>,
) -> Diagnostic {
    let key = source.slice(&head.key);
    let mut splice = Splice::insert(head.value.start, format!("|-{}  ", source.line_end())).changing(key);
    for line in rest.iter().filter(|line| !line.span.is_empty()) {
        splice = splice.and(line.span.start..line.span.start, "  ");
    }
    codes::UNINDENTED_TEXT
        .at(stray.span.clone(), format!("the text of {} goes on without indentation", quoted(key)))
        .fix(
            Fix::safe("make the text a block scalar", splice)
                .only_safe_if(possible_field(source, rest, whole).is_none()),
        )
}

/// A line that may be a mistyped field, and that no safe fix may make part of a text.
///
/// Outside tags such as `<example>`, that is any line without indentation, and any with a colon. Only
/// where a list of tools limits the role anyway does a line with a colon pass, if it reads as prose.
fn possible_field<'a>(source: &Source, lines: &'a [Line], whole: &WholeFrontmatter<'_>) -> Option<&'a Line> {
    let (mut open_tags, mut first_in_open_tag) = (0_usize, None);
    for line in lines {
        let text = source.slice(&line.span).trim();
        let tags = text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
        let (was_open, mut has_tag) = (open_tags > 0, false);
        for tag in tags.filter(|tag| tag.trim_start_matches('/').chars().all(char::is_alphabetic)) {
            open_tags = if tag.starts_with('/') { open_tags.saturating_sub(1) } else { open_tags + 1 };
            has_tag = true;
        }
        let has_key = around_colon(text).is_some_and(|(key, value)| !whole.has_tool_list || !is_prose_line(key, value));
        let is_text = text.is_empty() || has_tag && text.starts_with('<') || line.is_indented && !has_key;
        if !is_text && !was_open {
            return Some(line);
        }
        first_in_open_tag = first_in_open_tag.or((!is_text).then_some(line)).filter(|_| open_tags > 0);
    }
    // A tag that is never closed encloses nothing.
    first_in_open_tag
}

/// What stands before and after a line's first colon, unless that is a URL's.
fn around_colon(line: &str) -> Option<(&str, &str)> {
    line.split_once([':', '：']).filter(|(_, after)| !after.starts_with("//"))
}

/// The first colon that YAML takes for the end of a key.
fn key_colon(text: &str) -> Option<usize> {
    let ends_key =
        |at: &usize| text.get(at + 1..).is_none_or(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
    text.match_indices(':').map(|(at, _)| at).find(ends_key)
}

/// Whether a line reads as prose, given what stands before and after its colon.
fn is_prose_line(before: &str, after: &str) -> bool {
    let (key, value) = (before.trim_start_matches(['-', ' ']), without_comment(after).trim());
    let lists_a_tool = is_list_shaped(value) && tool_list(value).any(is_tool);
    keys::restriction_key(key).is_none() && !lists_a_tool && (key.contains(' ') || !is_setting(key, value))
}

/// The value as its author saw it, folded as YAML would fold it, less a closing comment.
fn intended_text(source: &Source, head: &Declaration, rest: &[Line]) -> (Span, String) {
    let whole = head.value.start..rest.last().map_or(source.line_at(head.value.start).end, |line| line.span.end);
    let last_line = rest.last().map_or(whole.start, |line| line.span.start);
    let end = source.slice(&(last_line..whole.end)).find(" # ").map_or(whole.end, |at| last_line + at);
    let span = whole.start..whole.start + source.slice(&(whole.start..end)).trim_ascii_end().len();
    let mut text = String::new();
    for line in lines(&source.text, span.clone()) {
        match source.slice(&line).trim() {
            "" => text.push('\n'),
            words if text.is_empty() || text.ends_with('\n') => text.push_str(words),
            words => text.extend([" ", words]),
        }
    }
    (span, text)
}

fn unquoted(source: &Source, key: &str, span: &Span, text: &str, error: Diagnostic) -> Diagnostic {
    let written = source.slice(span);
    let splice = Splice::replace(span.clone(), quote::quoted(text)).changing(key);
    // An opening quote or bracket may be half of a pair, so only its author can say what is text.
    if written.starts_with(['"', '\'', '[', '{', '|', '>']) {
        return error
            .help("close the quote or bracket, or put the whole text in quotes")
            .fix(Fix::risky("quote the text", splice));
    }
    let fault = match key_colon(written) {
        Some(at) => {
            let message = format!("the text of {} holds a colon that YAML reads as the end of a key", quoted(key));
            codes::UNQUOTED_COLON.at(span.start + at..span.start + at + 1, message)
        }
        None => error.help("put the text in quotes"),
    };
    match field_run_into(text) {
        Some(field) => fault
            .help(format!("start {} on a line of its own if it is a field, or else quote the text", quoted(field)))
            .fix(Fix::risky("quote the text", splice)),
        None => fault.fix(Fix::always_safe("quote the text", splice)),
    }
}

/// The key in a text such as `Reviews. allow: [read]`, which may have lost a line break.
fn field_run_into(text: &str) -> Option<&str> {
    let parts: Vec<_> = text.split(": ").collect();
    parts.iter().zip(parts.iter().skip(1)).enumerate().find_map(|(index, (before, after))| {
        let (sentence, key) = before.rsplit_once(' ')?;
        // The last word before a further colon is the next key.
        let is_last = index + 2 == parts.len();
        let value = if is_last { after } else { after.rsplit_once(' ').map_or(*after, |(value, _)| value) };
        // `tools` is an everyday word too, as in "Explains Unix tools: grep, sed".
        let is_key = is_plain_restriction(key)
            && (!key.eq_ignore_ascii_case("tools") || !sentence.ends_with(char::is_alphanumeric));
        (is_key && is_setting(key, value)).then_some(key)
    })
}
