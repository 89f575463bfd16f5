//! `rolec roles list`.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::{Location, Pack};
use crate::base::dialect::Dialect;
use crate::base::failure::Failure;
use crate::base::text::counted;
use crate::cli::{Format, Outcome, Verdict};
use crate::compile::judged::{Judged, Status};
use crate::output::render::report;
use crate::output::render::roster::{self, Listed};
use crate::routing::Call;
use crate::workspace::role_folder;
use crate::workspace::terminal;
use crate::zeta::upkeep::Badge;

pub fn run(format: Format, pack: &Pack, at: &Location) -> Outcome {
    let workspace = at.open()?;
    let compilation = workspace.compile(&Call::default(), false);
    let package = role_folder::read_package(pack.from.as_deref())?;
    let badges = workspace.folders_of(Dialect::Zeta).map(|(index, _, place)| {
        Ok((index, role_folder::read(&place.absolute, pack.from.is_some())?.badges(&package)))
    });
    let badges: HashMap<_, BTreeMap<_, _>> = badges.collect::<Result<_, Failure>>()?;
    let badge = |file: &Judged| match badges.get(&file.place.0) {
        _ if file.dialect != Dialect::Zeta || file.status == Status::Disables => None,
        Some(badges) => badges.get(&file.name).copied(),
        None => Some(Badge::Shipped),
    };
    let mut files: Vec<_> = compilation
        .files
        .iter()
        .filter(|file| matches!(file.status, Status::Serves | Status::Disables | Status::Refused))
        .collect();
    files.sort_by_key(|file| (file.dialect, file.status == Status::Disables, &file.name));
    let roles: Vec<_> = files.iter().map(|file| Listed::of(file, badge(file), &workspace.setup)).collect();
    let errors = || {
        compilation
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
                "{}\n{count}, read as {dialects}. `reach` is by delegating.\n",
                roster::list(&roles)
            ))
        }
    };
    terminal::tell(&report::diagnostics(errors(), true));
    Verdict::findings_if(errors().next().is_some()).after(printing)
}
