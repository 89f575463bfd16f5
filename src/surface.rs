//! What a child can call: the rows that it keeps, its mask, and the tools that result.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::host::preset::Parent;
use crate::host::{Ability, Host, RUN_CODE};
use crate::output::manifest::Lowered;

/// The per-tool restriction on a child. Intersect it with the live tools, since dsh throws on an unknown name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mask {
    /// Only these.
    Allow(BTreeSet<String>),
    /// All but these.
    Deny(BTreeSet<String>),
}

impl Mask {
    /// Whether a child under this mask can call `tool`.
    pub fn admits(&self, tool: &str) -> bool {
        tool == RUN_CODE
            || match self {
                Self::Allow(names) => names.contains(tool),
                Self::Deny(names) => !names.contains(tool),
            }
    }
}

/// Why a parent's row is kept or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// Kept: it takes the role's persona.
    Persona,
    /// Kept: it registers an allowed tool.
    AllowedTool,
    /// Kept: the role has no allow list.
    NoAllowList,
    /// Kept: it is known to register no tool.
    Infrastructure,
    /// Kept: the tool table does not know it, and another row may depend on it.
    UnknownPlugin,
    /// Kept: it stands for rows that cannot be read.
    Include,
    /// Kept: it brings `run_code`, which no mask governs.
    RunCode,
    /// Kept: a group that still has rows, or never had any.
    Group,
    /// Dropped: it registers no allowed tool.
    NoAllowedTool,
    /// Dropped: it delegates, and the role may not.
    Delegation,
    /// Dropped: a group that lost every row.
    EmptyGroup,
    /// Dropped from an emitted preset: its `run_code` would defeat the mask.
    BypassesMask,
}

impl Reason {
    /// Whether a row with this reason is kept.
    pub fn keeps(self) -> bool {
        !matches!(self, Self::NoAllowedTool | Self::Delegation | Self::EmptyGroup | Self::BypassesMask)
    }
}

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

    pub(crate) fn has(&self, ability: Ability, parent: &Parent, host: &Host) -> bool {
        let delegates = |tool: &String| *tool == host.tool_name || parent.delegation_tools.contains(tool);
        self.tools.iter().any(|tool| host.gives(tool, ability) || ability == Ability::Delegate && delegates(tool))
    }
}

/// Roles with the same allow list share one of these.
#[derive(Debug, Default)]
pub struct Surface {
    /// One for each of the parent's rows. A card has none.
    pub reasons: Vec<Reason>,
    pub mask: Option<Mask>,
    /// What the child itself can call.
    pub own: Reach,
    /// What a child of a built-in delegation tool gets, when the role has such a tool.
    pub unmasked: Option<Reach>,
    /// Its own tools and those of every agent that it can start, when that is more than `own`.
    pub delegated: OnceLock<Reach>,
    pub lowered: OnceLock<Lowered>,
}

impl Surface {
    pub fn reach(&self) -> &Reach {
        self.delegated.get().unwrap_or(&self.own)
    }
}
