//! The one scan of a file for keys that its format does not read. `check` and `import` both act on what it finds.
//!
//! It guesses nothing. A key is read by the format, or is a label, one of the user's own, or some
//! host's restriction. Any other key is unknown.

mod effect;
mod hooks;
mod misplaced;
pub mod values;

pub use effect::MOST_NAMES;

use std::collections::BTreeSet;

use super::{Format, NestedKeys};
use crate::base::source::{Source, Span};
use crate::base::text::squash;
use crate::role::limit::{Limit, Placement, Restriction};
use crate::syntax::keys::{self, RestrictionKey};
use crate::syntax::tool_names::is_tool;
use crate::syntax::{Document, Entry, Node, Value};

#[derive(Debug, Default)]
pub struct Scan<'a> {
    /// The top-level keys that are neither the format's, nor labels, nor the user's own, nor restrictions.
    pub unknown_keys: Vec<&'a Entry>,
    /// The same, under a key of the format.
    pub unknown_nested_keys: Vec<&'a Entry>,
    /// Every restriction but those that the format reads itself.
    pub restrictions: Vec<Restriction>,
    /// The keys of other fields, such as `route`, on lines where no host reads them.
    pub misplaced_fields: Vec<(Span, Placement)>,
}

/// The file that is being scanned.
struct File<'a> {
    source: &'a Source,
    body: &'a Span,
    own_keys: &'a BTreeSet<String>,
    /// False inside a restriction, where a text is a command, and a line such as `readonly=true` is part of it.
    searches_texts: bool,
}

impl<'a> Scan<'a> {
    pub fn of(format: &dyn Format, source: &Source, document: &'a Document, own_keys: &BTreeSet<String>) -> Self {
        let (mut scan, file) = (Self::default(), File { source, body: &document.body, own_keys, searches_texts: true });
        let has_tool_list = document.get(format.tool_list_key()).is_some();
        for entry in &document.entries {
            let key = entry.key.as_str();
            let is_read = format.fields().contains(&key);
            if let Some(kind) = (!is_read).then(|| keys::restriction_key(key)).flatten() {
                scan.add_key(&file, kind, entry, Placement::TopLevel);
            } else if is_read || format.other_keys().contains(&key) {
                if key != format.tool_list_key() {
                    scan.search(&file, &entry.node, format.nested_keys(key));
                }
            } else if own_keys.contains(key) {
                // Beside a list of tools, what the user keeps under a key of their own is their own too.
                if !has_tool_list {
                    scan.search(&file, &entry.node, NestedKeys::Any);
                }
            } else {
                scan.unknown_keys.extend((!is_plain_label(entry)).then_some(entry));
                scan.search(&file, &entry.node, NestedKeys::Any);
            }
        }
        scan.add_lines(misplaced::in_body(source, &document.body), Placement::InBody);
        scan
    }

    /// Looks through a value, at any depth. `known` says which keys may stand in it.
    fn search(&mut self, file: &File<'_>, node: &'a Node, known: NestedKeys) {
        // In TOML the body is a key's value, and it has a search of its own.
        if file.searches_texts && node.text().is_some() && !node.span.contains(&file.body.start) {
            self.add_lines(misplaced::in_text(file.source, node), Placement::InText);
        }
        for entry in node.entries() {
            match (keys::restriction_key(&entry.key), known) {
                (None, NestedKeys::McpServers) if matches!(entry.node.value, Value::Map(_) | Value::Null) => {
                    self.search_server(&entry.node);
                }
                // Many settings have an `enabled` of their own, which is not about the role.
                (Some(kind), _) if kind != RestrictionKey::Enabled => {
                    self.add_key(file, kind, entry, Placement::UnderAnotherKey);
                }
                (_, NestedKeys::Only(names)) if !names.contains(&entry.key.as_str()) => {
                    self.add_unknown(file, entry);
                    self.search(file, &entry.node, NestedKeys::Any);
                }
                (_, NestedKeys::McpServers) => self.add_unknown(file, entry),
                _ => self.search(file, &entry.node, known),
            }
        }
        node.items().iter().for_each(|item| self.search(file, item, known));
    }

    fn add_unknown(&mut self, file: &File<'_>, entry: &'a Entry) {
        self.unknown_nested_keys.extend((!file.own_keys.contains(&entry.key)).then_some(entry));
    }

    /// A restriction key, and any other that was indented into its value.
    fn add_key(&mut self, file: &File<'_>, kind: RestrictionKey, entry: &'a Entry, placement: Placement) {
        self.add(kind, entry, placement);
        if kind == RestrictionKey::Hooks {
            let is_unknown = |inner: &&Entry| {
                !hooks::is_event(&inner.key)
                    && keys::restriction_key(&inner.key).is_none_or(|kind| kind == RestrictionKey::Enabled)
            };
            entry.node.entries().iter().filter(is_unknown).for_each(|inner| self.add_unknown(file, inner));
        }
        // The value of a list of tools is read whole.
        if !matches!(kind, RestrictionKey::Only | RestrictionKey::Except) {
            self.search(&File { searches_texts: false, ..*file }, &entry.node, NestedKeys::Any);
        }
    }

    /// rolec cannot tell which tools a server's own limits leave, so any of them takes all MCP tools away.
    fn search_server(&mut self, node: &Node) {
        for entry in node.entries() {
            let no_mcp_tools = Limit::Except(vec!["mcp__*".to_owned()]);
            match keys::restriction_key(&entry.key) {
                Some(kind @ RestrictionKey::Mode) => self.add(kind, entry, Placement::UnderAnotherKey),
                Some(kind) => {
                    let limits = may_limit_the_role(kind, entry).then(|| values::limits(kind, &entry.node));
                    let limits = limits.into_iter().flatten().chain([no_mcp_tools]).collect();
                    self.push(entry, Placement::UnderAnotherKey, limits);
                }
                None if squash(&entry.key).ends_with("tools") => {
                    self.push(entry, Placement::UnderAnotherKey, vec![no_mcp_tools])
                }
                None => self.search_server(&entry.node),
            }
        }
        node.items().iter().for_each(|item| self.search_server(item));
    }

    fn add(&mut self, kind: RestrictionKey, entry: &Entry, placement: Placement) {
        // A value that cannot be read has a syntax error of its own.
        if !entry.node.is_unreadable() {
            self.push(entry, placement, values::limits(kind, &entry.node));
        }
    }

    fn push(&mut self, entry: &Entry, placement: Placement, limits: Vec<Limit>) {
        let names_tools =
            limits.iter().any(|limit| matches!(limit, Limit::Only(_) | Limit::Except(_) | Limit::Unclear));
        let word = entry.node.spelling().filter(|_| !names_tools);
        self.restrictions.push(Restriction {
            key: entry.key.clone(),
            key_span: entry.key_span.clone(),
            placement,
            word,
            limits,
        });
    }

    fn add_lines(&mut self, lines: Vec<Entry>, placement: Placement) {
        for line in lines {
            match keys::restriction_key(&line.key) {
                Some(_) if line.node.is_unreadable() => self.push(&line, placement, vec![Limit::Unclear]),
                Some(kind) => self.add(kind, &line, placement),
                None => self.misplaced_fields.push((line.key_span, placement)),
            }
        }
    }
}

/// Whether a restriction among a server's settings may be the role's, indented too far or written below a `[table]`.
///
/// A server has its own on and off switch, and its own list of tools, unless that names one as Claude Code spells it.
fn may_limit_the_role(kind: RestrictionKey, entry: &Entry) -> bool {
    let is_claude_tool = |name: &String| name.starts_with(char::is_uppercase) && is_tool(name);
    let names_one =
        |limit: &Limit| matches!(limit, Limit::Only(names) | Limit::Except(names) if names.iter().any(is_claude_tool));
    match kind {
        RestrictionKey::Disabled | RestrictionKey::Enabled => false,
        RestrictionKey::Only if entry.key == "permission" && !entry.node.entries().is_empty() => true,
        RestrictionKey::Only => values::limits(kind, &entry.node).iter().any(names_one),
        _ => true,
    }
}

/// A label that holds a mapping could hide anything.
fn is_plain_label(entry: &Entry) -> bool {
    let is_scalar = |node: &Node| !matches!(node.value, Value::List(_) | Value::Map(_));
    let is_flat = || !matches!(entry.node.value, Value::Map(_)) && entry.node.items().iter().all(is_scalar);
    keys::is_label(&entry.key) && is_flat()
}
