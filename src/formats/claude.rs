//! A Claude Code agent: Markdown under YAML frontmatter.

use super::{AgentKeys, FileKind, Format, ImportedFiles, Input, NestedKeys, Reading};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::role::spec::Text;
use crate::syntax::keys;

pub const FORMAT: &dyn Format = &Claude;

struct Claude;

/// An agent-plugins card is imported as one of these too, so its keys are among them.
const KEYS: AgentKeys = AgentKeys {
    name: &["name", "id"],
    description: &["description", "when"],
    model: &["model"],
    effort: &["effort", "reasoning_effort", "reasoningEffort", "model_reasoning_effort"],
};

impl Format for Claude {
    fn fields(&self) -> &'static [&'static str] {
        &[
            "name",
            "id",
            "description",
            "when",
            "model",
            "effort",
            "reasoning_effort",
            "reasoningEffort",
            "model_reasoning_effort",
        ]
    }

    fn other_keys(&self) -> &'static [&'static str] {
        &["background", "initialPrompt", "maxTurns", "mcpServers", "memory", "provider", "skills"]
    }

    fn nested_keys(&self, key: &str) -> NestedKeys {
        if key == "mcpServers" { NestedKeys::McpServers } else { NestedKeys::NONE }
    }

    fn imports(&self) -> Option<ImportedFiles> {
        Some(ImportedFiles { host: "Claude Code", suffix: ".md" })
    }

    fn read(&self, input: &Input<'_>, faults: &mut Vec<Diagnostic>) -> Reading {
        let Input { file, source, document, .. } = input;
        let has_description =
            || document.loose_declarations(source).any(|line| source.slice(&line.key) == "description");
        let kind = match document.fence {
            _ if file.base_name() == "SKILL.md" => FileKind::NotARole("it is a skill"),
            _ if !document.is_complete => FileKind::Broken,
            None if has_description() => {
                let fault = codes::INVALID_FRONTMATTER.says("the file has fields, but no frontmatter");
                faults.push(fault.help("make `---` its first line"));
                FileKind::Broken
            }
            None => FileKind::NotARole("it has no frontmatter"),
            Some(_) if !document.entries.iter().any(|entry| keys::is_field(&entry.key)) => {
                FileKind::NotARole("its frontmatter has no field of an agent")
            }
            Some(_) => {
                let spec = input.agent(&KEYS, Text::InFile(document.persona_span(source)), faults);
                return Reading::of_role(spec, faults);
            }
        };
        Reading::without_role(kind)
    }
}
