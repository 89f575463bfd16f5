//! Compiling each imported role before it is written.

use std::collections::HashMap;
use std::sync::Arc;

use super::change::NoRole;
use super::role::ImportedRole;
use crate::base::parallel;
use crate::formats::NATIVE;
use crate::project::upkeep::plain_root;
use crate::project::{Project, Scope};
use crate::role::root::{RoleFile, Root};
use crate::role::setup::Setup;

/// For each role, why it must not be written. Their ids are distinct.
pub fn refusals(roles: &[&ImportedRole], setup: &Arc<Setup>) -> Vec<Option<NoRole>> {
    let mut project = Project::in_memory(setup.clone());
    let (shipped, shipped_files) = Root::shipped(NATIVE.dialect, false);
    project.add_root(shipped, shipped_files);
    let files = parallel::map(roles, |role| RoleFile::new(role.file_name(), role.live_text().into_bytes()));
    project.add_root(plain_root(), files);
    let analysis = project.analyse(Scope::Reported);
    let errors = analysis
        .reported()
        .filter_map(|file| Some((file.path(), file.diagnostics.iter().find(|found| found.is_error())?)));
    let errors: HashMap<_, _> = errors.collect();
    let refusal = |role: &&ImportedRole| {
        let error = errors.get(role.file_name().as_str())?;
        Some(NoRole::refused(format!("its role would fail with `{}`: {}", error.code(), error.message), error.cure()))
    };
    roles.iter().map(refusal).collect()
}
