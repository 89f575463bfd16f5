//! A description that is longer than the model is shown.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::collapse_white_space;

pub const CODE: &Code = &Code {
    name: "description-cut",
    topic: Topic::Fields,
    severity: Severity::Note,
    cause: "A card's description is longer than the 500 UTF-16 units that the catalog shows.",
    host: "the model sees only the first 497, then `...`",
    help: "shorten it, and put what matters first",
    example: Example::Words("A description that goes on with several long examples."),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let description = file.role.and_then(|role| role.description.as_ref());
    let Some((description, longest)) = description.zip(file.plugin.longest_description) else { return Vec::new() };
    let text = description.value.get(file.source);
    // No text has more UTF-16 units than bytes, so a short one needs no counting.
    let length = if text.len() > longest { collapse_white_space(text).encode_utf16().count() } else { 0 };
    let message = || format!("the description is {length} UTF-16 units long, and the catalog shows {longest}");
    Vec::from_iter((length > longest).then(|| CODE.at(description.span.clone(), message())))
}
