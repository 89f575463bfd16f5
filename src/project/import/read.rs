//! Reading another host's file: its format's fields, and the same scan that `check` makes.

use std::collections::HashSet;

use super::change::{ChangeKind, Changes, NoRole};
use crate::base::diagnostic::Severity;
use crate::base::source::Source;
use crate::base::text::{quoted, quoted_list};
use crate::formats::scan::Scan;
use crate::formats::{FileKind, Format, Input};
use crate::project::fix::{ROUNDS, fix_once};
use crate::role::limit::{Placement, Restriction};
use crate::role::root::RoleFile;
use crate::role::setup::Setup;
use crate::role::spec::RoleSpec;
use crate::rules::{Ignores, comment_cuts_text, ignored_restriction, misplaced_field, unknown_key};
use crate::syntax::Document;

const UNKNOWN_KEY_HELP: &str = "if it limits nothing, list it in `own-keys` in rolec.toml; \
    if it limits tools, write it as `tools` or `disallowedTools`";

/// An agent as its source describes it.
pub struct Agent {
    pub source: Source,
    pub spec: RoleSpec,
    pub restrictions: Vec<Restriction>,
    /// The codes that a comment silences in the body. The role keeps the body, so it needs that comment too.
    pub ignored_in_body: Vec<&'static str>,
}

pub fn read(
    format: &dyn Format,
    file: &RoleFile,
    source: Source,
    setup: &Setup,
    changes: &mut Changes,
) -> Result<Agent, NoRole> {
    let (source, document) = repaired(format, source, changes)?;
    let mut faults = Vec::new();
    let reading = format.read(&Input { file, is_users_own: false, source: &source, document: &document }, &mut faults);
    if let FileKind::NotARole(reason) = reading.kind {
        return Err(NoRole::Skipped(reason));
    }
    let spec = match (faults.iter().find(|fault| fault.severity == Severity::Error), reading.spec) {
        (None, Some(spec)) => spec,
        (Some(fault), _) => return Err(NoRole::fault(&source, fault)),
        (None, None) => return Err(NoRole::Skipped("it holds no agent")),
    };

    let Scan { unknown_keys, unknown_nested_keys, mut restrictions, misplaced_fields } =
        Scan::of(format, &source, &document, &setup.own_keys);
    let ignores = Ignores::of(&source, &document, &mut Vec::new());
    let unknown = unknown_keys.iter().chain(&unknown_nested_keys).map(|entry| {
        let message = format!("unknown key {}, which may limit the agent", quoted(&entry.key));
        unknown_key::CODE.at(entry.key_span.clone(), message).help(UNKNOWN_KEY_HELP).on_suspicion()
    });
    let misplaced = misplaced_fields.iter().map(|(key, placement)| misplaced_field::error(&source, key, *placement));
    let mut errors: Vec<_> = unknown.chain(misplaced).collect();
    ignores.silence(&mut errors, |_| true, &mut HashSet::new());
    if let Some(error) = errors.first() {
        return Err(NoRole::fault(&source, error));
    }
    // The host enforces a top-level key whatever a comment says, so only the others can be silenced.
    let starts = restrictions.iter().map(|found| found.key_span.start).collect();
    let covered = ignores.covered(ignored_restriction::CODE, starts);
    let silenced = restrictions
        .extract_if(.., |found| found.placement != Placement::TopLevel && covered.contains(&found.key_span.start));
    let has_silenced_restriction = silenced.filter(|found| found.placement == Placement::InBody).count() > 0;
    let has_silenced_field = misplaced_fields.iter().any(|(_, placement)| *placement == Placement::InBody);
    let ignored_in_body =
        [(has_silenced_restriction, ignored_restriction::CODE), (has_silenced_field, misplaced_field::CODE)];
    let ignored_in_body =
        ignored_in_body.into_iter().filter(|(is_silenced, _)| *is_silenced).map(|(_, code)| code.name).collect();

    note_what_is_left_out(format, &source, &document, &restrictions, changes);
    Ok(Agent { source, spec, restrictions, ignored_in_body })
}

fn note_what_is_left_out(
    format: &dyn Format,
    source: &Source,
    document: &Document,
    restrictions: &[Restriction],
    changes: &mut Changes,
) {
    if !document.comments.is_empty() {
        let comments = quoted_list(document.comments.iter().map(|comment| source.slice(comment).trim()));
        changes.note(ChangeKind::LeftOut, format!("the frontmatter's comments: {comments}"));
    }
    let restricting: HashSet<_> = restrictions.iter().map(|found| &found.key_span).collect();
    for entry in &document.entries {
        if !format.fields().contains(&entry.key.as_str()) && !restricting.contains(&entry.key_span) {
            changes.note(ChangeKind::LeftOut, format!("{} has no place in a zeta role", quoted(&entry.key)));
        }
    }
}

/// The file after the safe fixes of `check --fix`. Any other fault may hide a restriction, so it is a refusal.
fn repaired(format: &dyn Format, mut source: Source, changes: &mut Changes) -> Result<(Source, Document), NoRole> {
    let mut rounds = 0..ROUNDS;
    loop {
        let (document, mut faults) = format.parse(&source);
        faults.extend(comment_cuts_text::find(&source, &document));
        let errors = || faults.iter().filter(|fault| fault.is_error());
        // This comes before any edit, so that the line number is the one in the user's file.
        if let Some(error) = errors().find(|error| !error.has_safe_fix()) {
            return Err(NoRole::fault(&source, error));
        }
        let Some((mended, fixes)) = rounds.next().and_then(|_| fix_once(&source, &faults, false)) else {
            return match errors().next() {
                Some(error) => Err(NoRole::fault(&source, error)),
                None => Ok((source, document)),
            };
        };
        for (code, title) in fixes {
            changes.note(ChangeKind::Syntax, format!("mended `{code}`: {title}"));
        }
        source = mended;
    }
}
