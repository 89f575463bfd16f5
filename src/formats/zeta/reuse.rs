//! When a host registers a role preset anew.

use std::collections::HashMap;

/// The role presets that a host has registered since it started.
#[derive(Clone, Debug, Default)]
pub struct RolePresets {
    revisions: HashMap<(String, String), (String, String)>,
}

impl RolePresets {
    /// Records a delegation, and says whether it reuses the pair's preset.
    ///
    /// A revision is any text that changes when the role's file, or the parent preset, does.
    pub fn delegate(&mut self, role: &str, role_revision: &str, parent: &str, parent_revision: &str) -> bool {
        let revisions = (role_revision.to_owned(), parent_revision.to_owned());
        self.revisions.insert((role.to_owned(), parent.to_owned()), revisions.clone()) == Some(revisions)
    }

    /// Whether a background child of this role and parent can be messaged again.
    pub fn can_resume(&self, role: &str, parent: &str) -> bool {
        self.revisions.contains_key(&(role.to_owned(), parent.to_owned()))
    }
}
