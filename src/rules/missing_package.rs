//! A parent's row that names a package which this dsh lacks.

use super::{Check, RowContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;

pub const CODE: &Code = &Code {
    name: "missing-package",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "A row of the parent names a `@deepseek-ai` package that this dsh does not come with.",
    host: "the preset does not mount",
    help: "remove or disable the row, or pass the `--host` that the preset was written for; \
           if you installed the package yourself, lower this code under `[lint]`",
    example: Example::Words("A row named `@deepseek-ai/dsh-workflow-worker-thread`, which dsh 0.1 had."),
};

pub const CHECK: Check = Check::Row(check);

fn check(context: &RowContext<'_>) -> Vec<Diagnostic> {
    let RowContext { row, node, parent, setup, .. } = context;
    let Some(packages) = context.packages.filter(|packages| packages.lacks(&row.name)) else { return Vec::new() };
    let (host, name, parent) = (quoted(&setup.host.name), quoted(&row.name), quoted(&parent.id));
    let error = CODE.says(format!("{host} has no {name}, so the preset {parent} does not mount"));
    let error = error.within(node.get("name").map(|name| name.span.clone()));
    vec![match packages.nearest(&row.name) {
        Some(other) => error.help(format!("did you mean {}? If not, {}", quoted(&other), CODE.help)),
        None => error,
    }]
}
