//! The form of dsh 0.1: a folder for each preset, which holds all that it needs.

use super::preset::{Emitted, MASK_FILE, MASK_PLUGIN};
use super::{Asset, CLAIM_FILE, DETAILS_FILE};
use crate::base::diagnostic::Diagnostic;
use crate::base::text::pretty_json;
use crate::host::preset::ROWS_FILE;
use crate::output::files::Output;
use crate::syntax::quote;

pub fn files<'a>(preset: Emitted<'a>, assets: &'a [Asset]) -> Vec<Output<'a>> {
    let owner = preset.owner();
    let path = |name: &str| format!("{}/{name}", preset.id);
    let file = |name, render: fn(&Emitted<'_>) -> Result<Vec<u8>, Diagnostic>| {
        let preset = preset.clone();
        Output::new(path(name), owner.clone(), move || render(&preset))
    };
    let copy = |asset: &'a Asset| Output {
        is_executable: asset.is_executable,
        ..Output::new(path(&asset.name), owner.clone(), || Ok(asset.bytes.clone()))
    };
    let mut files: Vec<_> = assets.iter().map(copy).collect();
    files.extend(preset.is_masked().then(|| file(MASK_FILE, |_| Ok(MASK_PLUGIN.into()))));
    files.push(file(CLAIM_FILE, |preset| Ok(pretty_json(&preset.claim()?))));
    files.push(file(DETAILS_FILE, |preset| Ok(quote::document(&preset.details().into()).into())));
    // Last, so that dsh never finds rows without what they import.
    files.push(file(ROWS_FILE, |preset| Ok(quote::document(&preset.rows(".")?).into())));
    files
}
