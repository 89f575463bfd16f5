//! From a source's limits to `allow`. Each limit can only take away, so their order does not matter.

use std::collections::BTreeSet;

use super::change::{Changes, Kind};
use super::denial::denies;
use super::limits::Limit;
use crate::base::text::{quoted, quoted_list, squash};
use crate::syntax::declaration::{ToolName, tool_name};
use crate::tool_equivalents::{can_write, equivalent};

pub type Tools = BTreeSet<String>;

/// What stands for "every tool" where a source only takes some away.
const BASE: [&str; 11] =
    ["read", "write", "edit", "glob", "grep", "bash", "pwsh", "web_fetch", "web_search", "todo_write", "skill"];
/// Without these, a shell cannot follow or stop a command that it runs in the background.
const JOB_TOOLS: [&str; 2] = ["job_output", "job_kill"];
const SUBAGENT: &str = "subagent";

/// `None` only for a source that restricts nothing.
pub fn allow(limits: &[(Limit, String)], changes: &mut Changes) -> Option<Tools> {
    if limits.is_empty() {
        changes.note(Kind::Unrestricted, "no `allow`, as the source restricts nothing: every tool but delegation");
        return None;
    }
    let lists = limits.iter().filter_map(|(limit, _)| match limit {
        Limit::Only(names) if !names.iter().any(|name| tool_name(name) == ToolName::Every) => Some(names),
        _ => None,
    });
    let lists: Vec<_> = lists.map(|names| granted(names, changes)).collect();
    if lists.iter().any(|list| Some(list) != lists.first()) {
        changes.note(Kind::Restriction, "the source has several lists of tools, and a tool must be in each");
    }
    let listed = lists.into_iter().reduce(|left, right| &left & &right);
    let is_listed = listed.is_some();
    let mut tools = listed.unwrap_or_else(|| BASE.into_iter().chain(JOB_TOOLS).map(str::to_owned).collect());
    for (limit, origin) in limits {
        let removed: Vec<_> = tools.extract_if(.., |tool| removes(limit, tool)).collect();
        if removed.iter().any(|tool| tool == SUBAGENT) {
            changes.note(Kind::Delegation, format!("dropped `subagent`, whose children {origin} would not bind"));
        }
        if !removed.is_empty() {
            changes.note(Kind::Restriction, format!("{origin} takes away {}", quoted_list(removed)));
        }
    }
    if !is_listed {
        changes.note(
            Kind::Restriction,
            "`allow` starts from the base set, as the source lists no tools: MCP tools are lost",
        );
        if !tools.contains("bash") && !tools.contains("pwsh") {
            tools.retain(|tool| !JOB_TOOLS.contains(&tool.as_str()));
        }
    }
    if tools.contains(SUBAGENT) {
        // A plain `Task` can start a general-purpose agent, which has every tool, so the source reaches as far.
        changes.note(
            Kind::Delegation,
            "kept `subagent`: as in the source, its children can have tools that the role lacks",
        );
    }
    Some(tools)
}

fn granted(names: &[String], changes: &mut Changes) -> Tools {
    let (mut tools, mut renamed) = (Tools::new(), BTreeSet::new());
    for name in names {
        let mut lose = |why: &str| changes.note(Kind::ToolDropped, format!("{} {why}", quoted(name)));
        match (tool_name(name), equivalent(name)) {
            (ToolName::Mcp { .. }, _) => _ = tools.insert(name.clone()),
            (ToolName::WithArguments { .. }, _) => lose("is a part of a tool, and dsh grants only whole ones"),
            (ToolName::Glob, _) => lose("is a pattern, and dsh matches exact names"),
            (_, None) if name.starts_with("mcp__") => lose("is a whole server, and dsh matches exact names"),
            (_, None) => lose("has no equivalent in dsh"),
            (_, Some(tool)) => {
                tools.insert(tool.to_owned());
                renamed.extend((squash(name) != squash(tool)).then_some((name, tool)));
            }
        }
    }
    for (name, tool) in renamed {
        changes.note(Kind::ToolRenamed, format!("{} is `{tool}`", quoted(name)));
    }
    tools
}

fn removes(limit: &Limit, tool: &str) -> bool {
    match limit {
        Limit::Only(_) => false,
        // No mask binds a child of `subagent`, so it could do what the limit forbids.
        _ if tool == SUBAGENT => true,
        Limit::Except(names) => names.iter().any(|name| denies(name, tool)),
        Limit::ReadOnly => can_write(tool),
        Limit::Confined => false,
    }
}
