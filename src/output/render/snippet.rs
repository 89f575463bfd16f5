//! One diagnostic, with the line that it is about.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::{Source, Span};
use crate::base::text::{is_hidden, printable};

/// A longer line is no help to a reader, and would be slow to draw many times.
const LONGEST_LINE: usize = 4000;

pub fn diagnostic(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let place = diagnostic.source.as_deref().map(|source| place(source, diagnostic.span.as_ref()));
    // Presets and settings stop the command, and what a host does with a role file is beside the point.
    let is_about_role =
        diagnostic.source.as_ref().is_some_and(|source| !source.is_secret && !source.path.ends_with(".toml"));
    let consequence =
        Some(diagnostic.code.host).filter(|host| !host.is_empty() && (is_about_role || !diagnostic.is_error()));
    let fix = diagnostic.fix.as_ref().map(|fix| {
        let flags = if fix.safe { "--fix" } else { "--fix --unsafe-fixes" };
        Level::HELP.with_name("fix").message(format!("{} (`rolec check {flags}`)", fix.title))
    });
    let group = Group::with_title(level.primary_title(diagnostic.message()).id(diagnostic.code.name))
        .elements(place)
        .elements(consequence.map(|host| Level::NOTE.message(host)))
        .element(Level::HELP.message(diagnostic.cure()))
        .elements(fix);
    finish(group)
}

/// An error that has no code and no place.
pub fn plain_error(message: &str, help: Option<&str>) -> String {
    finish(Group::with_title(Level::ERROR.primary_title(message)).elements(help.map(|help| Level::HELP.message(help))))
}

fn finish(group: Group<'_>) -> String {
    Renderer::styled().term_width(120).render(&[group]) + "\n"
}

fn place<'a>(source: &'a Source, span: Option<&Span>) -> Element<'a> {
    let path = printable(&source.path);
    let Some(span) = span else { return Origin::path(path).into() };
    let (position, line) = (source.position(span.start), source.line_at(span.start));
    if source.is_secret || line.len() > LONGEST_LINE || source.slice(&line).trim().is_empty() {
        return Origin::path(path).line(position.line).char_column(position.column).into();
    }
    // One character stands for one, so the columns stay right.
    let visible = |part: Span| -> String {
        let is_unsafe = |letter| is_hidden(letter) || matches!(letter, '\u{2028}' | '\u{2029}');
        source.slice(&part).chars().map(|letter| if is_unsafe(letter) { '\u{FFFD}' } else { letter }).collect()
    };
    let end = span.end.clamp(span.start, line.end);
    let (before, marked) = (visible(line.start..span.start), visible(span.start..end));
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    Snippet::source([before, marked, visible(end..line.end)].concat())
        .line_start(position.line)
        .path(path)
        .annotation(mark)
        .into()
}
