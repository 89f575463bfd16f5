//! Restrictions that slipped into a text or past the fence. Their author meant them, so they count.

use super::change::{Changes, Kind, NoRole};
use super::limits::Limits;
use super::tool_lists;
use crate::limits::REPEATS_PER_FILE;
use crate::source::{Source, lines};
use crate::syntax::declaration::{ToolName, is_list_shaped, tool_list, tool_name};
use crate::syntax::keys::{Restriction, restriction};
use crate::syntax::{Document, declarations};
use crate::text::quoted;
use crate::tool_equivalents::equivalent;
use crate::zeta::restriction::{InProse, in_prose};

pub fn read(source: &Source, document: &Document, limits: &mut Limits, changes: &mut Changes) -> Result<(), NoRole> {
    let mut found = in_prose(source, document);
    found.extend(before_second_fence(source, document));
    found.extend(document.entries.iter().filter_map(|entry| entry.node.text()).flat_map(ending_a_line));
    for InProse { kind, key, words } in found {
        let unsure = || {
            let help = "make it a field of its own if it restricts the agent, or else reword it";
            NoRole::refused(format!("{} stands in the text, and may be meant as a restriction", quoted(key)), help)
        };
        let words = words.ok_or_else(unsure)?;
        let first = words.first().map_or("", String::as_str);
        match kind {
            Restriction::Mode => limits.set_mode(key, first, changes),
            Restriction::Off => limits.set_switch(key, first, changes),
            _ if !words.is_empty() && !names_a_tool(&words) => return Err(unsure()),
            _ => limits.add(tool_lists::limit(kind, words).ok_or_else(unsure)?, format!("{} in the text", quoted(key))),
        }
        changes.note(Kind::Restriction, format!("{} stands in the text, and was read as a field", quoted(key)));
    }
    Ok(())
}

fn names_a_tool(words: &[String]) -> bool {
    words.iter().any(|word| match tool_name(word) {
        ToolName::WithArguments { tool } => equivalent(tool).is_some(),
        ToolName::Mcp { .. } => true,
        _ => equivalent(word).is_some(),
    })
}

fn declared<'a>(key: &'a str, value: &str) -> Option<InProse<'a>> {
    let kind = restriction(key).filter(|_| is_list_shaped(value))?;
    Some(InProse { kind, key, words: (!value.is_empty()).then(|| tool_list(value).map(str::to_owned).collect()) })
}

/// A `---` inside a description ends the frontmatter early. A heading or a code block shows that none did.
fn before_second_fence<'a>(source: &'a Source, document: &Document) -> Vec<InProse<'a>> {
    let body = lines(&source.text, document.body.clone()).map(|line| (line.start, source.slice(&line).trim()));
    let fence = body.take_while(|(_, line)| !line.starts_with(['#', '`', '~'])).find(|(_, line)| *line == "---");
    let above = document.body.start..fence.map_or(document.body.start, |(start, _)| start);
    let fields = declarations(&source.text, above).filter_map(|(_, field)| field);
    fields.filter_map(|field| declared(source.slice(&field.key), source.slice(&field.value))).collect()
}

/// `description: Reviews. tools: Read` has lost a line break, and quoting it would bury the list.
fn ending_a_line(text: &str) -> impl Iterator<Item = InProse<'_>> {
    let candidates = text.match_indices(": ").filter_map(|(at, colon)| {
        let key = text.get(..at)?.rsplit(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter)).next()?;
        restriction(key).and(Some((key, text.get(at + colon.len()..)?)))
    });
    let lists = candidates
        .take(REPEATS_PER_FILE)
        .filter_map(|(key, rest)| declared(key, rest.lines().next()?.trim()).filter(|_| !rest.starts_with('[')));
    lists.filter(|found| match (found.kind, found.words.as_deref()) {
        (Restriction::Only | Restriction::Except, Some(words)) => names_a_tool(words),
        (Restriction::Mode, Some([_])) => true,
        (Restriction::Off, Some([word])) => word == "true" || word == "false",
        _ => false,
    })
}
