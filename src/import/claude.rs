//! A Claude Code agent: Markdown under YAML frontmatter.

use super::agent::Agent;
use super::change::{Changes, Kind, NoRole};
use super::hidden;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::base::text::quoted_list;
use crate::fix::{ROUNDS, fix_once};
use crate::lint::comment_cuts_text;
use crate::syntax::{Document, keys};

pub fn read(source: Source, changes: &mut Changes) -> Result<Agent, NoRole> {
    let (source, document) = repaired(source, changes)?;
    if document.fence.is_none() {
        let mut keys = document.loose_declarations(&source).map(|line| source.slice(&line.key));
        return Err(if keys.any(|key| key == "description") {
            NoRole::refused("the file has fields, but no frontmatter", "make `---` its first line")
        } else {
            NoRole::Skipped("it has no frontmatter")
        });
    }
    if !document.entries.iter().any(|entry| keys::is_field(&entry.key)) {
        return Err(NoRole::Skipped("its frontmatter has no field of an agent"));
    }
    if !document.comments.is_empty() {
        let comments = quoted_list(document.comments.iter().map(|comment| source.slice(comment).trim()));
        changes.note(Kind::LeftOut, format!("the frontmatter's comments: {comments}"));
    }
    let mut agent = Agent::new(&document.entries, source.slice(&document.body), changes)?;
    hidden::read(&source, &document, &mut agent.limits, changes)?;
    Ok(agent)
}

/// The file after the fixes of `check --fix`. Any other fault may hide a restriction, so it is a refusal.
fn repaired(mut source: Source, changes: &mut Changes) -> Result<(Source, Document), NoRole> {
    let is_mendable = |fault: &Diagnostic| fault.fix.as_ref().is_some_and(|fix| fix.safe);
    let mut rounds = 0..ROUNDS;
    loop {
        let (document, mut faults) = Document::parse(&source);
        comment_cuts_text::check(&source, &document, &mut faults);
        let errors = || faults.iter().filter(|fault| fault.is_error());
        // Before any edit, so that its line is the one in the user's file.
        if let Some(error) = errors().find(|error| !is_mendable(error)) {
            return Err(NoRole::fault(&source, error));
        }
        let Some((mended, fixes)) = rounds.next().and_then(|_| fix_once(&source, &faults, false)) else {
            return match errors().next() {
                Some(error) => Err(NoRole::fault(&source, error)),
                None => Ok((source, document)),
            };
        };
        for (code, title) in fixes {
            changes.note(Kind::Syntax, format!("mended `{code}`: {title}"));
        }
        source = mended;
    }
}
