//! What the value of a restriction key takes away. A value that is not understood is [`Limit::Unclear`].

use super::hooks;
use crate::base::text::squash;
use crate::role::limit::Limit;
use crate::syntax::declaration::{ToolPattern, tool_list, tool_pattern};
use crate::syntax::keys::{RestrictionKey, restriction_key};
use crate::syntax::tool_names::is_tool;
use crate::syntax::{Entry, Node, Value};

/// The modes that are known to leave writing possible, without case or punctuation.
const WRITING_MODES: [&str; 7] =
    ["default", "manual", "acceptedits", "auto", "bypasspermissions", "dangerfullaccess", "false"];
/// The modes that allow writing in some places only.
const CONFINING_MODES: [&str; 2] = ["workspace", "workspacewrite"];

/// Empty when the value takes nothing away.
pub fn limits(kind: RestrictionKey, node: &Node) -> Vec<Limit> {
    let word = || node.spelling().unwrap_or_default();
    let limit = match kind {
        RestrictionKey::Only if matches!(node.value, Value::Map(_)) => return switches(node.entries()),
        RestrictionKey::Hooks => return hooks::limits(node),
        RestrictionKey::Only => Some(names_in(node).map_or(Limit::Unclear, Limit::Only)),
        RestrictionKey::Except => Some(names_in(node).map_or(Limit::Unclear, Limit::Except)),
        // A mode that rolec does not know counts as read-only.
        RestrictionKey::Mode => match squash(&word()).as_str() {
            mode if WRITING_MODES.contains(&mode) => None,
            mode if CONFINING_MODES.contains(&mode) => Some(Limit::Confined),
            _ => Some(Limit::ReadOnly),
        },
        RestrictionKey::Confinement => Some(Limit::Confined),
        RestrictionKey::Switch(tools) => {
            let is_off = truth(&word()) == Some(false) || word() == "0";
            is_off.then(|| Limit::Except(tools.iter().map(|&tool| tool.to_owned()).collect()))
        }
        // A value that is neither true nor false switches the role off.
        RestrictionKey::Disabled => (truth(&word()) != Some(false)).then_some(Limit::Off),
        RestrictionKey::Enabled => (truth(&word()) != Some(true)).then_some(Limit::Off),
    };
    limit.into_iter().collect()
}

fn names_in(node: &Node) -> Option<Vec<String>> {
    let texts: Vec<&str> = match &node.value {
        Value::Null => Vec::new(),
        Value::Text(text) => vec![text],
        Value::List(items) => items.iter().map(Node::text).collect::<Option<_>>()?,
        _ => return None,
    };
    // YAML splits `[Bash(ls:*, wc:*)]` at the comma, so the items are joined before they are split.
    names(&texts.join(", "))
}

/// The names in a list of tools, unless the text is more than a list, as `everything but Bash` is.
///
/// Commas part any names. Spaces or semicolons part only names that rolec knows.
pub fn names(text: &str) -> Option<Vec<String>> {
    let text = text.trim();
    let mut rest = text.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(text);
    let names: Vec<_> = tool_list(rest).collect();
    let mut previous = None;
    for &name in &names {
        let (gap, after) = rest.split_once(name)?;
        let is_parted = previous.is_none_or(|previous| gap.contains(',') || is_tool(previous) && is_tool(name));
        let is_whole = !name.starts_with('(') && name.contains('(') == name.contains(')');
        // In `all, but, Bash` and the like, the other words qualify the first.
        let qualifies_all = names.len() > 1 && tool_pattern(name) == ToolPattern::Every;
        if !is_parted || !is_whole || qualifies_all || gap.contains(['[', ']']) {
            return None;
        }
        (previous, rest) = (Some(name), after);
    }
    (!rest.contains(['[', ']'])).then(|| names.into_iter().map(str::to_owned).collect())
}

/// `{read: true, bash: false}` or `{allow: […], deny: […]}`. Where some tools are on, the rest are taken as off.
fn switches(entries: &[Entry]) -> Vec<Limit> {
    let (mut found, mut on, mut off) = (Vec::new(), Vec::new(), Vec::new());
    for Entry { key, node, .. } in entries {
        match (restriction_key(key), node.spelling().as_deref().and_then(truth)) {
            (Some(kind @ (RestrictionKey::Only | RestrictionKey::Except)), _) => found.extend(limits(kind, node)),
            _ if matches!(node.value, Value::List(_)) => found.push(Limit::Unclear),
            (_, Some(true)) => on.push(key.clone()),
            (_, Some(false)) => off.push(key.clone()),
            // `edit: ask` guards a part of a tool, as a pattern does.
            (_, None) => off.push(format!("{key}(…)")),
        }
    }
    // OpenCode's `edit` is the key for `write` too.
    if off.iter().any(|key| key == "edit") {
        off.push("write".to_owned());
    }
    found.extend((!on.is_empty() || entries.is_empty()).then_some(Limit::Only(on)));
    found.extend((!off.is_empty()).then_some(Limit::Except(off)));
    found
}

fn truth(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "allow" | "enabled" => Some(true),
        "false" | "no" | "off" | "deny" | "disabled" => Some(false),
        _ => None,
    }
}
