//! What a file takes away from its role, whether or not its host enforces that.

use crate::base::source::Span;

/// One thing that is taken away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Limit {
    /// Only these tools and patterns, as the file spells them.
    Only(Vec<String>),
    /// All but these.
    Except(Vec<String>),
    /// No tool that can change anything.
    ReadOnly,
    /// A guard around the tools, such as a sandbox, that a list of tools cannot express.
    Confined,
    /// The role is switched off.
    Off,
    /// It limits the tools, but rolec cannot tell how.
    Unclear,
}

/// Where a field was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    TopLevel,
    UnderAnotherKey,
    /// On a line of another key's text.
    InText,
    /// On a line near the top of the body.
    InBody,
}

/// A restriction key, and what its value takes away.
#[derive(Clone, Debug)]
pub struct Restriction {
    pub key: String,
    pub key_span: Span,
    pub placement: Placement,
    /// The value, when it is one word, as in `permissionMode: plan`.
    pub word: Option<String>,
    /// Empty when the value takes nothing away.
    pub limits: Vec<Limit>,
}
