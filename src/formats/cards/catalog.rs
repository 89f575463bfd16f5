//! The `subagent-catalog` message. Its wording is rolec's own; a host has other words around the same entries.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::modes::Mode;
use crate::base::text::sha256;
use crate::formats::OfferedRole;
use crate::role::spec::RouteRequest;

pub const TITLE: &str = "subagent-catalog";
/// In UTF-16 units.
pub const LONGEST_DESCRIPTION: usize = 500;

/// All of a card that decides whether a catalog is published again. Its title and body do not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Entry {
    /// What it is called by.
    pub name: String,
    /// What tells it from any other card, whatever they are called.
    pub identity: String,
    /// As the catalog shows it, before escaping.
    pub description: String,
    /// As it is declared.
    pub provider: Option<String>,
    /// As it is declared.
    pub model: Option<String>,
    /// As it is declared.
    pub effort: Option<String>,
}

impl Entry {
    fn of(role: &OfferedRole<'_>) -> Self {
        let (provider, model) = match &role.spec.route {
            RouteRequest::ExactPair { provider, model } => (provider, model),
            _ => (&None, &None),
        };
        let [provider, model, effort] =
            [provider, model, &role.spec.effort].map(|field| field.as_ref().map(|text| text.value.clone()));
        let description = shortened(role.description);
        Self { name: role.name.to_owned(), identity: role.path.to_owned(), description, provider, model, effort }
    }
}

/// By name, as JavaScript compares strings.
pub fn sorted<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
    let mut entries: Vec<_> = entries.into_iter().collect();
    entries.sort_by(|left, right| left.name.encode_utf16().cmp(right.name.encode_utf16()));
    entries
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn shortened(description: &str) -> String {
    // ECMAScript's `\s`, which has U+FEFF and lacks U+0085.
    let is_space = |letter: char| letter == '\u{FEFF}' || letter.is_whitespace() && letter != '\u{85}';
    let text = description.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if units(&text) <= LONGEST_DESCRIPTION {
        return text;
    }
    let mut used = "...".len();
    let fits = |letter: &char| {
        used += letter.len_utf16();
        used <= LONGEST_DESCRIPTION
    };
    text.chars().take_while(fits).chain("...".chars()).collect()
}

/// An entry as the model reads it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Line {
    pub name: String,
    pub description: String,
}

#[derive(Debug, Serialize)]
pub struct Catalog {
    pub entries: Vec<Line>,
    pub text: String,
    /// It changes exactly when a host would publish again.
    pub digest: String,
    /// Of `text`.
    pub bytes: usize,
}

pub fn catalog(cards: &[OfferedRole<'_>], mode: Mode) -> Catalog {
    let entries: Vec<_> = cards.iter().map(Entry::of).collect();
    let entries = sorted(&entries);
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let lines: Vec<_> = entries
        .iter()
        .map(|entry| Line { name: escape(&entry.name), description: escape(&entry.description) })
        .collect();
    let mut text =
        format!("<system-reminder>\n## {TITLE}\n\nPass one of these names to {} as `agent`.\n\n", mode.tool());
    text.extend(lines.iter().map(|line| format!("- `{}`: {}\n", line.name, line.description)));
    text.push_str("</system-reminder>");
    let compared = entries.iter().map(|Entry { name, identity, description, provider, model, effort }| {
        json!([name, identity, description, provider, model, effort])
    });
    let digest = format!("sha256:{}", sha256(compared.collect::<serde_json::Value>().to_string()));
    Catalog { entries: lines, bytes: text.len(), text, digest }
}
