//! The library's entry point: roles in memory to manifests, with no file system.

use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::source::Source;
use crate::compile::root::{RoleFile, Root};
use crate::compile::{Compilation, Job};
use crate::host::preset::{DEFAULT_PARENT, PresetFile};
use crate::output::manifest::Manifest;
use crate::role::config::{self, Config};
use crate::role::setup::Setup;
use crate::routing::Call;

/// What to compile. It reads no file, so an editor or a page can call it with what it holds.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    config: Option<Source>,
    preset: Option<Source>,
    roots: Vec<Root>,
    call: Call,
}

/// The manifests and diagnostics of one [`Compiler::compile`].
#[derive(Debug)]
pub struct Compiled {
    setup: Setup,
    compilation: Compilation,
}

impl Compiler {
    /// No roles, the host `dsh-0.2`, and the embedded `standard` parent.
    pub fn new() -> Self {
        Self::default()
    }

    /// Settings, as in `rolec.toml`. It cannot have `roots`, `preset` or a host file, which are paths.
    pub fn config(self, toml: impl AsRef<[u8]>) -> Self {
        Self { config: Some(Source::decode(config::FILE_NAME, toml.as_ref())), ..self }
    }

    /// The parent presets: a row list, a patch or a dump.
    pub fn preset(self, yaml: impl AsRef<[u8]>) -> Self {
        Self { preset: Some(Source::decode("<preset>", yaml.as_ref())), ..self }
    }

    /// Adds a folder of files, each a name and its bytes. A zeta root overrides earlier ones, and the shipped roles.
    pub fn root(
        mut self,
        path: &str,
        dialect: Dialect,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Self {
        let mut files: Vec<_> = files.into_iter().map(|(name, bytes)| RoleFile::new(name, bytes.into())).collect();
        files.sort_by(|left, right| left.name.cmp(&right.name));
        self.roots.push(Root::new(path, dialect, self.roots.len() + 1, files));
        self
    }

    /// Resolves every role as a call with these overrides would.
    pub fn call(self, call: Call) -> Self {
        Self { call, ..self }
    }

    /// Compiles every role. A faulty role is not an error here: see [`Compiled::diagnostics`].
    ///
    /// # Errors
    ///
    /// When the settings or the preset cannot be used.
    pub fn compile(mut self) -> Result<Compiled, Diagnostic> {
        let config = self.config.map(Config::parse).transpose()?.unwrap_or_default();
        let unread =
            [("roots", !config.roots.is_empty()), ("preset", config.preset.is_some() && self.preset.is_none())];
        if let Some((key, _)) = unread.into_iter().find(|(_, is_set)| *is_set) {
            return Err(config
                .fault(key, format!("the library reads no files, so it cannot follow `{key}`"))
                .help("pass their bytes to the `Compiler`"));
        }
        let id = config.parents.first().map_or(DEFAULT_PARENT, String::as_str);
        let setup = Setup::new(&config, None, self.preset.map(|source| PresetFile::parse(source, id)).transpose()?)?;
        self.roots.insert(0, Root::shipped(false));
        let compilation = Job::in_memory(&setup, &self.roots, &self.call).run();
        Ok(Compiled { setup, compilation })
    }
}

impl Compiled {
    /// One for each role and parent, sorted by role. A role with an error has none.
    pub fn manifests(&self) -> impl Iterator<Item = Manifest<'_>> {
        self.compilation
            .targets(&self.setup, |file| file.is_reported)
            .into_iter()
            .filter_map(|target| target.manifest(&self.setup))
    }

    /// Every diagnostic, those in manifests too.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.compilation.diagnostics()
    }
}
