//! The library's entry point: roles in memory to manifests, with no file system.

use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::source::Source;
use crate::formats::NATIVE;
use crate::host::preset::{DEFAULT_PARENT, PresetFile, TextOrigin};
use crate::output::manifest::{Manifest, ManifestBuilder, Target};
use crate::project::{Analysis, Project, Scope, parse_config};
use crate::role::call::Call;
use crate::role::config;
use crate::role::root::{RoleFile, Root};
use crate::role::setup::Setup;

/// What to compile. It reads no file, so an editor or a page can call it with what it holds.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    config: Option<Source>,
    preset: Option<Source>,
    roots: Vec<(Root, Vec<RoleFile>)>,
    call: Call,
}

/// The manifests and diagnostics of one [`Compiler::compile`].
#[derive(Debug)]
pub struct Compiled {
    builder: ManifestBuilder,
    analysis: Analysis,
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
        let files = files.into_iter().map(|(name, bytes)| RoleFile::new(name, bytes.into())).collect();
        self.roots.push((Root::new(path, dialect, self.roots.len() + 1), files));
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
    pub fn compile(self) -> Result<Compiled, Diagnostic> {
        let config = self.config.map(parse_config).transpose()?.unwrap_or_default();
        let unread =
            [("roots", !config.roots.is_empty()), ("preset", config.preset.is_some() && self.preset.is_none())];
        if let Some((key, _)) = unread.into_iter().find(|(_, is_set)| *is_set) {
            return Err(config
                .fault(&[key], format!("the library reads no files, so it cannot follow `{key}`"))
                .help("pass their bytes to the `Compiler`"));
        }
        let id = config.parents.first().map_or(DEFAULT_PARENT, String::as_str);
        let preset = self.preset.map(|source| PresetFile::parse(source, id, TextOrigin::Library)).transpose()?;
        let setup = Setup::new(&config, None, preset)?;
        let mut project = Project::in_memory(Setup { call: self.call, ..setup });
        for (root, files) in std::iter::once(Root::shipped(NATIVE.dialect, false)).chain(self.roots) {
            project.add_root(root, files);
        }
        let analysis = project.analyse(Scope::Reported);
        Ok(Compiled { builder: ManifestBuilder::new(&Target::all(&analysis)), analysis })
    }
}

impl Compiled {
    /// One for each role and parent, sorted by role. A role with an error has none.
    pub fn manifests(&self) -> impl Iterator<Item = Manifest<'_>> {
        // Only reading a file again can fail, and these files are in memory.
        Target::all(&self.analysis).into_iter().filter_map(|target| self.builder.build(target).ok())
    }

    /// Every diagnostic, those in manifests too.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.analysis.diagnostics()
    }
}
