//! Characters that a model reads and a reviewer does not see.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Fix, Severity, Topic};
use crate::base::splice::Splice;
use crate::base::text::is_hidden;

pub const CODE: &Code = &Code {
    name: "hidden-character",
    topic: Topic::Fields,
    severity: Severity::Warning,
    cause: "A role holds an invisible or bidirectional control character.",
    host: "the model reads what a reviewer of the file cannot see",
    help: "remove the character",
    example: Example::Words("A persona with U+202E, which draws the text after it backwards."),
};

pub const CHECK: Check = Check::File(check);

/// Tag characters after this one spell a regional flag, such as Scotland's.
const BLACK_FLAG: char = '\u{1F3F4}';
const LONGEST_FLAG: usize = 7;

fn check(FileContext { source, document, .. }: &FileContext<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let text = &source.text;
    let mut next = document.opening().end;
    if !may_hold_one(text.as_bytes()) || source.first_bad_byte().is_some() {
        return diagnostics;
    }
    while let Some((before, rest)) =
        text.get(next..).and_then(|rest| text.split_at_checked(next + rest.find(is_hidden)?))
    {
        let run = rest.split(|letter| !is_hidden(letter)).next().unwrap_or_default();
        let (span, count) = (before.len()..before.len() + run.len(), run.chars().count());
        next = span.end;
        if before.ends_with(BLACK_FLAG) && run.ends_with('\u{E007F}') && count <= LONGEST_FLAG {
            continue;
        }
        let more = if count > 1 { format!(", and {} more after it", count - 1) } else { String::new() };
        let fix = Fix::risky("remove it, which changes the persona", Splice::replace(span.clone(), "").changing_body());
        let fix = (span.start >= document.body.start).then_some(fix);
        let message = format!("a hidden character, U+{:04X}{more}", run.chars().next().map_or(0, u32::from));
        diagnostics.push(CODE.at(span, message).fix(fix));
    }
    diagnostics
}

/// Nearly no file has one, and this finds that out many bytes at a time.
fn may_hold_one(bytes: &[u8]) -> bool {
    // With no early exit, the compiler can use vector instructions.
    let is_suspect = |byte: u8| {
        (byte < 0x20) & (byte != b'\n') & (byte != b'\r') & (byte != b'\t') | (byte == 0x7F) | (byte == 0xF3)
    };
    let starts_one = |at: usize| {
        matches!(
            bytes.get(at..),
            Some([0xC2, ..0xA0, ..] | [0xE2, 0x81, ..] | [0xE2, 0x80, 0x8B | 0xAA..=0xAE, ..] | [0xEF, 0xBB, ..])
        )
    };
    bytes.iter().fold(0, |any, &byte| any | u8::from(is_suspect(byte))) != 0
        || memchr::memchr3_iter(0xC2, 0xE2, 0xEF, bytes).any(starts_one)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_test_misses_no_hidden_character() {
        let mut hidden = ('\0'..=char::MAX).filter(|letter| super::is_hidden(*letter));
        assert!(hidden.all(|letter| super::may_hold_one(letter.to_string().as_bytes())));
    }
}
