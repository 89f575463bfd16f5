//! A zeta role folder on disk, for upkeep.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files;
use super::ledger::read_versioned;
use super::listing::list;
use super::writer::{Expected, LockedFolder, Original};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::ROLE_BYTES;
use crate::base::parallel;
use crate::base::text::pretty_json;
use crate::formats::{FileKind, NATIVE};
use crate::project::upkeep::{self, File, Files, Folder, LEDGER_VERSION, SeedLedger};
use crate::resolve::roster::Status;
use crate::role::root::{Content, Root, shipped_files};
use crate::role::setup::Setup;

const LEDGER: &str = ".rolec-seeded.json";
const PLUGIN_LEDGER: &str = ".seeded.json";

impl<'a> From<&'a File> for Original<'a> {
    fn from(file: &'a File) -> Self {
        Self { bytes: &file.bytes, kind: file.kind }
    }
}

/// The files that a host looks at. One that cannot be read counts as a broken role, which nothing overwrites.
pub fn read_files(folder: &Path, root: &Root) -> Result<Files, Failure> {
    let mut listed = list(folder, NATIVE)?;
    listed.retain(|file| !file.name.contains('/') && file.name.to_ascii_lowercase().ends_with(".md"));
    let read = parallel::map(&listed, |file| {
        let bytes = if let Content::OnDisk(path) = &file.content { files::read(path, ROLE_BYTES).ok() } else { None };
        (file.name.clone(), File::in_root(root, &file.name, bytes.unwrap_or_default()))
    });
    Ok(read.into_iter().collect())
}

/// The shipped roles, or a team's own pack, each of whose files must be a role in the root that it goes to.
pub fn read_package(from: Option<&Path>, root: &Root, setup: &Arc<Setup>) -> Result<Files, Failure> {
    let Some(folder) = from else {
        return Ok(shipped_files().map(|(name, bytes)| (name.to_owned(), File::new(name, bytes.to_vec()))).collect());
    };
    let mut package = read_files(folder, root)?;
    package.retain(|_, file| !matches!(file.kind, FileKind::NotARole(_)));
    if package.is_empty() {
        return Err(Failure::new(format!("found no roles in {}", quoted_path(folder))));
    }
    let analysis = upkeep::check(&package, root, setup);
    let Some(faulty) = analysis.reported().find(|file| matches!(file.status, Status::Refused | Status::NotARole))
    else {
        return Ok(package);
    };
    let help =
        match (faulty.kind(), analysis.diagnostics().chain(&faulty.diagnostics).max_by_key(|found| found.severity)) {
            (FileKind::OtherPlugin(_), _) => {
                "in this role folder it would look like another plugin's file; add `id` and `when`".to_owned()
            }
            (_, Some(found)) => format!("{}: {}", found.code(), found.message),
            (_, None) => "a pack holds nothing but roles and stubs".to_owned(),
        };
    Err(Failure::with_help(format!("{} has errors", quoted_path(&folder.join(&faulty.file().name))), help))
}

pub fn read(path: &Path, root: &Root, has_pack: bool) -> Result<Folder, Failure> {
    let ledger = |name| read_versioned(&path.join(name), LEDGER_VERSION).map(Option::unwrap_or_default);
    let mut folder = Folder {
        files: read_files(path, root)?,
        ledger: ledger(LEDGER)?,
        plugin_ledger: ledger(PLUGIN_LEDGER)?,
        has_pack,
    };
    folder.recover_interrupted_writes();
    Ok(folder)
}

/// Fails if [`store`] would refuse a file, so that a command changes all of its files or none.
pub fn confirm_storable(folder: &LockedFolder, before: &Folder, after: &Folder) -> Result<(), Failure> {
    let respelled = respellings(before, after);
    before.files.iter().try_for_each(|(name, file)| match after.files.get(name) {
        Some(new) if new == file => Ok(()),
        None if !respelled.contains_key(name) => folder.confirm_removable(name, file.into()),
        _ => folder.confirm_replaceable(name, file.into()),
    })
}

/// The new name of each file whose name changes only in case.
///
/// Where case does not count, writing the new spelling and removing the old one would leave no file.
fn respellings<'a>(before: &'a Folder, after: &'a Folder) -> BTreeMap<&'a String, &'a String> {
    let added = after.files.keys().filter(|name| !before.files.contains_key(*name));
    let mut added: BTreeMap<_, _> = added.map(|name| (name.to_ascii_lowercase(), name)).collect();
    let removed = before.files.keys().filter(|name| !after.files.contains_key(*name));
    removed.filter_map(|old| Some((old, added.remove(&old.to_ascii_lowercase())?))).collect()
}

/// Makes the folder on disk what `after` is, and returns a verb and a path for each change.
///
/// The ledger announces each rename and write first, so that a killed run loses no ownership. Writes come
/// before removals, so that a killed run never brings back a lower role.
pub fn store(folder: &LockedFolder, before: &Folder, after: &Folder) -> Result<Vec<(&'static str, PathBuf)>, Failure> {
    let write_ledger = |ledger: &SeedLedger| folder.write(LEDGER, Expected::Anything, &pretty_json(ledger));
    let announce = |now: &Folder, next: &Folder| match now.ledger.announcing(&next.ledger) {
        announced if announced.pending.is_empty() => Ok(false),
        announced => write_ledger(&announced).map(|()| true),
    };
    let (respelled, mut renamed) = (respellings(before, after), before.clone());
    respelled.iter().for_each(|(old, new)| renamed.rename(old, new));
    let mut has_announced = announce(before, &renamed)?;
    for (old, file) in &before.files {
        respelled.get(old).map_or(Ok(()), |new| folder.respell(old, new, file.into()))?;
    }
    has_announced |= announce(&renamed, after)?;
    let mut changes = Vec::new();
    for (name, file) in after.files.iter().filter(|(name, file)| before.files.get(*name) != Some(file)) {
        let old = renamed.files.get(name);
        folder.write(name, old.map(Original::from).into(), &file.bytes)?;
        changes.push((if old.is_some() { "replaced" } else { "wrote" }, folder.path_of(name)));
    }
    for (name, file) in renamed.files.iter().filter(|(name, _)| !after.files.contains_key(*name)) {
        folder.remove(name, file.into())?;
        changes.push(("removed", folder.path_of(name)));
    }
    let finished = SeedLedger { pending: BTreeMap::new(), ..after.ledger.clone() };
    if has_announced || finished != before.ledger {
        write_ledger(&finished)?;
    }
    Ok(changes)
}
