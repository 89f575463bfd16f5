//! Where a role goes in a folder that may hold others. It goes by id, as a host does.

use std::collections::{HashMap, HashSet};

use super::change::NoRole;
use super::role::ImportedRole;
use crate::base::names::RoleId;
use crate::base::text::quoted;
use crate::project::upkeep::{File, Files};

pub struct Destination<'a> {
    by_id: HashMap<&'a str, (&'a str, &'a File)>,
    /// In lower case, since not every file system tells case apart.
    by_name: HashMap<String, &'a str>,
    /// The ids of the roots underneath.
    lower: HashSet<RoleId>,
    may_replace: bool,
}

/// A file in the folder, as it is and as it should be.
pub struct Target<'a> {
    pub name: String,
    pub old: Option<&'a File>,
    pub new: Vec<u8>,
}

impl<'a> Destination<'a> {
    pub fn new(files: &'a Files, lower: HashSet<RoleId>, may_replace: bool) -> Self {
        // Of two files with one id, a host takes the first by name.
        let by_id = files.iter().rev().filter_map(|(name, file)| Some((file.id.as_deref()?, (name.as_str(), file))));
        let by_name = files.keys().map(|name| (name.to_lowercase(), name.as_str()));
        Self { by_id: by_id.collect(), by_name: by_name.collect(), lower, may_replace }
    }

    pub fn target(&self, role: &ImportedRole) -> Result<Target<'a>, NoRole> {
        let (name, new) = (role.file_name(), role.text().into_bytes());
        match (self.by_id.get(role.id().as_str()), self.by_name.get(&name)) {
            (Some(&(name, file)), _) if self.may_replace || file.bytes == new => {
                Ok(Target { name: name.to_owned(), old: Some(file), new })
            }
            (Some((name, _)), _) => Err(NoRole::refused(
                format!("the output folder has another version of {} in {}", quoted(role.id()), quoted(name)),
                "`--force` replaces it",
            )),
            // It may be what narrows or disables a shipped role, so not even `--force` takes it.
            (None, Some(name)) => Err(NoRole::refused(
                format!("{} in the output folder is not the role {}", quoted(name), quoted(role.id())),
                "rename that file, or the agent",
            )),
            (None, None) if !self.may_replace && self.lower.contains(role.id()) => Err(NoRole::refused(
                format!("another root has a role {}, which this would override", quoted(role.id())),
                "rename the agent, or pass `--force`",
            )),
            (None, None) => Ok(Target { name, old: None, new }),
        }
    }
}
