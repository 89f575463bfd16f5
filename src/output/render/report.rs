//! Many diagnostics, arranged so that no flood of notes can bury an error.

use std::collections::HashMap;

use super::snippet;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::base::style::{BOLD, styled};
use crate::base::text::counted;

/// A note or warning that comes more often than this is folded to its first few.
const FOLDED_PAST: usize = 10;
const SHOWN_OF_FOLDED: usize = 3;

/// Errors come last, next to the prompt.
pub fn diagnostics<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, folds: bool) -> String {
    let mut sorted: Vec<_> = diagnostics.into_iter().collect();
    sorted.sort_by_key(|diagnostic| diagnostic.severity);
    let mut totals: HashMap<&str, usize> = HashMap::new();
    for diagnostic in sorted.iter().filter(|diagnostic| folds && !diagnostic.is_error()) {
        *totals.entry(diagnostic.code()).or_default() += 1;
    }
    let mut seen: HashMap<&str, usize> = HashMap::new();
    let mut shown = Vec::new();
    for diagnostic in sorted {
        let count = seen.entry(diagnostic.code()).and_modify(|count| *count += 1).or_insert(1);
        match totals.get(diagnostic.code()).filter(|total| **total > FOLDED_PAST && !diagnostic.is_error()) {
            Some(_) if *count > SHOWN_OF_FOLDED => {}
            Some(total) if *count == SHOWN_OF_FOLDED => shown.push((diagnostic, total - SHOWN_OF_FOLDED)),
            _ => shown.push((diagnostic, 0)),
        }
    }
    let rendered = parallel::map(&shown, |&(diagnostic, more)| {
        let fold = (more > 0).then(|| {
            styled(BOLD, format!("… and {more} more of `{}`, which `rolec check --verbose` lists\n", diagnostic.code()))
        });
        [snippet::diagnostic(diagnostic), fold.unwrap_or_default(), "\n".to_owned()].concat()
    });
    rendered.concat()
}

/// "2 errors, 1 note", or "no findings".
pub fn tally<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    let severities: Vec<_> = diagnostics.into_iter().map(Diagnostic::severity).collect();
    let count = |severity: Severity| {
        Some(severities.iter().filter(|found| **found == severity).count())
            .filter(|count| *count > 0)
            .map(|count| counted(count, severity.name()))
    };
    let counts: Vec<_> = [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(count).collect();
    if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") }
}

pub fn dialect_names(dialects: &[Dialect]) -> String {
    dialects.iter().map(Dialect::to_string).collect::<Vec<_>>().join(" and ")
}
