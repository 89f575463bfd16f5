//! What rolec has to say about a file.

pub mod codes;
mod fix;

use std::borrow::Cow;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use codes::{Code, Example, Topic};
pub use fix::Fix;

use crate::base::source::{Position, Source, Span};

/// How much a [`Diagnostic`] matters. A role with an error gets no manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Probably not what the author meant.
    Warning,
    /// The role cannot be compiled safely.
    Error,
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One finding. It serializes as it stands in a manifest.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) code: &'static Code,
    pub(crate) severity: Severity,
    pub(crate) message: Arc<str>,
    help: Option<Arc<str>>,
    pub(crate) span: Option<Span>,
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) fix: Option<Arc<Fix>>,
    /// The indices of the parent presets that it holds under. Empty means all of them.
    pub(crate) parents: Box<[usize]>,
    /// It is an error that rests on what the author probably meant, so an ignore comment can silence it.
    pub(crate) is_suspicion: bool,
}

impl Source {
    /// The error for a file whose bytes were not all text.
    pub fn encoding_fault(&self) -> Option<Diagnostic> {
        self.first_bad_byte().map(|at| codes::INVALID_ENCODING.at(at..at, "the file is not UTF-8 text"))
    }
}

impl Code {
    /// A diagnostic about a whole file, or about no file.
    pub fn says(&'static self, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: self,
            severity: self.severity,
            message: message.into().into(),
            help: None,
            span: None,
            source: None,
            fix: None,
            parents: Box::default(),
            is_suspicion: false,
        }
    }

    pub fn at(&'static self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.says(message).within(Some(span))
    }
}

impl Diagnostic {
    /// The stable code, which `rolec explain` takes.
    pub fn code(&self) -> &'static str {
        self.code.name
    }

    /// How much it matters, after `[lint]` has had its say.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to resolve it.
    pub fn cure(&self) -> &str {
        self.help.as_deref().unwrap_or(self.code.help)
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(|source| source.path.as_str())
    }

    /// Where in the file it starts and ends.
    pub fn positions(&self) -> Option<(Position, Position)> {
        let (source, span) = (self.source.as_ref()?, self.span.as_ref()?);
        Some((source.position(span.start), source.position(span.end)))
    }

    pub(crate) fn help(self, help: impl Into<Arc<str>>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn suggest(self, suggestion: Option<&str>) -> Self {
        match suggestion {
            Some(word) => self.help(format!("did you mean {}?", crate::base::text::quoted(word))),
            None => self,
        }
    }

    pub(crate) fn fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into().map(Arc::new), ..self }
    }

    pub(crate) fn within(self, span: Option<Span>) -> Self {
        Self { span, ..self }
    }

    pub(crate) fn in_file(self, source: &Arc<Source>) -> Self {
        Self { source: Some(source.clone()), ..self }
    }

    pub(crate) fn under(self, parent: usize) -> Self {
        Self { parents: [parent].into(), ..self }
    }

    pub(crate) fn on_suspicion(self) -> Self {
        Self { is_suspicion: true, ..self }
    }

    pub(crate) fn holds_under(&self, parent: usize) -> bool {
        self.parents.is_empty() || self.parents.contains(&parent)
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn has_safe_fix(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| fix.safe)
    }

    pub(crate) fn sort_key(&self) -> (Option<usize>, &str, &str) {
        (self.span.as_ref().map(|span| span.start), self.code.name, &self.message)
    }
}

pub fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(file) = self.file() {
            let at = self.positions().map(|(at, _)| format!(":{}:{}", at.line, at.column));
            write!(out, "{}{}: ", crate::base::text::printable(file), at.unwrap_or_default())?;
        }
        write!(out, "{}[{}]: {}", self.severity.name(), self.code.name, self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Lines and columns count from 1, in characters.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Wire<'a> {
    code: &'a str,
    severity: Severity,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
    help: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<&'a Fix>,
}

impl Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (start, end) = self.positions().unzip();
        Wire {
            code: self.code.name,
            severity: self.severity,
            message: &self.message,
            file: self.file(),
            line: start.map(|at| at.line),
            column: start.map(|at| at.column),
            end_line: end.map(|at| at.line),
            end_column: end.map(|at| at.column),
            help: self.cure(),
            fix: self.fix.as_deref(),
        }
        .serialize(serializer)
    }
}

impl JsonSchema for Diagnostic {
    fn schema_name() -> Cow<'static, str> {
        "Diagnostic".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Wire::json_schema(generator)
    }
}
