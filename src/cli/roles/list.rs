//! `rolec roles list`.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::{Location, Pack};
use crate::base::failure::Failure;
use crate::base::text::counted;
use crate::cli::{Format, Outcome, Verdict};
use crate::formats::FileKind;
use crate::output::render::report;
use crate::output::render::roster::{self, Listed};
use crate::project::FileResult;
use crate::project::Scope;
use crate::project::upkeep::{Badge, plain_root};
use crate::resolve::roster::Status;
use crate::workspace::role_folder;
use crate::workspace::terminal;

pub fn run(format: Format, pack: &Pack, at: &Location) -> Outcome {
    let mut workspace = at.open()?;
    let analysis = workspace.analyse(Scope::All);
    let package = role_folder::read_package(pack.from.as_deref(), &plain_root(), &analysis.setup)?;
    let badges = workspace.native_roots().map(|(index, root, place)| {
        Ok((index, role_folder::read(&place.absolute, root, pack.from.is_some())?.badges(&package)))
    });
    let badges: HashMap<_, BTreeMap<_, _>> = badges.collect::<Result<_, Failure>>()?;
    let badge = |file: &FileResult| match badges.get(&file.root_index) {
        _ if !file.plugin().has_shipped_roles || file.status == Status::Disables => None,
        _ if matches!(file.kind(), FileKind::OtherPlugin(_)) => None,
        Some(badges) => badges.get(file.name()).copied(),
        None => Some(Badge::Shipped),
    };
    let is_listed = |file: &FileResult| matches!(file.status, Status::Serves | Status::Disables | Status::Refused);
    let mut files: Vec<_> = analysis.files().filter(|file| is_listed(file)).collect();
    files.sort_by_key(|file| (file.dialect(), file.status == Status::Disables, file.name()));
    let roles: Vec<_> = files.iter().map(|file| Listed::of(file, badge(file))).collect();
    // The errors that `check` reports, and those of the lower roots. It leaves the shipped roles out.
    let errors = || {
        let lower = files.iter().filter(|file| !file.is_reported && !file.root.is_shipped);
        analysis.diagnostics().chain(lower.flat_map(|file| &file.diagnostics)).filter(|found| found.is_error())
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
