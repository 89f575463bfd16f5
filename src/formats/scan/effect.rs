//! Which dsh tools a limit takes away. In doubt, it takes more.

use wildmatch::WildMatch;

use crate::base::text::{nearest, squash};
use crate::host::{Ability, Host};
use crate::role::limit::Limit;
use crate::syntax::declaration::{ToolPattern, tool_pattern};
use crate::syntax::tool_names::{equivalent, namesakes};

/// Each limit is tried on each tool, so past this many names in one file they are not compared.
pub const MOST_NAMES: usize = 1000;

/// Names that grant nothing, as they are no exact equivalent, but whose denial is plain.
const DENIAL_ALIASES: [(&str, &str); 3] = [("shell", "bash"), ("applypatch", "edit"), ("applypatch", "write")];

impl Limit {
    pub fn removes(&self, tool: &str, host: &Host) -> bool {
        match self {
            Self::Only(names) => !names.iter().any(|name| grants(name, tool)),
            Self::Off | Self::Unclear => true,
            // No mask binds the child that such a tool starts, so that child could do what the limit forbids.
            _ if host.abilities_of(tool).has(Ability::Delegate) => true,
            Self::Except(names) => names.iter().any(|name| denies(name, tool)),
            Self::ReadOnly => host.abilities_of(tool).may_have(Ability::Write),
            Self::Confined => false,
        }
    }

    /// How many comparisons [`Limit::removes`] makes.
    pub fn size(&self) -> usize {
        if let Self::Only(names) | Self::Except(names) = self { names.len().max(1) } else { 1 }
    }
}

/// Whether an item in a list of the only tools covers this whole tool. `Bash(git:*)` does not cover `bash`.
fn grants(name: &str, tool: &str) -> bool {
    name.eq_ignore_ascii_case(tool)
        || equivalent(name) == Some(tool)
        || match tool_pattern(name) {
            ToolPattern::Every => true,
            ToolPattern::Glob => WildMatch::new(name).matches(tool),
            _ => is_server_of(name, tool),
        }
}

/// `mcp__db` stands for all of that server's tools.
fn is_server_of(name: &str, tool: &str) -> bool {
    name.starts_with("mcp__")
        && tool.strip_prefix(name.trim_end_matches('_')).is_some_and(|rest| rest.starts_with("__"))
}

fn denies(name: &str, tool: &str) -> bool {
    // `Bash:*` and `Write/Edit` are no names, but they hold some.
    let head = name.split('(').next().filter(|_| !name.starts_with("mcp__")).unwrap_or_default();
    let words = head.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_named = |tool| words.clone().chain([name]).any(|word| denial_names(word, tool));
    // Claude Code's `Bash` is the shell on every platform, so denying it denies `pwsh` too.
    is_named(tool) || tool == "pwsh" && is_named("bash")
}

fn denial_names(name: &str, tool: &str) -> bool {
    match tool_pattern(name) {
        ToolPattern::Every => true,
        ToolPattern::Glob => {
            let glob = WildMatch::new_case_insensitive(name);
            namesakes(tool).chain([tool]).any(|spelling| glob.matches(spelling))
        }
        // A rule about paths binds every tool that reads them, or every tool that changes them.
        ToolPattern::WithArguments { tool: named } => match equivalent(named) {
            Some("read") => ["read", "glob", "grep", "lsp"].contains(&tool),
            Some("edit" | "write") => ["edit", "write"].contains(&tool),
            _ => denial_names(named, tool),
        },
        ToolPattern::Mcp { .. } => name.eq_ignore_ascii_case(tool),
        ToolPattern::Plain if name.starts_with("mcp__") => is_server_of(name, tool),
        ToolPattern::Plain => match equivalent(name) {
            Some(named) => named == tool,
            None => {
                DENIAL_ALIASES.contains(&(&squash(name), tool))
                    || nearest(name, namesakes(tool).chain([tool])).is_some()
            }
        },
    }
}
