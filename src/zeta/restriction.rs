//! Restrictions that a zeta host would ignore, and so widen the role.

use std::cell::LazyCell;
use std::collections::HashSet;

use wildmatch::WildMatch;

use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::limits::REPEATS_PER_FILE;
use crate::base::source::{Source, Span};
use crate::base::text::{quoted, squash};
use crate::syntax::declaration::{ToolName, tool_name};
use crate::syntax::keys::{Restriction, implied, is_field, mode_can_write, restriction};
use crate::syntax::loose::{self, Loose};
use crate::syntax::{Document, Entry, Node};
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

/// All of one file's.
pub struct Strays<'a> {
    source: &'a Source,
    document: &'a Document,
    found: Vec<Stray<'a>>,
}

impl<'a> Strays<'a> {
    pub fn of(source: &'a Source, document: &'a Document) -> Self {
        let mut found = Vec::new();
        for entry in &document.entries {
            let is_read = super::KEYS.contains(&entry.key.as_str());
            if !is_read {
                found.extend(Stray::of(entry, Place::Top).or_else(|| Stray::implied(entry, Place::Top, document)));
            }
            if !is_field(&entry.key) {
                found.extend(
                    entry.node.entries().iter().filter_map(|inner| Stray::implied(inner, Place::Nested, document)),
                );
            }
            if entry.key != "allow" {
                search(&entry.node, is_read || entry.key == "<<", &mut found);
            }
        }
        let loose = |place| move |Loose { kind, key, words }| Stray { kind, place, key_span: key, words, entry: None };
        found.extend(loose::in_entries(source, &document.entries).into_iter().map(loose(Place::InText)));
        found.extend(loose::atop_body(source, document.body.clone()).into_iter().map(loose(Place::BelowFence)));
        Self { source, document, found }
    }

    /// Reports each one on tools that would have removed one.
    pub fn check(&self, diagnostics: &mut Vec<Diagnostic>) {
        let allow =
            LazyCell::new(|| self.document.get("allow").map(|entry| entry.node.tool_names().unwrap_or_default()));
        // Each is tried on all of `allow`, so a flood of them is taken for guilty.
        let is_flood = self.found.len() > REPEATS_PER_FILE;
        self.report(diagnostics, |stray| {
            stray.kind != Restriction::Off && (is_flood || stray.removes_from(allow.as_deref()))
        });
    }

    /// Reports each stray `disabled`, and says whether there was one.
    pub fn check_disabling(&self, diagnostics: &mut Vec<Diagnostic>) -> bool {
        self.report(diagnostics, |stray| {
            let is_negated = squash(self.source.slice(&stray.key_span)).starts_with("en");
            let harmless: &[&str] = if is_negated { &["true", "yes", "on"] } else { &["false", "no", "off"] };
            stray.kind == Restriction::Off && !stray.word().is_some_and(|word| harmless.contains(&word.as_str()))
        })
    }

    /// A fix that rewrites the text around one, as joining its lines does, could hide it for good.
    fn report(&self, diagnostics: &mut Vec<Diagnostic>, matters: impl Fn(&Stray<'_>) -> bool) -> bool {
        let strays: Vec<_> = self.found.iter().filter(|stray| matters(stray)).collect();
        if strays.iter().any(|stray| stray.place == Place::InText) {
            diagnostics.iter_mut().for_each(|other| other.fix = None);
        }
        diagnostics.extend(strays.iter().map(|stray| stray.error(self.source, self.document)));
        !strays.is_empty()
    }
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

/// `enabled` and `disabled` are common in other tools' nested settings, where they are not about the role.
fn search<'a>(node: &'a Node, is_about_role: bool, found: &mut Vec<Stray<'a>>) {
    for entry in node.entries() {
        found.extend(Stray::of(entry, Place::Nested).filter(|stray| is_about_role || stray.kind != Restriction::Off));
        search(&entry.node, false, found);
    }
    node.items().iter().for_each(|item| search(item, is_about_role, found));
}

impl<'a> Stray<'a> {
    fn of(entry: &'a Entry, place: Place) -> Option<Self> {
        let kind = restriction(&entry.key).filter(|_| !entry.node.is_unreadable())?;
        let words = entry.node.tool_names().or_else(|| Some(vec![entry.node.spelling()?]));
        Some(Self { kind, place, key_span: entry.key_span.clone(), words, entry: Some(entry) })
    }

    fn implied(entry: &Entry, place: Place, document: &Document) -> Option<Self> {
        // Such a key may only hold the anchor that `allow` refers to.
        let repeats_allow = || document.get("allow").is_some_and(|allow| allow.node.to_json() == entry.node.to_json());
        let (kind, words) = implied(entry).filter(|_| !repeats_allow())?;
        Some(Self { kind, place, key_span: entry.key_span.clone(), words, entry: None })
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
        let (mut names, mut globs) = (HashSet::new(), Vec::new());
        for word in words {
            let name = match tool_name(word) {
                ToolName::Every => return self.kind == Restriction::Except && !allow.is_empty(),
                // Each is tried on all of `allow`, too.
                ToolName::Glob if globs.len() == REPEATS_PER_FILE => return true,
                ToolName::Glob => {
                    globs.push(WildMatch::new(word));
                    continue;
                }
                // `Bash(git:*)` grants less than `bash`, and denies a part of it.
                ToolName::WithArguments { tool } if self.kind == Restriction::Except => tool,
                _ => word,
            };
            names.extend([name.to_lowercase()].into_iter().chain(equivalent(name).map(str::to_owned)));
        }
        let is_named = |tool: &String| {
            // `mcp__db` names all of that server's tools.
            let server = tool.match_indices("__").nth(1).and_then(|(at, _)| tool.get(..at));
            [tool.as_str()].into_iter().chain(server).any(|name| names.contains(&name.to_lowercase()))
                || globs.iter().any(|glob| glob.matches(tool))
        };
        allow.iter().any(|tool| is_named(tool) == (self.kind == Restriction::Except))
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
