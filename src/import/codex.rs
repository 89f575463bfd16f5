//! A Codex agent: a TOML table.

use super::agent::Agent;
use super::change::{Changes, NoRole, Reason};
use super::hidden;
use crate::base::source::Source;
use crate::base::text::printable;
use crate::syntax::{Document, Entry, Node, Value, quote};

const INSTRUCTIONS: &str = "developer_instructions";

pub fn read(source: &Source, changes: &mut Changes) -> Result<Agent, NoRole> {
    let mut table = parse(source)?;
    let instructions = match table.remove(INSTRUCTIONS) {
        Some(toml::Value::String(text)) => text,
        None if !table.contains_key("name") || !table.contains_key("description") => {
            return Err(NoRole::Skipped("it has no `developer_instructions`"));
        }
        _ => {
            let help = "write them as a string, above the first `[table]`";
            return Err(NoRole::refused("the agent has no text in `developer_instructions`", help));
        }
    };
    let mut agent = Agent::new(&entries(table), &instructions, changes)?;

    // A restriction can hide in the texts as it can in Markdown's, so they are searched in that form.
    let description = quote::double_quoted(agent.description.as_deref().unwrap_or_default());
    let markdown = Source::new("", format!("---\ndescription: {description}\n---\n{}", agent.instructions));
    hidden::read(&markdown, &Document::parse(&markdown).0, &mut agent.limits, changes)?;
    Ok(agent)
}

fn parse(source: &Source) -> Result<toml::Table, NoRole> {
    let refused = |source: &Source, message: String, at: Option<usize>| {
        NoRole::Refused(Reason { message, line: at.map(|at| source.position(at).line), help: None })
    };
    if let Some(at) = source.first_bad_byte() {
        return Err(refused(source, "the file is not UTF-8 text".to_owned(), Some(at)));
    }
    // TOML rejects a lone carriage return.
    let clean = Source::new("", Document::persona_text(&source.text));
    toml::from_str(&clean.text).map_err(|error| {
        let message = format!("invalid TOML: {}", printable(error.message().trim()));
        refused(&clean, message, error.span().map(|span| span.start))
    })
}

fn entries(table: toml::Table) -> Vec<Entry> {
    table.into_iter().map(|(key, value)| Entry { key, key_span: 0..0, node: node(value) }).collect()
}

fn node(value: toml::Value) -> Node {
    let value = match value {
        toml::Value::String(text) => Value::Text(text),
        toml::Value::Boolean(value) => Value::Bool(value),
        toml::Value::Array(items) => Value::List(items.into_iter().map(node).collect()),
        toml::Value::Table(table) => Value::Map(entries(table)),
        number => Value::Number(number.to_string()),
    };
    Node::new(value, 0..0)
}
