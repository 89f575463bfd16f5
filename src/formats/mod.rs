//! The file formats. Each reads a file into a [`RoleSpec`], and only this folder knows how they differ.

pub mod cards;
mod offer;
pub mod other_plugins;
mod plugin;
mod reading;
pub mod scan;
pub mod tool_schema;
pub mod zeta;

pub use offer::{Offer, OfferedCommand, OfferedRole, SkippedCommand};
pub use plugin::{Home, Naming, RolePlugin, dialect_by_place};
pub use reading::{AgentKeys, FileKind, Input, Reading, Skip, SkipKind};

use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::role::spec::RoleSpec;
use crate::syntax::Document;

/// Declares each module, and lists its `FORMAT`.
macro_rules! formats {
    ($($module:ident,)*) => {
        $(pub mod $module;)*
        const IMPORTED: &[&dyn Format] = &[$($module::FORMAT),*];
    };
}

// The formats that `import` reads.
formats! {
    claude,
    codex,
}

/// The plugin whose roles rolec ships, imports to and keeps.
pub const NATIVE: &RolePlugin = zeta::PLUGIN;

/// A way of writing a role down.
pub trait Format: Sync {
    /// The top-level keys that [`Format::read`] reads. The scan finds restrictions, so they need no listing.
    fn fields(&self) -> &'static [&'static str];

    /// Further keys of the format, which rolec does not carry over and which take no tool away.
    fn other_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// The keys that may stand under one of those keys, at any depth.
    fn nested_keys(&self, _key: &str) -> NestedKeys {
        NestedKeys::NONE
    }

    /// The key that lists a role's tools.
    fn tool_list_key(&self) -> &'static str {
        "tools"
    }

    /// The files that `import` reads with this format.
    fn imports(&self) -> Option<ImportedFiles> {
        None
    }

    /// The file's keys and body, with the faults of its syntax. The default is Markdown under YAML frontmatter.
    fn parse(&self, source: &Source) -> (Document, Vec<Diagnostic>) {
        Document::parse(source)
    }

    /// What the file is, and the role in it. `faults` holds those of its syntax, and takes those of its fields.
    fn read(&self, input: &Input<'_>, faults: &mut Vec<Diagnostic>) -> Reading;

    /// A role as a file, in a format that rolec can write. `source` is the file that the role was read from.
    fn write(&self, _role: &RoleSpec, _source: &Source) -> Option<String> {
        None
    }
}

/// Which keys are known inside a value.
#[derive(Clone, Copy)]
pub enum NestedKeys {
    Only(&'static [&'static str]),
    /// The names of MCP servers, each with settings of its own.
    McpServers,
    /// Only a restriction counts here.
    Any,
}

impl NestedKeys {
    pub const NONE: Self = Self::Only(&[]);
}

/// The agent files of another host.
pub struct ImportedFiles {
    pub host: &'static str,
    /// How their names end, in lower case.
    pub suffix: &'static str,
}

/// Every kind of file that `import` reads.
pub fn imported_files() -> impl Iterator<Item = ImportedFiles> {
    IMPORTED.iter().filter_map(|format| format.imports())
}

/// The format that `import` reads a file of this name with: the one with the longest suffix that fits.
pub fn for_import(file_name: &str) -> Option<&'static dyn Format> {
    let name = file_name.to_ascii_lowercase();
    let suffixes = IMPORTED.iter().filter_map(|format| Some((*format, format.imports()?.suffix)));
    let (format, _) = suffixes.filter(|(_, suffix)| name.ends_with(suffix)).max_by_key(|(_, suffix)| suffix.len())?;
    Some(format)
}

/// The format of a file that the user named, and whose name no format takes.
pub const IMPORT_DEFAULT: &dyn Format = claude::FORMAT;
