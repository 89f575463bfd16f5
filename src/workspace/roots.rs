//! From the PATHs of a command to roots, each with its dialect.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::discovery;
use super::inputs::Inputs;
use super::listing::list;
use super::paths::{Place, name, relative, slashed};
use super::settings::{Configured, disagreement, nearest_config};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::failure::{Failure, quoted_path};
use crate::base::source::Source;
use crate::formats::{Home, RolePlugin, dialect_by_place};
use crate::role::config::RootSetting;
use crate::role::origin::{LAYOUTS, Origin};
use crate::role::policy::Policy;
use crate::role::root::{RoleFile, Root};
use crate::rules::host_skips_file;

/// A root before it is listed.
struct Planned {
    place: Place,
    /// `None` when the folder's name and location choose the dialect.
    dialect: Option<Dialect>,
    layer: usize,
    origin: Option<Origin>,
    is_reported: bool,
    /// The files that were asked for by name.
    named: BTreeSet<String>,
}

/// The roots that a command reads.
#[derive(Debug, Default)]
pub struct Selection {
    pub roots: Vec<(Root, Vec<RoleFile>)>,
    pub folders: Vec<Place>,
    /// The folders that were asked for whole, as shown.
    pub whole_folders: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Planner<'a> {
    inputs: &'a Inputs,
    configured: &'a Configured,
    planned: Vec<Planned>,
    indices: HashMap<PathBuf, usize>,
    whole_folders: Vec<String>,
    /// The layer of the roots that nobody put in order.
    unordered: Option<usize>,
    /// The projects that were searched on behalf of a named file.
    searched: HashMap<PathBuf, Searched>,
    /// The roots of the named files, once their project has been looked for.
    roots_of_named_files: HashSet<PathBuf>,
}

struct Searched {
    /// Its roots, until they are loaded.
    unloaded: Vec<Discovered>,
    /// Their indices, by their paths without links.
    by_real_path: HashMap<PathBuf, usize>,
}

/// A root that the search of a project found.
struct Discovered {
    place: Place,
    /// `None` for the project's own folder.
    origin: Option<Origin>,
}

pub fn user_cards() -> Option<Place> {
    Place::new(&std::env::home_dir()?.join(".agents").join("agents")).ok()
}

impl<'a> Planner<'a> {
    pub fn new(inputs: &'a Inputs, configured: &'a Configured) -> Self {
        Self {
            inputs,
            configured,
            planned: Vec::new(),
            indices: HashMap::new(),
            whole_folders: Vec::new(),
            unordered: None,
            searched: HashMap::new(),
            roots_of_named_files: HashSet::new(),
        }
    }

    pub fn add_home(&mut self) {
        for &RolePlugin { dialect, home, .. } in RolePlugin::ALL {
            let place = match home {
                Home::RolesDir => self.configured.roles_dir(),
                Home::UserAgents => user_cards(),
            };
            let is_wanted = self.inputs.settings.dialect.is_none_or(|wanted| wanted == dialect);
            if let Some(place) = place.filter(|place| is_wanted && place.absolute.is_dir()) {
                self.add_folder(&place).dialect = Some(dialect);
            }
        }
    }

    /// Whether `roots` names this folder, below the config's own.
    pub fn is_listed_root(&self, place: &Place) -> bool {
        let mut roots = self.configured.config.roots.iter().map(|root| self.configured.place(root.path()));
        place.absolute != self.configured.folder.absolute && roots.any(|root| root.absolute == place.absolute)
    }

    /// Whether a PATH is to be searched for roots. An unpacked archive has no `.git`, and is a project all the same.
    pub fn is_project(&self, place: &Place) -> Result<bool, Failure> {
        let folder = &place.absolute;
        if !folder.is_dir() || self.is_listed_root(place) {
            return Ok(false);
        }
        let dialect = self.inputs.settings.dialect.or(self.configured.config.dialect);
        let is_read_whole = dialect.is_some_and(|dialect| dialect.plugin().reads_subfolders);
        Ok(discovery::is_project(folder)
            || !is_read_whole && !discovery::is_root(folder) && !discovery::roots(folder)?.is_empty())
    }

    /// The project that a command without a PATH reads. A run from a subfolder covers its whole project.
    pub fn default_project(&self, here: &Place) -> Place {
        let is_under_config = self.configured.file.is_some() && self.inputs.settings.config.is_none();
        if is_under_config { discovery::project_of(here) } else { here.clone() }
    }

    pub fn add_project(&mut self, project: &Place) -> Result<(), Failure> {
        self.whole_folders.push(project.shown(self.configured.base()));
        if self.lists_roots_of(project) {
            let roots = self.add_configured()?;
            roots.iter().for_each(|place| _ = self.add_folder(place));
            return Ok(());
        }
        for Discovered { place, origin } in self.discover(project)? {
            if self.has_other_config(&place, project) {
                return Err(disagreement(project, &place));
            }
            let root = if origin.is_some() { self.add(&place, false) } else { self.add_folder(&place) };
            (root.is_reported, root.origin) = (true, origin.or(root.origin.take()));
        }
        Ok(())
    }

    fn lists_roots_of(&self, project: &Place) -> bool {
        let is_own = self.inputs.settings.config.is_some() || self.configured.folder.absolute == project.absolute;
        is_own && !self.configured.config.roots.is_empty()
    }

    fn has_other_config(&self, root: &Place, project: &Place) -> bool {
        self.inputs.settings.config.is_none()
            && nearest_config(root).is_some_and(|file| Some(file) != nearest_config(project))
    }

    /// Walks a project for its roots.
    fn discover(&self, project: &Place) -> Result<Vec<Discovered>, Failure> {
        let found = discovery::roots(&project.absolute)?;
        // A role folder may be a repository itself, or hold its own `rolec.toml`.
        let is_root =
            discovery::holds_zeta_role(&project.absolute) || found.is_empty() && discovery::is_root(&project.absolute);
        let own = is_root.then(|| Discovered { place: project.clone(), origin: None });
        let is_read = |below: &&PathBuf| {
            let is_layout = below.parent().is_some_and(|above| LAYOUTS.contains(&name(above)));
            // A layout under another `rolec.toml` is for that file to leave out.
            !is_layout
                || self.configured.config.scan_project_layouts != Some(false)
                || self.has_other_config(&project.join(below), project)
        };
        let root =
            |below: &PathBuf| Discovered { place: project.join(below), origin: Some(Origin::of(&slashed(below))) };
        Ok(own.into_iter().chain(found.iter().filter(is_read).map(root)).collect())
    }

    /// Loads the roots that a check of the whole project would read with `root`, and reports none of them.
    fn add_roots_beside(&mut self, root: &Place) -> Result<(), Failure> {
        let holds_root =
            |project: &Place| root.absolute.starts_with(&project.absolute) && !self.has_other_config(root, project);
        let from_here = Some(self.default_project(&Place::new(Path::new("."))?)).filter(holds_root);
        let is_project = |project: &Place| discovery::is_project(&project.absolute);
        let nearest = Some(discovery::project_of(root)).filter(is_project);
        // With `--config`, a folder that is no project is the last resort, since it may be far above the root.
        let last_resort = from_here.clone().filter(|_| self.inputs.settings.config.is_some());
        let project = from_here.filter(is_project).or(nearest).or(last_resort);
        let Some(project) = project.filter(|project| !self.lists_roots_of(project)) else { return Ok(()) };
        let real = |place: &Place| place.absolute.canonicalize().ok();
        if !self.searched.contains_key(&project.absolute) {
            let mut unloaded = self.discover(&project)?;
            unloaded.retain(|other| !self.has_other_config(&other.place, &project));
            let by_real_path =
                unloaded.iter().enumerate().filter_map(|(index, other)| Some((real(&other.place)?, index))).collect();
            self.searched.insert(project.absolute.clone(), Searched { unloaded, by_real_path });
        }
        let Some(Searched { unloaded, by_real_path }) = self.searched.get_mut(&project.absolute) else { return Ok(()) };
        let Some(own) = real(root).and_then(|path| unloaded.get_mut(*by_real_path.get(&path)?)) else { return Ok(()) };
        // A root that is named through a link must not be loaded twice.
        own.place = root.clone();
        for Discovered { place, origin } in std::mem::take(unloaded) {
            let is_ordered = origin.is_none();
            self.add(&place, is_ordered).origin = origin;
        }
        Ok(())
    }

    /// A PATH in one of the config's roots is checked among them all, as the host will see it.
    pub fn add_path(&mut self, place: &Place) -> Result<(), Failure> {
        let is_folder = place.absolute.is_dir();
        let configured = self.configured.config.roots.iter().map(|root| self.configured.place(root.path()));
        let holds =
            |root: &Place| root.absolute == place.absolute || !is_folder && place.absolute.starts_with(&root.absolute);
        let holder = configured.filter(holds).max_by_key(|root| root.absolute.components().count());
        if holder.as_ref().is_some_and(|root| !self.indices.contains_key(&root.absolute)) {
            self.add_configured()?;
        }
        if is_folder {
            self.add_folder(place);
        } else {
            let known = place.absolute.parent().filter(|folder| self.indices.contains_key(*folder));
            let root = holder.or_else(|| Some(place.up_to(known?))).unwrap_or_else(|| discovery::root_of(place));
            // Only a policy, which counts reach through every root, is worth a walk of the project for one file.
            if self.configured.config.policy != Policy::default()
                && self.roots_of_named_files.insert(root.absolute.clone())
            {
                self.add_roots_beside(&root)?;
            }
            self.add(&root, false).named.insert(slashed(&relative(&root.absolute, &place.absolute)));
        }
        Ok(())
    }

    fn add_configured(&mut self) -> Result<Vec<Place>, Failure> {
        let configured = self.configured;
        let add = |(index, setting): (usize, &RootSetting)| {
            let place = configured.place(setting.path());
            if !place.absolute.is_dir() {
                let message = format!("the root {} is not a folder", quoted_path(Path::new(setting.path())));
                return Err(configured
                    .config
                    .fault(&["roots", &index.to_string(), "path"], message)
                    .help("correct `roots`, which start from this file's folder")
                    .into());
            }
            let flag = self.inputs.settings.dialect;
            let root = self.add(&place, true);
            root.dialect = flag.or(setting.dialect()).or(root.dialect);
            Ok(place)
        };
        configured.config.roots.iter().enumerate().map(add).collect()
    }

    fn add_folder(&mut self, place: &Place) -> &mut Planned {
        self.whole_folders.push(place.shown(self.configured.base()));
        let root = self.add(place, true);
        root.is_reported = true;
        root
    }

    fn add(&mut self, place: &Place, is_ordered: bool) -> &mut Planned {
        let count = self.planned.len();
        let index = *self.indices.entry(place.absolute.clone()).or_insert(count);
        if index == count {
            let layer = if is_ordered { count + 1 } else { *self.unordered.get_or_insert(count + 1) };
            let dialect = self.inputs.settings.dialect.or(self.configured.config.dialect);
            self.planned.push(Planned {
                place: place.clone(),
                dialect,
                layer,
                origin: None,
                is_reported: false,
                named: BTreeSet::new(),
            });
        }
        #[expect(clippy::indexing_slicing, reason = "`indices` holds only indices of `planned`")]
        &mut self.planned[index]
    }

    pub fn finish(self) -> Result<Selection, Failure> {
        let (dsh_home, user_cards) = (self.configured.dsh_home(), user_cards());
        let is_in_dsh_home = |place: &Place| {
            place.absolute.parent().is_some_and(|above| {
                name(above) == ".dsh" || dsh_home.as_ref().is_some_and(|home| home.absolute == above)
            })
        };
        let mut selection = Selection { whole_folders: self.whole_folders, ..Selection::default() };
        for Planned { place, dialect: chosen, layer, origin, is_reported, mut named } in self.planned {
            let dialect = chosen.unwrap_or_else(|| dialect_by_place(place.name(), is_in_dsh_home(&place)));
            let mut files = list(&place.absolute, dialect.plugin())?;
            files.iter_mut().for_each(|file| file.is_reported = named.remove(&file.name) || is_reported);
            let mut root = Root::new(place.shown(self.configured.base()), dialect, layer);
            root.is_shared_with_other_plugins = is_in_dsh_home(&place) && dialect.plugin().home == Home::RolesDir;
            root.is_dialect_assumed = chosen.is_none();
            let is_users = user_cards.as_ref().is_some_and(|cards| cards.absolute == place.absolute);
            root.origin = if is_users { Origin::user() } else { origin.unwrap_or(root.origin) };
            selection.warnings.extend(named.iter().map(|name| {
                let source = Arc::new(Source::new(place.join(name).shown(self.configured.base()), ""));
                let help = "a role is a plain `.md` file, outside dot folders and `node_modules`";
                host_skips_file::CODE.says(format!("no {dialect} host reads this file")).help(help).in_file(&source)
            }));
            selection.roots.push((root, files));
            selection.folders.push(place);
        }
        Ok(selection)
    }
}
