//! A card's key for a route or an effort, in a zeta role.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::syntax::Entry;

pub const CODE: &Code = &Code {
    name: "unread-key",
    topic: Topic::Fields,
    severity: Severity::Error,
    cause: "A zeta role has `reasoning_effort` or `provider`, which belong to the other dialect. Without a level of its own, it follows that of `unknown-key`.",
    host: "the host ignores it",
    help: "use `effort` and `route`",
    example: Example::Fields("reasoning_effort: high"),
};

pub const CHECK: Check = Check::File(check);

/// Each key, with the help for it and the key that it can be renamed to.
const KEYS: [(&str, &str, Option<&str>); 2] =
    [("reasoning_effort", "write `effort`", Some("effort")), ("provider", "write `route: PROVIDER/MODEL`", None)];

pub fn is_reported_here(key: &str) -> bool {
    KEYS.iter().any(|(known, ..)| *known == key)
}

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let error = |entry: &&Entry| {
        let (key, help, meant) = KEYS.into_iter().find(|(key, ..)| *key == entry.key)?;
        let fix = meant.and_then(|meant| entry.rename_fix(meant, file.document));
        Some(CODE.at(entry.key_span.clone(), format!("zeta does not read `{key}`")).help(help).fix(fix).on_suspicion())
    };
    file.scan().into_iter().flat_map(|scan| &scan.unknown_keys).filter_map(error).collect()
}
