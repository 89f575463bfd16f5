//! The specification's clauses, read from its Markdown pages.

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use super::tree::Tree;
use crate::base::failure::Failure;
use crate::base::text::quoted;

/// How firmly a clause binds a host. A case has the greatest level among its clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The upstream document says so.
    Must,
    /// The document is silent, and upstream's code does so.
    Should,
    /// A ruling that keeps a role from getting more than its author wrote.
    Safety,
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Must => "must",
            Self::Should => "should",
            Self::Safety => "safety",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub id: String,
    pub level: Level,
    /// The page that holds it, from the top of the repository.
    pub page: String,
    pub text: String,
}

impl Clause {
    /// The clauses of each dialect's pages, in page order.
    pub(super) fn all(spec: &Tree) -> Result<Vec<Self>, Failure> {
        let mut clauses = Vec::new();
        for (path, bytes) in spec.iter().filter(|(path, _)| path.contains('/') && path.ends_with(".md")) {
            let page = format!("spec/{path}");
            let text = String::from_utf8_lossy(bytes);
            for section in text.split("\n#").filter_map(|section| section.strip_prefix("## ")) {
                clauses.push(Self::parse(&page, section).ok_or_else(|| {
                    let id = quoted(section.lines().next().unwrap_or_default());
                    Failure::with_help(
                        format!("clause {id} in `{page}` is malformed"),
                        "a clause is a `### id` heading, a `**level** · source` line, and its text",
                    )
                })?);
            }
        }
        Ok(clauses)
    }

    fn parse(page: &str, section: &str) -> Option<Self> {
        let (id, rest) = section.split_once("\n\n**")?;
        let (level, rest) = rest.split_once("** · ")?;
        let (_source, text) = rest.split_once("\n\n")?;
        let level = Level::from_str(level, false).ok()?;
        let is_whole = !id.contains(char::is_whitespace) && !text.trim().is_empty();
        is_whole.then(|| Self { id: id.to_owned(), level, page: page.to_owned(), text: text.trim().to_owned() })
    }

    /// The id, and each part of it that ends before a dot.
    pub(super) fn prefixes(&self) -> impl Iterator<Item = &str> {
        self.id.match_indices('.').filter_map(|(at, _)| self.id.get(..at)).chain([self.id.as_str()])
    }
}
