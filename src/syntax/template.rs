//! Template references in a persona. dsh has no escape for them, in code blocks or elsewhere.

use memchr::memmem;

use super::declaration::{Reference, reference};
use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Source, Span};
use crate::base::splice::Splice;
use crate::base::text::{quoted, quoted_list};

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

pub fn check(source: &Source, persona: &Span, variables: &[String]) -> Vec<Diagnostic> {
    let text = source.slice(persona);
    let is_known = |name: &str| variables.iter().any(|variable| variable == name);
    let mut faults = Vec::new();
    for braces in openings(text) {
        let rest = text.get(braces.start..).unwrap_or_default();
        let start = persona.start + braces.start;
        let written = reference(rest);
        if matches!(written, Reference::Variable(name) if is_known(name)) {
            continue;
        }
        let nearby = rest.get(..rest.floor_char_boundary(80)).and_then(|near| near.lines().next()).unwrap_or_default();
        let span = start..start + nearby.find("}}").map_or(braces.len(), |at| at + 2);
        let fix = match written {
            Reference::Spaced { variable, length } if is_known(variable) => Fix::safe(
                "remove the spaces",
                Splice::replace(start..start + length, format!("{{{{{variable}}}}}")).changing_body(),
            ),
            _ => Fix::risky(
                "part the braces with a space",
                Splice::replace(start..start + braces.len(), defused(&braces)).changing_body(),
            ),
        };
        let references = variables.iter().map(|variable| format!("{{{{{variable}}}}}"));
        faults.push(
            codes::BAD_TEMPLATE
                .at(span.clone(), format!("{} is not a template reference that dsh knows", quoted(source.slice(&span))))
                .help(format!("for literal braces write `{{ {{`; the references are {}", quoted_list(references)))
                .fix(fix),
        );
    }
    faults
}
