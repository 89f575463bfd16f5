//! A name in a row's `toolFilter` that nothing registers.

use super::{Check, RowContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::{nearest, quoted};
use crate::host::preset::SUBAGENT;
use crate::resolve::mask::DELEGATION_NAMES;
use crate::syntax::Node;

pub const CODE: &Code = &Code {
    name: "stale-tool-filter",
    topic: Topic::Project,
    severity: Severity::Warning,
    cause: "The `toolFilter` of a `tool-subagent` row names a tool that neither the parent nor the host registers.",
    host: "dsh throws on a filter that names an unknown tool",
    help: "remove the name, or describe the tool under `host-tools` in rolec.toml",
    example: Example::Words("`deny: [subagent_fork]`, in a parent that has no fork row."),
};

pub const CHECK: Check = Check::Row(check);

fn check(context: &RowContext<'_>) -> Vec<Diagnostic> {
    let RowContext { row, node, parent, setup, packages, .. } = context;
    let is_judged = |_: &&Node| row.name == SUBAGENT && packages.is_some() && !parent.has_unknown_rows();
    let Some(filter) = node.get("config").and_then(|config| config.get("toolFilter")).filter(is_judged) else {
        return Vec::new();
    };
    let host = &setup.host;
    let may_be_registered = |name: &str| {
        parent.offered.contains(name)
            || host.optional_host_tools.contains(name)
            || name == host.tool_name
            || name.starts_with("mcp__")
    };
    let warning = |item: &Node| {
        let name = item.text().filter(|name| !may_be_registered(name))?;
        let says = |what: &str| {
            CODE.at(
                item.span.clone(),
                format!("the filter in {} names {what}, which nothing registers", context.title()),
            )
        };
        // Only a tool's name is sure to be no secret.
        Some(if host.known_tools().chain(DELEGATION_NAMES).any(|tool| tool == name) {
            says(&quoted(name))
        } else {
            says("a tool").suggest(nearest(name, parent.offered.iter().map(String::as_str)))
        })
    };
    ["allow", "deny"].into_iter().filter_map(|key| filter.get(key)).flat_map(Node::items).filter_map(warning).collect()
}
