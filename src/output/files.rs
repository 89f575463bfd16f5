//! The files that `compile --out` makes, as values. `workspace::out_dir` writes them.

use percent_encoding::utf8_percent_encode;
use serde::{Deserialize, Serialize};

use super::manifest::{ManifestBuilder, Target};
use crate::base::diagnostic::Diagnostic;
use crate::base::text::{NOT_IN_NAME, pretty_json};

/// A file to write. It is rendered when its turn comes, so that memory stays flat.
pub struct Output<'a> {
    /// Below the folder, with `/`.
    pub name: String,
    pub owner: Owner,
    /// The roles in a file that holds several.
    pub parts: Vec<Owner>,
    pub is_executable: bool,
    pub render: Box<dyn Fn() -> Result<Vec<u8>, Diagnostic> + Sync + 'a>,
}

impl<'a> Output<'a> {
    pub fn new(name: String, owner: Owner, render: impl Fn() -> Result<Vec<u8>, Diagnostic> + Sync + 'a) -> Self {
        Self { name, owner, parts: Vec::new(), is_executable: false, render: Box::new(render) }
    }
}

/// What a file was made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner {
    pub kind: OutputKind,
    /// Null for a manifest that was compiled without a preset, and for a bundle.
    pub parent: Option<String>,
    /// The role's file, as a manifest gives it. Empty for a bundle.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum OutputKind {
    /// One JSON manifest for each role and parent
    Manifests,
    /// Presets that a user picks in dsh
    Presets,
    /// A dsh 0.2 bundle: the presets, the role tool and the slash commands
    Plugin,
}

impl Owner {
    pub fn folder(&self) -> &str {
        self.source.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

pub fn manifest_file<'a>(target: Target<'a>, builder: &'a ManifestBuilder) -> Output<'a> {
    let parent = target.setup.named_parent(target.parent_index);
    let encoded = |text| utf8_percent_encode(text, NOT_IN_NAME).to_string();
    let name =
        std::iter::once(target.file.name().as_str()).chain(parent).map(encoded).collect::<Vec<_>>().join("@") + ".json";
    // A leading dot would hide the file, and could take the ledger's name.
    let name = name.strip_prefix('.').map_or_else(|| name.clone(), |rest| format!("%2E{rest}"));
    let owner =
        Owner { kind: OutputKind::Manifests, parent: parent.map(str::to_owned), source: target.file.path().to_owned() };
    Output::new(name, owner, move || builder.build(target).map(|manifest| pretty_json(&manifest)))
}
