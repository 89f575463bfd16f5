//! Results as text for people, and in the formats of other tools.

pub mod explanation;
pub mod github;
mod reach;
pub mod report;
pub mod role;
pub mod roster;
pub mod sarif;
pub mod snippet;
pub mod table;

use anstyle::{AnsiColor, Style};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn styled(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Users' names, on one line and harmless.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| crate::text::printable(name.as_ref()).into_owned()).collect();
    names.join(", ")
}
