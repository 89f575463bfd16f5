//! A known tool in `allow` that a parent preset does not offer.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::names::ToolName;
use crate::base::source::Located;
use crate::base::text::{quoted, quoted_list};
use crate::host::preset::{Parent, Row};
use crate::host::{Host, SHELLS};

pub const CODE: &Code = &Code {
    name: "tool-not-offered",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "An allowed tool exists, but no row that rolec knows offers it under this parent and host.",
    host: "the child gets only the tools that a row or the host registers",
    help: "remove it, or enable its row in the parent preset",
    example: Example::Fields("allow: [read, lsp]"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let (names, mut warnings) = (|| context.role.tools.names(), Vec::new());
    for (index, parent) in context.setup.parents.iter().enumerate() {
        let is_offered = |name: &str| parent.offered.contains(name) || name == context.setup.host.tool_name;
        // A portable role names both shells, and each platform offers one: that is no loss.
        let has_a_shell = names().any(|name| SHELLS.contains(&name.value.as_str()) && is_offered(&name.value));
        let is_for_other_platform = |name: &str| {
            parent.rows.iter().any(|row| row.is_platform_bound && row.tools.iter().any(|tool| tool == name))
        };
        let is_missed = |name: &str| {
            !is_offered(name)
                && context.is_known_tool(name)
                && !(has_a_shell && SHELLS.contains(&name) && is_for_other_platform(name))
        };
        let missed = names().filter(|name| is_missed(&name.value));
        warnings.extend(missed.map(|name| warning(name, parent, &context.setup.host).under(index)));
    }
    warnings
}

fn warning(name: &Located<ToolName>, parent: &Parent, host: &Host) -> Diagnostic {
    let mut unknown_rows = parent.rows.iter().filter(|row| row.may_register_any_name()).map(Row::label).peekable();
    if unknown_rows.peek().is_some() {
        let (tool, parent) = (quoted(&name.value), quoted(&parent.id));
        let rows = quoted_list(unknown_rows);
        return CODE
            .at(name.span.clone(), format!("no known row of the parent {parent} offers {tool}, but {rows} could"))
            .help("describe that row's plugin under `[plugins]` in rolec.toml");
    }
    let warning =
        CODE.at(name.span.clone(), format!("the parent {} does not offer {}", quoted(&parent.id), quoted(&name.value)));
    match parent.rows.iter().find(|row| row.tools.iter().any(|tool| tool == name.value.as_str())) {
        Some(row) => warning.help(format!("its row {} is disabled", quoted(row.label()))),
        None => match host.withheld_tools.get(name.value.as_str()) {
            Some(need) => warning.help(format!("remove it, or {} and pass a new dump", need.how_to_meet())),
            None if host
                .plugins
                .values()
                .any(|plugin| plugin.default_names().any(|tool| tool == name.value.as_str())) =>
            {
                warning.help("remove it, or add its row to the parent or its bundle to dsh, and pass a new dump")
            }
            None => warning,
        },
    }
}
