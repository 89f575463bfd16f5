//! The words of a report, in any markup.

use super::Section;
use crate::base::text::printable;
use crate::output::diff::change::{Change, ChangeKind};
use crate::output::diff::report::Weight;

/// How a format shows users' text.
pub struct Wording {
    /// Takes printable text.
    pub quote: fn(&str) -> String,
    /// Long lists and texts are cut short.
    pub folds: bool,
}

pub fn verdict(weight: Weight) -> &'static str {
    match weight {
        Weight::Widened => "widened",
        Weight::New => "added",
        Weight::Changed => "changed",
        Weight::Removed => "removed",
    }
}

pub fn topic(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Policy => "policy",
        ChangeKind::Parent => "parent",
        ChangeKind::NewRole | ChangeKind::RemovedRole | ChangeKind::Shipped => "role",
        ChangeKind::Dialect => "dialect",
        ChangeKind::Tools => "tools",
        ChangeKind::Mask => "mask",
        ChangeKind::Reach => "reach",
        ChangeKind::Rows => "rows",
        ChangeKind::Route => "route",
        ChangeKind::Effort => "effort",
        ChangeKind::Persona => "persona",
        ChangeKind::Description => "description",
    }
}

impl Wording {
    pub fn subject(&self, section: &Section<'_>) -> String {
        const ROLES_SHOWN: usize = 12;
        if section.roles.is_empty() { "settings".to_owned() } else { self.list("", &section.roles, ROLES_SHOWN, ", ") }
    }

    pub fn detail(&self, change: &Change) -> String {
        const NAMES_SHOWN: usize = 50;
        let value = |value: &Option<String>| value.as_deref().map_or_else(|| "none".to_owned(), |text| self.text(text));
        let values = (change.old != change.new).then(|| format!("{} → {}", value(&change.old), value(&change.new)));
        let parts = [
            change.note.to_owned(),
            self.list("+", &change.gained, NAMES_SHOWN, " "),
            self.list("-", &change.lost, NAMES_SHOWN, " "),
            values.unwrap_or_default(),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    fn list(&self, sign: &str, names: &[String], most: usize, separator: &str) -> String {
        let shown = names.iter().take(if self.folds { most } else { usize::MAX });
        let shown: Vec<_> = shown.map(|name| format!("{sign}{}", self.text(name))).collect();
        match names.len() - shown.len() {
            0 => shown.join(separator),
            more => format!("{} and {more} more", shown.join(separator)),
        }
    }

    fn text(&self, text: &str) -> String {
        const LONGEST: usize = 300;
        match text.char_indices().nth(LONGEST).filter(|_| self.folds) {
            Some((at, _)) => (self.quote)(&printable(text.split_at(at).0)) + "…",
            None => (self.quote)(&printable(text)),
        }
    }
}
