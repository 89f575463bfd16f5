//! What a bundle needs of a project: the whole roster, and each role under each call.

use std::sync::Arc;

use super::{FileResult, Project};
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::role::call::Call;
use crate::role::setup::Setup;
use crate::rules::Lookups;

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
