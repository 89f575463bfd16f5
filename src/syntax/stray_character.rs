//! What a paste leaves in a file, where a parser's own message would not name it.

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::Source;

/// Points the help of a syntax error at an odd character on or just above its line, which is the likelier cause.
pub fn explain(diagnostic: Diagnostic, source: &Source) -> Diagnostic {
    let is_syntax = [codes::INVALID_YAML, codes::MISSING_SPACE, codes::INVALID_CONFIG].contains(&diagnostic.code);
    if is_syntax { explain_syntax_error(diagnostic, source) } else { diagnostic }
}

/// As [`explain`], for a diagnostic that is known to come from a parser.
pub fn explain_syntax_error(diagnostic: Diagnostic, source: &Source) -> Diagnostic {
    let Some(line) = diagnostic.span.as_ref().map(|span| source.line_at(span.start)) else {
        return diagnostic;
    };
    // YAML often notices a line late.
    let above = source.line_at(source.slice(&(0..line.start)).trim_end_matches(['\r', '\n']).len());
    let in_line = |line: &crate::base::source::Span| {
        let letter = source
            .slice(line)
            .chars()
            .find(|letter| *letter == '\u{1B}' || letter.is_whitespace() && !letter.is_ascii())?;
        let what = if letter == '\u{1B}' {
            "a terminal's colour code: remove it"
        } else {
            "which looks like a space: type a plain one"
        };
        Some(format!("line {} holds U+{:04X}, {what}", source.position(line.start).line, u32::from(letter)))
    };
    let is_fenced = source.text.trim_start().starts_with("```");
    let fence = is_fenced.then(|| "the file is inside a Markdown code fence: remove the ``` lines".to_owned());
    match fence.or_else(|| in_line(&line)).or_else(|| in_line(&above)) {
        Some(help) => diagnostic.help(help),
        None => diagnostic,
    }
}
