//! The edge between the file system and the core.

#![expect(clippy::disallowed_methods, reason = "this is an edge")]

pub mod assets;
pub mod discovery;
pub mod files;
mod inputs;
pub mod ledger;
pub mod listing;
pub mod out_dir;
pub mod paths;
pub mod profile;
pub mod role_folder;
mod roots;
mod settings;
pub mod sides;
pub mod sources;
pub mod terminal;
pub mod writer;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use inputs::{Inputs, Settings};
use paths::Place;
use roots::{Planner, Selection};
use settings::STDIN;
pub use settings::{Configured, nearest_config};

use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::failure::{Failure, quoted_path};
use crate::base::names::RoleId;
use crate::base::text::quoted_list;
use crate::formats::NATIVE;
use crate::host::preset::ROWS_FILE;
use crate::project::{Analysis, Project, Scope, fix, fix_preset};
use crate::role::root::{Content, Root, is_shipped_path, shipped_files, stem};
use crate::rules::at_users_level;
use crate::syntax::declaration::role_id;

/// All that a command's inputs stand for.
#[derive(Debug)]
pub struct Workspace {
    pub configured: Configured,
    pub project: Project,
    /// Where the roots on disk are.
    pub folders: Vec<Place>,
    /// The folders that were asked for whole, as shown.
    whole_folders: Vec<String>,
    /// The folders that were searched for roots.
    pub searched: Vec<Place>,
    warnings: Vec<Diagnostic>,
}

impl Workspace {
    /// Fails when the inputs hold no role.
    pub fn open(inputs: &Inputs) -> Result<Self, Failure> {
        let workspace = Self::open_even_if_empty(inputs)?;
        if workspace.holds_roles(inputs) { Ok(workspace) } else { Err(workspace.no_roles(inputs)) }
    }

    /// With `--preset` and no role, the presets are what there is to check: all of them, unless some are chosen.
    pub fn open_to_check(inputs: &Inputs) -> Result<Self, Failure> {
        // A PATH without roles, or a project whose rolec.toml expects some, is a mistake that CI must see.
        if inputs.settings.preset.is_none() || !inputs.paths.is_empty() || inputs.home {
            return Self::open(inputs);
        }
        let opened = Self::open_even_if_empty(inputs);
        let configured = Configured::of(inputs)?;
        let has_roles = opened.as_ref().is_ok_and(|workspace| workspace.holds_roles(inputs));
        let Some(place) = configured.preset.as_ref().filter(|_| !has_roles && configured.config.parents.is_empty())
        else {
            return opened;
        };
        // Only roles need a default parent, so the file may lack one.
        let mut with_all = inputs.clone();
        with_all.settings.parents = configured.read_preset(place)?.presets.into_iter().map(|it| it.id).collect();
        let workspace = Self::open_even_if_empty(&with_all)?;
        if workspace.holds_roles(inputs) { opened } else { Ok(workspace) }
    }

    fn holds_roles(&self, inputs: &Inputs) -> bool {
        let names_file = inputs.paths.iter().any(|path| !path.is_dir());
        let holds_roles = self.project.files().any(|(_, root, file)| {
            let is_markdown = [".md", ".markdown"].iter().any(|end| file.name.to_lowercase().contains(end));
            let is_read = is_markdown && (root.dialect.plugin().reads_subfolders || !file.name.contains('/'));
            file.is_reported && !file.is_readme() && (is_read || matches!(file.content, Content::Unreadable(_)))
        });
        names_file || holds_roles
    }

    /// An empty zeta folder will do, since its host has the shipped roles.
    pub fn open_as_host(inputs: &Inputs) -> Result<Self, Failure> {
        let workspace = Self::open_even_if_empty(inputs)?;
        if workspace.project.roots().is_empty() { Err(workspace.no_roles(inputs)) } else { Ok(workspace) }
    }

    pub fn open_even_if_empty(inputs: &Inputs) -> Result<Self, Failure> {
        let mut places = inputs.paths.iter().map(|path| Place::existing(path)).collect::<Result<Vec<_>, _>>()?;
        let here = Place::new(Path::new("."))?;
        let mut configured =
            Configured::load(&inputs.settings, if places.is_empty() { std::slice::from_ref(&here) } else { &places })?;
        let setup = configured.setup()?;
        if inputs.home {
            configured.follow_dump(&setup)?;
        }

        let mut planner = Planner::new(inputs, &configured);
        let mut projects = Vec::new();
        // `--shipped` alone must work anywhere, so it searches only what is plainly a project.
        let is_in_project =
            configured.file.is_some() || discovery::is_project(&here.absolute) || Path::new("roles").is_dir();
        if inputs.home {
            planner.add_home();
        } else if places.is_empty() && (!inputs.shipped || is_in_project) {
            match planner.default_project(&here) {
                root if planner.is_listed_root(&root) => places.push(root),
                project => projects.push(project),
            }
        }
        projects.iter().try_for_each(|project| planner.add_project(project))?;
        for place in places {
            if planner.is_project(&place)? {
                planner.add_project(&place)?;
                projects.push(place);
            } else {
                planner.add_path(&place)?;
            }
        }
        let Selection { roots, folders, whole_folders, warnings } = planner.finish()?;
        let has_shipped = inputs.shipped || roots.iter().any(|(root, _)| root.dialect.plugin().has_shipped_roles);
        let mut project = Project::new(setup, files::read_role);
        for (root, files) in has_shipped.then(|| Root::shipped(NATIVE.dialect, inputs.shipped)).into_iter().chain(roots)
        {
            project.add_root(root, files);
        }
        Ok(Self { configured, project, folders, whole_folders, searched: projects, warnings })
    }

    fn no_roles(&self, inputs: &Inputs) -> Failure {
        let likely: Vec<_> = self.searched.iter().chain(&self.folders).flat_map(discovery::likely_folders).collect();
        let homes = [self.configured.roles_dir(), roots::user_cards()].into_iter().flatten().filter(|_| inputs.home);
        let searched: Vec<_> = homes.chain(self.searched.iter().cloned()).collect();
        let searched = if searched.is_empty() { &self.folders } else { &searched };
        let searched: Vec<_> = searched.iter().map(|place| quoted_path(&place.given)).collect();
        let likely = if likely.is_empty() { String::new() } else { format!(" (perhaps {})", quoted_list(likely)) };
        let home = if inputs.home { "" } else { "`--home` for your own roles or " };
        Failure::with_help(
            format!("found no roles in {}", searched.join(" or ")),
            format!("name their folder{likely}, or pass {home}`--shipped` for the built-in ones"),
        )
    }

    pub fn analyse(&mut self, scope: Scope<'_>) -> Analysis {
        let progress = terminal::progress(self.project.files().count());
        let analysis = self.project.analyse_with_progress(scope, &|| progress.iter().for_each(|bar| bar.inc(1)));
        self.with_own_warnings(analysis)
    }

    /// Lists the roots again, and forgets what was read or edited. The settings stay, since a pipe can be read only once.
    pub fn reread(&mut self) -> Result<(), Failure> {
        let mut known_by_root: HashMap<usize, HashMap<_, _>> = HashMap::new();
        for (index, _, file) in self.project.files() {
            known_by_root.entry(index).or_default().insert(&file.name, file.is_reported);
        }
        let mut changes = Vec::new();
        for (index, root, place) in self.roots_on_disk() {
            let mut known = known_by_root.remove(&index).unwrap_or_default();
            for mut file in listing::list(&place.absolute, root.dialect.plugin())? {
                file.is_reported = known.remove(&file.name).unwrap_or_else(|| self.is_in_whole_folder(&root.path));
                changes.push((index, file.name.clone(), Some(file)));
            }
            changes.extend(known.into_keys().map(|name| (index, name.clone(), None)));
        }
        changes.into_iter().for_each(|(index, name, file)| _ = self.project.set_file(index, &name, file));
        Ok(())
    }

    /// Applies fixes in memory. See [`fix::fix_all`].
    pub fn fix(&mut self, takes_unsafe: bool) -> (Vec<fix::Fixed>, Analysis) {
        let (fixed, analysis) = fix::fix_all(&mut self.project, takes_unsafe);
        (fixed, self.with_own_warnings(analysis))
    }

    /// The preset file with its fixes. Neither the file nor the project is changed.
    pub fn fix_preset(&self) -> Option<fix::Fixed> {
        let path = self.preset_file()?;
        fix_preset::fix_preset(&self.project, path)
    }

    /// Where the preset is, unless it came from a stream.
    fn preset_file(&self) -> Option<PathBuf> {
        let given = &self.configured.preset.as_ref()?.given;
        let is_stream = given == Path::new("-") || given == Path::new("/dev/stdin") || given.starts_with("/dev/fd");
        Some(if given.is_dir() { given.join(ROWS_FILE) } else { given.clone() })
            .filter(|file| !is_stream && file.is_file())
    }

    fn with_own_warnings(&self, mut analysis: Analysis) -> Analysis {
        let is_in_preset = |found: &&mut Diagnostic| found.source.as_ref().is_some_and(|source| source.is_secret);
        for found in analysis.general.iter_mut().filter(is_in_preset) {
            found.fix.take_if(|_| self.preset_file().is_none());
        }
        let levels = &self.project.setup().levels;
        analysis.general.extend(self.warnings.iter().filter_map(|warning| at_users_level(warning.clone(), levels)));
        analysis
    }

    /// The roots on disk, each with its index.
    pub fn roots_on_disk(&self) -> impl Iterator<Item = (usize, &Root, &Place)> {
        let on_disk = self.project.roots().iter().enumerate().filter(|(_, root)| !root.is_shipped).zip(&self.folders);
        on_disk.map(|((index, root), place)| (index, &**root, place))
    }

    /// Those of [`Workspace::roots_on_disk`] that rolec can seed and import to.
    pub fn native_roots(&self) -> impl Iterator<Item = (usize, &Root, &Place)> {
        self.roots_on_disk().filter(|(_, root, _)| root.dialect == NATIVE.dialect)
    }

    /// The ids in the zeta folders that `folder` overrides, or stands beside.
    pub fn lower_ids(&self, folder: &Place) -> Result<HashSet<RoleId>, Failure> {
        let is_own = |place: &Place| place.absolute == folder.absolute;
        let layer = self.native_roots().find(|(.., place)| is_own(place)).map(|(_, root, _)| root.layer);
        let mut ids = HashSet::new();
        for (_, root, place) in self.native_roots() {
            if !is_own(place) && Some(root.layer) <= layer {
                let mut files = role_folder::read_files(&place.absolute, root)?;
                // A seeded copy limits nothing.
                files.retain(|_, file| shipped_files().all(|(_, bytes)| bytes != file.bytes));
                // A broken file also blocks the role that its name spells.
                ids.extend(files.into_iter().flat_map(|(name, file)| [file.id, role_id(stem(&name))]).flatten());
            }
        }
        Ok(ids)
    }

    /// Whether a shown path lies in a folder that was asked for whole.
    pub fn is_in_whole_folder(&self, path: &str) -> bool {
        self.whole_folders.iter().any(|folder| paths::is_within(path, folder))
    }

    /// Whether this run would have compiled the role of a shown path, if there still were one.
    /// `has_moved` says that some of its siblings now come from another folder.
    pub fn covers(&self, path: &str, has_moved: bool) -> bool {
        let base = self.configured.base();
        let place = |shown: &str| Place::new(&base.unwrap_or(Path::new("")).join(shown)).map(|place| place.absolute);
        let Ok(file) = place(path) else { return false };
        let is_in_root = self.roots_on_disk().any(|(_, root, Place { absolute: folder, .. })| {
            // Where a host does not look into subfolders, they may be roots themselves.
            let holds = if root.dialect.plugin().reads_subfolders {
                file.starts_with(folder)
            } else {
                file.parent() == Some(folder)
            };
            holds && self.is_in_whole_folder(&root.path)
        });
        let is_in_project = self.searched.iter().any(|project| file.starts_with(&project.absolute));
        is_in_root || (is_in_project || has_moved && !self.whole_folders.is_empty()) && !file.exists()
    }

    /// The dialects of the files that are reported.
    pub fn dialects(&self) -> Vec<Dialect> {
        let shipped = self.project.files().find(|(_, root, file)| root.is_shipped && file.is_reported);
        let roots = self.roots_on_disk().map(|(_, root, _)| root).chain(shipped.map(|(_, root, _)| root));
        roots.map(|root| root.dialect).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A shown path as the current folder sees it.
    pub fn path_from_here(&self, shown: &str) -> String {
        if self.configured.file.is_none() || is_shipped_path(shown) || shown == STDIN {
            return shown.to_owned();
        }
        let target = self.configured.folder.join(shown);
        Place::new(Path::new(".")).map_or_else(|_| shown.to_owned(), |here| target.shown(Some(&here.absolute)))
    }
}
