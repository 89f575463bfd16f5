//! GitHub Actions annotations.

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::text::printable;

/// A runner shows only the first few of a run, so errors go first.
pub fn annotations(diagnostics: &[&Diagnostic], path_of: &dyn Fn(&str) -> String) -> String {
    let mut sorted = diagnostics.to_vec();
    sorted.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity));
    sorted.into_iter().map(|diagnostic| annotation(diagnostic, path_of)).collect()
}

fn annotation(diagnostic: &Diagnostic, path_of: &dyn Fn(&str) -> String) -> String {
    let command = if diagnostic.severity == Severity::Note { "notice" } else { diagnostic.severity.name() };
    let mut properties: Vec<_> =
        diagnostic.file().map(|file| format!("file={}", property(&path_of(file)))).into_iter().collect();
    if let Some((start, end)) = diagnostic.positions() {
        properties.push(format!("line={},col={},endLine={}", start.line, start.column, end.line));
        properties.extend((start.line == end.line).then(|| format!("endColumn={}", end.column)));
    }
    properties.push(format!("title={}", diagnostic.code()));
    format!("::{command} {}::{}%0Ahelp: {}\n", properties.join(","), data(&diagnostic.message), data(diagnostic.cure()))
}

/// A runner also takes `##[` anywhere in a line for a command, but only in a line that is not one already.
fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
