//! Why a command could not do its job.

use std::io;
use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::text::quoted;

#[derive(Clone, Debug)]
pub enum Failure {
    Diagnostic(Box<Diagnostic>),
    Plain {
        message: String,
        help: Option<String>,
    },
    /// Nobody reads the output any more.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Plain { message: message.into(), help: None }
    }

    pub fn with_help(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Plain { message: message.into(), help: Some(help.into()) }
    }

    /// For `map_err`: "cannot `verb` `path`: why".
    pub fn to<'a, E: std::fmt::Display>(verb: &'a str, path: &'a Path) -> impl FnOnce(E) -> Self + 'a {
        move |error| Self::new(format!("cannot {verb} {}: {error}", quoted_path(path)))
    }
}

/// Whole, since the end of a path is the part that matters.
pub fn quoted_path(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.is_empty() => quoted("."),
        text => format!("`{}`", crate::base::text::printable(&text)),
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Diagnostic(Box::new(diagnostic))
    }
}

/// Files name themselves through [`Failure::to`], so a bare error is one of the standard streams'.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format!("cannot write the output: {error}")),
        }
    }
}

/// JSON fails to serialize only when its stream does.
impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}
