//! What stock dsh mounts: presets alone, or with the plugin that delegates to them.

mod bundle;
mod directory;
mod mask;
pub mod plugin;
mod preset;

use std::collections::HashMap;

pub use preset::relative_references;
use preset::{Emitted, MASK_FILE};

use crate::base::failure::Failure;
use crate::base::text::quoted;
use crate::host::preset::ROWS_FILE;
use crate::output::files::Output;
use crate::output::manifest::Target;
use crate::project::Project;
use crate::role::setup::{Delivery, Setup};

const CLAIM_FILE: &str = "rolec.json";
const DETAILS_FILE: &str = "preset.yml";
/// The names in a preset's folder that rolec writes anew.
pub const OWN_FILES: [&str; 4] = [ROWS_FILE, DETAILS_FILE, CLAIM_FILE, MASK_FILE];

/// A file beside the parent preset, which must move with it.
#[derive(Debug)]
pub struct Asset {
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

/// Refuses what no preset can stand for, and has roles resolved as presets will carry them.
pub fn prepare(project: &mut Project, delivery: Delivery) -> Result<(), Failure> {
    let setup = project.setup();
    if setup.preset.is_none() {
        let help = "pipe `dsh --profile web --dump-config` into `--preset -`; \
                    the embedded `standard` serves for analysis only";
        return Err(Failure::with_help("`--emit` needs a real parent preset", help));
    }
    if delivery == Delivery::Presets && setup.stand_in_parent().is_some() {
        return Err(Failure::with_help("this profile has no presets for a user to pick from", "use `--emit plugin`"));
    }
    let reported = || project.files().filter(|(.., file)| file.is_reported).map(|(_, root, _)| root);
    // The plugin serves zeta's roster, and a team may keep another host's files beside that.
    let leaves_cards_out =
        delivery == Delivery::Plugin && reported().any(|root| root.dialect.plugin().enforces_tools && !root.is_shipped);
    if let Some(root) = reported().find(|root| !root.dialect.plugin().enforces_tools && !leaves_cards_out) {
        let message = format!("{} is read as {}, where a role has no preset", quoted(&root.path), root.dialect);
        return Err(Failure::with_help(message, "make zeta roles of the cards with `rolec import`"));
    }
    for parent in &setup.parents {
        if parent.rows.iter().any(preset::is_mask_row) {
            let message = format!("the parent {} is an emitted preset, and has a mask already", quoted(&parent.id));
            return Err(Failure::with_help(message, "use the preset that it was made from"));
        }
        if let Some(path) = relative_references(parent).first().filter(|_| !setup.host.directory_presets) {
            let message = format!(
                "the parent {} names {} relative to itself, which a bundle cannot keep",
                quoted(&parent.id),
                quoted(path)
            );
            return Err(Failure::with_help(message, "name it by an absolute path, or by its package"));
        }
    }
    project.change_setup(|setup| setup.delivery = delivery);
    if delivery == Delivery::Plugin { plugin::prepare(project) } else { Ok(()) }
}

pub fn presets<'a>(targets: &[Target<'a>], assets: &'a [Asset], setup: &'a Setup) -> Result<Vec<Output<'a>>, Failure> {
    let presets: Vec<_> = targets.iter().copied().map(Emitted::new).collect();
    let mut by_id: HashMap<&str, &Emitted<'_>> = HashMap::new();
    for preset in &presets {
        if let Some(other) = by_id.insert(&preset.id, preset) {
            let message =
                format!("{} and {} would both have the id {}", other.label(), preset.label(), quoted(&preset.id));
            return Err(Failure::with_help(message, "rename a role or a parent"));
        }
    }
    Ok(if setup.host.directory_presets {
        presets.into_iter().flat_map(|preset| directory::files(preset, assets)).collect()
    } else {
        bundle::files(presets)
    })
}
