//! A set of tools, with all that is asked of it worked out once, since thousands of roles can share it.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::base::text::quoted_list;
use crate::host::preset::Parent;
use crate::host::{Abilities, Ability, RUN_CODE, SHELLS};
use crate::role::setup::Setup;

/// A set of tools that may not be whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reach {
    /// The known tools, sorted.
    pub tools: BTreeSet<String>,
    /// Names that an allow list grants if something that rolec cannot see registers them.
    pub unverified: BTreeSet<String>,
    /// It also holds tools that rolec cannot know.
    pub open: bool,
}

impl Reach {
    pub(crate) fn add(&mut self, other: &Self) {
        self.tools.extend(other.tools.iter().cloned());
        self.unverified.extend(other.unverified.iter().cloned());
        self.open |= other.open;
    }

    /// The known tools, then the unverified names.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.tools.iter().chain(&self.unverified)
    }
}

#[derive(Debug)]
pub struct ToolSet {
    pub reach: Arc<Reach>,
    pub abilities: Abilities,
    /// For each pattern in `deny-tools`, in order, how this set breaks it.
    pub denials: Vec<Option<Denial>>,
    /// Why the set could hold any tool at all, as the words after "an agent on".
    pub blind_spot: Option<String>,
}

#[derive(Debug)]
pub enum Denial {
    /// The matching tools, as a message lists them.
    Matches(String),
    /// A tool with another name that can do what a denied one does.
    StandIn(String),
}

impl ToolSet {
    pub fn new(reach: Reach, parent: &Parent, setup: &Setup) -> Self {
        let abilities = reach.names().map(|tool| parent.abilities_of(tool, &setup.host));
        Self {
            abilities: abilities.fold(Abilities::default(), Abilities::union),
            denials: setup.policy.deny_tools.iter().map(|pattern| denial(pattern, &reach, parent, setup)).collect(),
            reach: Arc::new(reach),
            blind_spot: None,
        }
    }

    pub fn with_blind_spot(self, blind_spot: Option<String>) -> Self {
        let abilities = if blind_spot.is_some() { self.abilities.union(Abilities::UNKNOWN) } else { self.abilities };
        Self { abilities, blind_spot, ..self }
    }
}

impl std::ops::Deref for ToolSet {
    type Target = Reach;

    fn deref(&self) -> &Reach {
        &self.reach
    }
}

fn denial(pattern: &str, reach: &Reach, parent: &Parent, setup: &Setup) -> Option<Denial> {
    let glob = WildMatch::new(pattern);
    let mut matches = reach.names().filter(|tool| glob.matches(tool)).peekable();
    if matches.peek().is_some() {
        return Some(Denial::Matches(quoted_list(matches)));
    }
    let denies = |tools: [&str; 2]| tools.into_iter().any(|tool| glob.matches(tool));
    let denied = [(Ability::Write, denies(["write", "edit"])), (Ability::Shell, denies(SHELLS))];
    let stands_in = |tool: &&String| {
        let gives =
            |&(ability, is_denied): &(_, bool)| is_denied && parent.abilities_of(tool, &setup.host).has(ability);
        // Code that `run_code` runs can call any tool.
        *tool == RUN_CODE || denied.iter().any(gives)
    };
    reach.names().find(stands_in).cloned().map(Denial::StandIn)
}
