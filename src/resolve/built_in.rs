//! What the children of a role's built-in delegation tools get. No role's mask is counted on to bind them.

use std::sync::Arc;

use super::rows::KeptRows;
use super::tool_set::{Reach, ToolSet};
use crate::host::Ability;
use crate::host::preset::{Parent, Row, SUBAGENT};
use crate::role::setup::Setup;

#[derive(Clone, Debug)]
pub struct BuiltInChild {
    /// The tools of every such child, and of the children that those start in the same way.
    pub tools: Arc<ToolSet>,
    /// Some child is on the role's own preset.
    pub inherits: bool,
    /// The other presets that a child can be on, of those that rolec can see.
    pub presets: Vec<String>,
}

impl BuiltInChild {
    /// `None` when the role can start no such child. `kept` is absent for a role on its parent's own preset.
    pub fn of(own: &ToolSet, kept: Option<&KeptRows>, parent: &Parent, setup: &Setup) -> Option<Self> {
        let (host, rows) = (&setup.host, || mounted_rows(kept, parent));
        let is_usable = |row: &&Row| row.preset_choice().is_some() && may_use(own, row, parent, setup);
        let usable: Vec<_> = rows().filter(is_usable).collect();
        let stays = |tool: &String| {
            let mut owners = rows().filter(|row| row.tools.contains(tool)).peekable();
            owners.peek().is_none() || owners.any(|row| !always_changes_preset(row, setup))
        };
        let inherits = own.names().any(|tool| parent.starts_built_in(tool, host) && (usable.is_empty() || stays(tool)))
            || usable.iter().any(|row| !always_changes_preset(row, setup));
        let others = if inherits { parent.around.behind(rows()) } else { parent.around.behind(usable) };
        if others.ids.is_empty() && others.blind_spots.is_empty() {
            let child = |kept: &KeptRows| Self { tools: kept.mounted.clone(), inherits, presets: Vec::new() };
            return kept.filter(|_| inherits).map(child);
        }
        let inherited = kept.map_or(&parent.offered, |kept| &kept.mounted.tools).iter().filter(|_| inherits);
        let on_host = host.host_tools.iter().chain(kept.map(|_| &host.tool_name));
        let tools = inherited.chain(on_host).map(String::as_str).chain(others.tools).map(str::to_owned).collect();
        let reach = Reach { tools, open: true, ..Reach::default() };
        let tools = ToolSet::new(reach, parent, setup).with_blind_spot(others.blind_spots.into_keys().next());
        Some(Self { tools: Arc::new(tools), inherits, presets: others.ids.into_iter().map(str::to_owned).collect() })
    }
}

/// The enabled rows that a role keeps, then the host's rows that can start an agent.
pub fn mounted_rows<'a>(kept: Option<&'a KeptRows>, parent: &'a Parent) -> impl Iterator<Item = &'a Row> {
    let is_kept = move |index: usize| kept.is_none_or(|kept| kept.reasons.get(index).is_none_or(|why| why.keeps()));
    let rows = parent.rows.iter().enumerate().filter(move |(index, _)| is_kept(*index)).map(|(_, row)| row);
    rows.chain(&parent.around.host_rows).filter(|row| row.is_enabled)
}

/// Whether an agent with these tools may have the one through which the row starts a child.
fn may_use(own: &ToolSet, row: &Row, parent: &Parent, setup: &Setup) -> bool {
    match row.starting_tools() {
        Some(tools) => own.names().any(|tool| tools.contains(tool)),
        None => {
            let may_delegate = |tool: &String| parent.abilities_of(tool, &setup.host).may_have(Ability::Delegate);
            own.open
                || !own.unverified.is_empty()
                || own.tools.iter().any(|tool| *tool != setup.host.tool_name && may_delegate(tool))
        }
    }
}

/// Other plugins and hosts may ignore `agentPreset`, and leave the child on its caller's preset.
fn always_changes_preset(row: &Row, setup: &Setup) -> bool {
    let is_honoured = row.name == SUBAGENT && setup.is_host_built_in && !setup.host.directory_presets;
    is_honoured && row.preset_choice().is_some_and(|choice| choice.has_default)
}
