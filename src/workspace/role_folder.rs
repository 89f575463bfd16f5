//! A zeta role folder on disk, for upkeep.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files;
use super::ledger::read_versioned;
use super::listing::list;
use super::writer::{Expected, LockedFolder};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::ROLE_BYTES;
use crate::base::parallel;
use crate::base::text::pretty_json;
use crate::formats::{FileKind, NATIVE};
use crate::project::upkeep::{File, Files, Folder, LEDGER_VERSION, SeedLedger, first_refused};
use crate::role::root::{Content, shipped_files};
use crate::role::setup::Setup;

const LEDGER: &str = ".rolec-seeded.json";
const PLUGIN_LEDGER: &str = ".seeded.json";

/// The files that a host looks at. One that cannot be read counts as a broken role, which nothing overwrites.
pub fn read_files(folder: &Path) -> Result<Files, Failure> {
    let mut listed = list(folder, NATIVE)?;
    listed.retain(|file| !file.name.contains('/') && file.name.to_ascii_lowercase().ends_with(".md"));
    let read = parallel::map(&listed, |file| {
        let bytes = if let Content::OnDisk(path) = &file.content { files::read(path, ROLE_BYTES).ok() } else { None };
        (file.name.clone(), File::new(&file.name, bytes.unwrap_or_default()))
    });
    Ok(read.into_iter().collect())
}

/// The shipped roles, or a team's own pack, whose roles must pass `check` under the settings that they will meet.
pub fn read_package(from: Option<&Path>, setup: &Arc<Setup>) -> Result<Files, Failure> {
    let Some(folder) = from else {
        return Ok(shipped_files().map(|(name, bytes)| (name.to_owned(), File::new(name, bytes.to_vec()))).collect());
    };
    let mut package = read_files(folder)?;
    package.retain(|_, file| !matches!(file.kind, FileKind::NotARole(_)));
    let help = "`rolec check --dialect zeta` says what is wrong with it";
    match first_refused(&package, setup) {
        Some(name) => Err(Failure::with_help(format!("{} has errors", quoted_path(&folder.join(name))), help)),
        None if package.is_empty() => Err(Failure::new(format!("found no roles in {}", quoted_path(folder)))),
        None => Ok(package),
    }
}

pub fn read(path: &Path, has_pack: bool) -> Result<Folder, Failure> {
    let ledger = |name| read_versioned(&path.join(name), LEDGER_VERSION).map(Option::unwrap_or_default);
    let mut folder =
        Folder { files: read_files(path)?, ledger: ledger(LEDGER)?, plugin_ledger: ledger(PLUGIN_LEDGER)?, has_pack };
    folder.recover_interrupted_writes();
    Ok(folder)
}

/// Makes the folder on disk what `after` is, and returns a verb and a path for each change.
///
/// The ledger announces each write first, so that a killed run loses no ownership. Writes come
/// before removals, so that a killed run never brings back a lower role.
pub fn store(folder: &LockedFolder, before: &Folder, after: &Folder) -> Result<Vec<(&'static str, PathBuf)>, Failure> {
    let write_ledger = |ledger| folder.write(LEDGER, Expected::Anything, &pretty_json(ledger));
    let announced = before.ledger.announcing(&after.ledger);
    if !announced.pending.is_empty() {
        write_ledger(&announced)?;
    }
    let mut removed: Vec<_> = before.files.iter().filter(|(name, _)| !after.files.contains_key(*name)).collect();
    let mut changes = Vec::new();
    for (name, file) in after.files.iter().filter(|(name, file)| before.files.get(*name) != Some(file)) {
        let mut old = before.files.get(name);
        // Where case does not count, removing the old spelling afterwards would remove the new file.
        let respelled = removed.iter().position(|(other, _)| old.is_none() && other.eq_ignore_ascii_case(name));
        if let Some((spelling, same)) = respelled.map(|index| removed.remove(index)) {
            folder.rename(spelling, name)?;
            old = Some(same);
        }
        folder.write(name, old.map(|old| &old.bytes[..]).into(), &file.bytes)?;
        changes.push((if old.is_some() { "replaced" } else { "wrote" }, folder.path_of(name)));
    }
    for (name, file) in removed {
        folder.remove(name, &file.bytes)?;
        changes.push(("removed", folder.path_of(name)));
    }
    let finished = SeedLedger { pending: BTreeMap::new(), ..after.ledger.clone() };
    if finished != before.ledger {
        write_ledger(&finished)?;
    }
    Ok(changes)
}
