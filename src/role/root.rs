//! The compiler's input: role files, and the folders that they are in.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::origin::Origin;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::dialect::Dialect;
use crate::base::limits::ROLE_BYTES;

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/roles");

/// How the path of each shipped role starts, in reports and in manifests.
const SHIPPED_PREFIX: &str = "<shipped>/";

/// Reads a file on the core's behalf.
pub type ReadFile = fn(&Path) -> Result<Vec<u8>, Diagnostic>;

/// A folder that a host reads roles from.
#[derive(Clone, Debug)]
pub struct Root {
    /// As it is shown.
    pub path: String,
    pub dialect: Dialect,
    /// The folder's name chose the dialect, rather than the user.
    pub is_dialect_assumed: bool,
    /// It is one of dsh's own folders, which other plugins read too.
    pub is_shared_with_other_plugins: bool,
    pub is_shipped: bool,
    /// A root overrides those of lower layers, in a dialect that has overrides. Roots that nobody put in order share one.
    pub layer: usize,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct RoleFile {
    /// Its path below the root, with `/`.
    pub name: String,
    pub content: Content,
    pub is_symlink: bool,
    /// The user asked about it. Otherwise it is read only for what it does to the others.
    pub is_reported: bool,
}

#[derive(Clone, Debug)]
pub enum Content {
    Bytes(Cow<'static, [u8]>),
    OnDisk(PathBuf),
    /// With the reason.
    Unreadable(String),
}

impl Root {
    pub fn new(path: impl Into<String>, dialect: Dialect, layer: usize) -> Self {
        let path = path.into();
        let origin = Origin::of(&path);
        Self {
            path,
            dialect,
            is_dialect_assumed: false,
            is_shared_with_other_plugins: false,
            is_shipped: false,
            layer,
            origin,
        }
    }

    /// The roles that come with the plugin of this dialect.
    pub fn shipped(dialect: Dialect, is_reported: bool) -> (Self, Vec<RoleFile>) {
        let files = shipped_files().map(|(name, bytes)| RoleFile { is_reported, ..RoleFile::new(name, bytes) });
        (Self { is_shipped: true, ..Self::new(SHIPPED_PREFIX, dialect, 0) }, files.collect())
    }

    pub fn path_of(&self, file: &RoleFile) -> String {
        let path = match self.path.as_str() {
            "" | "." => file.name.clone(),
            root => [root.trim_end_matches('/'), "/", &file.name].concat(),
        };
        // A user's folder may have that name too, and a stored manifest has only the path to go by.
        if !self.is_shipped && is_shipped_path(&path) { format!("./{path}") } else { path }
    }
}

impl RoleFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { name: name.into(), content: Content::Bytes(bytes.into()), is_symlink: false, is_reported: true }
    }

    pub fn bytes(&self, read: ReadFile) -> Result<Cow<'_, [u8]>, Diagnostic> {
        let bytes = match &self.content {
            Content::Bytes(bytes) => Cow::Borrowed(&**bytes),
            Content::OnDisk(path) => read(path)?.into(),
            Content::Unreadable(reason) => return Err(codes::UNREADABLE_FILE.says(reason)),
        };
        if bytes.len() as u64 > ROLE_BYTES {
            return Err(codes::LIMIT_EXCEEDED.says(format!("a role file may have at most {} MiB", ROLE_BYTES >> 20)));
        }
        Ok(bytes)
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

pub fn is_shipped_path(path: &str) -> bool {
    path.starts_with(SHIPPED_PREFIX)
}

pub fn shipped_files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    SHIPPED.files().filter_map(|file| Some((file.path().to_str()?, file.contents())))
}
