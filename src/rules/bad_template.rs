//! Braces in a persona that dsh would fail to expand.

use super::{Check, FileContext, RowContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Fix, Severity, Topic};
use crate::base::source::Span;
use crate::base::splice::Splice;
use crate::base::text::{quoted, quoted_list};
use crate::role::spec::Text;
use crate::syntax::Entry;
use crate::syntax::declaration::Reference;
use crate::syntax::declaration::reference;
use crate::syntax::template::{defused, openings};

pub const CODE: &Code = &Code {
    name: "bad-template",
    topic: Topic::Fields,
    severity: Severity::Error,
    cause: "A zeta persona, or a parent's, has `{{`, then later `}}`, that is not a known reference. dsh has no escape, in code blocks either.",
    host: "the child's first turn fails",
    help: "write `{ {` for literal braces",
    example: Example::Role("---\nid: pebble\nwhen: Counts pebbles.\n---\nReport {{ total }}.\n"),
};

pub const CHECK: Check = Check::FileAndRow(check, check_parent);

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
    Some(CODE.at(span, message).help(help(variables)).fix(fix))
}

fn check_parent(context: &RowContext<'_>) -> Vec<Diagnostic> {
    if !context.takes_persona || context.packages.is_none() {
        return Vec::new();
    }
    let variables = &context.setup.host.variables;
    // A `complete` prefix is the whole prompt.
    let shows_suffix = context.row.config().get("complete").is_none_or(|complete| complete != true);
    let is_expanded = |Entry { key, .. }: &&Entry| match key.as_str() {
        "suffix" => shows_suffix,
        key => key == context.setup.host.persona_key && context.is_live(key),
    };
    let fault = |entry: &Entry| {
        let text = entry.node.text()?;
        let severity_of = |braces: Span| match reference(text.get(braces.start..)?) {
            Reference::Variable(name) if variables.iter().any(|variable| variable == name) => None,
            // A plugin can add variables.
            Reference::Variable(_) if context.parent.has_unknown_rows() => Some(Severity::Warning),
            _ => Some(Severity::Error),
        };
        let (severity, start) = openings(text)
            .filter_map(|braces| Some((severity_of(braces.clone())?, braces.start)))
            .min_by_key(|&(severity, _)| std::cmp::Reverse(severity))?;
        let line = text.get(..start)?.matches('\n').count() + 1;
        let place = format!("line {line} of the {} in {}", quoted(&entry.key), context.title());
        let message = format!("{place} has braces that are no template reference that dsh knows");
        let mut fault = CODE.at(entry.value_span(), message).help(help(variables));
        fault.severity = severity;
        Some(fault)
    };
    context.config().iter().filter(is_expanded).filter_map(fault).collect()
}

fn help(variables: &[String]) -> String {
    let references = quoted_list(variables.iter().map(|variable| format!("{{{{{variable}}}}}")));
    format!("for literal braces write `{{ {{`; the references are {references}")
}
