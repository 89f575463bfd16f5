//! The last word on a result belongs to the compiler.

use super::change::NoRole;
use super::role::Role;
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::compile::Job;
use crate::compile::root::{RoleFile, Root};
use crate::role::setup::Setup;
use crate::routing::Call;

/// For each role, why it must not be written. Their ids are distinct.
pub fn refusals(roles: &[&Role], setup: &Setup) -> Vec<Option<NoRole>> {
    let mut order: Vec<_> = roles.iter().enumerate().collect();
    order.sort_by_cached_key(|(_, role)| role.file_name());
    let files = parallel::map(&order, |(_, role)| RoleFile::new(role.file_name(), role.live_text().into_bytes()));
    let roots = [Root::shipped(false), Root::new("", Dialect::Zeta, 1, files)];
    let call = Call::default();
    let compilation = Job { keeps_bodies: false, ..Job::in_memory(setup, &roots, &call) }.run();

    let mut refusals: Vec<_> = roles.iter().map(|_| None).collect();
    for file in compilation.reported() {
        let slot = order.get(file.place.1).and_then(|(index, _)| refusals.get_mut(*index));
        if let (Some(slot), Some(error)) = (slot, file.diagnostics.iter().find(|found| found.is_error())) {
            let message = format!("its role would fail with `{}`: {}", error.code(), error.message);
            *slot = Some(NoRole::refused(message, error.cure()));
        }
    }
    refusals
}
