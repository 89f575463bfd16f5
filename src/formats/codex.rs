//! A Codex agent: a TOML table, with the persona under `developer_instructions`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::{AgentKeys, FileKind, Format, ImportedFiles, Input, NestedKeys, Reading};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::{Source, Span};
use crate::base::text::printable;
use crate::role::spec::Text;
use crate::syntax::{Document, Entry, Node, Value, stray_character};

pub const FORMAT: &dyn Format = &Codex;

struct Codex;

const INSTRUCTIONS: &str = "developer_instructions";
const KEYS: AgentKeys = AgentKeys {
    name: &["name"],
    description: &["description"],
    model: &["model"],
    effort: &["model_reasoning_effort"],
};

impl Format for Codex {
    fn fields(&self) -> &'static [&'static str] {
        &["name", "description", "model", "model_reasoning_effort", INSTRUCTIONS]
    }

    fn other_keys(&self) -> &'static [&'static str] {
        &[
            "features",
            "mcp_servers",
            "model_reasoning_summary",
            "model_verbosity",
            "nickname_candidates",
            "personality",
            "service_tier",
            "skills",
        ]
    }

    fn nested_keys(&self, key: &str) -> NestedKeys {
        match key {
            "mcp_servers" => NestedKeys::McpServers,
            "features" => NestedKeys::Only(&["memories", "personality", "request_permissions_tool"]),
            "skills" => NestedKeys::Only(&["config", "path", "name", "enabled"]),
            _ => NestedKeys::NONE,
        }
    }

    fn imports(&self) -> Option<ImportedFiles> {
        Some(ImportedFiles { host: "Codex", suffix: ".toml" })
    }

    fn parse(&self, source: &Source) -> (Document, Vec<Diagnostic>) {
        let refuse = |fault| (Document::default(), vec![fault]);
        if let Some(fault) = source.encoding_fault() {
            return refuse(fault);
        }
        // TOML rejects a lone carriage return. A line feed has the same length, so positions stay right.
        let text = if source.line_end() == "\r" { source.text.replace('\r', "\n") } else { source.text.clone() };
        match DeTable::parse(&text) {
            Ok(table) => {
                let entries = entries(table.get_ref());
                let body = entries
                    .iter()
                    .find(|entry| entry.key == INSTRUCTIONS)
                    .map_or(0..0, |entry| entry.node.inner_span(source));
                let mut document = Document::of_entries(entries, body);
                document.comments = comments(&text);
                (document, Vec::new())
            }
            Err(error) => {
                let message = format!("invalid TOML: {}", printable(error.message().trim()));
                let fault = codes::INVALID_FRONTMATTER.says(message).within(error.span()).help("correct the TOML");
                refuse(stray_character::explain_syntax_error(fault, source))
            }
        }
    }

    fn read(&self, input: &Input<'_>, faults: &mut Vec<Diagnostic>) -> Reading {
        let has = |key| input.document.get(key).is_some();
        match input.document.get(INSTRUCTIONS).and_then(|entry| entry.node.text()) {
            _ if !input.document.is_complete => Reading::without_role(FileKind::Broken),
            Some(text) => Reading::of_role(input.agent(&KEYS, Text::Owned(text.trim().into()), faults), faults),
            None if has(INSTRUCTIONS) || has("name") && has("description") => {
                let fault = codes::EMPTY_PERSONA.says("the agent has no text in `developer_instructions`");
                faults.push(fault.help("write them as a string, above the first `[table]`"));
                Reading::without_role(FileKind::Broken)
            }
            None => Reading::without_role(FileKind::NotARole("it has no `developer_instructions`")),
        }
    }
}

fn comments(text: &str) -> Vec<Span> {
    let comments = toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    comments.map(|token| token.span().start()..token.span().end()).collect()
}

fn entries(table: &DeTable<'_>) -> Vec<Entry> {
    table
        .iter()
        .map(|(key, value)| Entry { key: key.get_ref().to_string(), key_span: key.span(), node: node(value) })
        .collect()
}

fn node(written: &Spanned<DeValue<'_>>) -> Node {
    let value = match written.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Boolean(value) => Value::Bool(*value),
        DeValue::Integer(number) => Value::Number(number.to_string()),
        DeValue::Float(number) => Value::Number(number.to_string()),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(table) => Value::Map(entries(table)),
    };
    Node::new(value, written.span())
}
