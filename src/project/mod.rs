//! [`Project`], the one way into the compiler: set files and settings, then ask for results.
//!
//! It keeps a small summary of each file, and after a change it redoes only what the change touches.

mod analysis;
mod calls;
mod file_result;
pub mod fix;
pub mod fix_preset;
pub mod import;
mod summary;
#[cfg(test)]
mod tests;
pub mod upkeep;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use analysis::Analysis;
pub use file_result::{FileResult, ResolvedRole};
use summary::Summary;

use crate::base::diagnostic::{Diagnostic, codes, has_error};
use crate::base::dialect::Dialect;
use crate::base::names::{FileId, RoleId};
use crate::base::parallel;
use crate::base::source::Source;
use crate::resolve::access::{AccessByParent, AccessTable};
use crate::resolve::mask::RequestedTools;
use crate::resolve::roster::{self, Candidate, Standing, Status};
use crate::role::config::Config;
use crate::role::root::{ReadFile, RoleFile, Root};
use crate::role::setup::Setup;
use crate::rules::{self, FolderContext, FolderFile, Lookups};

const NO_DISK: ReadFile = |_| Err(codes::UNREADABLE_FILE.says("this file is not in memory"));

#[derive(Clone, Debug)]
pub struct Project {
    setup: Arc<Setup>,
    read: ReadFile,
    roots: Vec<Arc<Root>>,
    /// By dialect, then root, then name.
    entries: Vec<Entry>,
    next_id: usize,
    access_tables: BTreeMap<Dialect, AccessTable>,
    /// The one thing besides access that a role's result takes from other roles.
    startable_above_max_effort: Vec<(Dialect, RoleId)>,
    is_roster_outdated: bool,
    is_access_outdated: bool,
}

/// Which files to lint. The others are read only for what they do to these.
#[derive(Clone, Copy, Debug)]
pub enum Scope<'a> {
    /// Those that the user asked about.
    Reported,
    /// The files that define, override, disable or block the role of this name.
    Role(&'a str),
    All,
}

/// One file, with the latest result of each phase.
#[derive(Clone, Debug)]
struct Entry {
    id: FileId,
    root_index: usize,
    root: Arc<Root>,
    file: Arc<RoleFile>,
    summary: Option<Arc<Summary>>,
    standing: Option<Arc<Standing>>,
    access: Option<AccessByParent>,
    result: Option<Arc<FileResult>>,
}

/// Reads `rolec.toml`, and checks what only the rules know: the codes under `[lint]`.
pub fn parse_config(source: Source) -> Result<Config, Diagnostic> {
    let config = Config::parse(source)?;
    rules::check_levels(&config).map(|()| config)
}

impl Project {
    pub fn new(setup: impl Into<Arc<Setup>>, read: ReadFile) -> Self {
        Self {
            setup: setup.into(),
            read,
            roots: Vec::new(),
            entries: Vec::new(),
            next_id: 0,
            access_tables: BTreeMap::new(),
            startable_above_max_effort: Vec::new(),
            is_roster_outdated: false,
            is_access_outdated: false,
        }
    }

    /// For files that are all given as bytes.
    pub fn in_memory(setup: impl Into<Arc<Setup>>) -> Self {
        Self::new(setup, NO_DISK)
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub fn roots(&self) -> &[Arc<Root>] {
        &self.roots
    }

    /// Every file, with the index of its root.
    pub fn files(&self) -> impl Iterator<Item = (usize, &Root, &RoleFile)> {
        self.entries.iter().map(|entry| (entry.root_index, &*entry.root, &*entry.file))
    }

    /// Adds a root after the others, and returns its index.
    pub fn add_root(&mut self, root: Root, mut files: Vec<RoleFile>) -> usize {
        let (root_index, root) = (self.roots.len(), Arc::new(root));
        files.sort_by(|left, right| left.name.cmp(&right.name));
        let at = self.entries.partition_point(|entry| entry.root.dialect <= root.dialect);
        let entries: Vec<_> = files.into_iter().map(|file| self.new_entry(root_index, &root, file)).collect();
        self.entries.splice(at..at, entries);
        self.roots.push(root);
        root_index
    }

    /// Adds or replaces the file of this name in a root or, given `None`, removes it. It returns the file's id.
    pub fn set_file(&mut self, root_index: usize, name: &str, file: Option<RoleFile>) -> Option<FileId> {
        let root = self.roots.get(root_index)?.clone();
        let key = (root.dialect, root_index, name);
        let place = self
            .entries
            .binary_search_by(|entry| (entry.root.dialect, entry.root_index, entry.file.name.as_str()).cmp(&key));
        match (place, file) {
            (Ok(at), Some(file)) => self.entries.get_mut(at).map(|entry| {
                entry.file = Arc::new(file);
                entry.id
            }),
            (Ok(at), None) => {
                self.is_roster_outdated = true;
                Some(self.entries.remove(at).id)
            }
            (Err(at), file) => {
                let entry = self.new_entry(root_index, &root, file?);
                self.entries.insert(at, entry);
                self.entries.get(at).map(|entry| entry.id)
            }
        }
    }

    pub fn change_setup(&mut self, change: impl FnOnce(&mut Setup)) {
        change(Arc::make_mut(&mut self.setup));
        self.access_tables.clear();
        self.is_access_outdated = true;
        for entry in &mut self.entries {
            // How a file reads does not depend on the settings, but its lints do.
            entry.summary.take_if(|summary| summary.lints.is_some());
            entry.result = None;
        }
    }

    pub fn analyse(&mut self, scope: Scope<'_>) -> Analysis {
        self.analyse_with_progress(scope, &|| {})
    }

    /// The whole pipeline. `on_read` is called for each file that is read.
    pub fn analyse_with_progress(&mut self, scope: Scope<'_>, on_read: &(dyn Fn() + Sync)) -> Analysis {
        // The roster can bring more files into scope, such as a broken one that blocks a reported one.
        while self.summarise(scope, on_read) || self.is_roster_outdated {
            self.update_roster();
        }
        self.update_access();
        let about_parents = self.parent_diagnostics();
        let files = self.resolve(scope, has_error(&about_parents));
        let general = [self.at_users_levels(self.general_diagnostics()), about_parents].concat();
        Analysis { setup: self.setup.clone(), roots: self.roots.clone(), files, general }
    }

    fn new_entry(&mut self, root_index: usize, root: &Arc<Root>, file: RoleFile) -> Entry {
        self.next_id += 1;
        let (id, root, file) = (FileId(self.next_id), root.clone(), Arc::new(file));
        Entry { id, root_index, root, file, summary: None, standing: None, access: None, result: None }
    }

    /// Reads each file that is new, changed or yet to be linted, and says whether there was one.
    fn summarise(&mut self, scope: Scope<'_>, on_read: &(dyn Fn() + Sync)) -> bool {
        let mut pending: Vec<_> = self.entries.iter_mut().filter(|entry| entry.needs_reading(scope)).collect();
        let summaries = parallel::map(&pending, |entry| {
            on_read();
            Arc::new(Summary::of(&entry.root, &entry.file, self.read, entry.is_in(scope).then_some(&self.setup)))
        });
        for (entry, new) in pending.iter_mut().zip(summaries) {
            let old = entry.summary.as_ref();
            self.is_roster_outdated |= old.is_none_or(|old| !old.claims_the_same_as(&new));
            self.is_access_outdated |= old.is_none_or(|old| old.requested_tools() != new.requested_tools());
            entry.summary = Some(new);
        }
        !pending.is_empty()
    }

    fn update_roster(&mut self) {
        if !std::mem::take(&mut self.is_roster_outdated) {
            return;
        }
        self.is_access_outdated = true;
        for entries in self.entries.chunk_by_mut(Entry::has_dialect_of) {
            let Some(plugin) = entries.first().map(|entry| entry.root.dialect.plugin()) else { continue };
            let standings =
                roster::standings(&Vec::from_iter(entries.iter().filter_map(Entry::candidate)), plugin.naming);
            for (entry, new) in entries.iter_mut().zip(standings) {
                if entry.standing.as_deref() != Some(&new) {
                    entry.standing = Some(Arc::new(new));
                }
            }
        }
    }

    fn update_access(&mut self) {
        if !std::mem::take(&mut self.is_access_outdated) {
            return;
        }
        for entries in self.entries.chunk_by_mut(Entry::has_dialect_of) {
            let Some(dialect) = entries.first().map(|entry| entry.root.dialect) else { continue };
            let requests = parallel::map(entries, Entry::requested_tools_if_serving);
            let table = self.access_tables.entry(dialect).or_default();
            table.update(requests.iter().flatten(), &self.setup);
            let access = parallel::map_owned(requests, |wanted| table.get(&wanted?).cloned());
            entries.iter_mut().zip(access).for_each(|(entry, access)| entry.access = access);
        }
    }

    fn resolve(&mut self, scope: Scope<'_>, is_parent_broken: bool) -> Vec<Arc<FileResult>> {
        let lookups = Lookups::new(&self.setup);
        let above_limit = self.startable_above_max_effort(&lookups);
        if above_limit != self.startable_above_max_effort {
            self.startable_above_max_effort = above_limit;
            self.entries.iter_mut().for_each(|entry| entry.result = None);
        }
        let lookups = Lookups { startable_above_max_effort: &self.startable_above_max_effort, ..lookups };
        parallel::for_each(&mut self.entries, |entry| {
            let is_linted = entry.is_in(scope);
            if entry.result.as_ref().is_none_or(|result| !result.is_result_of(entry, is_linted)) {
                entry.result = FileResult::of(entry, is_linted, is_parent_broken, &self.setup, &lookups).map(Arc::new);
            }
        });
        self.entries.iter().filter_map(|entry| entry.result.clone()).collect()
    }

    /// What is about a folder or a preset, rather than about one role.
    fn general_diagnostics(&self) -> Vec<Diagnostic> {
        let about_folders =
            self.entries.chunk_by(|left, right| left.root_index == right.root_index).flat_map(|entries| {
                let files: Vec<_> = entries.iter().filter_map(Entry::folder_file).collect();
                let root = entries.first().map(|entry| &*entry.root);
                root.map(|root| rules::lint_folder(&FolderContext { root, files: &files, setup: &self.setup }))
                    .unwrap_or_default()
            });
        let about_parents = self.setup.parents.iter().flat_map(|parent| parent.warnings.iter().cloned());
        about_folders.chain(about_parents).collect()
    }

    fn parent_diagnostics(&self) -> Vec<Diagnostic> {
        self.at_users_levels(rules::lint_parents(&self.setup))
    }

    fn at_users_levels(&self, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        found.into_iter().filter_map(|found| rules::at_users_level(found, &self.setup.levels)).collect()
    }
}

impl Entry {
    fn is_in(&self, scope: Scope<'_>) -> bool {
        match scope {
            Scope::Reported => {
                self.file.is_reported || self.standing.as_ref().is_some_and(|standing| standing.displaces_reported_file)
            }
            Scope::Role(name) => self
                .standing
                .as_ref()
                .is_some_and(|standing| standing.is_about(&self.root.dialect.plugin().id_of(name))),
            Scope::All => true,
        }
    }

    fn needs_reading(&self, scope: Scope<'_>) -> bool {
        let is_usable = |summary: &Arc<Summary>| {
            Arc::ptr_eq(&summary.file, &self.file) && (summary.lints.is_some() || !self.is_in(scope))
        };
        !self.summary.as_ref().is_some_and(is_usable)
    }

    fn has_dialect_of(&self, other: &Self) -> bool {
        self.root.dialect == other.root.dialect
    }

    fn candidate(&self) -> Option<Candidate<'_>> {
        let Summary { head, reading, .. } = self.summary.as_deref()?;
        Some(Candidate { root: &self.root, path: &head.path, is_reported: self.file.is_reported, reading })
    }

    fn requested_tools_if_serving(&self) -> Option<RequestedTools> {
        self.summary
            .as_ref()
            .filter(|_| self.standing.as_ref().is_some_and(|standing| standing.status == Status::Serves))?
            .requested_tools()
    }

    fn folder_file(&self) -> Option<FolderFile<'_>> {
        let Summary { head, reading, .. } = self.summary.as_deref()?;
        Some(FolderFile { source: head, reading, is_reported: self.file.is_reported })
    }
}
