//! Editing a role file's text: apply the edits, parse the result, and confirm that nothing else changed.

use std::collections::BTreeSet;

use super::document::Document;
use super::node::Entry;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::{Encoding, Source};
use crate::base::splice::Splice;
use crate::base::text::quoted;

impl Splice {
    /// Gives `key` the YAML text `value`, or removes it. Comments inside the old value stay.
    pub fn set_key(source: &Source, document: &Document, key: &str, value: Option<&str>) -> Self {
        let line_end = source.line_end();
        let splice = match (document.get(key), value, &document.fence) {
            (Some(entry), _, _) => Self::rewrite(source, document, entry, value),
            (None, None, _) => Self::default(),
            (None, Some(value), Some(fence)) => {
                let indent = document.entries.first().map_or("", |entry| indent_of(source, entry));
                Self::insert(fence.frontmatter.end, format!("{indent}{key}: {value}{line_end}"))
            }
            (None, Some(value), None) => Self::insert(0, format!("---{line_end}{key}: {value}{line_end}---{line_end}")),
        };
        splice.changing(key)
    }

    fn rewrite(source: &Source, document: &Document, entry: &Entry, value: Option<&str>) -> Self {
        let after_key = source.slice(&(entry.key_span.end..source.line_at(entry.key_span.end).end));
        let colon_end = entry.key_span.end + after_key.find(':').map_or(0, |at| at + 1);
        let end = if entry.node.span.is_empty() { colon_end } else { entry.node.span.end.max(colon_end) };
        let indent = indent_of(source, entry);
        let line_start = entry.key_span.start - indent.len();
        let inside = document.comments.iter().filter(|comment| (colon_end..end).contains(&comment.start));
        let comments: String =
            inside.map(|comment| [indent, source.slice(comment), source.line_end()].concat()).collect();
        let splice = Self::insert(line_start, comments);
        if let Some(value) = value {
            let gap = source.slice(&(colon_end..entry.node.span.start));
            let keeps_gap = !gap.is_empty() && gap.trim_matches(' ').is_empty() && end > colon_end;
            return splice.and(colon_end..end, [if keeps_gap { gap } else { " " }, value].concat());
        }
        let line = source.line_at(end);
        let after = source.slice(&(end..line.end));
        if after.trim().is_empty() {
            let next_line = crate::base::source::lines(&source.text, line.end..source.text.len()).nth(1);
            splice.and(line_start..next_line.map_or(line.end, |next| next.start), "")
        } else {
            splice.and(entry.key_span.start..line.end - after.trim_start().len(), "")
        }
    }

    /// The edited file, or why the edit would have done more than it was meant to.
    pub fn apply(&self, source: &Source) -> Result<Source, String> {
        let edited = self.apply_unchecked(source)?;
        self.confirm(source, &edited).map(|()| edited)
    }

    /// For a file that is no role file. The caller confirms the result.
    pub fn apply_unchecked(&self, source: &Source) -> Result<Source, String> {
        let mut edits: Vec<_> = self.edits.iter().collect();
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut text, mut copied) = (String::with_capacity(source.text.len()), 0);
        for (span, replacement) in edits {
            text.extend([source.text.get(copied..span.start).ok_or("two edits overlap")?, replacement]);
            copied = span.end;
        }
        text.push_str(source.text.get(copied..).ok_or("an edit lies outside the file")?);
        let mut edited = Source::new(&source.path, text);
        edited.encoding = if self.resaves { Encoding::Utf8 } else { source.encoding };
        Ok(edited)
    }

    fn confirm(&self, old: &Source, new: &Source) -> Result<(), String> {
        if old.first_bad_byte().is_some() {
            return Err("the file is not UTF-8 text".to_owned());
        }
        let ((before, old_faults), (after, new_faults)) = (Document::parse(old), Document::parse(new));
        if let Some(fault) = new_faults.first().filter(|_| old_faults.is_empty()) {
            return Err(format!("it would leave a fault: {}", fault.message));
        }
        if self.closes_frontmatter {
            return Ok(());
        }
        let body =
            |source: &Source, document: &Document| Document::persona_text(source.slice(&document.body)).into_owned();
        if !self.changes_body && body(old, &before) != body(new, &after) {
            return Err("it would change the body".to_owned());
        }
        // Recovery reads a block scalar without its last line end, so text is compared trimmed.
        let others = |document: &Document| -> BTreeSet<(String, String)> {
            let kept = document.entries.iter().filter(|entry| !self.keys.contains(&entry.key));
            let value = |entry: &Entry| match entry.node.text() {
                Some(text) if !old_faults.is_empty() => text.trim_end().to_owned(),
                _ => entry.node.to_json().to_string(),
            };
            kept.map(|entry| (entry.key.clone(), value(entry))).collect()
        };
        let is_unread = |key: &str| before.get(key).is_some_and(|entry| entry.node.is_unreadable());
        match others(&before).symmetric_difference(&others(&after)).find(|(key, _)| !is_unread(key)) {
            Some((key, _)) => Err(format!("it would also change {}", quoted(key))),
            None => Ok(()),
        }
    }
}

/// Sets or removes keys, one after another.
pub fn set_keys(source: &Source, changes: &[(&str, Option<String>)]) -> Result<Source, Diagnostic> {
    changes.iter().try_fold(source.clone(), |source, (key, value)| {
        let (document, faults) = Document::parse(&source);
        faults.into_iter().next().map_or(Ok(()), Err)?;
        let edited = Splice::set_key(&source, &document, key, value.as_deref()).apply(&source);
        edited.map_err(|reason| codes::REFUSED_EDIT.says(format!("cannot edit this file safely: {reason}")))
    })
}

fn indent_of<'a>(source: &'a Source, entry: &Entry) -> &'a str {
    let before = source.slice(&(source.line_at(entry.key_span.start).start..entry.key_span.start));
    if before.trim().is_empty() { before } else { "" }
}
