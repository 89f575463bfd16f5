//! Every diagnostic, declared once. `explain`, the reference page and SARIF rules come from here.

/// Declares constants, and `ALL` to list them.
macro_rules! codes {
    ($($constant:ident = $severity:ident $name:literal {
        cause: $cause:literal, host: $host:literal, cure: $cure:literal, example: $example:expr,
    })*) => {
        $(pub const $constant: &super::Code = &super::Code {
            name: $name,
            severity: crate::base::diagnostic::Severity::$severity,
            cause: $cause,
            host: $host,
            cure: $cure,
            example: $example,
        };)*
        pub(super) const ALL: &[&super::Code] = &[$($constant),*];
    };
}

mod field;
mod file;
mod project;
mod route;
mod tool;

pub use field::*;
pub use file::*;
pub use project::*;
pub use route::*;
pub use tool::*;

use super::Severity;

#[derive(Debug)]
pub struct Code {
    pub name: &'static str,
    pub severity: Severity,
    pub cause: &'static str,
    /// What the host would do. Empty where it has no part.
    pub host: &'static str,
    pub cure: &'static str,
    pub example: Example,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A test checks that each example file draws its code.
#[derive(Debug)]
pub enum Example {
    /// Frontmatter lines, added to a sound zeta role.
    Fields(&'static str),
    /// A whole zeta file.
    Role(&'static str),
    /// Frontmatter lines, added to a sound card.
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

pub const SECTIONS: [(&str, &[&Code]); 5] = [
    ("Files and YAML", file::ALL),
    ("Fields and persona", field::ALL),
    ("Routes and effort", route::ALL),
    ("Tools", tool::ALL),
    ("Rosters, presets and policy", project::ALL),
];

pub fn all() -> impl Iterator<Item = &'static Code> {
    SECTIONS.into_iter().flat_map(|(_, codes)| codes.iter().copied())
}

pub fn find(name: &str) -> Option<&'static Code> {
    all().find(|code| code.name == name)
}

pub fn nearest(name: &str) -> Option<&'static str> {
    crate::base::text::nearest(name, all().map(|code| code.name))
}
