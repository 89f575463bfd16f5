//! Restrictions that a person reads in a text, where YAML sees only words.

use super::declaration::{is_list_shaped, tool_list};
use super::envelope::{Line, LineKind, read_lines};
use super::keys::{Restriction, restriction};
use super::node::{Entry, Node};
use crate::base::limits::REPEATS_PER_FILE;
use crate::base::source::{Source, Span, lines};
use crate::base::text::squash;
use crate::tool_equivalents::is_tool;

#[derive(Debug)]
pub struct Loose {
    pub kind: Restriction,
    pub key: Span,
    /// The tools that it names, or its one word. `None` when its value is not on its line.
    pub words: Option<Vec<String>>,
}

/// Those that a text has taken in, at any depth. The names in `allow` are not text.
pub fn in_entries(source: &Source, entries: &[Entry]) -> Vec<Loose> {
    entries.iter().filter(|entry| entry.key != "allow").flat_map(|entry| in_node(source, &entry.node)).collect()
}

fn in_node(source: &Source, node: &Node) -> Vec<Loose> {
    let Some(text) = node.text() else {
        let inner = node.entries().iter().map(|entry| &entry.node).chain(node.items());
        return inner.flat_map(|node| in_node(source, node)).collect();
    };
    let written = source.slice(&node.span);
    let starts_line = source.slice(&(0..node.span.start)).trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let first_line = if starts_line { Some(0) } else { memchr::memchr2(b'\n', b'\r', written.as_bytes()) };
    let later = first_line.map(|at| on_lines(source, node.span.start + at..node.span.end));
    let mut found: Vec<_> = later.into_iter().flatten().collect();
    for (kind, key, words) in within_lines(text).take(REPEATS_PER_FILE) {
        let at = written.find(&format!("{key}:")).or_else(|| written.rfind(key)).map(|at| node.span.start + at);
        let key = at.map_or(node.span.clone(), |at| at..at + key.len());
        if found.iter().all(|known| known.key.end != key.end) {
            found.push(Loose { kind, key, words });
        }
    }
    found
}

/// A second frontmatter block, or fields that slipped past the fence, come before any prose.
pub fn atop_body(source: &Source, body: Span) -> Vec<Loose> {
    let (mut found, mut is_past_markup) = (Vec::new(), false);
    for span in lines(&source.text, body) {
        let text = source.slice(&span).trim();
        let is_markup = ["#", "<!--", "```"].iter().any(|start| text.starts_with(start));
        is_past_markup |= is_markup;
        if is_markup || text.is_empty() || text == "---" {
            continue;
        }
        let Some(line) = (!opens_sentence(text)).then(|| Line::parse(&source.text, span)) else { break };
        match on_line(source, &line) {
            None if matches!(line.kind, LineKind::Prose) => break,
            // Under a heading, `Tools: Python, Docker` is as likely a part of the persona.
            loose => {
                found.extend(loose.filter(|loose| !is_past_markup || is_telling(loose.kind, loose.words.as_deref())))
            }
        }
    }
    found
}

/// Nearly every persona starts so, and this shows it without the grammar.
fn opens_sentence(line: &str) -> bool {
    let is_word = |word: &str| word.chars().all(char::is_alphabetic);
    let words: Vec<_> = line.split_whitespace().take(4).collect();
    matches!(words[..], [first, second, third, _] if is_word(first) && is_word(second) && is_word(third) && !is_tool(third))
}

/// Those that start a line of this span.
pub fn on_lines(source: &Source, within: Span) -> impl Iterator<Item = Loose> {
    read_lines(&source.text, within).filter_map(|line| on_line(source, &line))
}

/// With a colon, any value but a sentence will do.
fn on_line(source: &Source, line: &Line) -> Option<Loose> {
    match &line.kind {
        LineKind::Declaration(declared) => {
            let (key, value) = (source.slice(&declared.key), source.slice(&declared.value));
            let kind = restriction(key).filter(|_| is_list_shaped(value) || key == "allow")?;
            Some(Loose { kind, key: declared.key.clone(), words: words(value) })
        }
        LineKind::Prose => mistyped(source, &line.span),
        LineKind::Empty | LineKind::Comment => None,
    }
}

/// `allow [read]`, `allowed tools: read`, or `allow` above `- read`.
fn mistyped(source: &Source, line: &Span) -> Option<Loose> {
    let text = source.slice(line).trim_start().trim_start_matches("- ");
    let start = line.end - text.len();
    let key_ends = text.match_indices([' ', '\t', ';', ':', '[']).map(|(at, _)| at).chain([text.len()]);
    key_ends.take(2).find_map(|end| {
        let (key, rest) = text.split_at_checked(end)?;
        let value = rest.trim_start_matches([' ', '\t', ';', ':', '=', '-']).trim_end();
        let first_item = || source.text.get(line.end..)?.trim_start().strip_prefix("- ")?.lines().next();
        let shown = if value.is_empty() { first_item()? } else { value };
        let is_list = || is_list_shaped(shown) || shown.split_whitespace().all(is_tool);
        let kind = (key.starts_with(char::is_alphabetic) && is_list()).then(|| restriction(key))??;
        is_telling(kind, words(shown).as_deref()).then(|| Loose { kind, key: start..start + end, words: words(value) })
    })
}

/// `Reviews. tools: Read` has lost a line break.
fn within_lines(text: &str) -> impl Iterator<Item = (Restriction, &str, Option<Vec<String>>)> {
    const LONGEST_LIST: usize = 2000;
    text.match_indices([':', '[']).filter_map(|(at, mark)| {
        let rest = text.get(at + usize::from(mark == ":")..)?;
        let value = rest.get(..rest.floor_char_boundary(LONGEST_LIST))?.lines().next()?.trim();
        let before = text.get(..at)?.trim_end_matches(' ');
        let (kind, key) = is_list_shaped(value).then(|| last_key(before))??;
        let words = words(if value.starts_with('[') { value.split(']').next()? } else { value });
        // In `Explains Unix tools: grep, sed`, the key is a word of the sentence.
        let starts_sentence = !before.strip_suffix(key)?.trim_end_matches(' ').ends_with(char::is_alphanumeric);
        let is_key =
            starts_sentence || ["allow", "disabled"].contains(&key) || words.iter().flatten().all(|word| is_tool(word));
        let is_bracketed = value.starts_with('[') && !value.contains("](");
        let is_mode = squash(key).ends_with("mode") && words.as_ref().is_some_and(|words| words.len() == 1);
        let is_meant = is_bracketed || is_mode || is_key && is_telling(kind, words.as_deref());
        is_meant.then_some((kind, key, words))
    })
}

/// The restriction that a text ends in. Two words come first, since `denied tools` is not `tools`.
fn last_key(text: &str) -> Option<(Restriction, &str)> {
    let before_word =
        |text| str::trim_end_matches(text, |letter: char| letter.is_alphanumeric() || "_-".contains(letter));
    let one = before_word(text);
    let two = one.strip_suffix(' ').map(before_word).filter(|two| two.len() + " no ".len() < one.len());
    let mut keys = two.into_iter().chain([one]).filter_map(|before| text.get(before.len()..));
    keys.find_map(|key| Some((restriction(key)?, key)))
}

fn words(value: &str) -> Option<Vec<String>> {
    (!value.is_empty()).then(|| tool_list(value).map(str::to_owned).collect())
}

/// Whether a value shows that its key is no mere word.
fn is_telling(kind: Restriction, words: Option<&[String]>) -> bool {
    match (kind, words) {
        (Restriction::Only | Restriction::Except, Some(words)) => {
            words.is_empty() || words.iter().any(|word| is_tool(word))
        }
        (Restriction::Mode, Some([word])) => ["true", "yes", "plan", "readonly"].contains(&squash(word).as_str()),
        (Restriction::Off, Some([word])) => word == "true" || word == "false",
        _ => false,
    }
}
