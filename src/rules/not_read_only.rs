//! A role that calls itself read-only, and can write. It reads prose, so it is only a warning.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{AccessCheck, AccessContext, Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::source::Span;
use crate::base::text::quoted_list;
use crate::host::{Ability, RUN_CODE};

pub const CODE: &Code = &Code {
    name: "not-read-only",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "A zeta role calls itself read-only, but has a tool that writes or runs commands.",
    host: "the host lets it write",
    help: "narrow `allow`, or reword the role",
    example: Example::Role(
        "---\nid: pebble\nwhen: Read-only count of pebbles.\nallow: [read, edit]\n---\nCount the pebbles.\n",
    ),
};

pub const CHECK: Check = Check::FileThenAccess(check);

fn check(file: &FileContext<'_>) -> Option<AccessCheck> {
    let role = file.role.filter(|_| file.plugin.enforces_tools)?;
    let in_summary = role.description.as_ref().filter(|text| claims_read_only(text.value.get(file.source), true));
    let (claimant, span) = match in_summary {
        Some(text) => ("`when`", text.span.clone()),
        None => {
            claims_read_only(role.persona.get(file.source), false).then(|| ("the persona", file.document.opening()))?
        }
    };
    Some(Box::new(move |context| Vec::from_iter(warning(claimant, &span, context))))
}

fn warning(claimant: &str, claim: &Span, context: &AccessContext<'_>) -> Option<Diagnostic> {
    // `mask-bypassed` reports `run_code`.
    let writes =
        |tool: &str| tool != RUN_CODE && context.parent.abilities_of(tool, &context.setup.host).has(Ability::Write);
    let writers: Vec<_> = context.access.own.names().filter(|tool| writes(tool)).collect();
    let span = context.granted(writes).map_or(claim, |name| &name.span).clone();
    let message = || format!("{claimant} calls the role read-only, but it has {}", quoted_list(&writers));
    (!writers.is_empty()).then(|| CODE.at(span, message()))
}

/// Whether a role says of itself that it is read-only. A role that reviews read-only replicas does not.
fn claims_read_only(text: &str, is_summary: bool) -> bool {
    static ONLY: LazyLock<[Finder<'_>; 3]> = LazyLock::new(|| ["only", "Only", "ONLY"].map(Finder::new));
    let follows_read = |at: &usize| {
        text.get(at.saturating_sub(5)..at.saturating_sub(1)).is_some_and(|word| word.eq_ignore_ascii_case("read"))
    };
    let places = ONLY.iter().flat_map(|word| word.find_iter(text.as_bytes()));
    places.filter(follows_read).any(|at| is_about_the_role(text, at, is_summary))
}

/// `at` is where the word "only" starts.
fn is_about_the_role(text: &str, at: usize, is_summary: bool) -> bool {
    const LEAD_INS: [&str; 6] = ["you are", "you are a", "you're", "you're a", "this role is", "this agent is"];
    const SUBJECTS: [&str; 9] =
        ["agent", "role", "review", "audit", "analy", "explor", "research", "investigat", "scout"];
    let around = text
        .get(text.floor_char_boundary(at.saturating_sub(40))..text.floor_char_boundary(at + 30))
        .unwrap_or_default();
    let around = around.to_lowercase().replace('*', "").replace("read only", "read-only");
    let Some((before, after)) = around.rsplit_once("read-only") else { return false };
    let before = before.trim_end().trim_end_matches("strictly").trim_end();
    let stands_alone = before.is_empty()
        || before.ends_with(['.', '(', ';', '—'])
        || after.is_empty()
        || after.starts_with([')', '.']) && before.ends_with(',');
    // "Remain read-only" is an order to the role, and "plans remain read-only" is not.
    let subject = before.strip_suffix("stay").or(before.strip_suffix("remain")).map(|rest| rest.trim_end_matches(' '));
    let is_order = |subject: &str| {
        !subject.ends_with(char::is_alphanumeric)
            || ["you", "you must", "always"].iter().any(|words| subject.ends_with(words))
    };
    subject.is_some_and(is_order)
        || LEAD_INS.iter().any(|words| before.ends_with(words))
        || is_summary
            && (stands_alone
                || after
                    .split_whitespace()
                    .take(2)
                    .any(|word| SUBJECTS.iter().any(|subject| word.starts_with(subject))))
}
