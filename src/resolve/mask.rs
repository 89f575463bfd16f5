//! A role's mask: the list by which the host hides tools from a child.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::host::preset::Parent;
use crate::host::{Ability, RUN_CODE};
use crate::role::setup::Setup;
use crate::role::spec::ToolRequest;

/// The delegation tools that the plugin knows by name.
pub const DELEGATION_NAMES: [&str; 4] = ["subagent", "subagent_fork", "workflow", "ralph"];

/// A [`ToolRequest`] without its spelling or order. Roles with equal ones share all that follows from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RequestedTools {
    Only(BTreeSet<String>),
    AllButDelegation,
    All,
    ParentPreset,
}

impl RequestedTools {
    pub fn of(request: &ToolRequest) -> Self {
        match request {
            ToolRequest::Only(_) => Self::Only(request.names().map(|name| name.value.as_str().to_owned()).collect()),
            ToolRequest::AllButDelegation => Self::AllButDelegation,
            ToolRequest::All => Self::All,
            ToolRequest::ParentPreset => Self::ParentPreset,
        }
    }

    pub fn mask(&self, parent: &Parent, setup: &Setup) -> Option<Mask> {
        match self {
            Self::Only(names) => Some(Mask::Allow(names.clone())),
            Self::AllButDelegation => {
                // An emitted mask outlives the dump that it was made from, and may name a tool that is not there yet.
                let known = setup.host.abilities.get(&Ability::Delegate).filter(|_| setup.delivery.emits_presets());
                let on_offer = parent.delegation_tools.iter().chain([&setup.host.tool_name]);
                let on_offer = on_offer.chain(known.into_iter().flatten()).cloned();
                Some(Mask::Deny(DELEGATION_NAMES.map(str::to_owned).into_iter().chain(on_offer).collect()))
            }
            Self::All | Self::ParentPreset => None,
        }
    }
}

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

/// The tools that a running child sees.
///
/// The mask is computed when the child is created, from `at_creation`. So an allowed tool that is
/// `late` stays hidden, and the child's `own` tools are never masked.
pub fn visible_tools(mask: Option<&Mask>, at_creation: &[String], late: &[String], own: &[String]) -> BTreeSet<String> {
    let late = if matches!(mask, Some(Mask::Allow(_))) { &[] } else { late };
    at_creation
        .iter()
        .chain(late)
        .filter(|tool| mask.is_none_or(|mask| mask.admits(tool)))
        .chain(own)
        .cloned()
        .collect()
}
