//! Restrictions that slipped into a text or past the fence. Their author meant them, so they count.

use super::change::{Changes, Kind, NoRole};
use super::limits::Limits;
use super::tool_lists;
use crate::base::source::{Source, lines};
use crate::base::text::quoted;
use crate::syntax::Document;
use crate::syntax::keys::Restriction;
use crate::syntax::loose::{self, Loose};
use crate::tool_equivalents::is_tool;

pub fn read(source: &Source, document: &Document, limits: &mut Limits, changes: &mut Changes) -> Result<(), NoRole> {
    let mut found = loose::in_entries(source, &document.entries);
    found.extend(loose::atop_body(source, document.body.clone()));
    found.extend(before_second_fence(source, document));
    found.dedup_by_key(|loose| loose.key.clone());
    for Loose { kind, key, words } in found {
        let key = source.slice(&key);
        let unsure = || {
            let help = "make it a field of its own if it restricts the agent, or else reword it";
            NoRole::refused(format!("{} stands in the text, and may be meant as a restriction", quoted(key)), help)
        };
        let words = words.ok_or_else(unsure)?;
        let first = words.first().map_or("", String::as_str);
        match kind {
            Restriction::Mode => limits.set_mode(key, first, changes),
            Restriction::Off => limits.set_switch(key, first, changes),
            _ if !words.is_empty() && !words.iter().any(|word| is_tool(word)) => return Err(unsure()),
            _ => limits.add(tool_lists::limit(kind, words).ok_or_else(unsure)?, format!("{} in the text", quoted(key))),
        }
        changes.note(Kind::Restriction, format!("{} stands in the text, and was read as a field", quoted(key)));
    }
    Ok(())
}

/// A `---` inside a description ends the frontmatter early. A heading or a code block shows that none did.
fn before_second_fence(source: &Source, document: &Document) -> Vec<Loose> {
    let body = lines(&source.text, document.body.clone()).map(|line| (line.start, source.slice(&line).trim()));
    let fence = body.take_while(|(_, line)| !line.starts_with(['#', '`', '~'])).find(|(_, line)| *line == "---");
    let above = document.body.start..fence.map_or(document.body.start, |(start, _)| start);
    loose::on_lines(source, above).collect()
}
