//! Claude Code's tool names, and the dsh tools that do the same.

use crate::syntax::declaration::{ToolPattern, tool_pattern};

/// Each dsh tool does no more than its namesake. `LS` and `NotebookEdit` have no such tool.
const EQUIVALENTS: [(&str, &str); 22] = [
    ("Read", "read"),
    ("Write", "write"),
    ("Edit", "edit"),
    ("MultiEdit", "edit"),
    ("Glob", "glob"),
    ("Grep", "grep"),
    ("Bash", "bash"),
    ("PowerShell", "pwsh"),
    ("BashOutput", "job_output"),
    ("TaskOutput", "job_output"),
    ("TaskStop", "job_kill"),
    ("KillShell", "job_kill"),
    ("KillBash", "job_kill"),
    ("WebFetch", "web_fetch"),
    ("WebSearch", "web_search"),
    ("TodoWrite", "todo_write"),
    ("Skill", "skill"),
    ("LSP", "lsp"),
    ("Agent", "subagent"),
    ("Task", "subagent"),
    ("AskUserQuestion", "ask_user_question"),
    ("ExitPlanMode", "exit_plan_mode"),
];

/// The dsh tool that a name of either host stands for.
pub fn equivalent(name: &str) -> Option<&'static str> {
    let is_named = |(theirs, ours): &&(&str, &str)| name.eq_ignore_ascii_case(theirs) || name == *ours;
    EQUIVALENTS.iter().find(is_named).map(|(_, ours)| *ours)
}

/// Whether a word is one of those names, perhaps with arguments, or an MCP tool's.
pub fn is_tool(word: &str) -> bool {
    match word.contains(['(', '_']).then(|| tool_pattern(word)) {
        Some(ToolPattern::WithArguments { tool }) => equivalent(tool).is_some(),
        Some(ToolPattern::Mcp { .. }) => true,
        _ => equivalent(word).is_some(),
    }
}

/// Claude Code's names for a dsh tool.
pub fn namesakes(tool: &str) -> impl Iterator<Item = &str> {
    EQUIVALENTS.into_iter().filter(move |(_, ours)| *ours == tool).map(|(theirs, _)| theirs)
}
