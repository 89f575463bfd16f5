//! The codes of the faults that reading and resolving run into. A lint rule declares its own, in `rules/`.

/// Declares constants, and `ALL` to list them.
macro_rules! codes {
    ($topic:ident: $($constant:ident = $severity:ident $name:literal {
        cause: $cause:literal, host: $host:literal, help: $help:literal, example: $example:expr,
    })*) => {
        $(pub const $constant: &super::Code = &super::Code {
            name: $name,
            topic: super::Topic::$topic,
            severity: crate::base::diagnostic::Severity::$severity,
            cause: $cause,
            host: $host,
            help: $help,
            example: $example,
        };)*
        pub(super) const ALL: &[&super::Code] = &[$($constant),*];
    };
}

mod field;
mod file;
mod project;
mod route;

pub use field::*;
pub use file::*;
pub use project::*;
pub use route::*;

use super::Severity;

/// A kind of diagnostic, with all that `rolec explain` says of it.
#[derive(Debug)]
pub struct Code {
    pub name: &'static str,
    /// Its section of the reference page.
    pub topic: Topic,
    /// The default, which `[lint]` may change.
    pub severity: Severity,
    /// When it is reported, as a sentence.
    pub cause: &'static str,
    /// What the host would do. Empty where it has no part.
    pub host: &'static str,
    /// What to do about it, unless a diagnostic has better advice.
    pub help: &'static str,
    pub example: Example,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A test checks that each example file is reported under its code.
#[derive(Debug)]
pub enum Example {
    /// Frontmatter lines, added to a zeta role that has an `id` and a `when`.
    Fields(&'static str),
    /// A whole zeta file.
    Role(&'static str),
    /// Frontmatter lines, added to a card that has a `name`.
    Card(&'static str),
    /// A situation that takes more than one file.
    Words(&'static str),
}

impl Example {
    /// The example's path and text, when it is a file.
    pub fn file(&self) -> Option<(&'static str, String)> {
        let with = |head: &str, fields: &str| format!("---\n{head}\n{fields}\n---\nCount the pebbles.\n");
        match *self {
            Self::Fields(fields) => Some(("roles/pebble.md", with("id: pebble\nwhen: Counts pebbles.", fields))),
            Self::Role(text) => Some(("roles/pebble.md", text.to_owned())),
            Self::Card(fields) => Some(("agents/pebble.md", with("name: pebble", fields))),
            Self::Words(_) => None,
        }
    }
}

/// The sections of the reference page, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Files,
    Fields,
    Routes,
    Tools,
    Project,
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::Files => "Files and YAML",
            Self::Fields => "Fields and persona",
            Self::Routes => "Routes and effort",
            Self::Tools => "Tools",
            Self::Project => "Rosters, presets and policy",
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Code> {
    [file::ALL, field::ALL, route::ALL, project::ALL].into_iter().flatten().copied()
}
