//! Which of the parent's rows a role keeps. A row is one plugin of a preset.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mask::{DELEGATION_NAMES, RequestedTools};
use super::tool_set::{Reach, ToolSet};
use crate::host::RUN_CODE;
use crate::host::preset::{Parent, Row, RowKind};
use crate::role::setup::Setup;

/// Why a parent's row is kept or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
    /// Dropped from an emitted preset: it sets the tools mode, which such a preset pins to native.
    BypassesMask,
}

impl Reason {
    /// Whether a row with this reason is kept.
    pub fn keeps(self) -> bool {
        !matches!(self, Self::NoAllowedTool | Self::Delegation | Self::EmptyGroup | Self::BypassesMask)
    }
}

/// The fate of each row of a parent. Many allow lists lead to the same one.
#[derive(Debug)]
pub struct KeptRows {
    pub reasons: Vec<Reason>,
    /// What the kept rows and the host register, before any mask.
    pub mounted: Arc<ToolSet>,
}

impl KeptRows {
    pub fn new(reasons: Vec<Reason>, parent: &Parent, setup: &Setup) -> Self {
        let kept = parent.rows.iter().zip(&reasons).filter(|(_, reason)| reason.keeps());
        let tools =
            kept.flat_map(|(row, _)| row.offered()).chain(&setup.host.host_tools).chain([&setup.host.tool_name]);
        let tools = tools.filter(|tool| *tool != RUN_CODE || !setup.delivery.emits_presets());
        let mounted = Reach { tools: tools.cloned().collect(), open: true, ..Reach::default() };
        Self { mounted: Arc::new(ToolSet::new(mounted, parent, setup)), reasons }
    }
}

/// A reason for each row. There are none for a child that runs on its parent's own preset.
pub fn reasons(wanted: &RequestedTools, parent: &Parent, setup: &Setup) -> Option<Vec<Reason>> {
    if *wanted == RequestedTools::ParentPreset {
        return None;
    }
    let pins_native_mode = setup.delivery.emits_presets();
    let mut reasons: Vec<_> = parent.rows.iter().map(|row| reason(row, wanted, pins_native_mode)).collect();
    // A group's rows come after it, so going backwards decides inner groups first.
    for (index, group) in parent.rows.iter().enumerate().rev().filter(|(_, row)| !row.children.is_empty()) {
        let has_rows = group.children.iter().any(|&child| reasons.get(child).is_some_and(|reason| reason.keeps()));
        if let Some(reason) = reasons.get_mut(index).filter(|_| !has_rows) {
            *reason = Reason::EmptyGroup;
        }
    }
    Some(reasons)
}

fn reason(row: &Row, wanted: &RequestedTools, pins_native_mode: bool) -> Reason {
    let is_delegation = match row.kind {
        RowKind::Persona => return Reason::Persona,
        RowKind::Group => return Reason::Group,
        RowKind::Opaque => return Reason::Include,
        RowKind::Infrastructure => return Reason::Infrastructure,
        RowKind::Unknown => return Reason::UnknownPlugin,
        RowKind::Tool { is_delegation } => is_delegation,
    };
    let registers = |is_wanted: &dyn Fn(&str) -> bool| row.tools.iter().any(|tool| is_wanted(tool));
    match wanted {
        _ if row.sets_tools_mode && pins_native_mode => Reason::BypassesMask,
        _ if registers(&|tool| tool == RUN_CODE) => Reason::RunCode,
        RequestedTools::Only(names) if registers(&|tool| names.contains(tool)) => Reason::AllowedTool,
        RequestedTools::Only(_) => Reason::NoAllowedTool,
        RequestedTools::AllButDelegation if is_delegation || registers(&|tool| DELEGATION_NAMES.contains(&tool)) => {
            Reason::Delegation
        }
        _ => Reason::NoAllowList,
    }
}
