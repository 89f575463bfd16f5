//! Two rows of a parent that register one tool.

use super::{Check, RowContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::preset::{Packages, Row};
use crate::syntax::Node;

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
    let always_registers = |row: &Row| packages.is_some_and(|packages| always_registers(row, packages));
    if !always_registers(row) {
        return Vec::new();
    }
    let earlier = parent.rows.iter().take_while(|other| other.path != row.path).filter(|other| always_registers(other));
    let mut clashes = earlier.filter_map(|other| Some((other, other.tools.iter().find(|it| row.tools.contains(it))?)));
    Vec::from_iter(clashes.next().map(|(other, tool)| {
        let message = format!("{} registers {}, and so does {}", context.title(), quoted(tool), quoted(other.label()));
        CODE.at(node.span.start..node.span.start, message)
    }))
}

/// Whether the row is known to register its tools when the preset mounts. Some do so for each agent, and cannot clash.
fn always_registers(row: &Row, packages: &Packages) -> bool {
    let settings = || row.config().as_object().into_iter().flat_map(|config| config.values());
    let is_for_each_agent =
        row.name == "@deepseek-ai/dsh-tool-schedule" || row.preset_choice().is_some() || row.has_model_selection();
    let is_known = packages.config_of(&row.name).is_some() && row.starting_tools().is_some() && !row.sets_tools_mode;
    let is_computed = settings().any(|value| Node::js_expression(value).is_some());
    row.is_enabled && !row.is_platform_bound && !row.is_conditional && is_known && !is_computed && !is_for_each_agent
}
