//! The role model. Every format reads a file into a [`RoleSpec`], and nothing after that knows the format.

use std::borrow::Cow;

use crate::base::names::{RoleId, ToolName};
use crate::base::source::{Located, Source, Span};
use crate::host::Route;
use crate::syntax::Document;

/// What one role file asks for, before any host has had its say.
#[derive(Clone, Debug, PartialEq)]
pub struct RoleSpec {
    /// Empty when the file does not say.
    pub id: RoleId,
    /// Where to point for a fault of the role as a whole.
    pub anchor: Option<Span>,
    pub description: Option<Located<Text>>,
    pub route: RouteRequest,
    pub effort: Option<Located<String>>,
    pub tools: ToolRequest,
    pub is_disabled: bool,
    pub persona: Text,
}

/// How a role names its model.
#[derive(Clone, Debug, PartialEq)]
pub enum RouteRequest {
    /// A name to look up, and a whole route to fall back on. An effort is clamped to what the model offers.
    ByName { name: Option<Located<String>>, inline: Option<Box<Located<Route>>> },
    /// Only both halves together select a route, and nothing is clamped.
    ExactPair { provider: Option<Located<String>>, model: Option<Located<String>> },
    /// A fault hides what was meant.
    Unreadable,
}

/// The tools that a role's host will give it.
#[derive(Clone, Debug, PartialEq)]
pub enum ToolRequest {
    /// These, each where it was written.
    Only(Located<Vec<Located<ToolName>>>),
    /// Every tool that does not start another agent.
    AllButDelegation,
    All,
    /// The child runs on its parent's own preset, which no role file can narrow.
    ParentPreset,
}

impl ToolRequest {
    pub fn allow_list(&self) -> Option<&Located<Vec<Located<ToolName>>>> {
        if let Self::Only(names) = self { Some(names) } else { None }
    }

    /// The names in the allow list, if there is one.
    pub fn names(&self) -> impl Iterator<Item = &Located<ToolName>> + Clone {
        self.allow_list().into_iter().flat_map(|names| &names.value)
    }
}

/// A text of a role. One that stands in the file as it is needs no copy.
#[derive(Clone, Debug, PartialEq)]
pub enum Text {
    InFile(Span),
    Owned(Box<str>),
}

impl Text {
    /// `text`, which was read from this span of the file, perhaps from between quotes.
    pub fn read_from(source: &Source, span: &Span, text: &str) -> Self {
        let spans = [span.clone(), span.start + 1..span.end.saturating_sub(1)];
        spans.into_iter().find(|span| source.slice(span) == text).map_or_else(|| Self::Owned(text.into()), Self::InFile)
    }

    pub fn get<'a>(&'a self, source: &'a Source) -> &'a str {
        match self {
            Self::InFile(span) => source.slice(span),
            Self::Owned(text) => text,
        }
    }
}

impl RoleSpec {
    pub fn description<'a>(&'a self, source: &'a Source) -> Option<&'a str> {
        self.description.as_ref().map(|text| text.value.get(source))
    }

    /// With LF line ends. `source` must be the whole file.
    pub fn persona<'a>(&'a self, source: &'a Source) -> Cow<'a, str> {
        Document::persona_text(self.persona.get(source))
    }
}
