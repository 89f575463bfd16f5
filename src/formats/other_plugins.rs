//! Other dsh plugins that read the same folders as zeta. They are no dialects of rolec, so it leaves their files alone.

use super::Input;
use super::zeta::OWN_MARKS;

/// Each plugin, and the keys that its README or its source reads.
const PLUGINS: [(&str, &[&str]); 4] = [
    ("dsh-subagent-registry", &["name", "description", "model", "thinking", "deep", "background"]),
    ("dsh-subagents", &["name", "description", "model", "cli", "skills", "tools", "disallowedTools"]),
    ("dsh-subagent-pro", &["name", "description", "model", "tools"]),
    ("dsh-plugin-subagent-roles", &["description", "provider", "model", "reasoningEffort", "tools", "toolFilter"]),
];

/// For each known plugin, whether a file may be its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidates([bool; PLUGINS.len()]);

impl Candidates {
    /// The plugins that read the most of a file's keys. There are none if it has a key that only zeta reads.
    pub fn of(Input { source, document, .. }: &Input<'_>) -> Option<Self> {
        document.fence.as_ref()?;
        // The lines of broken frontmatter count too, since fixing it would be touching it.
        let lines = (!document.is_complete).then(|| document.loose_declarations(source)).into_iter().flatten();
        let parsed = document.entries.iter().map(|entry| entry.key.as_str());
        let keys: Vec<_> = parsed.chain(lines.map(|line| source.slice(&line.key))).collect();
        if keys.iter().any(|key| OWN_MARKS.contains(key)) {
            return None;
        }
        let counts = PLUGINS.map(|(_, known)| known.iter().filter(|key| keys.contains(key)).count());
        let most = counts.into_iter().max().filter(|&most| most > 0)?;
        Some(Self(counts.map(|count| count == most)))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        PLUGINS.into_iter().zip(self.0).filter(|(_, is_candidate)| *is_candidate).map(|((name, _), _)| name)
    }
}
