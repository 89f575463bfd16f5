//! Which of the parent's rows a role keeps.

use super::mask::{Access, DELEGATION_NAMES};
use crate::host::RUN_CODE;
use crate::host::preset::{Kind, Parent, Row};
use crate::surface::Reason;

/// A reason for each row. `judge` decides the rows that are not groups.
pub fn filter(parent: &Parent, judge: impl Fn(&Row) -> Reason) -> Vec<Reason> {
    let mut reasons: Vec<_> = parent.rows.iter().map(judge).collect();
    // A group's rows come after it, so going backwards settles inner groups first.
    for (index, group) in parent.rows.iter().enumerate().rev().filter(|(_, row)| !row.children.is_empty()) {
        let has_rows = group.children.iter().any(|&child| reasons.get(child).is_some_and(|reason| reason.keeps()));
        if let Some(reason) = reasons.get_mut(index).filter(|_| !has_rows) {
            *reason = Reason::EmptyGroup;
        }
    }
    reasons
}

pub fn reason(row: &Row, access: &Access) -> Reason {
    let is_delegation = match row.kind {
        Kind::Persona => return Reason::Persona,
        Kind::Group => return Reason::Group,
        Kind::Opaque => return Reason::Include,
        Kind::Infrastructure => return Reason::Infrastructure,
        Kind::Unknown => return Reason::UnknownPlugin,
        Kind::Tool { is_delegation } => is_delegation,
    };
    let registers = |is_wanted: &dyn Fn(&str) -> bool| row.tools.iter().any(|tool| is_wanted(tool));
    match access {
        _ if registers(&|tool| tool == RUN_CODE) => Reason::RunCode,
        Access::Only(names) if registers(&|tool| names.contains(tool)) => Reason::AllowedTool,
        Access::Only(_) => Reason::NoAllowedTool,
        Access::Leaf if is_delegation || registers(&|tool| DELEGATION_NAMES.contains(&tool)) => Reason::Delegation,
        Access::Leaf | Access::Everything => Reason::NoAllowList,
    }
}
