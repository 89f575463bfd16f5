//! The compiler's input: folders of role files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::agent_plugins::Origin;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::dialect::Dialect;
use crate::base::limits::ROLE_BYTES;
use crate::base::source::Source;

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/roles");

/// What stands for the shipped roles' folder in a path.
const SHIPPED_ROOT: &str = "<shipped>";

/// Reads a file on the core's behalf.
pub type Read<'a> = &'a (dyn Fn(&Path) -> Result<Vec<u8>, Diagnostic> + Sync);

#[derive(Clone, Debug)]
pub struct Root {
    /// As it is shown.
    pub path: String,
    pub dialect: Dialect,
    /// The folder's name chose the dialect, rather than the user.
    pub is_dialect_assumed: bool,
    /// A zeta root overrides those of lower layers. Roots that nobody put in order share one.
    pub layer: usize,
    pub origin: Origin,
    /// Sorted by name.
    pub files: Vec<RoleFile>,
}

#[derive(Clone, Debug)]
pub struct RoleFile {
    /// Its path below the root, with `/`.
    pub name: String,
    pub content: Content,
    pub is_symlink: bool,
    /// Otherwise it is loaded only for what it does to the others.
    pub is_reported: bool,
}

#[derive(Clone, Debug)]
pub enum Content {
    Bytes(Cow<'static, [u8]>),
    OnDisk(PathBuf),
    Unreadable(String),
}

impl Root {
    pub fn new(path: impl Into<String>, dialect: Dialect, layer: usize, files: Vec<RoleFile>) -> Self {
        let path = path.into();
        Self { origin: Origin::of(&path), path, dialect, is_dialect_assumed: false, layer, files }
    }

    pub fn shipped(is_reported: bool) -> Self {
        let files = shipped_files().map(|(name, bytes)| RoleFile { is_reported, ..RoleFile::new(name, bytes) });
        Self::new(SHIPPED_ROOT, Dialect::Zeta, 0, files.collect())
    }

    pub fn is_shipped(&self) -> bool {
        self.path == SHIPPED_ROOT
    }

    pub fn path_of(&self, file: &RoleFile) -> String {
        match self.path.as_str() {
            "" | "." => file.name.clone(),
            root => [root.trim_end_matches('/'), "/", &file.name].concat(),
        }
    }

    pub fn read(&self, file: &RoleFile, read: Read<'_>) -> Result<Source, Diagnostic> {
        let bytes = match &file.content {
            Content::Bytes(bytes) => Cow::Borrowed(&**bytes),
            Content::OnDisk(path) => read(path)?.into(),
            Content::Unreadable(reason) => return Err(codes::UNREADABLE_FILE.says(reason)),
        };
        if bytes.len() as u64 > ROLE_BYTES {
            return Err(codes::LIMIT_EXCEEDED.says(format!("a role file may have at most {} MiB", ROLE_BYTES >> 20)));
        }
        Ok(Source::decode(self.path_of(file), &bytes))
    }
}

impl RoleFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { name: name.into(), content: Content::Bytes(bytes.into()), is_symlink: false, is_reported: true }
    }

    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        stem(self.base_name())
    }

    pub fn is_readme(&self) -> bool {
        self.stem().eq_ignore_ascii_case("readme")
    }
}

/// A file's name without its extensions.
pub fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

pub fn is_shipped(path: &str) -> bool {
    path.strip_prefix(SHIPPED_ROOT).is_some_and(|rest| rest.starts_with('/'))
}

pub fn shipped_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    SHIPPED.files().filter_map(|file| Some((file.path().to_str()?, file.contents())))
}
