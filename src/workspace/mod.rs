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
pub mod role_folder;
mod roots;
mod settings;
pub mod sides;
pub mod sources;
pub mod terminal;
pub mod writer;

use std::collections::HashSet;
use std::path::Path;

pub use inputs::{Inputs, Settings};
use paths::Place;
use roots::{Planner, Selection};
pub use settings::Configured;

use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::failure::{Failure, quoted_path};
use crate::base::text::quoted_list;
use crate::compile::root::{Content, Root, shipped_files, stem};
use crate::compile::{Compilation, Job};
use crate::role::setup::Setup;
use crate::routing::Call;
use crate::syntax::declaration::role_id;

/// All that a command's inputs stand for.
#[derive(Debug)]
pub struct Workspace {
    pub configured: Configured,
    pub setup: Setup,
    pub roots: Vec<Root>,
    /// Where the roots on disk are.
    pub folders: Vec<Place>,
    /// The folders that were asked for whole, as shown.
    scopes: Vec<String>,
    /// The folders that were searched for roots.
    pub projects: Vec<Place>,
    warnings: Vec<Diagnostic>,
}

impl Workspace {
    /// Fails when the inputs hold no role.
    pub fn open(inputs: &Inputs) -> Result<Self, Failure> {
        let workspace = Self::open_even_if_empty(inputs)?;
        let names_file = inputs.paths.iter().any(|path| !path.is_dir());
        let holds_roles = workspace.roots.iter().any(|root| {
            let is_markdown = |name: &str| [".md", ".markdown"].iter().any(|end| name.to_lowercase().contains(end));
            let is_read = |name: &str| is_markdown(name) && (root.dialect != Dialect::Zeta || !name.contains('/'));
            root.files.iter().any(|file| {
                file.is_reported
                    && !file.is_readme()
                    && (is_read(&file.name) || matches!(file.content, Content::Unreadable(_)))
            })
        });
        if names_file || holds_roles { Ok(workspace) } else { Err(workspace.no_roles(inputs)) }
    }

    /// An empty zeta folder will do, since its host has the shipped roles.
    pub fn open_as_host(inputs: &Inputs) -> Result<Self, Failure> {
        let workspace = Self::open_even_if_empty(inputs)?;
        if workspace.roots.is_empty() { Err(workspace.no_roles(inputs)) } else { Ok(workspace) }
    }

    pub fn open_even_if_empty(inputs: &Inputs) -> Result<Self, Failure> {
        let find = |path: &std::path::PathBuf| {
            path.symlink_metadata().map_err(Failure::to("read", path)).and_then(|_| Place::new(path))
        };
        let mut places = inputs.paths.iter().map(find).collect::<Result<Vec<_>, _>>()?;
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
            // A run from a subfolder covers its whole project.
            let is_under_config = configured.file.is_some() && inputs.settings.config.is_none();
            match if is_under_config { discovery::project_of(&here) } else { here } {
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
        let Selection { mut roots, folders, scopes, warnings } = planner.finish()?;
        if inputs.shipped || roots.iter().any(|root| root.dialect == Dialect::Zeta) {
            roots.insert(0, Root::shipped(inputs.shipped));
        }
        Ok(Self { configured, setup, roots, folders, scopes, projects, warnings })
    }

    fn no_roles(&self, inputs: &Inputs) -> Failure {
        let likely: Vec<_> = self.projects.iter().chain(&self.folders).flat_map(discovery::likely_folders).collect();
        let homes = [self.configured.roles_dir(), roots::user_cards()].into_iter().flatten().filter(|_| inputs.home);
        let searched: Vec<_> = homes.chain(self.projects.iter().cloned()).collect();
        let searched = if searched.is_empty() { &self.folders } else { &searched };
        let searched: Vec<_> = searched.iter().map(|place| quoted_path(&place.given)).collect();
        let likely = if likely.is_empty() { String::new() } else { format!(" (perhaps {})", quoted_list(likely)) };
        let home = if inputs.home { "" } else { "`--home` for your own roles or " };
        Failure::with_help(
            format!("found no roles in {}", searched.join(" or ")),
            format!("name their folder{likely}, or pass {home}`--shipped` for the built-in ones"),
        )
    }

    pub fn compile(&self, call: &Call, keeps_bodies: bool) -> Compilation {
        self.compile_roots(&self.roots, call, keeps_bodies)
    }

    /// Compiles the workspace as it would be with these roots.
    pub fn compile_roots(&self, roots: &[Root], call: &Call, keeps_bodies: bool) -> Compilation {
        let progress = crate::workspace::terminal::progress(roots.iter().map(|root| root.files.len()).sum());
        let read = |path: &Path| {
            progress.iter().for_each(|bar| bar.inc(1));
            files::read_role(path)
        };
        let mut compilation = Job { setup: &self.setup, roots, read: &read, call, keeps_bodies }.run();
        let warnings = self.warnings.iter().cloned();
        compilation
            .general
            .extend(warnings.filter_map(|mut warning| self.setup.levels.apply(&mut warning).then_some(warning)));
        compilation
    }

    /// The roots on disk of one dialect, each with its index.
    pub fn folders_of(&self, dialect: Dialect) -> impl Iterator<Item = (usize, &Root, &Place)> {
        let on_disk = self.roots.iter().enumerate().filter(|(_, root)| !root.is_shipped()).zip(&self.folders);
        on_disk.filter(move |((_, root), _)| root.dialect == dialect).map(|((index, root), place)| (index, root, place))
    }

    /// The ids in the zeta folders that `folder` overrides, or stands beside.
    pub fn lower_ids(&self, folder: &Place) -> Result<HashSet<String>, Failure> {
        let is_own = |place: &Place| place.absolute == folder.absolute;
        let layer = self.folders_of(Dialect::Zeta).find(|(.., place)| is_own(place)).map(|(_, root, _)| root.layer);
        let mut ids = HashSet::new();
        for (_, root, place) in self.folders_of(Dialect::Zeta) {
            if !is_own(place) && Some(root.layer) <= layer {
                let mut files = role_folder::read_files(&place.absolute)?;
                // A seeded copy limits nothing.
                files.retain(|_, file| shipped_files().all(|(_, bytes)| bytes != file.bytes));
                // A broken file also blocks the role that its name spells.
                ids.extend(files.into_iter().flat_map(|(name, file)| [file.id, role_id(stem(&name))]).flatten());
            }
        }
        Ok(ids)
    }

    /// Whether a shown path lies in a folder that was asked for whole.
    pub fn is_in_scope(&self, path: &str) -> bool {
        self.scopes.iter().any(|scope| paths::is_within(path, scope))
    }

    /// Whether this run would have compiled the role of a shown path, if there still were one.
    /// `has_moved` says that some of its siblings now come from another folder.
    pub fn covers(&self, path: &str, has_moved: bool) -> bool {
        let base = self.configured.base();
        let place = |shown: &str| Place::new(&base.unwrap_or(Path::new("")).join(shown)).map(|place| place.absolute);
        let Ok(file) = place(path) else { return false };
        let is_in_root = |dialect| {
            // A zeta host does not look into subfolders, which may be roots themselves.
            let holds = |folder: &Path| {
                if dialect == Dialect::Zeta { file.parent() == Some(folder) } else { file.starts_with(folder) }
            };
            self.folders_of(dialect).any(|(_, root, folder)| holds(&folder.absolute) && self.is_in_scope(&root.path))
        };
        let is_in_project = self.projects.iter().any(|project| file.starts_with(&project.absolute));
        [Dialect::Zeta, Dialect::AgentPlugins].into_iter().any(is_in_root)
            || (is_in_project || has_moved && !self.scopes.is_empty()) && !file.exists()
    }

    /// The dialects of the files that are reported.
    pub fn dialects(&self) -> Vec<Dialect> {
        let roots =
            self.roots.iter().filter(|root| !root.is_shipped() || root.files.iter().any(|file| file.is_reported));
        roots.map(|root| root.dialect).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// A shown path as the current folder sees it.
    pub fn path_from_here(&self, shown: &str) -> String {
        if self.configured.file.is_none() || shown.starts_with('<') {
            return shown.to_owned();
        }
        let target = self.configured.folder.join(shown);
        Place::new(Path::new(".")).map_or_else(|_| shown.to_owned(), |here| target.shown(Some(&here.absolute)))
    }
}
