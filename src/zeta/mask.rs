//! A role's mask, and the tools that get through it.

use std::collections::BTreeSet;

use super::rows;
use crate::host::Host;
use crate::host::preset::Parent;
use crate::role::setup::Setup;
use crate::surface::{Mask, Reach, Reason, Surface};

pub const DELEGATION_NAMES: [&str; 4] = ["subagent", "subagent_fork", "workflow", "ralph"];

/// What a role asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// `allow`, whatever `delegation` says.
    Only(BTreeSet<String>),
    /// Every tool that does not delegate.
    Leaf,
    Everything,
}

impl Access {
    pub fn new(allow: Option<impl Iterator<Item = String>>, delegation: bool) -> Self {
        match allow {
            Some(names) => Self::Only(names.collect()),
            None if delegation => Self::Everything,
            None => Self::Leaf,
        }
    }

    fn mask(&self, parent: &Parent, host: &Host) -> Option<Mask> {
        match self {
            Self::Only(names) => Some(Mask::Allow(names.clone())),
            Self::Leaf => {
                let on_offer = parent.delegation_tools.iter().chain([&host.tool_name]).cloned();
                Some(Mask::Deny(DELEGATION_NAMES.map(str::to_owned).into_iter().chain(on_offer).collect()))
            }
            Self::Everything => None,
        }
    }
}

pub fn surface(access: &Access, parent: &Parent, setup: &Setup) -> Surface {
    let (host, mask) = (&setup.host, access.mask(parent, &setup.host));
    let reasons = rows::filter(parent, |row| match rows::reason(row, access) {
        Reason::RunCode if setup.emits_presets && mask.is_some() => Reason::BypassesMask,
        reason => reason,
    });
    let mounted = || mounted_tools(parent, &reasons, host).chain([&host.tool_name]);
    let tools: BTreeSet<_> =
        mounted().filter(|tool| mask.as_ref().is_none_or(|mask| mask.admits(tool))).cloned().collect();
    let own = match access {
        Access::Only(names) => {
            // A name that is in the table could come only from a row that rolec cannot see.
            let could_appear = |name: &&String| {
                parent.has_unknown_rows() || host.optional_host_tools.contains(*name) || name.starts_with("mcp__")
            };
            Reach { unverified: names.difference(&tools).filter(could_appear).cloned().collect(), tools, open: false }
        }
        Access::Leaf | Access::Everything => Reach { tools, open: true, ..Reach::default() },
    };
    let unmasked = own.tools.iter().chain(&own.unverified).any(|tool| parent.starts_built_in(tool, host));
    let unmasked = unmasked.then(|| Reach { tools: mounted().cloned().collect(), open: true, ..Reach::default() });
    Surface { reasons, mask, own, unmasked, ..Surface::default() }
}

/// What the kept rows and the host register, before any mask.
pub fn mounted_tools<'a>(
    parent: &'a Parent,
    reasons: &'a [Reason],
    host: &'a Host,
) -> impl Iterator<Item = &'a String> {
    let kept = parent.rows.iter().zip(reasons).filter(|(_, reason)| reason.keeps());
    kept.flat_map(|(row, _)| row.offered()).chain(&host.host_tools)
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
