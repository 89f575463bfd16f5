//! A restriction that the host does not read, so that the role would get more than was written.

use std::collections::BTreeSet;

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Fix, Severity, Topic};
use crate::base::text::quoted;
use crate::formats::scan::MOST_NAMES;
use crate::role::limit::{Limit, Placement, Restriction};
use crate::syntax::Document;
use crate::syntax::keys::{RestrictionKey, restriction_key};

pub const CODE: &Code = &Code {
    name: "ignored-restriction",
    topic: Topic::Fields,
    severity: Severity::Error,
    cause: "A zeta role has another host's restriction key, a slip for `allow` or `disabled`, or such a field under another key, inside a text or near the top of the body.",
    host: "the host ignores it without a word, and the role gets more than was written",
    help: "write it as a top-level `allow: [tool, …]` or `disabled: true`; if it restricts nothing, silence it with `# rolec: ignore[ignored-restriction]`",
    example: Example::Fields("alow: [read]"),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let false_fence = below_false_fence(file.document).filter(|_| file.plugin.enforces_tools);
    widening(file).into_iter().map(|restriction| error(restriction, file)).chain(false_fence).collect()
}

/// The restrictions in this file that would take something away, if the host read them.
pub fn widening<'a>(file: &'a FileContext<'_>) -> Vec<&'a Restriction> {
    let (Some(scan), Some(role)) = (file.scan().filter(|scan| !scan.restrictions.is_empty()), file.role) else {
        return Vec::new();
    };
    let allowed: BTreeSet<_> = role.tools.names().map(|name| name.value.as_str()).collect();
    let size: usize = scan.restrictions.iter().flat_map(|found| &found.limits).map(Limit::size).sum();
    // Above this, report them all without comparing.
    let is_too_large = size * allowed.len() > 20 * MOST_NAMES;
    let takes_something = |limit: &Limit| {
        *limit == Limit::Off
            || role.tools.allow_list().is_none()
            || is_too_large
            || allowed.iter().any(|tool| limit.removes(tool, &file.setup.host))
    };
    scan.restrictions.iter().filter(|found| found.limits.iter().any(takes_something)).collect()
}

fn error(restriction: &Restriction, file: &FileContext<'_>) -> Diagnostic {
    let Restriction { key, key_span, placement, limits, .. } = restriction;
    let field = if limits.contains(&Limit::Off) { "disabled" } else { "allow" };
    let problem = match placement {
        Placement::TopLevel => "is not a key that zeta reads, so it restricts nothing",
        Placement::UnderAnotherKey => "is nested under another key, where zeta does not read it",
        Placement::InText => "is part of the text above it, so it restricts nothing",
        Placement::InBody => "is below the closing `---`, so it is persona text",
    };
    let advice = match limits[..] {
        _ if field == "allow" && file.document.get("allow").is_some() => {
            "`allow` alone counts, and it grants a tool that this would remove".to_owned()
        }
        _ if *placement != Placement::TopLevel => format!("write `{field}` at the start of a line, between the fences"),
        [Limit::Only(_)] => "did you mean `allow`?".to_owned(),
        [Limit::Off] => "did you mean `disabled: true`?".to_owned(),
        _ => "zeta has only `allow`: list the tools that the role may have".to_owned(),
    };
    let comment = "`# rolec: ignore[ignored-restriction]`";
    let help = match placement {
        Placement::TopLevel => advice,
        Placement::InBody => format!("{advice}; if it is text, make {comment} the last line of the frontmatter"),
        _ => format!("{advice}; if it restricts nothing, put {comment} on the line of the key that holds it"),
    };
    CODE.at(key_span.clone(), format!("{} {problem}", quoted(key)))
        .help(help)
        .fix(rename(restriction, field, file.document))
        .on_suspicion()
}

/// Only `alow` is surely `allow`. Any other key may be another tool's, which would lose its limit.
fn rename(restriction: &Restriction, field: &str, document: &Document) -> Option<Fix> {
    let entry = document.get(&restriction.key).filter(|_| restriction.placement == Placement::TopLevel)?;
    let has_same_sense = match (&restriction.limits[..], restriction_key(&entry.key)?) {
        ([Limit::Only(_)], _) => entry.node.entries().is_empty(),
        (_, kind) => kind == RestrictionKey::Disabled,
    };
    let fix = entry.rename_fix(field, document).filter(|_| has_same_sense)?;
    Some(if entry.key == "alow" { Fix::always_safe(fix.title, fix.splice) } else { fix })
}

/// The fields that a host would lose by taking a key such as `---note` for the closing fence.
fn below_false_fence(document: &Document) -> impl Iterator<Item = Diagnostic> {
    let mut entries = document.entries.iter();
    let fence = entries.find(|entry| entry.key.starts_with("---"));
    entries.filter(|entry| ["allow", "disabled"].contains(&entry.key.as_str())).filter_map(move |entry| {
        let message = format!(
            "{} is below {}, which a host can take for the closing fence",
            quoted(&entry.key),
            quoted(&fence?.key)
        );
        Some(CODE.at(entry.key_span.clone(), message).help("remove the dashes from that key"))
    })
}
