//! Files that are plainly of the other dialect, in a folder whose name chose its own.

use super::judged::Status;
use super::load::Loaded;
use super::root::Root;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::dialect::Dialect;
use crate::base::text::{counted, quoted};

pub fn is_foreign(dialect: Dialect, document: &crate::syntax::Document) -> bool {
    let has = |key| document.get(key).is_some();
    match dialect {
        Dialect::Zeta => has("name") && !["id", "when", "allow", "route", "delegation"].into_iter().any(has),
        Dialect::AgentPlugins => has("allow") || has("id") && (has("when") || has("disabled") && !has("name")),
    }
}

/// One error for each root, in place of all that the wrong reading would say of those files.
pub fn report<T>(roots: &[Root], loaded: &mut [Loaded<T>]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for files in loaded.chunk_by_mut(|left, right| left.judged.place.0 == right.judged.place.0) {
        let mut foreign: Vec<_> =
            files.iter_mut().filter(|file| file.is_foreign).map(|file| &mut file.judged).collect();
        for file in &mut foreign {
            (file.status, file.diagnostics, file.ignores) = (Status::Refused, Vec::new(), Vec::new());
        }
        let Some(first) = foreign.iter().find(|file| file.is_reported) else { continue };
        let Some(root) = roots.get(first.place.0) else { continue };
        let (kind, help) = match root.dialect {
            Dialect::Zeta => {
                ("agent-plugins card", "pass `--dialect agent-plugins`, or make zeta roles of them with `rolec import`")
            }
            Dialect::AgentPlugins => (
                "zeta role",
                "pass `--dialect zeta` if a zeta host reads it: only there, and after `rolec import`, is a tool list enforced",
            ),
        };
        let message = format!(
            "{} is read as {} because of its name, but holds {}",
            quoted(&root.path),
            root.dialect,
            counted(foreign.len(), kind)
        );
        errors.push(codes::WRONG_DIALECT.says(message).help(help).in_file(&first.source));
    }
    errors
}
