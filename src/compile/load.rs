//! Reading and parsing every file of a dialect, on all cores.

use std::sync::Arc;

use super::judged::{Judged, Status};
use super::root::{RoleFile, Root};
use super::{Job, wrong_dialect};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::base::source::Source;
use crate::lint;
use crate::syntax::Document;

/// One file, for a dialect to read.
pub struct Reading<'a> {
    pub root: &'a Root,
    pub file: &'a RoleFile,
    pub source: &'a Source,
    pub document: &'a Document,
    /// Holds the faults of its syntax already.
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// Otherwise only diagnostics are wanted, and a description need not be kept.
    pub keeps_text: bool,
}

/// A file's verdict so far, and what its dialect made of it.
pub struct Loaded<T> {
    pub judged: Judged,
    pub content: T,
    /// It is plainly written for the other dialect.
    pub is_foreign: bool,
}

pub fn load<T: Send>(
    job: &Job<'_>,
    dialect: Dialect,
    read_as: impl Fn(Reading<'_>) -> T + Sync,
) -> (Vec<Loaded<T>>, Vec<Diagnostic>) {
    let roots = job.roots.iter().enumerate().filter(|(_, root)| root.dialect == dialect);
    let files: Vec<_> = roots
        .flat_map(|(at, root)| root.files.iter().enumerate().map(move |(index, file)| ((at, index), root, file)))
        .collect();
    let mut loaded = parallel::map(&files, |&(place, root, file)| {
        let (mut source, (document, mut diagnostics)) = match root.read(file, job.read) {
            Ok(source) => {
                let parsed = Document::parse(&source);
                (source, parsed)
            }
            Err(fault) => (Source::new(root.path_of(file), ""), (Document::default(), vec![fault])),
        };
        lint::comment_cuts_text::check(&source, &document, &mut diagnostics);
        let ignores = lint::ignores(&source, &document, &mut diagnostics);
        lint::hidden_character::check(&source, &document, &mut diagnostics);
        let content = read_as(Reading {
            root,
            file,
            source: &source,
            document: &document,
            diagnostics: &mut diagnostics,
            keeps_text: job.keeps_bodies,
        });
        let is_foreign = root.is_dialect_assumed && wrong_dialect::is_foreign(dialect, &document);

        // Bodies are most of the bytes, and without them memory stays flat.
        let in_body =
            |diagnostic: &Diagnostic| diagnostic.span.as_ref().is_some_and(|span| span.end >= document.head_end());
        if !job.keeps_bodies && !diagnostics.iter().any(in_body) {
            source.text = source.slice(&(0..document.head_end())).to_owned();
        }
        let judged = Judged {
            source: Arc::new(source),
            dialect,
            place,
            is_reported: file.is_reported,
            name: String::new(),
            blocks: None,
            status: Status::NotARole,
            diagnostics,
            ignores,
            role: None,
        };
        Loaded { judged, content, is_foreign }
    });
    let general = wrong_dialect::report(job.roots, &mut loaded);
    (loaded, general)
}
