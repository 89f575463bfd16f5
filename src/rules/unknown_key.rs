//! A key that nothing reads. No list of ways to mistype a limit is ever whole, so only known keys pass.

use std::collections::HashSet;

use super::{Check, FileContext};
use super::{ignored_restriction, unread_key};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::{nearest, quoted};
use crate::role::limit::Placement;
use crate::syntax::keys::{RestrictionKey, is_label, restriction_key};
use crate::syntax::{Document, Entry};

pub const CODE: &Code = &Code {
    name: "unknown-key",
    topic: Topic::Fields,
    severity: Severity::Error,
    cause: "A zeta role has a key that is no field, no label and not in `own-keys`. On a card it is a warning, and only for a near miss of a field.",
    host: "the host ignores it, and so whatever it was meant to limit",
    help: "if it is meant to limit the role, write `allow` or `disabled` instead; if it limits nothing, remove it or list it in `own-keys` in rolec.toml",
    example: Example::Fields("efort: high"),
};

pub const CHECK: Check = Check::File(check);

const HARMLESS_HELP: &str = "zeta does not read it, and it would take nothing from this role: \
    remove it, or put `# rolec: ignore[unknown-key]` on its line";

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let Some(scan) = file.scan() else {
        return if file.plugin.enforces_tools { Vec::new() } else { near_misses(file) };
    };
    let unknown = scan.unknown_keys.iter().filter(|entry| !unread_key::is_reported_here(&entry.key)).map(|entry| {
        let meant = nearest(&entry.key, file.plugin.format.fields().iter().copied());
        let error = unknown(entry, meant, file.document);
        if is_label(&entry.key) {
            error.help("a label holds a text or a list of texts; list the key in `own-keys` to keep more in it")
        } else {
            error
        }
    });
    // A restriction that would take a tool away has an error of its own.
    let widening: HashSet<_> = ignored_restriction::widening(file).iter().map(|found| &found.key_span).collect();
    let harmless = scan
        .restrictions
        .iter()
        .filter(|found| found.placement == Placement::TopLevel && !widening.contains(&found.key_span));
    let harmless = harmless.map(|found| {
        CODE.at(found.key_span.clone(), format!("unknown key {}", quoted(&found.key))).help(HARMLESS_HELP)
    });
    let nested = scan.unknown_nested_keys.iter().map(|entry| {
        let help = "nothing reads it there: if it is a field, start it at the beginning of its line, or else remove it";
        CODE.at(entry.key_span.clone(), format!("unknown key {}, under another key", quoted(&entry.key))).help(help)
    });
    unknown.chain(nested).chain(harmless).map(Diagnostic::on_suspicion).collect()
}

fn unknown(entry: &Entry, meant: Option<&str>, document: &Document) -> Diagnostic {
    let fix = meant.and_then(|meant| entry.rename_fix(meant, document));
    CODE.at(entry.key_span.clone(), format!("unknown key {}", quoted(&entry.key))).suggest(meant).fix(fix)
}

/// Where no key can limit a role, other keys are the author's own, unless one looks like a slip for a field.
fn near_misses(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let warning = |entry: &Entry| {
        let key = entry.key.as_str();
        // Short keys are a letter away from many words, such as `mode` and `game`.
        let is_likely = |meant: &&str| {
            key.len() >= meant.len() && key.get(..1) == meant.get(..1)
                || meant.len() > 5
                || key.eq_ignore_ascii_case(meant)
        };
        let mut warning = match restriction_key(key) {
            Some(RestrictionKey::Disabled | RestrictionKey::Enabled) => {
                unknown(entry, Some("disabled"), file.document).fix(None)
            }
            Some(_) => return None,
            None => unknown(
                entry,
                Some(nearest(key, file.plugin.format.fields().iter().copied()).filter(is_likely)?),
                file.document,
            ),
        };
        warning.severity = Severity::Warning;
        Some(warning)
    };
    let is_unread = |entry: &&Entry| !file.reads_key(&entry.key) && !file.setup.own_keys.contains(&entry.key);
    file.document.entries.iter().filter(is_unread).filter_map(warning).collect()
}
