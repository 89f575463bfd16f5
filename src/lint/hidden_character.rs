//! Characters that a model reads and a reviewer does not see.

use crate::diagnostic::{Diagnostic, Fix, codes};
use crate::source::Source;
use crate::syntax::Document;
use crate::syntax::splice::Splice;
use crate::text::is_hidden;

/// Tag characters after this one spell a regional flag, such as Scotland's.
const BLACK_FLAG: char = '\u{1F3F4}';
const LONGEST_FLAG: usize = 7;

pub fn check(source: &Source, document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    const BLOCK: usize = 64;
    if source.first_bad_byte().is_some() {
        return;
    }
    let text = &source.text;
    let mut next = document.opening().end;
    for (index, block) in text.as_bytes().chunks(BLOCK).enumerate() {
        // No early exit, so that the compiler can test a whole block at once.
        if !block.iter().fold(false, |any, &byte| any | may_start_one(byte)) {
            continue;
        }
        for start in (index * BLOCK..).zip(block).filter(|(_, byte)| may_start_one(**byte)).map(|(at, _)| at) {
            let Some((before, rest)) = text.split_at_checked(start).filter(|_| start >= next) else { continue };
            let run = rest.get(..rest.find(|letter| !is_hidden(letter)).unwrap_or(rest.len())).unwrap_or_default();
            let Some(first) = run.chars().next() else { continue };
            next = start + run.len();
            let count = run.chars().count();
            if before.ends_with(BLACK_FLAG) && run.ends_with('\u{E007F}') && count <= LONGEST_FLAG {
                continue;
            }
            let more = if count > 1 { format!(", and {} more after it", count - 1) } else { String::new() };
            let fix =
                Fix::risky("remove it, which changes the persona", Splice::replace(start..next, "").changing_body());
            let message = format!("a hidden character, U+{:04X}{more}", u32::from(first));
            diagnostics.push(
                codes::HIDDEN_CHARACTER.at(start..next, message).fix((start >= document.body.start).then_some(fix)),
            );
        }
    }
}

/// The first byte of each hidden character in UTF-8.
fn may_start_one(byte: u8) -> bool {
    (byte < 0x20) & (byte != b'\n') & (byte != b'\r') & (byte != b'\t')
        | (byte == 0x7F)
        | (byte == 0xC2)
        | (byte == 0xE2)
        | (byte == 0xEF)
        | (byte == 0xF3)
}
