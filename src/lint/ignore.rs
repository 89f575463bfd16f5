//! `# rolec: ignore[code]`, which holds for its whole file.

use std::collections::HashSet;

use crate::base::diagnostic::{Code, Diagnostic, Severity, codes};
use crate::base::source::{Source, Span};
use crate::base::text::quoted;
use crate::syntax::Document;
use crate::syntax::declaration::{Directive, directive};

#[derive(Debug)]
pub struct Ignore {
    code: &'static Code,
    span: Span,
}

pub fn ignores(source: &Source, document: &Document, diagnostics: &mut Vec<Diagnostic>) -> Vec<Ignore> {
    let mut ignores = Vec::new();
    for span in &document.comments {
        let unusable = |message: String| codes::UNUSED_IGNORE.at(span.clone(), message);
        match directive(source.slice(span)) {
            None => {}
            Some(Directive::Malformed) => {
                diagnostics.push(
                    unusable("this comment silences nothing".to_owned()).help("write `# rolec: ignore[code, code]`"),
                );
            }
            Some(Directive::Ignore(names)) => {
                for name in names {
                    match codes::find(name) {
                        None => diagnostics.push(
                            unusable(format!("there is no diagnostic {}", quoted(name))).suggest(codes::nearest(name)),
                        ),
                        Some(code) if code.severity == Severity::Error => {
                            diagnostics.push(unusable(format!(
                                "{} stops a role from compiling, so it cannot be ignored",
                                quoted(name)
                            )));
                        }
                        Some(code) => ignores.push(Ignore { code, span: span.clone() }),
                    }
                }
            }
        }
    }
    ignores
}

/// A file that was not resolved has not met every rule, so none of its comments counts as unused.
pub fn apply(ignores: &[Ignore], diagnostics: &mut Vec<Diagnostic>, was_resolved: bool) {
    if ignores.is_empty() {
        return;
    }
    let raised: HashSet<_> = diagnostics.iter().map(Diagnostic::code).collect();
    let is_unused =
        |ignore: &&Ignore| was_resolved && !raised.contains(ignore.code.name) && ignore.code != codes::UNUSED_IGNORE;
    diagnostics.extend(ignores.iter().filter(is_unused).map(|ignore| {
        codes::UNUSED_IGNORE.at(ignore.span.clone(), format!("this file has no {} to ignore", quoted(ignore.code.name)))
    }));
    let ignored: HashSet<_> = ignores.iter().map(|ignore| ignore.code.name).collect();
    diagnostics.retain(|diagnostic| !ignored.contains(diagnostic.code()));
}
