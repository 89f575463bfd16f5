//! A side, read back from what `compile` wrote.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;

use super::context::{Context, ParentContext, ShippedRoles};
use super::digest::Digest;
use super::grant::{Grant, HashedGrant};
use super::role::{Profile, Role};
use super::side::{Roster, Side};
use crate::base::dialect::Dialect;
use crate::base::text::{counted, quoted};
use crate::resolve::mask::Mask;
use crate::resolve::route::{Effort, ResolvedRoute};
use crate::resolve::tool_set::Reach;
use crate::role::root::is_shipped_path;

/// The fields of a manifest that are compared. The context stands for the rows' contents.
#[derive(Deserialize)]
struct Manifest {
    role: String,
    dialect: Dialect,
    source: String,
    parent: String,
    description: Option<String>,
    persona: String,
    rows: Option<Rows>,
    mask: Option<Mask>,
    tools: BTreeSet<String>,
    open: bool,
    reach: Arc<Reach>,
    route: ResolvedRoute,
    effort: Effort,
}

#[derive(Default, Deserialize)]
struct Rows {
    kept: Vec<Row>,
    dropped: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    path: Vec<usize>,
}

impl Rows {
    /// Paths sort in document order.
    fn dropped_indices(&self) -> BTreeSet<usize> {
        let kept_before = |row: &Row| self.kept.partition_point(|kept| kept.path < row.path);
        self.dropped.iter().enumerate().map(|(index, row)| index + kept_before(row)).collect()
    }
}

/// A role, and the id of its parent.
pub struct Summary(String, Role);

/// Reduces manifests one at a time, from any thread, and keeps one copy of each grant.
#[derive(Default)]
pub struct Reader(Mutex<HashMap<Digest, Arc<HashedGrant>>>);

impl Reader {
    pub fn read(&self, manifest: &[u8]) -> serde_json::Result<Summary> {
        let Manifest {
            role,
            dialect,
            source,
            parent,
            description,
            persona,
            rows,
            mask,
            tools,
            open,
            reach,
            route,
            effort,
        } = serde_json::from_slice(manifest)?;
        let profile = Profile::new(description.as_deref(), &persona, Some((&route, &effort)));
        let hashed =
            HashedGrant::from(Grant { mask, tools, open, reach, dropped: rows.unwrap_or_default().dropped_indices() });
        let mut grants = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let grant = grants.entry(hashed.digest).or_insert_with(|| Arc::new(hashed)).clone();
        Ok(Summary(parent, Role { name: role, dialect, is_shipped: is_shipped_path(&source), profile, grant }))
    }
}

/// Fails, with the reason, unless the manifests are the ones that the context was written with.
pub fn side(context: Context, manifests: Vec<Summary>) -> Result<Side, String> {
    if context.errors > 0 {
        return Err(format!("it was compiled beside {} in other role files", counted(context.errors, "error")));
    }
    let mut by_parent: BTreeMap<String, Vec<Role>> = BTreeMap::new();
    for Summary(parent, role) in manifests {
        by_parent.entry(parent).or_default().push(role);
    }
    let rosters = context.parents.into_iter().map(|(id, parent)| {
        let roster = roster(parent, by_parent.remove(&id).unwrap_or_default())?;
        Ok((id, roster))
    });
    let rosters = rosters.collect::<Result<BTreeMap<_, _>, String>>()?;
    match by_parent.keys().next() {
        Some(id) => Err(format!("its context lacks the parent {}", quoted(id))),
        None if rosters.is_empty() => Err("its context has no parent".to_owned()),
        None => Ok(Side { policy: context.policy, host: context.host, rosters }),
    }
}

fn roster(ParentContext { rows, census, shipped }: ParentContext, mut roles: Vec<Role>) -> Result<Roster, String> {
    let mut seen = HashSet::new();
    if let Some(repeated) = roles.iter().find(|role| !seen.insert(role.key())) {
        return Err(format!("it has two manifests of {} under one parent", quoted(&repeated.name)));
    }
    let shipped = shipped.into_iter().flat_map(ShippedRoles::into_roles);
    let shipped: Vec<_> = shipped.filter(|role| !seen.contains(&role.key())).collect();
    roles.extend(shipped);
    let unseen = census.without(&roles).ok_or("a manifest in it was edited, or is left from an earlier run")?;
    Ok(Roster { rows, roles, unseen })
}
