//! Two rows of a parent that register one tool.

use super::{Check, RowContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::preset::Row;

pub const CODE: &Code = &Code {
    name: "duplicate-tool",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "Two enabled rows of the parent register a tool of the same name.",
    host: "the preset does not mount",
    help: "remove one of the rows, or give its tool another `toolName`",
    example: Example::Words("Both `tool-bash` and `tool-bash-persistent` in one preset."),
};

pub const CHECK: Check = Check::Row(check);

fn check(context: &RowContext<'_>) -> Vec<Diagnostic> {
    let RowContext { row, node, parent, packages, .. } = context;
    if packages.is_none() || !always_registers(row) {
        return Vec::new();
    }
    let earlier = parent.rows.iter().take_while(|other| other.path != row.path).filter(|other| always_registers(other));
    let mut clashes = earlier.filter_map(|other| Some((other, other.tools.iter().find(|it| row.tools.contains(it))?)));
    Vec::from_iter(clashes.next().map(|(other, tool)| {
        let message = format!("{} registers {}, and so does {}", context.title(), quoted(tool), quoted(other.label()));
        CODE.at(node.span.start..node.span.start, message)
    }))
}

/// A row that chooses models or presets registers its tool for each agent, and not when the preset mounts.
fn always_registers(row: &Row) -> bool {
    let is_for_each_agent = row.preset_choice().is_some() || row.config().get("modelSelectionSettings").is_some();
    let is_known = row.name.starts_with("@deepseek-ai/") && row.starting_tools().is_some() && !row.sets_tools_mode;
    let is_computed = row.config().as_object().is_some_and(|config| config.values().any(|value| value.is_object()));
    row.is_enabled && !row.is_platform_bound && !row.is_conditional && is_known && !is_computed && !is_for_each_agent
}
