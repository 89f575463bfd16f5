//! Template references in a persona. dsh has no escape for them, in code blocks or elsewhere.

use memchr::memmem;

use crate::base::source::Span;

/// Where each run of two or more `{` starts and ends. One with no `}}` after it is plain text.
pub fn openings(text: &str) -> impl Iterator<Item = Span> {
    let first = memmem::find(text.as_bytes(), b"{{");
    let live = first.and_then(|_| text.get(..text.rfind("}}")?)).unwrap_or_default();
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next + live.get(next..)?.find("{{")?;
        next = live.len() - live.get(start..)?.trim_start_matches('{').len();
        Some(start..next)
    })
}

/// A run of braces that dsh reads as text.
pub fn defused(braces: &Span) -> String {
    vec!["{"; braces.len()].join(" ")
}
