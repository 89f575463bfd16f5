//! `rolec roles list`.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::{Location, Pack};
use crate::base::failure::Failure;
use crate::base::text::counted;
use crate::cli::{Format, Outcome, Verdict};
use crate::output::render::report;
use crate::output::render::roster::{self, Listed};
use crate::project::FileResult;
use crate::project::Scope;
use crate::project::upkeep::Badge;
use crate::resolve::roster::Status;
use crate::workspace::role_folder;
use crate::workspace::terminal;

pub fn run(format: Format, pack: &Pack, at: &Location) -> Outcome {
    let mut workspace = at.open()?;
    let analysis = workspace.analyse(Scope::All);
    let package = role_folder::read_package(pack.from.as_deref(), &analysis.setup)?;
    let badges = workspace.native_roots().map(|(index, _, place)| {
        Ok((index, role_folder::read(&place.absolute, pack.from.is_some())?.badges(&package)))
    });
    let badges: HashMap<_, BTreeMap<_, _>> = badges.collect::<Result<_, Failure>>()?;
    let badge = |file: &FileResult| match badges.get(&file.root_index) {
        _ if !file.plugin().has_shipped_roles || file.status == Status::Disables => None,
        Some(badges) => badges.get(file.name()).copied(),
        None => Some(Badge::Shipped),
    };
    let mut files: Vec<_> = analysis
        .files()
        .filter(|file| matches!(file.status, Status::Serves | Status::Disables | Status::Refused))
        .collect();
    files.sort_by_key(|file| (file.dialect(), file.status == Status::Disables, file.name()));
    let roles: Vec<_> = files.iter().map(|file| Listed::of(file, badge(file))).collect();
    let errors = || {
        analysis
            .general
            .iter()
            .chain(files.iter().flat_map(|file| &file.diagnostics))
            .filter(|diagnostic| diagnostic.is_error())
    };
    let printing = match format {
        Format::Json => terminal::print_json(&json!({"version": crate::output::manifest::VERSION, "roles": roles})),
        Format::Text => {
            let (count, dialects) = (counted(roles.len(), "role"), report::dialect_names(&workspace.dialects()));
            terminal::print(&format!(
                "{}\n{count}, read as {dialects}. `reach` is by delegating, and `?` by a tool that `[tool-classes]` should describe.\n",
                roster::list(&roles)
            ))
        }
    };
    terminal::tell(&report::diagnostics(errors(), true));
    Verdict::findings_if(errors().next().is_some()).after(printing)
}
