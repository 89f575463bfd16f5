//! `# rolec: ignore[code]`.
//!
//! It silences a warning or a note in its whole file. It silences an error only if the error rests on
//! suspicion, and only on the comment's own key or, when it has none with that error, in the body.

use std::collections::{HashMap, HashSet};

use super::levels::names_of;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{Source, Span};
use crate::rules::{find_code, unused_ignore};
use crate::syntax::declaration::{Directive, directive};
use crate::syntax::{Document, Entry, Node};

/// One code in one comment.
#[derive(Clone, Debug)]
pub struct Ignore {
    pub code: &'static Code,
    pub span: Span,
    /// The key that the comment is on or directly above.
    pub key: Option<String>,
    /// That key and its value.
    key_span: Option<Span>,
    /// It has a line to itself, so it can be meant for the body.
    stands_alone: bool,
}

/// A file's ignore comments.
#[derive(Clone, Debug, Default)]
pub struct Ignores {
    pub all: Vec<Ignore>,
    body: Span,
}

impl Ignores {
    /// A comment that is malformed, or names no code, goes to `faults`.
    pub fn of(source: &Source, document: &Document, faults: &mut Vec<Diagnostic>) -> Self {
        let directives = document.comments.iter().filter_map(|span| Some((span, directive(source.slice(span))?)));
        let (mut all, mut entries, mut lead_starts) = (Vec::new(), Vec::new(), HashMap::new());
        for (span, directive) in directives {
            let Directive::Ignore(names) = directive else {
                faults.push(unused_ignore::malformed(span));
                continue;
            };
            if entries.is_empty() {
                document.entries.iter().for_each(|entry| flatten(entry, &mut entries));
                entries.sort_by_key(|entry| entry.key_span.start);
            }
            let line = source.line_at(span.start);
            let lead_of =
                |entry: &Entry| *lead_starts.entry(entry.key_span.start).or_insert_with(|| lead_start(source, entry));
            let entry = entry_of(&entries, &line, lead_of);
            let (key, key_span) = entry.map(|entry| (entry.key.clone(), entry.span())).unzip();
            for name in names {
                match find_code(name) {
                    Some(code) => all.push(Ignore {
                        code,
                        span: span.clone(),
                        key: key.clone(),
                        key_span: key_span.clone(),
                        stands_alone: line.start == span.start,
                    }),
                    None => faults.push(unused_ignore::unknown_code(span, name)),
                }
            }
        }
        Self { all, body: document.body.clone() }
    }

    /// Removes what the comments silence, and adds the index of each comment that did so to `used`.
    ///
    /// `stops_role` says whether a diagnostic is an error, both by default and at the user's level.
    pub fn silence(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        stops_role: impl Fn(&Diagnostic) -> bool,
        used: &mut HashSet<usize>,
    ) {
        if self.all.is_empty() {
            return;
        }
        let mut by_code: HashMap<&str, Vec<(usize, &Ignore)>> = HashMap::new();
        self.all.iter().enumerate().for_each(|pair| by_code.entry(pair.1.code.name).or_default().push(pair));
        for (name, comments) in by_code {
            let is_named = |found: &Diagnostic| names_of(found.code).any(|other| other == name);
            let is_suspicion = |found: &Diagnostic| is_named(found) && stops_role(found) && found.is_suspicion;
            let start_of = |found: &Diagnostic| found.span.as_ref().map(|span| span.start);
            let starts = diagnostics.iter().filter(|found| is_suspicion(found)).filter_map(start_of).collect();
            let has_lesser = diagnostics.iter().any(|found| is_named(found) && !stops_role(found));
            used.extend(comments.iter().filter(|_| has_lesser).map(|(index, _)| index));
            let silenced = self.cover(comments, starts, used);
            let is_silenced = |found: &Diagnostic| start_of(found).is_some_and(|at| silenced.contains(&at));
            diagnostics
                .retain(|found| !(is_named(found) && !stops_role(found) || is_suspicion(found) && is_silenced(found)));
        }
    }

    /// Of the places where errors of one code start, those that a comment covers.
    pub fn covered(&self, code: &Code, starts: Vec<usize>) -> HashSet<usize> {
        let comments = self.all.iter().enumerate().filter(|(_, comment)| comment.code == code);
        self.cover(comments.collect(), starts, &mut HashSet::new())
    }

    fn cover(
        &self,
        comments: Vec<(usize, &Ignore)>,
        mut starts: Vec<usize>,
        used: &mut HashSet<usize>,
    ) -> HashSet<usize> {
        starts.sort_unstable();
        let within =
            |span: &Span| starts.partition_point(|&at| at < span.start)..starts.partition_point(|&at| at < span.end);
        let mut ranges = HashSet::new();
        for (index, comment) in comments {
            let on_key = comment.key_span.as_ref().map(within).filter(|range| !range.is_empty());
            let range = on_key.or_else(|| comment.stands_alone.then(|| within(&self.body))).unwrap_or_default();
            used.extend((!range.is_empty()).then_some(index));
            ranges.insert(range);
        }
        ranges.into_iter().filter_map(|range| starts.get(range)).flatten().copied().collect()
    }
}

fn flatten<'a>(entry: &'a Entry, entries: &mut Vec<&'a Entry>) {
    fn inside<'a>(node: &'a Node, entries: &mut Vec<&'a Entry>) {
        node.entries().iter().for_each(|entry| flatten(entry, entries));
        node.items().iter().for_each(|item| inside(item, entries));
    }
    entries.push(entry);
    inside(&entry.node, entries);
}

/// Where a key's line starts, with the comments and blank lines directly above it.
fn lead_start(source: &Source, entry: &Entry) -> usize {
    let above = source.slice(&(0..entry.key_span.start)).split_inclusive(['\n', '\r']).rev();
    let is_lead = |line: &&str| !line.ends_with(['\n', '\r']) || line.trim().is_empty() || line.trim().starts_with('#');
    entry.key_span.start - above.take_while(is_lead).map(str::len).sum::<usize>()
}

/// The key on the comment's line, else the key directly below it, else the key whose value it is in.
fn entry_of<'a>(entries: &[&'a Entry], line: &Span, mut lead_of: impl FnMut(&Entry) -> usize) -> Option<&'a Entry> {
    let next = entries.partition_point(|entry| entry.key_span.start < line.start);
    let adjacent = entries.get(next).filter(|entry| lead_of(entry) <= line.start);
    let above = || entries.get(next.checked_sub(1)?).filter(|entry| entry.span().end >= line.start);
    adjacent.or_else(above).copied()
}
