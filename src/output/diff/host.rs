//! What bounds roles besides their own files and `[policy]`.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeKind, names};
use crate::host::{Abilities, Ability};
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
    /// `[tool-classes]`, with the classes that `shell` implies. Left out when empty.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tool_classes: BTreeMap<String, BTreeSet<Ability>>,
    /// `own-keys`. Left out when empty.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    own_keys: BTreeSet<String>,
}

impl HostContext {
    pub fn of(analysis: &Analysis) -> Self {
        let shipped = || analysis.files().filter(|file| file.root.is_shipped);
        let classes = analysis.setup.tool_classes.iter();
        Self {
            tool_classes: classes.map(|(tool, listed)| (tool.clone(), with_implied(listed))).collect(),
            own_keys: analysis.setup.own_keys.clone(),
            allowed_routes: analysis.setup.host.allowed_routes.iter().map(ToString::to_string).collect(),
            reads_zeta: shipped().next().is_some(),
            overrides_shipped: shipped().any(|file| file.role().is_none()),
        }
    }
}

fn with_implied(listed: &[Ability]) -> BTreeSet<Ability> {
    let abilities = listed.iter().copied().fold(Abilities::default(), Abilities::with);
    Ability::ALL.into_iter().filter(|&ability| abilities.has(ability)).collect()
}

/// `is_held` says whether a role on the new side may hold a tool.
pub fn changes(old: &HostContext, new: &HostContext, is_held: impl Fn(&str) -> bool) -> Vec<Change> {
    let (before, after) = (&old.allowed_routes, &new.allowed_routes);
    let routes = Change::of_names(ChangeKind::Policy, "allowed-routes", &names(before), &names(after))
        .map(|change| change.widens_if(!before.is_empty() && (after.is_empty() || !after.is_subset(before))));
    // With only cards left, the shipped roles would pass for removed.
    let shipped = (old.overrides_shipped && !new.reads_zeta).then(|| {
        Change::new(ChangeKind::Shipped, "no zeta file is left, so a zeta host serves every shipped role")
            .widens_if(true)
    });
    let own_keys = Change::of_names(ChangeKind::Policy, "own-keys", &names(&old.own_keys), &names(&new.own_keys))
        .map(Change::widens_by_gain);
    let tools = names(old.tool_classes.keys().chain(new.tool_classes.keys()));
    let classes = tools.into_iter().filter_map(|tool| class_change(tool, old, new, &is_held));
    routes.into_iter().chain(own_keys).chain(classes).chain(shipped).collect()
}

fn class_change(tool: &str, old: &HostContext, new: &HostContext, is_held: impl Fn(&str) -> bool) -> Option<Change> {
    let (before, after) = (old.tool_classes.get(tool), new.tool_classes.get(tool));
    let line = |classes: &BTreeSet<Ability>| {
        format!("{tool} = [{}]", Vec::from_iter(classes.iter().map(|class| class.name())).join(", "))
    };
    let change =
        Change::of_value(ChangeKind::Policy, "tool-classes", before.map(line).as_deref(), after.map(line).as_deref())?;
    let widens = match (before, after) {
        // A tool without classes may do anything, so its first classes rule something out.
        (None, _) => true,
        (Some(before), None) => !before.is_empty(),
        // A lost class frees the tool from a check, and a gained one means that its holders can do more.
        (Some(before), Some(after)) => !before.is_subset(after) || is_held(tool),
    };
    Some(change.widens_if(widens))
}
