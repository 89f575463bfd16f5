//! A dsh profile, and the bundle that `rolec install` keeps in it.

mod dsh;
mod sources;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

pub use dsh::Dsh;
pub use sources::Sources;

use super::files;
use super::writer::{Expected, LockedFolder};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::STORED_FILE_BYTES;
use crate::base::source::Source;
use crate::base::text::{pretty_json, quoted};
use crate::host::preset::{DEFAULT_PARENT, PATCH_FILE, PLUGIN_PACKAGE, PLUGIN_ROW, PresetFile, TextOrigin};
use crate::output::emit::plugin::ROSTER_FILE;
use crate::output::files::Output;

/// The bundle's folder in the profile. All that is in it is rolec's.
const BUNDLE_FOLDER: &str = ".rolec-roles";
const SOURCES_FILE: &str = "sources.json";
const PACKAGE_FILE: &str = "package.json";

pub struct Profile {
    pub dsh: Dsh,
    folder: PathBuf,
    bundle: PathBuf,
}

/// What an install did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Installed {
    Linked,
    Updated,
    /// The plugin's code changed too, and a running dsh keeps the old code.
    Upgraded,
    Unchanged,
}

/// Where the profile's `package.json` takes rolec's package from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Absent,
    Here,
    /// The bundle of the profile that this one was copied or moved from.
    Copied,
}

impl Profile {
    pub fn new(dsh: Dsh) -> Self {
        let folder = dsh.home.join("profiles").join(&dsh.profile);
        Self { bundle: folder.join(BUNDLE_FOLDER), folder, dsh }
    }

    /// The files that a user changes a dump through.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        vec![self.folder.join(PATCH_FILE), self.folder.join(PACKAGE_FILE), self.dsh.home.join(PATCH_FILE)]
    }

    pub fn has_install(&self) -> bool {
        self.bundle.join(ROSTER_FILE).exists()
    }

    /// Held from before the dump is taken and the roles are read, so that the last run to finish has the newest of both.
    pub fn lock(&self) -> Result<LockedFolder, Failure> {
        if !self.exists() {
            // dsh creates a profile of its own on first use, and refuses any other name.
            self.dsh.dump()?;
        }
        LockedFolder::lock(&self.folder)
    }

    pub fn installed_sources(&self) -> Result<Option<Sources>, Failure> {
        let path = self.bundle.join(SOURCES_FILE);
        let bytes = files::read_if_present(&path, STORED_FILE_BYTES)?;
        let damaged = |error| {
            let message = format!("{} is damaged: {error}", quoted_path(&path));
            Failure::with_help(message, "run `rolec install --remove`, and then install again")
        };
        bytes.map(|bytes| serde_json::from_slice(&bytes).map_err(damaged)).transpose()
    }

    /// `dump` is the profile's, from before this call. On a failure the profile serves what it did before.
    pub fn install(&self, outputs: &[Output<'_>], sources: &Sources, dump: &PresetFile) -> Result<Installed, Failure> {
        let mut contents = vec![(SOURCES_FILE, pretty_json(sources))];
        for output in outputs {
            contents.push((&output.name, (output.render)()?));
        }
        if dump.disables_rolec_row() {
            return Err(self.switched_off());
        }
        let (link, has_install, is_running) = (self.link_state()?, self.has_install(), dump.has_rolec_row());
        if link == Link::Here && has_install && is_running {
            return self.write(&contents);
        }
        // After an interrupted run dsh can have the package and not load it, and only a new `add` mends that.
        if link != Link::Absent && !is_running {
            self.unlink()?;
        }
        if has_install {
            self.link()?;
            self.write(&contents)?;
        } else {
            // The first failure is the one to report.
            self.write(&contents).and_then(|_| self.link()).inspect_err(|_| _ = self.remove())?;
        }
        Ok(Installed::Linked)
    }

    /// Says whether there was anything to remove.
    pub fn remove(&self) -> Result<bool, Failure> {
        let (is_linked, has_folder) = (self.link_state()? != Link::Absent, self.bundle.exists());
        if is_linked {
            self.unlink()?;
        }
        if has_folder {
            fs::remove_dir_all(&self.bundle).map_err(Failure::to("remove", &self.bundle))?;
        }
        Ok(is_linked || has_folder)
    }

    pub fn exists(&self) -> bool {
        self.folder.join(PACKAGE_FILE).exists()
    }

    /// A link, since pnpm would keep the first copy of a `file:` package for ever.
    fn link(&self) -> Result<(), Failure> {
        let mut package = OsString::from("link:");
        package.push(&self.bundle);
        self.dsh.plugin("add", &package)?;
        if runs_roles(&self.dsh.dump()?)? { Ok(()) } else { Err(self.switched_off()) }
    }

    fn unlink(&self) -> Result<(), Failure> {
        self.dsh.plugin("remove", PLUGIN_PACKAGE.as_ref())?;
        // pnpm can leave the link behind.
        let _ = fs::remove_file(self.folder.join("node_modules").join(PLUGIN_PACKAGE));
        Ok(())
    }

    fn switched_off(&self) -> Failure {
        Failure::with_help(
            format!("the profile {} does not run the row `{PLUGIN_ROW}`", quoted(&self.dsh.profile)),
            format!("remove what disables that row from {}", quoted_path(&self.folder.join(PATCH_FILE))),
        )
    }

    /// Fails if the profile has the package from anywhere else, since that is not rolec's to replace.
    fn link_state(&self) -> Result<Link, Failure> {
        let path = self.folder.join(PACKAGE_FILE);
        let bytes = files::read(&path, STORED_FILE_BYTES)?;
        let package: serde_json::Value = serde_json::from_slice(&bytes).map_err(Failure::to("read", &path))?;
        let Some(origin) = package.pointer(&format!("/dependencies/{PLUGIN_PACKAGE}")) else { return Ok(Link::Absent) };
        let origin = origin.as_str().unwrap_or_default();
        let target = origin.strip_prefix("link:").map(|target| self.folder.join(target));
        if let Some(target) = target.filter(|target| target.ends_with(BUNDLE_FOLDER)) {
            let real = |folder: &Path| folder.canonicalize().ok();
            return Ok(if target.parent().and_then(real) == real(&self.folder) { Link::Here } else { Link::Copied });
        }
        Err(Failure::with_help(
            format!(
                "the profile has `{PLUGIN_PACKAGE}` from {}, which `rolec install` did not put there",
                quoted(origin)
            ),
            format!("remove it with `dsh plugin --profile {} remove {PLUGIN_PACKAGE}`", self.dsh.profile),
        ))
    }

    /// Each file is replaced whole, in order. Only the roster decides what a role gets.
    fn write(&self, contents: &[(&str, Vec<u8>)]) -> Result<Installed, Failure> {
        let mut builder = fs::DirBuilder::new();
        // The presets copy their parent's rows, which can hold keys.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.bundle).map_err(Failure::to("create", &self.bundle))?;
        let folder = LockedFolder::lock(&self.bundle)?;
        let mut changed = Vec::new();
        for (name, bytes) in contents {
            if fs::read(folder.path_of(name)).ok().as_ref() != Some(bytes) {
                folder.write(name, Expected::Anything, bytes)?;
                changed.push(*name);
            }
        }
        Ok(match changed.as_slice() {
            [] | [SOURCES_FILE] => Installed::Unchanged,
            [ROSTER_FILE] | [SOURCES_FILE, ROSTER_FILE] => Installed::Updated,
            _ => Installed::Upgraded,
        })
    }
}

/// Whether a dump has the enabled row of rolec's plugin.
pub fn runs_roles(dump: &[u8]) -> Result<bool, Failure> {
    Ok(PresetFile::parse(Source::decode("the dump", dump), DEFAULT_PARENT, TextOrigin::Other)?.has_rolec_row())
}
