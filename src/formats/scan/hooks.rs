//! Hooks that can veto a tool call. A role has none, so it loses the tools that they guard.

use crate::base::text::squash;
use crate::role::limit::Limit;
use crate::syntax::{Node, Value};

/// The events at which a hook can refuse a call, without case.
const VETO_EVENTS: [&str; 2] = ["pretooluse", "permissionrequest"];
/// The other events of Claude Code 2.1. One that is missing here is an unknown key, which `own-keys` can name.
const OTHER_EVENTS: [&str; 31] = [
    "ConfigChange",
    "CwdChanged",
    "DirectoryAdded",
    "Elicitation",
    "ElicitationResult",
    "FileChanged",
    "InstructionsLoaded",
    "MessageDisplay",
    "Notification",
    "PermissionDenied",
    "PostCompact",
    "PostModelSwitch",
    "PostToolBatch",
    "PostToolUse",
    "PostToolUseFailure",
    "PreCompact",
    "PreModelSwitch",
    "SessionEnd",
    "SessionStart",
    "Setup",
    "Stop",
    "StopFailure",
    "SubagentStart",
    "SubagentStop",
    "TaskCompleted",
    "TaskCreated",
    "TeammateIdle",
    "UserPromptExpansion",
    "UserPromptSubmit",
    "WorktreeCreate",
    "WorktreeRemove",
];
/// A hook that may guard any tool leaves those that cannot write, and even they lose their guard.
const ANY_TOOL: [Limit; 2] = [Limit::ReadOnly, Limit::Confined];

pub fn is_event(key: &str) -> bool {
    OTHER_EVENTS.contains(&key) || VETO_EVENTS.contains(&squash(key).as_str())
}

/// What the value of `hooks` takes away.
pub fn limits(hooks: &Node) -> Vec<Limit> {
    // A text names a file of hooks, which could hold anything.
    let mut found = if hooks.text().is_some() { ANY_TOOL.to_vec() } else { Vec::new() };
    found.extend(hooks.items().iter().flat_map(limits));
    for event in hooks.entries().iter().filter(|event| VETO_EVENTS.contains(&squash(&event.key).as_str())) {
        let groups =
            if let Value::List(groups) = &event.node.value { groups } else { std::slice::from_ref(&event.node) };
        for group in groups {
            match group.get("matcher").and_then(Node::text).and_then(guarded) {
                Some(names) => found.push(Limit::Except(names)),
                None => found.extend(ANY_TOOL),
            }
        }
    }
    found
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
