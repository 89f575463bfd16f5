//! An ignore comment that silences nothing.

use std::collections::HashMap;

use super::Check;
use super::engine::ignore::Ignore;
use super::{nearest_code, not_in_preset, unknown_key};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::source::Span;
use crate::base::text::quoted;
use crate::role::setup::{Delivery, Setup};
use crate::syntax::keys::is_label;

pub const CODE: &Code = &Code {
    name: "unused-ignore",
    topic: Topic::Fields,
    severity: Severity::Warning,
    cause: "A `# rolec: ignore[code]` comment is malformed, or silences nothing.",
    host: "",
    help: "remove the code from the comment",
    example: Example::Fields("# rolec: ignore[unknown-key]"),
};

pub const CHECK: Check = Check::Last;

/// What is known of a file once every other rule has run.
pub struct File<'a> {
    pub diagnostics: &'a [Diagnostic],
    /// Otherwise a rule that did not run might have used a comment.
    pub all_rules_ran: bool,
    /// It has a label or one of the user's own keys.
    pub has_label: bool,
    pub setup: &'a Setup,
}

/// `unused` are the comments that have silenced nothing.
pub fn check<'a>(unused: impl Iterator<Item = &'a Ignore>, file: &File<'_>) -> Vec<Diagnostic> {
    let remaining: HashMap<_, _> = file.diagnostics.iter().map(|found| (found.code(), found.is_suspicion)).collect();
    let warning = |Ignore { code, span, key, .. }: &Ignore| {
        let name = quoted(code.name);
        let is_excused = *code == CODE
            || key.as_deref().is_some_and(is_label)
            || *code == unknown_key::CODE && file.has_label
            || *code == super::host_skips_file::CODE && file.setup.delivery.emits_presets()
            || *code == not_in_preset::CODE && file.setup.delivery != Delivery::Presets;
        match remaining.get(code.name) {
            _ if is_excused => None,
            Some(true) => {
                Some(CODE.at(span.clone(), format!("this comment is not on the key that has the {name}")).help(
                    "put it on that key's line or, for an error in the body, on the last line of the frontmatter",
                ))
            }
            Some(false) => {
                Some(CODE.at(span.clone(), format!("{name} stops a role from compiling, so it cannot be ignored")))
            }
            None => file.all_rules_ran.then(|| CODE.at(span.clone(), format!("this file has no {name} to ignore"))),
        }
    };
    unused.filter_map(warning).collect()
}

pub fn malformed(comment: &Span) -> Diagnostic {
    CODE.at(comment.clone(), "this comment silences nothing").help("write `# rolec: ignore[code, code]`")
}

pub fn unknown_code(comment: &Span, name: &str) -> Diagnostic {
    CODE.at(comment.clone(), format!("there is no diagnostic {}", quoted(name))).suggest(nearest_code(name))
}
