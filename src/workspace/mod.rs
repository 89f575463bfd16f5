//! The edge between the file system and the core.

#![expect(clippy::disallowed_methods, reason = "this is an edge")]

pub mod assets;
mod discovery;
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

use std::path::Path;

pub use inputs::{Inputs, Settings};
use paths::Place;
use roots::{Planner, Selection};
pub use settings::Configured;

use crate::compile::root::Root;
use crate::compile::{Compilation, Job};
use crate::diagnostic::Diagnostic;
use crate::dialect::Dialect;
use crate::failure::{Failure, quoted_path};
use crate::routing::Call;
use crate::setup::Setup;
use crate::text::quoted_list;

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
        let holds_roles =
            workspace.roots.iter().flat_map(|root| &root.files).any(|file| file.is_reported && !file.is_readme());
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
        let places = inputs.paths.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let here = Place::new(Path::new("."))?;
        let configured =
            Configured::load(&inputs.settings, if places.is_empty() { std::slice::from_ref(&here) } else { &places })?;
        let setup = configured.setup()?;

        let mut planner = Planner::new(inputs, &configured);
        let mut projects = Vec::new();
        // `--shipped` alone must work anywhere, so it searches only what is plainly a project.
        let is_in_project =
            configured.file.is_some() || discovery::is_project(&here.absolute) || Path::new("roles").is_dir();
        if inputs.home {
            planner.add_home();
        } else if places.is_empty() && (!inputs.shipped || is_in_project) {
            // A run from a subfolder covers all that its `rolec.toml` does.
            projects.push(if inputs.settings.config.is_none() { configured.folder.clone() } else { here });
        }
        projects.iter().try_for_each(|project| planner.add_project(project))?;
        for place in places {
            if discovery::is_project(&place.absolute) {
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
        let likely: Vec<_> = self.projects.iter().flat_map(discovery::likely_folders).collect();
        let homes = [self.configured.roles_dir(), roots::user_cards()].into_iter().flatten().filter(|_| inputs.home);
        let searched: Vec<_> = homes.chain(self.projects.iter().cloned()).collect();
        let searched = if searched.is_empty() { &self.folders } else { &searched };
        let searched: Vec<_> = searched.iter().map(|place| quoted_path(&place.given)).collect();
        let likely = if likely.is_empty() { String::new() } else { format!(" (perhaps {})", quoted_list(likely)) };
        Failure::with_help(
            format!("found no roles in {}", searched.join(" or ")),
            format!(
                "name their folder{likely}, or pass `--home` for your own roles or `--shipped` for the built-in ones"
            ),
        )
    }

    pub fn compile(&self, call: &Call, keeps_bodies: bool) -> Compilation {
        self.compile_roots(&self.roots, call, keeps_bodies)
    }

    /// Compiles the workspace as it would be with these roots.
    pub fn compile_roots(&self, roots: &[Root], call: &Call, keeps_bodies: bool) -> Compilation {
        let progress = crate::terminal::progress(roots.iter().map(|root| root.files.len()).sum());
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

    /// Whether a shown path lies in a folder that was asked for whole.
    pub fn is_in_scope(&self, path: &str) -> bool {
        self.scopes.iter().any(|scope| paths::is_within(path, scope))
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
