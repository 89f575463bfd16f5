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

use super::Format;
use crate::base::source::{Source, Span};
use crate::base::text::squash;
use crate::role::limit::{Limit, Placement, Restriction};
use crate::syntax::keys::{self, RestrictionKey};
use crate::syntax::{Document, Entry, Node, Value};

#[derive(Debug, Default)]
pub struct Scan<'a> {
    /// The top-level keys that are neither the format's, nor labels, nor the user's own, nor restrictions.
    pub unknown_keys: Vec<&'a Entry>,
    /// Every restriction but those that the format reads itself.
    pub restrictions: Vec<Restriction>,
    /// The keys of other fields, such as `route`, on lines where no host reads them.
    pub misplaced_fields: Vec<(Span, Placement)>,
}

/// What a nested key is a setting of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Role,
    McpServer,
}

impl<'a> Scan<'a> {
    pub fn of(format: &dyn Format, source: &Source, document: &'a Document, own_keys: &BTreeSet<String>) -> Self {
        let mut scan = Self::default();
        let has_tool_list = document.get(format.tool_list_key()).is_some();
        for entry in &document.entries {
            let key = entry.key.as_str();
            let is_read = format.fields().contains(&key);
            if let Some(kind) = (!is_read).then(|| keys::restriction_key(key)).flatten() {
                scan.add(kind, entry, Placement::TopLevel);
                continue;
            }
            let is_own = !is_read && own_keys.contains(key);
            if !(is_read || is_own || format.other_keys().contains(&key) || is_plain_label(entry)) {
                scan.unknown_keys.push(entry);
            }
            // Beside a list of tools, what the user keeps under a key of their own is their own too.
            if key != format.tool_list_key() && !(is_own && has_tool_list) {
                let scope = if !is_read && squash(key) == "mcpservers" { Scope::McpServer } else { Scope::Role };
                scan.search(source, &entry.node, scope, &document.body);
            }
        }
        scan.add_lines(misplaced::in_body(source, &document.body), Placement::InBody);
        scan
    }

    fn search(&mut self, source: &Source, node: &Node, scope: Scope, body: &Span) {
        // In TOML the body is a key's value, and it has a search of its own.
        if node.text().is_some() && !node.span.contains(&body.start) {
            self.add_lines(misplaced::in_text(source, node), Placement::InText);
        }
        for entry in node.entries() {
            match (keys::restriction_key(&entry.key), scope) {
                (Some(kind @ RestrictionKey::Mode), _) => self.add(kind, entry, Placement::UnderAnotherKey),
                (Some(_), Scope::McpServer) => self.add_mcp_limit(entry),
                (None, Scope::McpServer) if squash(&entry.key).ends_with("tools") => self.add_mcp_limit(entry),
                // Many settings have an `enabled` of their own, which is not about the role.
                (Some(RestrictionKey::Enabled) | None, _) => self.search(source, &entry.node, scope, body),
                (Some(kind), Scope::Role) => self.add(kind, entry, Placement::UnderAnotherKey),
            }
        }
        node.items().iter().for_each(|item| self.search(source, item, scope, body));
    }

    fn add(&mut self, kind: RestrictionKey, entry: &Entry, placement: Placement) {
        // A value that cannot be read has a syntax error of its own.
        if !entry.node.is_unreadable() {
            self.push(entry, placement, values::limits(kind, &entry.node));
        }
    }

    /// rolec cannot tell which tools a server's own settings leave, so they take all MCP tools away.
    fn add_mcp_limit(&mut self, entry: &Entry) {
        self.push(entry, Placement::UnderAnotherKey, vec![Limit::Except(vec!["mcp__*".to_owned()])]);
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
                Some(kind) => self.add(kind, &line, placement),
                None => self.misplaced_fields.push((line.key_span, placement)),
            }
        }
    }
}

/// A label that holds a mapping could hide anything.
fn is_plain_label(entry: &Entry) -> bool {
    let is_scalar = |node: &Node| !matches!(node.value, Value::List(_) | Value::Map(_));
    let is_flat = || !matches!(entry.node.value, Value::Map(_)) && entry.node.items().iter().all(is_scalar);
    keys::is_label(&entry.key) && is_flat()
}
