//! `--watch`. It watches folders and not files, so an editor that saves by rename is still seen.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify_debouncer_full::notify::RecursiveMode;
use notify_debouncer_full::{DebounceEventResult, new_debouncer};

use super::{Outcome, Verdict};
use crate::base::failure::Failure;
use crate::role::root::Content;
use crate::workspace::paths::Place;
use crate::workspace::terminal;
use crate::workspace::{Inputs, Workspace, discovery, nearest_config};

const SETTLING_TIME: Duration = Duration::from_millis(100);

/// Runs `act` at once and after each change, until it breaks. `survey` finds what to watch, and `host_files` are watched too.
pub fn run(
    inputs: &Inputs,
    host_files: &[PathBuf],
    survey: impl Fn() -> Result<Workspace, Failure>,
    act: impl Fn() -> Result<ControlFlow<()>, Failure>,
) -> Outcome {
    if inputs.settings.preset.as_deref() == Some(Path::new("-")) {
        return Err(Failure::with_help("`--watch` cannot read stdin a second time", "give `--preset` a file"));
    }
    let (sender, changes) = std::sync::mpsc::channel();
    let mut watcher = new_debouncer(SETTLING_TIME, None, sender).map_err(Failure::to("watch", Path::new(".")))?;
    let mut watched = Watched::before_settings(inputs)?;
    loop {
        // A root that was replaced whole needs a new watch. It is set before reading, so no save is missed.
        watched = match survey() {
            Ok(workspace) => Watched::of(&workspace),
            Err(_) => Watched { is_stale: true, ..watched },
        };
        // A root or a preset may yet appear anywhere in a project. Some of its folders may not be ours to read.
        for folder in watched.projects.iter().flat_map(|project| discovery::searched_folders(project)) {
            let _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
        }
        let folders = watched
            .files
            .iter()
            .chain(host_files)
            .chain(&watched.roots)
            .filter_map(|path| path.parent())
            .collect::<BTreeSet<_>>();
        let wanted = folders.into_iter().map(|folder| (folder, RecursiveMode::NonRecursive));
        for (folder, mode) in wanted.chain(watched.roots.iter().map(|root| (root.as_path(), RecursiveMode::Recursive)))
        {
            if folder.is_dir() {
                watcher.watch(folder, mode).map_err(Failure::to("watch", folder))?;
            }
        }
        match act() {
            Ok(ControlFlow::Break(())) => return Ok(Verdict::Fine),
            Ok(ControlFlow::Continue(())) => {}
            Err(failure) => super::report(&failure),
        }
        terminal::tell("Watching for changes. Ctrl-C stops.\n");
        changes.iter().find(|events| watched.is_touched_by(events, host_files));
        changes.try_iter().for_each(drop);
    }
}

struct Watched {
    roots: Vec<PathBuf>,
    projects: Vec<PathBuf>,
    files: Vec<PathBuf>,
    /// The settings cannot be read, so they may name files that are not listed here.
    is_stale: bool,
}

impl Watched {
    /// What to watch until the settings can first be read.
    fn before_settings(inputs: &Inputs) -> Result<Self, Failure> {
        let places = inputs.paths.iter().map(|path| Place::existing(path)).collect::<Result<Vec<_>, _>>()?;
        let start = places.into_iter().next().map_or_else(|| Place::new(Path::new(".")), Ok)?;
        let named = [&inputs.settings.config, &inputs.settings.preset]
            .into_iter()
            .flatten()
            .filter_map(|path| Place::new(path).ok());
        let config = nearest_config(&start);
        let projects = config.iter().filter_map(|file| file.parent()).map(Path::to_owned).collect();
        Ok(Self {
            roots: Vec::new(),
            projects,
            files: named.map(|place| place.absolute).chain(config).collect(),
            is_stale: true,
        })
    }

    fn of(workspace: &Workspace) -> Self {
        let configured = &workspace.configured;
        let config = configured.file.clone().unwrap_or_else(|| configured.folder.join(crate::role::config::FILE_NAME));
        let rows = configured.preset.as_ref().map(|preset| preset.join(crate::host::preset::ROWS_FILE));
        let files = [Some(config), configured.preset.clone(), rows, configured.host.clone()];
        let named: Vec<_> = files.into_iter().flatten().map(|place| place.absolute).collect();
        let linked_roles = workspace.project.files().filter_map(|(.., file)| match &file.content {
            Content::OnDisk(path) if file.is_symlink => Some(path),
            _ => None,
        });
        // A save through a link shows only where the link leads.
        let links = named.iter().filter(|file| file.is_symlink()).chain(linked_roles);
        let targets: Vec<_> = links.filter_map(|link| link.canonicalize().ok()).collect();
        Self {
            roots: workspace.folders.iter().map(|place| place.absolute.clone()).collect(),
            projects: workspace.searched.iter().map(|place| place.absolute.clone()).collect(),
            files: [named, targets].concat(),
            is_stale: false,
        }
    }

    /// Reading is an event too, and so is a log of this very command.
    fn is_touched_by(&self, events: &DebounceEventResult, host_files: &[PathBuf]) -> bool {
        let matters = |path: &PathBuf| {
            // dsh writes beside its settings whenever it runs, and `act` runs it.
            let is_beside_host_file = host_files.iter().any(|file| file.parent() == path.parent());
            if is_beside_host_file && !self.files.contains(path) && !self.roots.contains(path) {
                return host_files.contains(path);
            }
            let may_be_role =
                path.extension().is_none() || path.is_dir() || path.to_string_lossy().to_lowercase().contains(".md");
            self.files.contains(path)
                // It decides which folders are searched for roles.
                || path.ends_with(".gitignore")
                || path.is_dir()
                || self.is_stale
                    && path.extension().is_some_and(|end| ["yml", "yaml", "json"].iter().any(|it| end == *it))
                || may_be_role
                    && (self.roots.iter().any(|root| path.starts_with(root)) || discovery::may_be_in_root(path))
        };
        let Ok(events) = events else { return true };
        events.iter().any(|event| event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters))
    }
}
