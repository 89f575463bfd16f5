//! A key in a parent's row that its plugin does not read.

use super::{Check, RowContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::{nearest, quoted};
use crate::host::preset::{PERSONA_KEYS, RowKind};
use crate::syntax::Entry;

pub const CODE: &Code = &Code {
    name: "ignored-row-key",
    topic: Topic::Project,
    severity: Severity::Warning,
    cause: "A row of the parent has a config key that its plugin does not read.",
    host: "the row mounts as if the key were not there",
    help: "remove it, or pass the `--host` that the preset was written for",
    example: Example::Words("`wirte: false` in a `tool-fs` row."),
};

pub const CHECK: Check = Check::Row(check);

fn check(context: &RowContext<'_>) -> Vec<Diagnostic> {
    let takes = context.packages.and_then(|packages| packages.config_of(&context.row.name));
    let Some(takes) = takes.filter(|takes| !takes.refuses_others) else { return Vec::new() };
    // A persona under both keys suits every release of dsh.
    let is_persona = |key: &str| context.row.kind == RowKind::Persona && PERSONA_KEYS.contains(&key);
    let is_ignored = |Entry { key, .. }: &&Entry| {
        !takes.keys.contains_key(key) && !takes.refused.contains_key(key) && !is_persona(key)
    };
    let warning = |Entry { key, key_span, .. }: &Entry| {
        CODE.at(key_span.clone(), format!("{} has {}, which its plugin does not read", context.title(), quoted(key)))
            .suggest(nearest(key, takes.keys.keys().map(String::as_str)))
    };
    context.config().iter().filter(is_ignored).map(warning).collect()
}
