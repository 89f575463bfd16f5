//! The presets in the form of dsh 0.2: one npm package, whose patch declares them all.

use std::sync::Arc;

use serde_json::json;

use super::CLAIM_FILE;
use super::preset::{Emitted, MASK_FILE, MASK_PLUGIN};
use crate::base::diagnostic::Diagnostic;
use crate::base::parallel;
use crate::base::text::pretty_json;
use crate::host::preset::{DECLARATION, PATCH_FILE};
use crate::output::files::Output;
use crate::output::files::{OutputKind, Owner};
use crate::syntax::quote;

const PACKAGE: &str = "dsh-rolec-presets";

pub fn files(presets: Vec<Emitted<'_>>) -> Vec<Output<'_>> {
    let owner = || Owner { kind: OutputKind::Presets, parent: None, source: String::new() };
    let parts = presets.iter().map(Emitted::owner).collect();
    let presets = Arc::new(presets);
    let claimed = presets.clone();
    vec![
        Output::new(MASK_FILE.to_owned(), owner(), || Ok(MASK_PLUGIN.into())),
        Output::new(CLAIM_FILE.to_owned(), owner(), move || {
            Ok(pretty_json(&claimed.iter().map(Emitted::claim).collect::<Result<Vec<_>, _>>()?))
        }),
        Output {
            parts,
            ..Output::new(PATCH_FILE.to_owned(), owner(), move || patch(&presets).map(String::into_bytes))
        },
        package_file(PACKAGE, "Agent presets that rolec compiled from role files", owner()),
    ]
}

/// The `package.json` that makes a folder a dsh bundle.
pub fn package_file<'a>(name: &str, description: &str, owner: Owner) -> Output<'a> {
    let package = json!({
        "name": name,
        "version": "1.0.0",
        "description": description,
        "private": true,
        "type": "module",
        "dsh": {"bundle": {"patch": format!("./{PATCH_FILE}")}},
    });
    Output::new("package.json".to_owned(), owner, move || Ok(pretty_json(&package)))
}

/// An `insert` for each preset, so that each is rendered by itself.
fn patch(presets: &[Emitted<'_>]) -> Result<String, Diagnostic> {
    let items = parallel::map(presets, |preset| {
        let (id, config) = (format!("preset-{}", preset.id), preset.declaration(PACKAGE)?);
        Ok(quote::document(&json!([{"insert": [{"id": id, "name": DECLARATION, "config": config}]}])))
    });
    if items.is_empty() { Ok("[]\n".to_owned()) } else { items.into_iter().collect() }
}
