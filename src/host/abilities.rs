//! What each tool lets an agent do. Policy, lints, import and reports all ask [`Host::abilities_of`].

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Host;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ability {
    Read,
    Write,
    Shell,
    Web,
    Delegate,
}

impl Ability {
    pub const ALL: [Self; 5] = [Self::Read, Self::Write, Self::Shell, Self::Web, Self::Delegate];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Shell => "shell",
            Self::Web => "web",
            Self::Delegate => "delegate",
        }
    }
}

/// What a tool, or a set of tools, can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Abilities {
    /// One bit for each [`Ability`].
    known: u8,
    /// A tool is in no class, so it may be able to do anything.
    is_unclassified: bool,
}

impl Abilities {
    /// Those of a tool that is in no class.
    pub const UNKNOWN: Self = Self { known: 0, is_unclassified: true };

    pub fn has(self, ability: Ability) -> bool {
        self.known & 1 << ability as u8 != 0
    }

    /// Whether the ability cannot be ruled out.
    pub fn may_have(self, ability: Ability) -> bool {
        self.is_unclassified || self.has(ability)
    }

    /// Code can read, write and use the web, so a shell brings those with it.
    pub fn with(self, ability: Ability) -> Self {
        let implied: &[Ability] =
            if ability == Ability::Shell { &[Ability::Read, Ability::Write, Ability::Web] } else { &[] };
        let known = implied.iter().chain([&ability]).fold(self.known, |bits, &ability| bits | 1 << ability as u8);
        Self { known, ..self }
    }

    pub fn union(self, other: Self) -> Self {
        Self { known: self.known | other.known, is_unclassified: self.is_unclassified || other.is_unclassified }
    }
}

impl Host {
    pub fn abilities_of(&self, tool: &str) -> Abilities {
        let listed = self.abilities.iter().filter(|(_, tools)| tools.contains(tool)).map(|(&ability, _)| ability);
        let delegates = tool == self.tool_name || self.delegation_tools.contains(tool);
        let abilities =
            listed.chain(delegates.then_some(Ability::Delegate)).fold(Abilities::default(), Abilities::with);
        Abilities { is_unclassified: abilities.known == 0 && !self.harmless_tools.contains(tool), ..abilities }
    }

    pub fn is_classified(&self, tool: &str) -> bool {
        self.harmless_tools.contains(tool) || self.abilities.values().any(|tools| tools.contains(tool))
    }

    /// A host that someone describes is some release of dsh, so a tool that it leaves without a class keeps dsh's.
    pub fn with_default_classes(mut self) -> Self {
        let default = Self::default_data();
        let tools: BTreeSet<_> = default.abilities.values().flatten().chain(&default.harmless_tools).collect();
        for tool in tools {
            if !self.is_classified(tool) {
                self.classify_like(tool, default.abilities_of(tool));
            }
        }
        self
    }

    /// Gives a tool the classes of another, as when a row renames one.
    pub fn classify_like(&mut self, tool: &str, other: Abilities) {
        if !other.is_unclassified {
            self.classify(tool, &Vec::from_iter(Ability::ALL.into_iter().filter(|&ability| other.has(ability))));
        }
    }

    /// Records the classes that the user gave a tool. None at all means that it is harmless.
    pub fn classify(&mut self, tool: &str, abilities: &[Ability]) {
        if abilities.is_empty() {
            self.harmless_tools.insert(tool.to_owned());
        }
        for &ability in abilities {
            self.abilities.entry(ability).or_default().insert(tool.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Host;

    #[test]
    fn every_tool_in_a_built_in_table_has_a_class() {
        for host in Host::built_in_names().filter_map(Host::built_in) {
            let in_table = host.plugins.values().flat_map(|plugin| plugin.default_names());
            let unclassified: Vec<_> = in_table.filter(|tool| !host.is_classified(tool)).collect();
            assert!(unclassified.is_empty(), "{}: {unclassified:?}", host.name);
        }
    }
}
