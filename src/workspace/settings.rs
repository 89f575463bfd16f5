//! Finding and reading `rolec.toml`, the host file and the preset.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::discovery::is_worktree;
use super::files;
use super::inputs::{Inputs, Settings};
use super::paths::{Place, name};
use crate::base::failure::{Failure, quoted_path};
use crate::base::limits::{PRESET_BYTES, ROLE_BYTES};
use crate::base::source::Source;
use crate::host::Host;
use crate::host::preset::{DEFAULT_PARENT, PresetFile, ROWS_FILE, TextOrigin};
use crate::project::parse_config;
use crate::role::config::{self, Config, FILE_NAME};
use crate::role::setup::Setup;

/// The path that is shown for a preset that was piped in.
pub const STDIN: &str = "<stdin>";

/// `rolec.toml` with the flags laid over it.
#[derive(Debug)]
pub struct Configured {
    pub config: Config,
    pub file: Option<Place>,
    /// The folder that the config's paths start from.
    pub folder: Place,
    pub preset: Option<Place>,
    pub host: Option<Place>,
    piped_preset: Arc<OnceLock<Vec<u8>>>,
    pipe_name: &'static str,
}

pub fn nearest_config(place: &Place) -> Option<PathBuf> {
    std::iter::successors(Some(place.absolute.as_path()), |folder| folder.parent().filter(|_| !is_worktree(folder)))
        .map(|folder| folder.join(FILE_NAME))
        .find(|file| file.symlink_metadata().is_ok())
}

pub fn disagreement(first: &Place, second: &Place) -> Failure {
    let message =
        format!("{} and {} are not under the same {FILE_NAME}", quoted_path(&first.given), quoted_path(&second.given));
    Failure::with_help(message, "run rolec once for each, or choose the settings with `--config`")
}

fn config_file(settings: &Settings, places: &[Place]) -> Result<Option<Place>, Failure> {
    if let Some(file) = &settings.config {
        return Place::new(file).map(Some);
    }
    let Some((first, others)) = places.split_first() else { return Ok(None) };
    let file = nearest_config(first);
    // Files come in runs from one folder, which needs looking at once.
    let folders = others.chunk_by(|left, right| {
        left.absolute.parent() == right.absolute.parent() && !right.absolute.is_dir() && !left.absolute.is_dir()
    });
    match folders.filter_map(<[Place]>::first).find(|other| nearest_config(other) != file) {
        Some(other) => Err(disagreement(first, other)),
        None => Ok(file.map(|file| first.up_to(&file))),
    }
}

impl Configured {
    /// The settings that govern these inputs' paths or, without any, the current folder.
    pub fn of(inputs: &Inputs) -> Result<Self, Failure> {
        let here = [PathBuf::from(".")];
        let paths = if inputs.paths.is_empty() { &here[..] } else { &inputs.paths };
        Self::load(&inputs.settings, &paths.iter().map(|path| Place::existing(path)).collect::<Result<Vec<_>, _>>()?)
    }

    pub fn load(settings: &Settings, places: &[Place]) -> Result<Self, Failure> {
        let file = config_file(settings, places)?;
        let mut config = match &file {
            Some(file) => parse_config(Source::decode(file.shown(None), &files::read(&file.given, ROLE_BYTES)?))?,
            None => Config::default(),
        };
        let folder = match &file {
            Some(file) => file.up_to(file.absolute.parent().unwrap_or(&file.absolute)),
            None => Place::new(Path::new("."))?,
        };
        let place = |flag: Option<&Path>, setting: Option<&str>| match flag {
            Some(path) => Place::new(path).map(Some),
            None => Ok(setting.map(|path| folder.join(home_expanded(path)))),
        };
        let preset = place(settings.preset.as_deref(), config.preset.as_deref())?;
        let host = place(settings.host.as_deref().map(Path::new), config.host.as_deref())?;
        config.host = settings.host.clone().or(config.host);
        let host = host.filter(|_| !Host::built_in_names().any(|name| config.host.as_deref() == Some(name)));
        config.platform = settings.platform.or(config.platform);
        if !settings.parents.is_empty() {
            config.parents.clone_from(&settings.parents);
        }
        Ok(Self {
            config,
            file,
            folder,
            preset,
            host,
            piped_preset: settings.piped_preset.clone(),
            pipe_name: settings.pipe_name.unwrap_or(STDIN),
        })
    }

    /// What shown paths are relative to.
    pub fn base(&self) -> Option<&Path> {
        self.file.as_ref().map(|_| self.folder.absolute.as_path())
    }

    /// A path that the config names.
    pub fn place(&self, path: &str) -> Place {
        self.folder.join(home_expanded(path))
    }

    pub fn dsh_home(&self) -> Option<Place> {
        let from_environment = || {
            let variable = std::env::var_os("DSH_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
            Place::new(&variable.or_else(|| Some(std::env::home_dir()?.join(".dsh")))?).ok()
        };
        self.config.dsh_home.as_deref().map(|path| self.place(path)).or_else(from_environment)
    }

    /// The folder that the zeta plugin reads.
    pub fn roles_dir(&self) -> Option<Place> {
        self.config.roles_dir.as_deref().map(|path| self.place(path)).or_else(|| Some(self.dsh_home()?.join("agents")))
    }

    /// Takes the plugin's own settings for its folder from a dump, where `rolec.toml` has none.
    pub fn follow_dump(&mut self, setup: &Setup) -> Result<(), Failure> {
        let Some(dump) = &setup.preset else { return Ok(()) };
        if self.config.roles_dir.is_none() {
            self.config.roles_dir = dump.plugin_setting("rolesDir")?.filter(|path: &String| !path.is_empty());
        }
        if self.config.seed_roles_dir.is_none() {
            self.config.seed_roles_dir = dump.plugin_setting("seedRolesDir")?;
        }
        Ok(())
    }

    pub fn setup(&self) -> Result<Setup, Failure> {
        let host = self.host.as_ref().map(|place| self.read_host(place)).transpose()?;
        let preset = self.preset.as_ref().map(|place| self.read_preset(place)).transpose()?;
        Ok(Setup::new(&self.config, host, preset)?)
    }

    fn read_host(&self, place: &Place) -> Result<Host, Failure> {
        if !place.absolute.exists() {
            return Err(Host::unknown(self.config.host.as_deref().unwrap_or_default()).into());
        }
        let source = Arc::new(Source::decode(place.shown(self.base()), &files::read(&place.given, PRESET_BYTES)?));
        Ok(serde_json::from_str(&source.text)
            .map_err(|error| config::rejected(&error.to_string(), None).in_file(&source))?)
    }

    pub(super) fn read_preset(&self, place: &Place) -> Result<PresetFile, Failure> {
        let file = if place.absolute.is_dir() { place.join(ROWS_FILE) } else { place.clone() };
        let is_stream = file.given == Path::new("-") || !file.absolute.is_file();
        let named = match file.name() {
            _ if is_stream => None,
            ROWS_FILE => file.absolute.parent().map(name),
            other => other.split('.').next(),
        };
        let id = named.or(self.config.parents.first().map(String::as_str)).unwrap_or(DEFAULT_PARENT);
        let shown = if is_stream { self.pipe_name.to_owned() } else { file.shown(self.base()) };
        let piped = self.piped_preset.get().filter(|_| is_stream).cloned();
        let bytes = piped.map_or_else(|| files::read(&file.given, PRESET_BYTES), Ok)?;
        if is_stream {
            self.piped_preset.get_or_init(|| bytes.clone());
        }
        Ok(PresetFile::parse(Source::decode(shown, &bytes), id, TextOrigin::of_file(file.name()))?)
    }
}

fn home_expanded(path: &str) -> PathBuf {
    let below = Path::new(path).strip_prefix("~").ok();
    below.and_then(|below| Some(std::env::home_dir()?.join(below))).unwrap_or_else(|| path.into())
}
