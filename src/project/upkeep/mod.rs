//! Seeding a role folder, and what the settings page does to it. All of it goes by id.

mod ledger;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use ledger::{LEDGER_VERSION, SeedLedger, SeedRecord};
use schemars::JsonSchema;
use serde::Serialize;

use super::summary::Summary;
use super::{Analysis, Project, Scope};
use crate::base::names::RoleId;
use crate::base::text::{quoted, sha256};
use crate::formats::{FileKind, NATIVE};
use crate::resolve::roster::Status;
use crate::role::root::{RoleFile, Root, stem};
use crate::role::setup::Setup;
use crate::syntax::declaration::role_id;
use crate::syntax::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Badge {
    Shipped,
    Edited,
    Yours,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub bytes: Vec<u8>,
    pub kind: FileKind,
    /// Its id, or for a broken file without one, the id that its name spells.
    pub id: Option<RoleId>,
}

impl File {
    /// A file of a package, or of a folder that only zeta reads.
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self::in_root(&plain_root(), name, bytes)
    }

    /// The file as `check` reads it in this root.
    pub fn in_root(root: &Root, name: &str, bytes: Vec<u8>) -> Self {
        let file = Arc::new(RoleFile::new(name, bytes.clone()));
        let reading = Summary::of(root, &file, super::NO_DISK, None).reading;
        Self { bytes, kind: reading.kind, id: reading.id.map(|id| id.value).or(reading.file_name_id) }
    }
}

/// A folder that only zeta reads, above the shipped roles.
pub fn plain_root() -> Root {
    Root::new("", NATIVE.dialect, 1)
}

/// What `check` finds in these files, as the whole of `root`.
pub fn check(files: &Files, root: &Root, setup: &Arc<Setup>) -> Analysis {
    let mut project = Project::in_memory(setup.clone());
    project.add_root(root.clone(), role_files(files));
    project.analyse(Scope::Reported)
}

pub fn role_files(files: &Files) -> Vec<RoleFile> {
    files.iter().map(|(name, file)| RoleFile::new(name, file.bytes.clone())).collect()
}

/// Files by name.
pub type Files = BTreeMap<String, File>;

#[derive(Clone, Debug, Default)]
pub struct Folder {
    pub files: Files,
    pub ledger: SeedLedger,
    /// The plugin's ledger, which rolec only reads.
    pub plugin_ledger: SeedLedger,
    /// The package at hand is a team's own.
    pub has_pack: bool,
}

fn stub(id: &str) -> Vec<u8> {
    format!("---\nid: {}\ndisabled: true\n---\n", quote::scalar(id)).into_bytes()
}

fn with_id<'a>(files: &'a Files, id: &'a str) -> impl Iterator<Item = (&'a String, &'a File)> {
    files.iter().filter(move |(_, file)| file.id.as_deref() == Some(id))
}

impl Folder {
    /// Takes ownership of each pending file that the interrupted run did write.
    pub fn recover_interrupted_writes(&mut self) {
        for (name, record) in &self.ledger.pending {
            if self.files.get(name).is_some_and(|file| sha256(&file.bytes) == record.hash) {
                self.ledger.roles.insert(name.clone(), record.clone());
            }
        }
    }

    /// Gives a file another name. If rolec seeded it, it is recorded under that name too.
    pub fn rename(&mut self, old_name: &str, new_name: &str) {
        let Some(file) = self.files.remove(old_name) else { return };
        let record = self.ledger.roles.get(old_name).filter(|record| record.mine && record.hash == sha256(&file.bytes));
        if let Some(record) = record.cloned() {
            self.ledger.roles.insert(new_name.to_owned(), record);
        }
        self.files.insert(new_name.to_owned(), file);
    }

    /// Writes what is new, and refreshes what the user has left alone.
    pub fn seed(&mut self, package: &Files) {
        if self.has_pack {
            self.make_room_for(package);
        }
        let name_by_id: BTreeMap<_, _> =
            self.files.iter().filter_map(|(name, file)| Some((file.id.clone()?, name.clone()))).collect();
        for (name, packaged) in package {
            let present = self.files.get(name);
            let is_held_elsewhere =
                packaged.id.as_ref().and_then(|id| name_by_id.get(id)).is_some_and(|holder| holder != name);
            let is_ours = match (self.ledger.roles.get(name), present) {
                // What the plugin seeded and the user then deleted stays deleted.
                (None, None) if self.plugin_ledger.roles.contains_key(name) => continue,
                (None, None) => true,
                (None, Some(_)) => false,
                (Some(_), None) => continue,
                (Some(record), Some(_)) if self.belongs_to_absent_pack(record) => continue,
                (Some(record), Some(file)) => {
                    record.mine && record.hash == sha256(&file.bytes) && file.id == packaged.id
                }
            };
            if is_ours && !is_held_elsewhere {
                self.own(name, packaged);
            } else {
                self.ledger
                    .roles
                    .entry(name.clone())
                    .or_insert(SeedRecord { hash: sha256(&packaged.bytes), mine: false, is_from_pack: false })
                    .mine = false;
            }
        }
    }

    /// A pack's role takes the place of a seeded copy, whatever its file is called.
    fn make_room_for(&mut self, pack: &Files) {
        let is_seeded = |name: &String, file: &File| {
            self.ledger.roles.get(name).is_some_and(|record| record.mine && record.hash == sha256(&file.bytes))
        };
        // An interrupted run may have written the pack's file, and not yet removed the copy.
        let will_be_there = |name: &String| match self.files.get(name) {
            Some(file) => is_seeded(name, file),
            None => !self.ledger.roles.contains_key(name),
        };
        let names: BTreeMap<_, _> =
            pack.iter().filter(|(name, _)| will_be_there(name)).map(|(name, file)| (&file.id, name)).collect();
        let is_superseded = |name: &String, file: &File| names.get(&file.id).is_some_and(|packed| *packed != name);
        self.files.retain(|name, file| !(is_superseded(name, file) && is_seeded(name, file)));
    }

    fn own(&mut self, name: &str, packaged: &File) {
        self.files.insert(name.to_owned(), packaged.clone());
        let record = SeedRecord { hash: sha256(&packaged.bytes), mine: true, is_from_pack: self.has_pack };
        self.ledger.roles.insert(name.to_owned(), record);
    }

    fn belongs_to_absent_pack(&self, record: &SeedRecord) -> bool {
        record.is_from_pack && !self.has_pack
    }

    /// Whether a file is as some package wrote it, so that nothing is lost with it.
    fn is_pristine(&self, name: &str, file: &File, package: &Files) -> bool {
        let hash = sha256(&file.bytes);
        let is_recorded =
            |ledger: &SeedLedger| ledger.roles.get(name).is_some_and(|record| record.mine && record.hash == hash);
        package.values().any(|packaged| packaged.bytes == file.bytes)
            || is_recorded(&self.ledger)
            || is_recorded(&self.plugin_ledger)
    }

    /// The badge of each id in the folder or the package.
    pub fn badges(&self, package: &Files) -> BTreeMap<RoleId, Badge> {
        let mut badges: BTreeMap<_, _> =
            package.values().filter_map(|file| Some((file.id.clone()?, Badge::Shipped))).collect();
        for (name, file) in self.files.iter().filter(|(_, file)| !matches!(file.kind, FileKind::OtherPlugin(_))) {
            let Some(badge) = file.id.clone().map(|id| badges.entry(id).or_insert(Badge::Yours)) else { continue };
            if *badge == Badge::Shipped && !self.is_pristine(name, file, package) {
                *badge = Badge::Edited;
            }
        }
        badges
    }

    /// The files that hold something of the user's own, and that `after` no longer has.
    pub fn edits_lost_in(&self, after: &Self, package: &Files) -> Vec<&String> {
        let is_plain_stub = |file: &File| file.id.as_deref().is_some_and(|id| file.bytes == stub(id));
        let changed = self.files.iter().filter(|(name, file)| after.files.get(*name) != Some(file));
        let is_packs =
            |name: &str| self.ledger.roles.get(name).is_some_and(|record| self.belongs_to_absent_pack(record));
        changed
            .filter(|(name, file)| is_packs(name) || !self.is_pristine(name, file, package) && !is_plain_stub(file))
            .map(|(name, _)| name)
            .collect()
    }

    /// Makes `name` the only file with this id.
    fn replace(&mut self, id: &str, name: &str, file: File) -> Result<(), String> {
        // Some file systems take two names that differ in case for one.
        let mut in_the_way = self
            .files
            .iter()
            .filter(|(other, _)| other.eq_ignore_ascii_case(name))
            .filter_map(|(_, file)| file.id.as_deref());
        if let Some(other) = in_the_way.find(|other| *other != id) {
            return Err(format!("{} holds the role {}; rename that file first", quoted(name), quoted(other)));
        }
        self.remove_files_of(id);
        self.files.insert(name.to_owned(), file);
        Ok(())
    }

    pub fn save(&mut self, role: &str, bytes: Vec<u8>, setup: &Arc<Setup>) -> Result<(), String> {
        let id = role_id(role).ok_or_else(|| format!("{} is not a valid id", quoted(role)))?;
        let name = format!("{id}.md");
        let file = File::new(&name, bytes);
        let analysis = check(&Files::from([(name.clone(), file.clone())]), &plain_root(), setup);
        // A settings page saves whatever its host would load.
        let is_loaded = analysis.files().all(|file| file.status == Status::Serves);
        if file.id.as_ref() != Some(&id) || !is_loaded {
            return Err(format!("the text for {} has errors", quoted(&id)));
        }
        self.replace(&id, &name, file)
    }

    /// Removes a role. One that a lower root also has leaves a stub, or that role would return.
    pub fn delete(&mut self, id: &str, is_lower: impl Fn(&str) -> bool) -> Result<(), String> {
        let held: Vec<_> = with_id(&self.files, id).collect();
        if held.iter().any(|(_, file)| file.kind == FileKind::Disabled) {
            return Err(format!("{} is disabled already", quoted(id)));
        }
        // A broken file also blocks the role that its name spells.
        let mut blocked =
            held.iter().filter(|(_, file)| file.kind != FileKind::Role).filter_map(|(name, _)| role_id(stem(name)));
        if let Some(other) = blocked.find(|other| other.as_str() != id && is_lower(other)) {
            return Err(format!(
                "removing this broken file would bring back {}; restore or remove that role instead",
                quoted(&other)
            ));
        }
        if is_lower(id) {
            let name = format!("{id}.md");
            self.replace(id, &name, File::new(&name, stub(id)))
        } else if held.is_empty() {
            Err(format!("there is no role {}", quoted(id)))
        } else {
            self.remove_files_of(id);
            Ok(())
        }
    }

    pub fn restore(&mut self, id: &str, package: &Files) -> Result<(), String> {
        let (name, packaged) =
            with_id(package, id).next().ok_or_else(|| format!("{} is not a shipped role", quoted(id)))?;
        self.replace(id, name, packaged.clone())?;
        self.own(name, packaged);
        Ok(())
    }

    pub fn restore_all(&mut self, package: &Files) -> Result<(), String> {
        package.values().filter_map(|file| file.id.as_deref()).try_for_each(|id| self.restore(id, package))
    }

    /// Removes every file with this id, and leaves no stub. A lower root's role then serves again.
    pub fn remove_files_of(&mut self, id: &str) {
        self.files.retain(|_, file| file.id.as_deref() != Some(id));
    }
}
