//! What an import has to say about a file: each change that it made, or why it made no role.

use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;

/// In the order of a report: what needs a person's eye comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// A guard of the source that no role file can carry.
    NotEnforced,
    Delegation,
    Disabled,
    Restriction,
    ToolDropped,
    ToolRenamed,
    Unrestricted,
    Id,
    Model,
    Effort,
    Syntax,
    Description,
    Persona,
    LeftOut,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotEnforced => "not-enforced",
            Self::Delegation => "delegation",
            Self::Disabled => "disabled",
            Self::Restriction => "restriction",
            Self::ToolDropped => "tool-dropped",
            Self::ToolRenamed => "tool-renamed",
            Self::Unrestricted => "unrestricted",
            Self::Id => "id",
            Self::Model => "model",
            Self::Effort => "effort",
            Self::Syntax => "syntax",
            Self::Description => "description",
            Self::Persona => "persona",
            Self::LeftOut => "left-out",
        }
    }
}

impl Serialize for ChangeKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub message: String,
}

/// Sorted, and each change once.
#[derive(Debug, Default, Serialize)]
pub struct Changes(pub std::collections::BTreeSet<Change>);

impl Changes {
    pub fn note(&mut self, kind: ChangeKind, message: impl Into<String>) {
        self.0.insert(Change { kind, message: message.into() });
    }
}

#[derive(Debug, Serialize)]
pub struct Reason {
    pub message: String,
    pub line: Option<usize>,
    pub help: Option<String>,
}

/// Why a file gives no role.
#[derive(Debug)]
pub enum NoRole {
    /// It was never meant as one.
    Skipped(&'static str),
    Refused(Reason),
}

impl NoRole {
    pub fn refused(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Refused(Reason { message: message.into(), line: None, help: Some(help.into()) })
    }

    pub fn fault(source: &Source, fault: &Diagnostic) -> Self {
        let line = fault.span.as_ref().map(|span| source.position(span.start).line);
        Self::Refused(Reason { message: fault.message.to_string(), line, help: Some(fault.cure().to_owned()) })
    }
}
