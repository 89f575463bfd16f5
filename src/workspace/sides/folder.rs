//! A side that is a folder from `compile --out`.

use std::fs;
use std::path::Path;

use super::unfit;
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::STORED_FILE_BYTES;
use crate::base::parallel;
use crate::base::text::{quoted, sha256};
use crate::formats::NATIVE;
use crate::output::diff::{Side, stored};
use crate::output::files::OutputKind;
use crate::role::config;
use crate::workspace::ledger::{self, OutputLedger};
use crate::workspace::{discovery, files, listing};

/// Absent for a folder that was not compiled into. Each manifest must be as the ledger has it.
pub fn read(folder: &Path) -> Result<Option<Side>, Failure> {
    let Some(ledger) = OutputLedger::read(folder)? else {
        return if stray_manifest(folder, |_| false)?.is_none() || holds_sources(folder)? {
            Ok(None)
        } else {
            Err(no_ledger(folder))
        };
    };
    let records: Vec<_> =
        ledger.files.iter().filter(|(_, record)| record.owner.kind == OutputKind::Manifests).collect();
    if records.len() < ledger.files.len() {
        return Err(unfit(folder)("it holds presets, and only manifests can be compared"));
    }
    // Otherwise a ledger that was dropped among role files would speak for them.
    if holds_sources(folder)? {
        return Err(unfit(folder)(format!("it holds both role files and a `{}`", ledger::FILE_NAME)));
    }
    if let Some(name) = stray_manifest(folder, |name| ledger.files.contains_key(name))? {
        return Err(unfit(folder)(format!("the manifest {} is not in its ledger", quoted(&name))));
    }
    let reader = stored::Reader::default();
    let manifests = parallel::map(&records, |(name, record)| {
        let fault = |what: &str| unfit(folder)(format!("the manifest {} {what}", quoted(name)));
        let bytes =
            files::read_if_present(&folder.join(name), STORED_FILE_BYTES)?.ok_or_else(|| fault("is missing"))?;
        if !record.hashes.contains(&sha256(&bytes)) {
            return Err(fault("was edited"));
        }
        reader.read(&bytes).map_err(|error| fault(&format!("cannot be read ({error})")))
    });
    let manifests = manifests.into_iter().collect::<Result<_, _>>()?;
    stored::side(ledger.context, manifests).map(Some).map_err(unfit(folder))
}

fn no_ledger(folder: &Path) -> Failure {
    Failure::with_help(
        format!("{} has manifests but no ledger, so its policy and shipped roles cannot be known", quoted_path(folder)),
        format!("copy the hidden file `{}` along with the manifests, or compile again", ledger::FILE_NAME),
    )
}

fn holds_sources(folder: &Path) -> Result<bool, Failure> {
    Ok(folder.join(config::FILE_NAME).exists()
        || !discovery::roots(folder)?.is_empty()
        || listing::list(folder, NATIVE)?.iter().any(|file| !file.is_readme()))
}

/// The first manifest at the top of a folder that nothing accounts for.
fn stray_manifest(folder: &Path, is_recorded: impl Fn(&str) -> bool) -> Result<Option<String>, Failure> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let names = entries.map_err(Failure::to("read", folder))?.into_iter().map(|entry| entry.file_name());
    let mut names: Vec<_> = names.map(|name| name.to_string_lossy().into_owned()).collect();
    names.retain(|name| name.ends_with(".json") && !is_recorded(name));
    names.sort();
    let reader = stored::Reader::default();
    Ok(names
        .into_iter()
        .find(|name| files::read(&folder.join(name), STORED_FILE_BYTES).is_ok_and(|bytes| reader.read(&bytes).is_ok())))
}
