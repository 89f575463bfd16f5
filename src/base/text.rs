//! Small helpers for names and messages.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = squash(word);
    candidates
        .into_iter()
        .filter_map(|candidate| Some((slips(&word, &squash(candidate))?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// The edit distance of two squashed words, when it is small enough to be a typing slip.
fn slips(word: &str, candidate: &str) -> Option<usize> {
    let allowed = match candidate.len() {
        0..=3 => 0,
        4..=7 => 1,
        _ => 2,
    };
    if word.chars().count().abs_diff(candidate.len()) > allowed {
        return None;
    }
    // Each edit brings at most one letter that the other word lacks, and counting those is cheap.
    let letters = |text: &str| text.chars().fold(0_u64, |set, letter| set | 1 << (u32::from(letter) % 64));
    let (ours, theirs) = (letters(word), letters(candidate));
    if (ours & !theirs).count_ones().max((theirs & !ours).count_ones()) as usize > allowed {
        return None;
    }
    Some(strsim::osa_distance(word, candidate)).filter(|&distance| distance <= allowed)
}

/// A name without its case and punctuation, so that `web_fetch` and `WebFetch` are equal.
pub fn squash(word: &str) -> String {
    word.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Lower case, with one `-` for each run of anything but ASCII letters and digits.
pub fn kebab_case(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

pub fn collapse_white_space(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// User text for a message: in backticks, on one line, and not too long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;
    match text.char_indices().nth(LONGEST) {
        Some((at, _)) => format!("`{}…`", printable(text.split_at(at).0)),
        None => format!("`{}`", printable(text)),
    }
}

/// A list of user texts for a message. A long one ends in a count.
pub fn quoted_list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LISTED: usize = 12;
    let mut items = items.into_iter();
    let listed: Vec<_> = items.by_ref().take(LISTED).map(|item| quoted(item.as_ref())).collect();
    match items.count() {
        0 if listed.is_empty() => "none".to_owned(),
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a character draws nothing, or changes how its neighbours are drawn.
///
/// Joiners and direction marks are not counted: emoji and several scripts need them.
pub fn is_hidden(letter: char) -> bool {
    letter.is_control() && !matches!(letter, '\n' | '\r' | '\t')
        || matches!(letter,
            '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}'
            | '\u{E0000}'..='\u{E007F}' | '\u{E0100}'..='\u{E01EF}')
}

/// Text that cannot move a terminal's cursor, start a line or hide anything.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |letter: char| is_hidden(letter) || matches!(letter, '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::new();
    for letter in text.chars() {
        if is_unsafe(letter) { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown.into()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// `base`, or the first of `base-2`, `base-3`, … that is free.
pub fn first_free(base: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2_u64..).map(|number| format!("{base}-{number}"));
    std::iter::once(base.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// A serde default.
pub fn yes() -> bool {
    true
}

/// Indented, with a final line end.
pub fn pretty_json(value: &impl serde::Serialize) -> Vec<u8> {
    // Only a map whose keys are not text can fail, and rolec has none.
    let mut bytes = serde_json::to_vec_pretty(value).unwrap_or_default();
    bytes.push(b'\n');
    bytes
}

/// What is percent-encoded to make any text a file name, or a part of a URI.
pub const NOT_IN_NAME: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
