//! Braces in a persona that dsh would fail to expand.

use super::{Check, FileContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Fix, Severity, Topic};
use crate::base::source::Span;
use crate::base::splice::Splice;
use crate::base::text::{quoted, quoted_list};
use crate::role::spec::Text;
use crate::syntax::declaration::Reference;
use crate::syntax::declaration::reference;
use crate::syntax::template::{defused, openings};

pub const CODE: &Code = &Code {
    name: "bad-template",
    topic: Topic::Fields,
    severity: Severity::Error,
    cause: "A zeta persona has `{{`, then later `}}`, that is not a known reference. dsh has no escape, in code blocks either.",
    host: "the child's first turn fails",
    help: "write `{ {` for literal braces",
    example: Example::Role("---\nid: pebble\nwhen: Counts pebbles.\n---\nReport {{ total }}.\n"),
};

pub const CHECK: Check = Check::File(check);

fn check(file: &FileContext<'_>) -> Vec<Diagnostic> {
    let persona = file.role.map(|role| &role.persona).filter(|_| file.plugin.expands_templates);
    let Some(Text::InFile(persona)) = persona else { return Vec::new() };
    let in_file = |braces: Span| persona.start + braces.start..persona.start + braces.end;
    openings(file.source.slice(persona)).filter_map(|braces| fault(file, in_file(braces), persona.end)).collect()
}

fn fault(FileContext { source, setup, .. }: &FileContext<'_>, braces: Span, persona_end: usize) -> Option<Diagnostic> {
    let (start, variables) = (braces.start, &setup.host.variables);
    let is_known = |name: &str| variables.iter().any(|variable| variable == name);
    let rest = source.slice(&(start..persona_end));
    let fix = match reference(rest) {
        Reference::Variable(name) if is_known(name) => return None,
        Reference::Spaced { variable, length } if is_known(variable) => Fix::safe(
            "remove the spaces",
            Splice::replace(start..start + length, format!("{{{{{variable}}}}}")).changing_body(),
        ),
        _ => Fix::risky(
            "part the braces with a space",
            Splice::replace(braces.clone(), defused(&braces)).changing_body(),
        ),
    };
    let nearby = rest.get(..rest.floor_char_boundary(80)).and_then(|near| near.lines().next()).unwrap_or_default();
    let span = start..start + nearby.find("}}").map_or(braces.len(), |at| at + 2);
    let message = format!("{} is not a template reference that dsh knows", quoted(source.slice(&span)));
    let references = quoted_list(variables.iter().map(|variable| format!("{{{{{variable}}}}}")));
    Some(
        CODE.at(span, message)
            .help(format!("for literal braces write `{{ {{`; the references are {references}"))
            .fix(fix),
    )
}
