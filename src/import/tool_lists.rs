//! The value of a key such as `tools` or `disallowedTools`: a text, a list or a mapping.

use super::change::NoRole;
use super::limits::{Limit, Limits};
use crate::base::text::{quoted, squash};
use crate::syntax::declaration::{ToolName, tool_name};
use crate::syntax::keys::{Restriction, restriction, truth};
use crate::syntax::{Entry, Node, Value};

pub fn read(kind: Restriction, entry: &Entry, limits: &mut Limits) -> Result<(), NoRole> {
    if let (Restriction::Only, Value::Map(entries)) = (kind, &entry.node.value) {
        return read_switches(&entry.key, entries, limits);
    }
    let names = entry.node.tool_names().filter(|_| !has_bracketed_pattern(&entry.node));
    let limit = names.and_then(|names| limit(kind, names)).ok_or_else(|| unclear(&entry.key))?;
    limits.add(limit, quoted(&entry.key));
    Ok(())
}

/// `None` for a list that may mean less than its names say.
pub fn limit(kind: Restriction, names: Vec<String>) -> Option<Limit> {
    let is_torn_pattern = |name: &String| name.starts_with('(') || name.contains('(') != name.contains(')');
    // As in `all except Bash` and `Read, not Bash`.
    let is_negation = |name: &String| {
        restriction(name) == Some(Restriction::Except)
            || ["except", "no", "not", "without"].contains(&squash(name).as_str())
    };
    let qualifies_all = names.len() > 1 && names.iter().any(|name| tool_name(name) == ToolName::Every);
    match kind {
        _ if names.iter().any(is_torn_pattern) => None,
        Restriction::Only if !qualifies_all && !names.iter().any(is_negation) => Some(Limit::Only(names)),
        Restriction::Except => Some(Limit::Except(names)),
        _ => None,
    }
}

pub fn unclear(key: &str) -> NoRole {
    let help = "write `tools` or `disallowedTools` as a list of names, such as `tools: Read, Grep`";
    NoRole::refused(format!("cannot tell which tools {} leaves to the agent", quoted(key)), help)
}

/// `Bash[git diff]` would split into a plain `Bash` and other words.
fn has_bracketed_pattern(node: &Node) -> bool {
    let follows_name = |text: &str| {
        let outside = text.split(')').filter_map(|part| part.split('(').next());
        outside
            .flat_map(|part| part.rsplit('[').skip(1))
            .any(|before| before.trim_end().ends_with(char::is_alphanumeric))
    };
    node.text().is_some_and(follows_name) || node.items().iter().any(has_bracketed_pattern)
}

/// `{read: true, bash: false}` or `{allow: […], deny: […]}`. Where some tools are on, the rest are taken as off.
fn read_switches(key: &str, entries: &[Entry], limits: &mut Limits) -> Result<(), NoRole> {
    let (mut on, mut off) = (Vec::new(), Vec::new());
    for entry in entries {
        match (restriction(&entry.key), entry.node.spelling().as_deref().and_then(truth)) {
            (Some(kind), _) => read(kind, entry, limits)?,
            (None, _) if matches!(entry.node.value, Value::List(_)) => return Err(unclear(key)),
            (None, Some(true)) => on.push(entry.key.clone()),
            (None, Some(false)) => off.push(entry.key.clone()),
            // `edit: ask` guards an ability, as a pattern does.
            (None, None) => off.push(format!("{}(…)", entry.key)),
        }
    }
    if !on.is_empty() || entries.is_empty() {
        limits.add(Limit::Only(on), quoted(key));
    }
    if !off.is_empty() {
        limits.add(Limit::Except(off), quoted(key));
    }
    Ok(())
}
