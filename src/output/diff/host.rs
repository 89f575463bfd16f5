//! What bounds roles besides their own files and `[policy]`.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeKind, names};
use crate::project::Analysis;

/// What a side says of its host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HostContext {
    /// The routes that a call may choose. Empty allows any.
    allowed_routes: BTreeSet<String>,
    /// There is a zeta root, and so the shipped roles are counted.
    pub(super) reads_zeta: bool,
    /// A file overrides or disables a shipped role.
    pub(super) overrides_shipped: bool,
}

impl HostContext {
    pub fn of(analysis: &Analysis) -> Self {
        let shipped = || analysis.files().filter(|file| file.root.is_shipped);
        Self {
            allowed_routes: analysis.setup.host.allowed_routes.iter().map(ToString::to_string).collect(),
            reads_zeta: shipped().next().is_some(),
            overrides_shipped: shipped().any(|file| file.role().is_none()),
        }
    }
}

pub fn changes(old: &HostContext, new: &HostContext) -> impl Iterator<Item = Change> {
    let (before, after) = (&old.allowed_routes, &new.allowed_routes);
    let routes = Change::of_names(ChangeKind::Policy, "allowed-routes", &names(before), &names(after))
        .map(|change| change.widens_if(!before.is_empty() && (after.is_empty() || !after.is_subset(before))));
    // With only cards left, the shipped roles would pass for removed.
    let shipped = (old.overrides_shipped && !new.reads_zeta).then(|| {
        Change::new(ChangeKind::Shipped, "no zeta file is left, so a zeta host serves every shipped role")
            .widens_if(true)
    });
    routes.into_iter().chain(shipped)
}
