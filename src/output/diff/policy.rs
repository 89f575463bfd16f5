//! How `[policy]` changed. Whatever it no longer forbids is a widening.

use super::change::{Change, ChangeKind, names};
use crate::role::policy::Policy;
use crate::syntax::declaration::effort_level;

pub fn changes(old: &Policy, new: &Policy) -> Vec<Change> {
    // Every field is named, so that a new one cannot go uncompared.
    let Policy { require_allow, deny_tools, max_effort, except } = new;
    let switch = |is_on| Some(if is_on { "true" } else { "false" });
    let allow =
        Change::of_value(ChangeKind::Policy, "require-allow", switch(old.require_allow), switch(*require_allow));
    let denied = Change::of_names(ChangeKind::Policy, "deny-tools", &names(&old.deny_tools), &names(deny_tools));
    let effort = Change::of_value(ChangeKind::Policy, "max-effort", old.max_effort.as_deref(), max_effort.as_deref());
    let excepted = Change::of_names(ChangeKind::Policy, "except", &names(&old.except), &names(except));
    let ceiling =
        |policy: &Policy| policy.max_effort.as_deref().and_then(effort_level).map_or(u8::MAX, |level| level as u8);
    let changes = [
        allow.map(|change| change.widens_if(!require_allow)),
        denied.map(|change| change.widens_if(!old.deny_tools.is_subset(deny_tools))),
        effort.filter(|_| ceiling(new) != ceiling(old)).map(|change| change.widens_if(ceiling(new) > ceiling(old))),
        excepted.map(Change::widens_by_gain),
    ];
    changes.into_iter().flatten().collect()
}
