//! A limit on tools, in a file whose host applies none.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::formats::scan::values;
use crate::role::limit::Limit;
use crate::syntax::Entry;
use crate::syntax::keys::{RestrictionKey, restriction_key};

pub const CODE: &Code = &Code {
    name: "tools-not-applied",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "A card has `tools` or `disallowedTools`.",
    host: "the host keeps the key and ignores it, so the child gets all of its parent's tools",
    help: "`rolec import` makes a zeta role of it, where the list is enforced",
    example: Example::Card("tools: Read, Grep"),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let limits_tools = |entry: &&Entry| match restriction_key(&entry.key) {
        Some(RestrictionKey::Only | RestrictionKey::Except) => true,
        Some(kind @ RestrictionKey::Mode) => values::limits(kind, &entry.node).contains(&Limit::ReadOnly),
        _ => false,
    };
    let warning = |entry: &Entry| {
        CODE.at(
            entry.key_span.clone(),
            format!("{} has no effect: the child gets all of its parent's tools", quoted(&entry.key)),
        )
    };
    let unread =
        file.document.entries.iter().filter(|entry| !file.plugin.enforces_tools && !file.reads_key(&entry.key));
    unread.filter(limits_tools).map(warning).collect()
}
