//! The two sides of `rolec diff`, each in any of its forms.

mod folder;
mod json;
mod moved;

use std::path::Path;

use super::{Inputs, Settings, Workspace};
use crate::base::failure::{Failure, quoted_path};
use crate::formats::NATIVE;
use crate::output::diff::Side;
use crate::output::render::report;
use crate::project::Scope;
use crate::resolve::roster::Status;
use crate::role::root::Root;
use crate::workspace::terminal;

/// Why a side cannot be compared.
enum Fault {
    /// Its roles have errors, which are rendered here.
    Errors(String),
    Unreadable(Failure),
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Unreadable(failure)
    }
}

struct Loaded {
    side: Side,
    /// Nothing in it says which plugin reads it.
    is_blank: bool,
    found: Option<moved::Found>,
}

/// One after the other, so that only a summary of the first is held while the second is read.
pub fn read(old: &Path, new: &Path, settings: &Settings) -> Result<(Side, Side), Failure> {
    let readers = [Some(old), Some(new), settings.preset.as_deref()].into_iter().flatten();
    if readers.filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Failure::with_help("stdin can be read only once", "give a file in place of one `-`"));
    }
    let (before, after) = (load(old, settings), load(new, settings));
    let (mut before, mut after) = match (shown(before, "old", old), shown(after, "new", new)) {
        (Ok(before), Ok(after)) => (before, after),
        (Err(failure), _) | (_, Err(failure)) => return Err(failure),
    };
    before.found.iter().zip(&after.found).try_for_each(|(old, new)| old.confirm_none_moved(new))?;
    // A side without roles is on the other's host, and a host of cards ships none.
    if before.is_blank && after.side.cannot_have_shipped_roles() {
        before.side.forget_shipped_roles();
    }
    if after.is_blank && before.side.cannot_have_shipped_roles() {
        after.side.forget_shipped_roles();
    }
    Ok((before.side, after.side))
}

fn shown(loaded: Result<Loaded, Fault>, which: &str, path: &Path) -> Result<Loaded, Failure> {
    loaded.map_err(|fault| match fault {
        Fault::Unreadable(failure) => failure,
        Fault::Errors(rendered) => {
            let side = format!("the {which} side, {},", quoted_path(path));
            terminal::tell(&format!("On {side} rolec found:\n\n{rendered}"));
            Failure::with_help(format!("{side} has errors"), "fix them, since what a broken role gets cannot be known")
        }
    })
}

fn load(path: &Path, settings: &Settings) -> Result<Loaded, Fault> {
    let is_folder = path != Path::new("-") && path.is_dir();
    let stored = if is_folder { folder::read(path)? } else { Some(json::read(path)?) };
    stored.map_or_else(|| compile(path, settings), |side| Ok(Loaded { side, is_blank: false, found: None }))
}

fn compile(path: &Path, settings: &Settings) -> Result<Loaded, Fault> {
    let inputs = Inputs { paths: vec![path.to_owned()], settings: settings.clone(), ..Inputs::default() };
    let mut workspace = Workspace::open_even_if_empty(&inputs)?;
    let dialect = settings.dialect.or(workspace.configured.config.dialect);
    // With its last role file gone, a zeta host still serves the shipped roles.
    if workspace.project.roots().is_empty() && dialect.is_none_or(|dialect| dialect.plugin().has_shipped_roles) {
        let (root, files) = Root::shipped(NATIVE.dialect, false);
        workspace.project.add_root(root, files);
    }
    let analysis = workspace.analyse(Scope::All);
    if Side::errors(&analysis).next().is_some() {
        return Err(Fault::Errors(report::diagnostics(Side::errors(&analysis), true)));
    }
    let has_roles = analysis.reported().any(|file| file.status != Status::NotARole);
    if !has_roles {
        // A path that is one folder too high must not pass for a side without roles.
        if analysis.reported().any(|file| !file.diagnostics.is_empty()) {
            terminal::tell(&report::diagnostics(analysis.diagnostics(), true));
            let message = format!("the host would load none of the files in {}", quoted_path(path));
            return Err(
                Failure::with_help(message, "name the role folder itself, or give the project a `rolec.toml`").into()
            );
        }
        terminal::tell(&format!("note: {} has no roles of its own\n", quoted_path(path)));
    }
    let (is_blank, found) = (!has_roles && dialect.is_none(), moved::Found::of(&workspace));
    Ok(Loaded { side: Side::of(&analysis).map_err(Failure::from)?, is_blank, found })
}

/// For `map_err`, on output that cannot be trusted.
fn unfit<E: std::fmt::Display>(path: &Path) -> impl FnOnce(E) -> Failure {
    move |reason| {
        let message =
            format!("cannot compare {}: {}", quoted_path(path), crate::base::text::printable(&reason.to_string()));
        Failure::with_help(message, "give a project, a role folder, or what `rolec compile` made of one, unchanged")
    }
}
