//! Which dsh tools a denied name takes away. In doubt, it takes more.

use wildmatch::WildMatch;

use crate::base::text::{nearest, squash};
use crate::syntax::declaration::{ToolName, tool_name};
use crate::tool_equivalents::{equivalent, namesakes};

/// Names that grant nothing, as they are no exact equivalent, but whose denial is plain.
const KINDRED: [(&str, &str); 3] = [("shell", "bash"), ("applypatch", "edit"), ("applypatch", "write")];

pub fn denies(name: &str, tool: &str) -> bool {
    // `Bash:*` and `Write/Edit` are no names, but they hold some.
    let head = name.split('(').next().filter(|_| !name.starts_with("mcp__")).unwrap_or_default();
    let words = head.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_named = |tool| words.clone().chain([name]).any(|word| names(word, tool));
    // Claude Code's `Bash` is the shell on every platform, so denying it denies `pwsh` too.
    is_named(tool) || tool == "pwsh" && is_named("bash")
}

fn names(name: &str, tool: &str) -> bool {
    match tool_name(name) {
        ToolName::Every => true,
        ToolName::Glob => {
            let glob = WildMatch::new_case_insensitive(name);
            namesakes(tool).chain([tool]).any(|spelling| glob.matches(spelling))
        }
        // A rule about paths binds every tool that reads them, or every tool that changes them.
        ToolName::WithArguments { tool: named } => match equivalent(named) {
            Some("read") => ["read", "glob", "grep", "lsp"].contains(&tool),
            Some("edit" | "write") => ["edit", "write"].contains(&tool),
            _ => names(named, tool),
        },
        ToolName::Mcp { .. } => name.eq_ignore_ascii_case(tool),
        ToolName::Plain if name.starts_with("mcp__") => {
            tool.strip_prefix(name.trim_end_matches('_')).is_some_and(|rest| rest.starts_with("__"))
        }
        ToolName::Plain => match equivalent(name) {
            Some(named) => named == tool,
            None => KINDRED.contains(&(&squash(name), tool)) || nearest(name, namesakes(tool).chain([tool])).is_some(),
        },
    }
}
