//! The whole roster, and each role under each call that its role tool can make.

use std::sync::Arc;

use super::{Entry, FileResult, Project};
use crate::base::dialect::Dialect;
use crate::base::names::RoleId;
use crate::base::parallel;
use crate::resolve::child_effort::{can_start_above_limit, tool_above_limit};
use crate::role::call::Call;
use crate::role::setup::{Delivery, Setup};
use crate::rules::Lookups;
use crate::syntax::declaration::effort_level;

impl Project {
    /// Reports every file of this dialect and no other, whichever the user asked about.
    pub fn report_only(&mut self, dialect: Dialect) {
        for entry in &mut self.entries {
            let is_reported = entry.root.dialect == dialect;
            if entry.file.is_reported != is_reported {
                Arc::make_mut(&mut entry.file).is_reported = is_reported;
            }
        }
    }

    /// For each dialect, the first role that another could start above `max-effort`.
    pub(super) fn startable_above_max_effort(&self, lookups: &Lookups<'_>) -> Vec<(Dialect, RoleId)> {
        let setup = &*self.setup;
        let Some(limit) = setup.policy.max_effort.as_deref().and_then(effort_level) else { return Vec::new() };
        let calls: Vec<_> = Call::possible(&setup.host).map(|call| Setup { call, ..setup.clone() }).collect();
        let id_if_above = |entry: &Entry| {
            let (access, role) = (entry.access.as_ref()?, entry.summary.as_ref()?.reading.spec.as_ref()?);
            let id = (entry.root.dialect, entry.standing.as_ref()?.name.clone());
            // Only rolec's own plugin refuses such a call, and only of a role that the policy binds.
            let is_unbound = setup.delivery == Delivery::RoleFiles || lookups.exempt.contains(&id);
            let mut under_parents = setup.parents.iter().zip(access.iter());
            let has_tool_above = |(parent, access)| tool_above_limit(limit, access, parent, setup).is_some();
            (is_unbound && (can_start_above_limit(limit, role, &calls) || under_parents.any(has_tool_above)))
                .then_some(id)
        };
        self.entries
            .chunk_by(Entry::has_dialect_of)
            .filter_map(|entries| entries.iter().find_map(id_if_above))
            .collect()
    }

    /// The reported roles of the last analysis, as this call would run them. No file is read again.
    pub fn results_of_call(&self, call: Call) -> Vec<FileResult> {
        let setup = Setup { call, ..Setup::clone(&self.setup) };
        let lookups = Lookups::new(&setup);
        let roles: Vec<_> = self.entries.iter().filter(|it| it.file.is_reported && it.access.is_some()).collect();
        parallel::map(&roles, |entry| FileResult::of(entry, true, false, &setup, &lookups))
            .into_iter()
            .flatten()
            .collect()
    }
}
