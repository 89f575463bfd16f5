//! A ` #` in an unquoted description, where YAML starts a comment.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Fix, Severity, Topic};
use crate::base::source::Source;
use crate::base::splice::Splice;
use crate::base::text::quoted;
use crate::syntax::Document;
use crate::syntax::quote;

pub const CODE: &Code = &Code {
    name: "comment-cuts-text",
    topic: Topic::Files,
    severity: Severity::Warning,
    cause: "A space and `#` start a comment in the middle of a text.",
    host: "the host reads only what comes before the `#`",
    help: "put the text in quotes",
    example: Example::Card("description: Empties bucket #4 and counts it."),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    find(file.source, file.document)
}

pub fn find(source: &Source, document: &Document) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for entry in ["when", "description"].into_iter().filter_map(|key| document.get(key)) {
        let Some(text) = entry.node.text().filter(|_| entry.node.is_plain) else { continue };
        let end = entry.node.span.end;
        let rest = source.slice(&(end..source.line_at(end).end)).trim_end();
        let Some(comment) = rest.trim_start().strip_prefix('#') else { continue };
        // `#4` is text. `# words` may be either, unless it is set apart or follows a full stop.
        let is_surely_text = comment.starts_with(|first: char| !first.is_whitespace() && first != '#');
        let is_surely_comment = comment.trim_start().starts_with("rolec:")
            || !is_surely_text && (!rest.starts_with(" #") || text.ends_with(['.', '!', '?', '。']));
        if is_surely_comment {
            continue;
        }
        let splice = Splice::replace(entry.node.span.start..end + rest.len(), quote::quoted(&[text, rest].concat()))
            .changing(&entry.key);
        let title = "quote the text, which restores what follows the `#`";
        let message = format!("`#` starts a comment, so {} is only {}", quoted(&entry.key), quoted(text));
        let fix = Fix::always_safe(title, splice).only_safe_if(is_surely_text);
        diagnostics.push(CODE.at(end + rest.len() - comment.len() - 1..end + rest.len(), message).fix(fix));
    }
    diagnostics
}
