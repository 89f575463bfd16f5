//! Restrictions that a zeta host would ignore, and so widen the role.

use std::cell::LazyCell;

use crate::diagnostic::{Diagnostic, Fix, codes};
use crate::source::{Source, Span};
use crate::syntax::declaration::{ToolName, is_list_shaped, tool_list, tool_name};
use crate::syntax::keys::{Restriction, mode_can_write, restriction};
use crate::syntax::{Document, Entry, Node, declarations};
use crate::text::{quoted, squash};
use crate::tool_equivalents::{can_write, equivalent};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    Nested,
    InText,
    BelowFence,
}

/// Something that reads as a restriction, in a spelling or place that the host does not read.
struct Stray<'a> {
    kind: Restriction,
    place: Place,
    key_span: Span,
    /// The tools that it names, or its one word. `None` when that cannot be told.
    words: Option<Vec<String>>,
    entry: Option<&'a Entry>,
}

/// Reports each stray restriction on tools that would have removed one.
pub fn check(source: &Source, document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    let allow = LazyCell::new(|| document.get("allow").map(|entry| entry.node.tool_names().unwrap_or_default()));
    let removes = |stray: &Stray<'_>| stray.kind != Restriction::Off && stray.removes_from(allow.as_deref());
    diagnostics.extend(strays(source, document).into_iter().filter(removes).map(|stray| stray.error(source, document)));
}

/// Reports each stray `disabled`, and says whether there was one.
pub fn check_disabling(source: &Source, document: &Document, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let disables = |stray: &Stray<'_>| {
        let is_negated = squash(source.slice(&stray.key_span)).starts_with("en");
        let harmless: &[&str] = if is_negated { &["true", "yes", "on"] } else { &["false", "no", "off"] };
        // `enabled` and `disabled` are common in other tools' nested settings, where they mean something else.
        let is_about_role = stray.place != Place::Nested || stray.entry.is_none();
        stray.kind == Restriction::Off
            && is_about_role
            && !stray.word().is_some_and(|word| harmless.contains(&word.as_str()))
    };
    let count = diagnostics.len();
    diagnostics
        .extend(strays(source, document).into_iter().filter(disables).map(|stray| stray.error(source, document)));
    diagnostics.len() > count
}

/// Reports each restriction that a host would lose by taking a key such as `---note` for the closing fence.
pub fn check_false_fence(document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    let mut entries = document.entries.iter();
    let Some(fence) = entries.find(|entry| entry.key.starts_with("---")) else { return };
    diagnostics.extend(entries.filter(|entry| ["allow", "disabled"].contains(&entry.key.as_str())).map(|entry| {
        let message = format!(
            "{} is below {}, which a host can take for the closing fence",
            quoted(&entry.key),
            quoted(&fence.key)
        );
        codes::IGNORED_RESTRICTION.at(entry.key_span.clone(), message).help("remove the dashes from that key")
    }));
}

/// A line of a text, or from the top of the body, that reads as a restriction.
pub struct InProse<'a> {
    pub kind: Restriction,
    pub key: &'a str,
    pub words: Option<Vec<String>>,
}

pub fn in_prose<'a>(source: &'a Source, document: &Document) -> Vec<InProse<'a>> {
    let found = strays(source, document).into_iter().filter(|it| matches!(it.place, Place::InText | Place::BelowFence));
    found.map(|stray| InProse { kind: stray.kind, key: source.slice(&stray.key_span), words: stray.words }).collect()
}

fn strays<'a>(source: &Source, document: &'a Document) -> Vec<Stray<'a>> {
    let mut found = Vec::new();
    for entry in &document.entries {
        if !super::KEYS.contains(&entry.key.as_str()) {
            found.extend(Stray::of(entry, Place::Top));
        }
        if entry.key != "allow" {
            search(source, &entry.node, entry.key == "<<", &mut found);
        }
    }
    // A second frontmatter block, or fields that slipped past the fence, come before any prose.
    let leading = declarations(&source.text, document.body.clone())
        .take_while(|(line, declared)| declared.is_some() || source.slice(line) == "---");
    let lines = leading.filter_map(|(_, declared)| declared);
    found.extend(lines.filter_map(|line| Stray::loose(source, line.key, line.value, Place::BelowFence)));
    found
}

fn search<'a>(source: &Source, node: &'a Node, is_merge: bool, found: &mut Vec<Stray<'a>>) {
    for entry in node.entries() {
        let stray = Stray::of(entry, Place::Nested);
        found.extend(stray.map(|stray| Stray { entry: stray.entry.filter(|_| !is_merge), ..stray }));
        search(source, &entry.node, false, found);
    }
    node.items().iter().for_each(|item| search(source, item, is_merge, found));
    let written = source.slice(&node.span);
    if node.text().is_none() || !written.contains([':', '：']) {
        return;
    }
    let starts_line = |at: usize| source.slice(&(source.line_at(at).start..at)).trim().is_empty();
    let lines = declarations(&source.text, node.span.clone())
        .filter_map(|(_, declared)| declared)
        .filter(|line| starts_line(line.key.start));
    found.extend(lines.filter_map(|line| Stray::loose(source, line.key, line.value, Place::InText)));
    // In the middle of a line, only a bracketed list shows that a line break was lost.
    for (at, _) in written.match_indices(": [").take(crate::limits::REPEATS_PER_FILE) {
        let key_end = node.span.start + at;
        let key = source
            .slice(&(node.span.start..key_end))
            .rsplit(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
            .next();
        let key_span = key_end - key.unwrap_or_default().len()..key_end;
        let list = key_end + 2
            ..written.get(at..).and_then(|rest| rest.find(']')).map_or(node.span.end, |close| key_end + close);
        found.extend(
            Stray::loose(source, key_span.clone(), list, Place::InText).filter(|_| !starts_line(key_span.start)),
        );
    }
}

impl<'a> Stray<'a> {
    fn of(entry: &'a Entry, place: Place) -> Option<Self> {
        let kind = restriction(&entry.key).filter(|_| !entry.node.is_unreadable())?;
        let words = entry.node.tool_names().or_else(|| Some(vec![entry.node.spelling()?]));
        Some(Self { kind, place, key_span: entry.key_span.clone(), words, entry: Some(entry) })
    }

    /// Outside YAML, a key counts only with a value that is no sentence.
    fn loose(source: &Source, key_span: Span, value: Span, place: Place) -> Option<Self> {
        let (key, value) = (source.slice(&key_span), source.slice(&value));
        let kind = restriction(key).filter(|_| is_list_shaped(value) || key == "allow")?;
        let words = (!value.is_empty()).then(|| tool_list(value).map(str::to_owned).collect());
        Some(Self { kind, place, key_span, words, entry: None })
    }

    fn word(&self) -> Option<String> {
        self.words.as_ref()?.first().map(|word| word.to_lowercase())
    }

    fn removes_from(&self, allow: Option<&[String]>) -> bool {
        if self.kind == Restriction::Mode {
            let has_writer = allow.is_none_or(|names| names.iter().any(|name| can_write(name)));
            return has_writer && !self.word().is_some_and(|word| mode_can_write(&word));
        }
        let Some(allow) = allow else { return true };
        let Some(words) = &self.words else { return !allow.is_empty() };
        let names = |word: &str, tool: &str| {
            let is_same = |word: &str| word.eq_ignore_ascii_case(tool) || equivalent(word) == Some(tool);
            match tool_name(word) {
                ToolName::Every => true,
                ToolName::Glob => wildmatch::WildMatch::new(word).matches(tool),
                // `Bash(git:*)` grants less than `bash`, and denies a part of it.
                ToolName::WithArguments { tool: base } => self.kind == Restriction::Except && is_same(base),
                _ => is_same(word) || tool.strip_prefix(word).is_some_and(|rest| rest.starts_with("__")),
            }
        };
        allow.iter().any(|tool| words.iter().any(|word| names(word, tool)) == (self.kind == Restriction::Except))
    }

    fn error(&self, source: &Source, document: &Document) -> Diagnostic {
        let key = quoted(source.slice(&self.key_span));
        let field = if self.kind == Restriction::Off { "disabled" } else { "allow" };
        let message = match self.place {
            Place::Top => format!("{key} is not a key that zeta reads, so it restricts nothing"),
            Place::Nested => format!("{key} is nested under another key, where zeta does not read it"),
            Place::InText => format!("{key} is part of the text above it, so it restricts nothing"),
            Place::BelowFence => format!("{key} is below the closing `---`, so it is persona text"),
        };
        let help = match self.kind {
            _ if field == "allow" && document.get("allow").is_some() => {
                "`allow` alone counts, and it grants a tool that this would remove".to_owned()
            }
            _ if self.place != Place::Top => format!("write `{field}` at the start of a line, between the fences"),
            Restriction::Only | Restriction::Off => format!("did you mean `{field}`?"),
            Restriction::Except | Restriction::Mode => {
                "zeta has only `allow`: list the tools that the role may have".to_owned()
            }
        };
        codes::IGNORED_RESTRICTION
            .at(self.key_span.clone(), message)
            .help(help)
            .fix(self.rename(field, source, document))
    }

    /// Renaming can only narrow, since the host read nothing here before.
    fn rename(&self, field: &str, source: &Source, document: &Document) -> Option<Fix> {
        let entry = self.entry.filter(|_| self.place == Place::Top && document.get(field).is_none())?;
        let is_same_sense = match self.kind {
            Restriction::Only => self.words.is_some(),
            Restriction::Off => !squash(source.slice(&self.key_span)).starts_with("en"),
            Restriction::Except | Restriction::Mode => false,
        };
        is_same_sense.then(|| Fix::safe(format!("rename it to `{field}`"), entry.renamed(field)))
    }
}
