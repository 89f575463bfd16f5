//! Other hosts' agents to zeta roles that keep their restrictions: one format's reader, and zeta's writer.

pub mod allow;
pub mod change;
mod destination;
mod ids;
mod models;
mod read;
mod role;
mod verify;

use std::sync::Arc;

pub use change::NoRole;
use change::{ChangeKind, Changes};
pub use destination::{Destination, Target};
pub use models::ModelMapping;
pub use role::ImportedRole;

use crate::base::names::RoleId;
use crate::base::parallel;
use crate::base::source::Source;
use crate::base::text::quoted;
use crate::formats;
use crate::role::root::{ReadFile, RoleFile};
use crate::role::setup::Setup;

/// What became of one source file.
pub struct Imported {
    pub source: String,
    pub role: Result<ImportedRole, NoRole>,
    pub changes: Changes,
}

/// One result for each file, in their order, which also decides who keeps an id that several want.
pub fn import(sources: &[RoleFile], read: ReadFile, mappings: &[ModelMapping], setup: &Arc<Setup>) -> Vec<Imported> {
    let mut imported = parallel::map(sources, |file| {
        let mut changes = Changes::default();
        let role = convert(file, read, mappings, setup, &mut changes);
        Imported { source: file.name.clone(), role, changes }
    });
    assign_ids(&mut imported);
    let refusals = verify::refusals(&roles(&imported), setup);
    for (file, refusal) in imported.iter_mut().filter(|file| file.role.is_ok()).zip(refusals) {
        if let Some(refusal) = refusal {
            file.role = Err(refusal);
        }
    }
    imported
}

fn convert(
    file: &RoleFile,
    read: ReadFile,
    mappings: &[ModelMapping],
    setup: &Setup,
    changes: &mut Changes,
) -> Result<ImportedRole, NoRole> {
    if file.is_readme() {
        return Err(NoRole::Skipped("it is a README"));
    }
    let bytes = file.bytes(read).map_err(|fault| NoRole::fault(&Source::default(), &fault))?;
    let format = formats::for_import(&file.name).unwrap_or(formats::IMPORT_DEFAULT);
    let agent = read::read(format, file, Source::decode(&file.name, &bytes), setup, changes)?;
    ImportedRole::new(agent, file.base_name(), mappings, &setup.host, changes)
}

fn roles(imported: &[Imported]) -> Vec<&ImportedRole> {
    imported.iter().filter_map(|file| file.role.as_ref().ok()).collect()
}

fn assign_ids(imported: &mut [Imported]) {
    let assigned = ids::assign(&roles(imported).iter().map(|role| role.id().as_str()).collect::<Vec<_>>());
    let converted = imported.iter_mut().filter_map(|file| Some((file.role.as_mut().ok()?, &mut file.changes)));
    for ((role, changes), (id, clash)) in converted.zip(assigned) {
        let why = match (clash, &role.name) {
            (Some(clash), _) => format!("since {} {clash}", quoted(role.id())),
            (None, Some(name)) if *name == id => continue,
            (None, Some(name)) => format!("for the name {}", quoted(name)),
            (None, None) => "from the file's name".to_owned(),
        };
        changes.note(ChangeKind::Id, format!("the id is {}, {why}", quoted(&id)));
        role.spec.id = RoleId::new(id);
    }
}
