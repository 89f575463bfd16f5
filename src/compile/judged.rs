//! The verdict on one file.

use std::borrow::Cow;
use std::sync::Arc;

use crate::agent_plugins::catalog::Entry;
use crate::base::diagnostic::{Diagnostic, has_error};
use crate::base::dialect::Dialect;
use crate::base::source::{Source, Span};
use crate::lint::Ignore;
use crate::routing::Routing;
use crate::surface::Surface;
use crate::syntax::Document;

/// A file's place in the roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is the role of its name. Calling it may still fail.
    Serves,
    /// It switches its name off.
    Disables,
    /// Another file replaces, disables or blocks it.
    Displaced,
    /// Its text, fields or id have an error.
    Refused,
    NotARole,
}

#[derive(Debug)]
pub struct Judged {
    pub source: Arc<Source>,
    pub dialect: Dialect,
    /// The index of its root, and its index there.
    pub place: (usize, usize),
    pub is_reported: bool,
    pub name: String,
    /// Another id, from its file's name, that a refused file keeps lower roles from serving.
    pub blocks: Option<Box<str>>,
    pub status: Status,
    pub diagnostics: Vec<Diagnostic>,
    pub ignores: Vec<Ignore>,
    /// Present when it serves.
    pub role: Option<Resolved>,
}

/// One for each parent.
pub type Surfaces = Arc<[Arc<Surface>]>;

#[derive(Debug)]
pub struct Resolved {
    pub description: Option<String>,
    pub persona: Span,
    /// Where to point for a fault of the role as a whole.
    pub anchor: Option<Span>,
    /// Absent when the route has an error.
    pub routing: Option<Routing>,
    pub surfaces: Surfaces,
    /// A card's entry in the catalog, when bodies are kept.
    pub entry: Option<Box<Entry>>,
}

impl Judged {
    /// Its role, when that gets a manifest.
    pub fn compiled(&self) -> Option<&Resolved> {
        self.role.as_ref().filter(|_| !has_error(&self.diagnostics))
    }

    pub fn persona(&self, role: &Resolved) -> Cow<'_, str> {
        Document::persona_text(self.source.slice(&role.persona))
    }

    pub fn description(&self) -> &str {
        self.role.as_ref().and_then(|role| role.description.as_deref()).unwrap_or_default()
    }

    pub fn is_about(&self, name: &str) -> bool {
        self.name == name || self.blocks.as_deref() == Some(name)
    }
}
