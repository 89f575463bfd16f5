//! Claude Code and Codex agents to zeta roles, never wider than their sources.

mod agent;
mod allow;
mod change;
mod claude;
mod codex;
mod denial;
mod destination;
mod hidden;
mod hooks;
mod ids;
mod limits;
mod models;
pub mod report;
mod role;
mod tool_lists;
mod verify;

pub use change::NoRole;
use change::{Changes, Kind};
pub use destination::{Destination, Target};
pub use models::ModelMapping;
pub use role::Role;

use crate::base::parallel;
use crate::base::source::Source;
use crate::base::text::quoted;
use crate::compile::root::{Read, RoleFile, Root};
use crate::role::setup::Setup;

/// What became of one source file.
pub struct Imported {
    pub source: String,
    pub role: Result<Role, NoRole>,
    changes: Changes,
}

/// One result for each file, in their order, which also settles who keeps an id that several want.
pub fn import(sources: &Root, read: Read<'_>, mappings: &[ModelMapping], setup: &Setup) -> Vec<Imported> {
    let mut imported = parallel::map(&sources.files, |file| {
        let mut changes = Changes::default();
        let role = convert(sources, file, read, mappings, &mut changes);
        Imported { source: sources.path_of(file), role, changes }
    });
    settle_ids(&mut imported);
    let refusals = verify::refusals(&roles(&imported), setup);
    for (file, refusal) in imported.iter_mut().filter(|file| file.role.is_ok()).zip(refusals) {
        if let Some(refusal) = refusal {
            file.role = Err(refusal);
        }
    }
    imported
}

fn convert(
    sources: &Root,
    file: &RoleFile,
    read: Read<'_>,
    mappings: &[ModelMapping],
    changes: &mut Changes,
) -> Result<Role, NoRole> {
    if file.is_readme() {
        return Err(NoRole::Skipped("it is a README"));
    }
    if file.base_name() == "SKILL.md" {
        return Err(NoRole::Skipped("it is a skill"));
    }
    let source = sources.read(file, read).map_err(|fault| NoRole::fault(&Source::default(), &fault))?;
    let is_toml = file.name.to_ascii_lowercase().ends_with(".toml");
    let agent = if is_toml { codex::read(&source, changes) } else { claude::read(source, changes) }?;
    agent.limits.check_size()?;
    Ok(Role::new(agent, file.base_name(), mappings, changes))
}

fn roles(imported: &[Imported]) -> Vec<&Role> {
    imported.iter().filter_map(|file| file.role.as_ref().ok()).collect()
}

fn settle_ids(imported: &mut [Imported]) {
    let assigned = ids::assign(&roles(imported).iter().map(|role| role.id.as_str()).collect::<Vec<_>>());
    let converted = imported.iter_mut().filter_map(|file| Some((file.role.as_mut().ok()?, &mut file.changes)));
    for ((role, changes), (id, clash)) in converted.zip(assigned) {
        let why = match (clash, &role.name) {
            (Some(clash), _) => format!("since {} {clash}", quoted(&role.id)),
            (None, Some(name)) if *name == id => continue,
            (None, Some(name)) => format!("for the name {}", quoted(name)),
            (None, None) => "from the file's name".to_owned(),
        };
        changes.note(Kind::Id, format!("the id is {}, {why}", quoted(&id)));
        role.id = id;
    }
}
