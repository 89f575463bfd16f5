//! Setting one field of a zeta role.

use super::fields::{EFFORT, KEYS, ROUTE, WHEN};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::Source;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::formats::cards::INHERIT;
use crate::formats::cards::edits::AUTOMATIC;
use crate::formats::scan::values;
use crate::syntax::declaration::effort_level;
use crate::syntax::splice::set_keys;
use crate::syntax::{Document, quote};

/// Writes the field under the spelling that the file has, and removes the others, which could shadow it.
///
/// A new route keeps the effort, since zeta clamps it to what the route offers.
pub fn edit(source: &Source, key: &str, value: &str) -> Result<Source, Diagnostic> {
    if !KEYS.contains(&key) {
        let fault = codes::REFUSED_EDIT.says(format!("a zeta role has no key {}", quoted(key)));
        return Err(fault.help(format!("the keys are {}", quoted_list(KEYS))).suggest(nearest(key, KEYS)));
    }
    let (document, _) = Document::parse(source);
    let own = [key];
    let spellings = [WHEN, ROUTE, EFFORT].into_iter().find(|spellings| spellings.contains(&key)).unwrap_or(&own);
    let field = spellings.first().unwrap_or(&key);
    let has_route = ROUTE.iter().any(|key| document.get(key).is_some());
    let yaml = match (*field, value) {
        ("route", INHERIT) | ("effort", AUTOMATIC) => None,
        // With a route, the compiler knows its levels.
        ("effort", _) if !has_route && effort_level(value).is_none() => {
            return Err(crate::host::not_an_effort_level(value));
        }
        ("allow", _) => Some(quote::list(tool_names(value)?)),
        ("delegation" | "disabled", "true" | "false") => Some(value.to_owned()),
        _ => Some(quote::scalar(value)),
    };
    let written = spellings.iter().find(|key| document.get(key).is_some()).unwrap_or(field);
    let others = spellings.iter().filter(|key| *key != written).map(|key| (*key, None));
    set_keys(source, &std::iter::once((*written, yaml)).chain(others).collect::<Vec<_>>())
}

/// Names with commas or spaces between them. A sentence such as `all but bash` must not become a grant of `bash`.
fn tool_names(value: &str) -> Result<Vec<String>, Diagnostic> {
    let words: Vec<_> = value.split_whitespace().collect();
    let is_plain = |word: &&str| word.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
    // The edit is compiled afterwards, and that refuses a word which is no tool.
    let spaced = || words.iter().all(is_plain).then(|| words.iter().map(|&word| word.to_owned()).collect());
    let unclear =
        || codes::REFUSED_EDIT.says(format!("{} is not a list of tools", quoted(value))).help("write `read, grep`");
    values::names(value).or_else(spaced).ok_or_else(unclear)
}
