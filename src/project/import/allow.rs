//! From a source's limits to `allow`. Each limit can only take away, so their order does not matter.

use std::collections::BTreeSet;

use super::change::{ChangeKind, Changes, NoRole, Reason};
use super::read::Agent;
use crate::base::text::{quoted, quoted_list, squash};
use crate::formats::scan::MOST_NAMES;
use crate::host::Host;
use crate::role::limit::{Limit, Placement, Restriction};
use crate::syntax::declaration::{ToolPattern, tool_pattern};
use crate::syntax::tool_names::{equivalent, is_tool};

pub type Tools = BTreeSet<String>;

/// What stands for "every tool" where a source only takes some away.
const BASE: [&str; 11] =
    ["read", "write", "edit", "glob", "grep", "bash", "pwsh", "web_fetch", "web_search", "todo_write", "skill"];
/// Without these, a shell cannot follow or stop a command that it runs in the background.
const JOB_TOOLS: [&str; 2] = ["job_output", "job_kill"];
const SUBAGENT: &str = "subagent";

/// `None` only for a source that restricts nothing.
pub fn allow(agent: &Agent, host: &Host, changes: &mut Changes) -> Result<Option<Tools>, NoRole> {
    let limits = &tool_limits(agent, changes)?;
    if limits.is_empty() {
        changes
            .note(ChangeKind::Unrestricted, "no `allow`, as the source restricts nothing: every tool but delegation");
        return Ok(None);
    }
    let lists = limits.iter().filter_map(|(limit, _)| match limit {
        Limit::Only(names) if !names.iter().any(|name| tool_pattern(name) == ToolPattern::Every) => Some(names),
        _ => None,
    });
    let lists: Vec<_> = lists.map(|names| granted(names, changes)).collect();
    if lists.iter().any(|list| Some(list) != lists.first()) {
        changes.note(ChangeKind::Restriction, "the source has several lists of tools, and a tool must be in each");
    }
    let listed = lists.into_iter().reduce(|left, right| &left & &right);
    let is_listed = listed.is_some();
    let mut tools = listed.unwrap_or_else(|| BASE.into_iter().chain(JOB_TOOLS).map(str::to_owned).collect());
    for (limit, origin) in limits.iter().filter(|(limit, _)| !matches!(limit, Limit::Only(_))) {
        let removed: Vec<_> = tools.extract_if(.., |tool| limit.removes(tool, host)).collect();
        if removed.iter().any(|tool| tool == SUBAGENT) {
            changes.note(ChangeKind::Delegation, format!("dropped `subagent`, whose children {origin} would not bind"));
        }
        if !removed.is_empty() {
            changes.note(ChangeKind::Restriction, format!("{origin} takes away {}", quoted_list(removed)));
        }
    }
    if !is_listed {
        changes.note(
            ChangeKind::Restriction,
            "`allow` starts from the base set, as the source lists no tools: MCP tools are lost",
        );
        if !tools.contains("bash") && !tools.contains("pwsh") {
            tools.retain(|tool| !JOB_TOOLS.contains(&tool.as_str()));
        }
    }
    if tools.contains(SUBAGENT) {
        // A plain `Task` can start a general-purpose agent, which has every tool, so the source reaches as far.
        changes.note(
            ChangeKind::Delegation,
            "kept `subagent`: as in the source, its children can have tools that the role lacks",
        );
    }
    Ok(Some(tools))
}

fn granted(names: &[String], changes: &mut Changes) -> Tools {
    let (mut tools, mut renamed) = (Tools::new(), BTreeSet::new());
    for name in names {
        let mut lose = |why: &str| changes.note(ChangeKind::ToolDropped, format!("{} {why}", quoted(name)));
        match (tool_pattern(name), equivalent(name)) {
            (ToolPattern::Mcp { .. }, _) => _ = tools.insert(name.clone()),
            (ToolPattern::WithArguments { .. }, _) => lose("is a part of a tool, and dsh grants only whole ones"),
            (ToolPattern::Glob, _) => lose("is a pattern, and dsh matches exact names"),
            (_, None) if name.starts_with("mcp__") => lose("is a whole server, and dsh matches exact names"),
            (_, None) => lose("has no equivalent in dsh"),
            (_, Some(tool)) => {
                tools.insert(tool.to_owned());
                renamed.extend((squash(name) != squash(tool)).then_some((name, tool)));
            }
        }
    }
    for (name, tool) in renamed {
        changes.note(ChangeKind::ToolRenamed, format!("{} is `{tool}`", quoted(name)));
    }
    tools
}

/// The limits on tools, each with the words that name its origin in a report.
fn tool_limits<'a>(agent: &'a Agent, changes: &mut Changes) -> Result<Vec<(&'a Limit, String)>, NoRole> {
    let mut found = Vec::new();
    for restriction in &agent.restrictions {
        let origin = origin_of(restriction);
        if restriction.placement != Placement::TopLevel && !restriction.limits.is_empty() {
            changes.note(ChangeKind::Restriction, format!("{origin} was read as a field of the agent"));
        } else if restriction.limits.is_empty() {
            changes.note(ChangeKind::LeftOut, format!("{origin} takes no tool away"));
        }
        for limit in &restriction.limits {
            // `tools: Python, Docker` in a persona would leave the role no tool at all.
            let is_in_prose = matches!(restriction.placement, Placement::InText | Placement::InBody);
            let names_no_tool = |names: &[String]| !names.is_empty() && !names.iter().any(|name| is_tool(name));
            match limit {
                Limit::Only(names) | Limit::Except(names) if is_in_prose && names_no_tool(names) => {
                    return Err(unclear(agent, restriction));
                }
                Limit::Unclear => return Err(unclear(agent, restriction)),
                Limit::Off => changes.note(ChangeKind::Disabled, format!("the role stays off, for {origin}")),
                Limit::Confined => {
                    changes.note(
                        ChangeKind::NotEnforced,
                        format!("a role cannot carry {origin}: only the host can guard the tools that stay"),
                    );
                    found.push((limit, origin.clone()));
                }
                _ => found.push((limit, origin.clone())),
            }
        }
    }
    if found.iter().map(|(limit, _)| limit.size()).sum::<usize>() > MOST_NAMES {
        return Err(NoRole::refused(
            format!("its restrictions name more than {MOST_NAMES} tools"),
            "shorten its lists",
        ));
    }
    Ok(found)
}

fn origin_of(Restriction { key, word, placement, .. }: &Restriction) -> String {
    let written = quoted(&word.as_ref().map_or_else(|| key.clone(), |word| format!("{key}: {word}")));
    match placement {
        Placement::TopLevel => written,
        Placement::UnderAnotherKey => format!("a nested {written}"),
        Placement::InText | Placement::InBody => format!("{written} in the text"),
    }
}

fn unclear(agent: &Agent, restriction: &Restriction) -> NoRole {
    let help = match restriction.placement {
        Placement::TopLevel => "write `tools` or `disallowedTools` as a list of names, such as `tools: Read, Grep`",
        _ => {
            "make it a field of its own if it restricts the agent, or else silence it with `# rolec: ignore[ignored-restriction]`"
        }
    };
    NoRole::Refused(Reason {
        message: format!("cannot tell which tools {} leaves to the agent", origin_of(restriction)),
        line: Some(agent.source.position(restriction.key_span.start).line),
        help: Some(help.to_owned()),
    })
}
