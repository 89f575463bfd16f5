//! Hooks that can veto a tool call. A role has none, so it loses the tools that they guard.

use super::change::{Changes, Kind};
use super::limits::{Limit, Limits};
use crate::base::text::{quoted, squash};
use crate::syntax::{Entry, Node, Value};

/// Whether a key names an event at which a hook can refuse a call.
pub fn can_veto(event: &str) -> bool {
    ["pretooluse", "permissionrequest"].contains(&squash(event).as_str())
}

/// Reads the value of `hooks`.
pub fn read(hooks: &Node, limits: &mut Limits, changes: &mut Changes) {
    if let Some(file) = hooks.text() {
        guard_any_tool(format!("a hook in {}", quoted(file)), limits, changes);
    }
    hooks.items().iter().for_each(|item| read(item, limits, changes));
    hooks.entries().iter().filter(|event| can_veto(&event.key)).for_each(|event| read_event(event, limits, changes));
}

pub fn read_event(event: &Entry, limits: &mut Limits, changes: &mut Changes) {
    let origin = || format!("a {} hook", quoted(&event.key));
    let groups = if let Value::List(groups) = &event.node.value { groups } else { std::slice::from_ref(&event.node) };
    for group in groups {
        match group.get("matcher").and_then(Node::text).and_then(guarded) {
            Some(names) => limits.add(Limit::Except(names), origin()),
            None => guard_any_tool(origin(), limits, changes),
        }
    }
}

fn guard_any_tool(origin: String, limits: &mut Limits, changes: &mut Changes) {
    changes.note(Kind::NotEnforced, format!("{origin} may guard any tool: those that cannot write stay, unguarded"));
    limits.add(Limit::ReadOnly, origin);
}

/// The names and globs of a matcher such as `Edit|Write|mcp__db__.*`. `None` when it singles out no tools.
fn guarded(matcher: &str) -> Option<Vec<String>> {
    let inner = matcher.trim().trim_start_matches(['^', '(']).trim_end_matches(['$', ')']);
    let glob = |alternative: &str| {
        let name = alternative.trim().trim_matches(['^', '$']).replace(".*", "*");
        let is_simple = name.chars().all(|letter| letter.is_alphanumeric() || "_-*".contains(letter));
        // A regular expression is not anchored, so it also matches inside a name.
        let name = if name.contains('*') { format!("*{name}*") } else { name };
        (is_simple && name.contains(char::is_alphanumeric)).then_some(name)
    };
    inner.split(['|', ',']).map(glob).collect()
}
