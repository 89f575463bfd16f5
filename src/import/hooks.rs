//! Hooks that can veto a tool call. A role has none, so it loses the tools that they guard.

use super::change::{Changes, Kind};
use super::limits::{Limit, Limits};
use crate::syntax::Node;
use crate::text::{quoted, squash};

const VETOING: [&str; 2] = ["pretooluse", "permissionrequest"];

pub fn read(hooks: &Node, limits: &mut Limits, changes: &mut Changes) {
    hooks.items().iter().for_each(|item| read(item, limits, changes));
    for event in hooks.entries().iter().filter(|event| VETOING.contains(&squash(&event.key).as_str())) {
        let origin = format!("a {} hook", quoted(&event.key));
        let groups = if event.node.items().is_empty() { std::slice::from_ref(&event.node) } else { event.node.items() };
        for group in groups {
            match group.get("matcher").and_then(Node::text).and_then(guarded) {
                Some(names) => limits.add(Limit::Except(names), &origin),
                None => {
                    let message = format!("{origin} may guard any tool: those that cannot write stay, unguarded");
                    changes.note(Kind::NotEnforced, message);
                    limits.add(Limit::ReadOnly, &origin);
                }
            }
        }
    }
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
