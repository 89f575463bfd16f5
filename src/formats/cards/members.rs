//! A Team member keeps the role that it was created with.

use std::collections::BTreeMap;

/// A Team's members, each with its creation snapshot `S`: the persona and the validated route.
#[derive(Clone, Debug)]
pub struct Team<S> {
    members: BTreeMap<String, S>,
}

impl<S> Default for Team<S> {
    fn default() -> Self {
        Self { members: BTreeMap::new() }
    }
}

impl<S: Clone> Team<S> {
    /// Creates a member from its role as that is now. A name that has been used is refused.
    pub fn create(&mut self, name: &str, role: &S) -> Option<&S> {
        let is_new = !self.members.contains_key(name);
        is_new.then(|| &*self.members.entry(name.to_owned()).or_insert_with(|| role.clone()))
    }

    /// What a member resumes with, whatever has become of its card.
    pub fn resume(&self, name: &str) -> Option<&S> {
        self.members.get(name)
    }

    /// Every member, by name.
    pub fn members(&self) -> &BTreeMap<String, S> {
        &self.members
    }
}
