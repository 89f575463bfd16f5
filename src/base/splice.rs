//! Edits to a file's text, as data. `syntax::splice` applies them.

use std::collections::BTreeSet;

use super::source::Span;

/// Replacements in a file's text, and what they are meant to change.
#[derive(Clone, Debug, Default)]
pub struct Splice {
    pub edits: Vec<(Span, String)>,
    /// The frontmatter keys whose values may change.
    pub keys: BTreeSet<String>,
    pub changes_body: bool,
    /// It ends the frontmatter at another line, so neither keys nor body can be compared.
    pub closes_frontmatter: bool,
    /// Save as UTF-8 without a byte-order mark.
    pub resaves: bool,
}

impl Splice {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self::default().and(span, text)
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub fn resave() -> Self {
        Self { resaves: true, ..Self::default() }
    }

    pub fn and(mut self, span: Span, text: impl Into<String>) -> Self {
        self.edits.push((span, text.into()));
        self
    }

    pub fn changing(mut self, key: &str) -> Self {
        self.keys.insert(key.to_owned());
        self
    }

    pub fn changing_body(self) -> Self {
        Self { changes_body: true, ..self }
    }

    pub fn closing_frontmatter(self) -> Self {
        Self { closes_frontmatter: true, ..self }
    }

    pub fn merge(&mut self, other: &Self) {
        self.edits.extend_from_slice(&other.edits);
        self.keys.extend(other.keys.iter().cloned());
        self.changes_body |= other.changes_body;
        self.closes_frontmatter |= other.closes_frontmatter;
        self.resaves |= other.resaves;
    }

    /// From the first edit to the last.
    pub fn extent(&self) -> Option<Span> {
        let spans = || self.edits.iter().map(|(span, _)| span);
        Some(spans().map(|span| span.start).min()?..spans().map(|span| span.end).max()?)
    }
}
