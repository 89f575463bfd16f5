//! The flags that say what to compile, and against what.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::base::dialect::Dialect;
use crate::host::Platform;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Inputs {
    /// Role folders, role files or projects [default: the current project]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Read your own role folders, as the host would
    #[arg(long, help_heading = "Roles")]
    pub home: bool,
    /// Add the eight shipped roles to the output
    #[arg(long, help_heading = "Roles")]
    pub shipped: bool,
    #[command(flatten)]
    pub settings: Settings,
}

/// Each of these beats `rolec.toml`.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Settings {
    /// The plugin that reads the folders [default: by each folder's name]
    #[arg(long, help_heading = "Host", hide_possible_values = true, value_name = "zeta|agent-plugins")]
    pub dialect: Option<Dialect>,
    /// A preset folder, a patch or a `dsh --dump-config`; `-` is stdin
    #[arg(long, value_name = "FILE", help_heading = "Host")]
    pub preset: Option<PathBuf>,
    /// A preset in that file to lower roles against; repeatable [default: the dump's default, else standard]
    #[arg(long = "parent", value_name = "ID", help_heading = "Host")]
    pub parents: Vec<String>,
    /// dsh-0.2, dsh-0.1, dsh-0.2.2 (only read, never run) or a host file [default: dsh-0.2]
    #[arg(long, help_heading = "Host")]
    pub host: Option<String>,
    /// Keep only the preset rows that run on this platform [default: the rows of every platform]
    #[arg(long, help_heading = "Host")]
    pub platform: Option<Platform>,
    /// The settings file [default: the nearest rolec.toml]
    #[arg(long, value_name = "FILE", help_heading = "Host")]
    pub config: Option<PathBuf>,
    /// A pipe can be read only once, so clones of these settings share what it held.
    #[arg(skip)]
    pub piped_preset: Arc<OnceLock<Vec<u8>>>,
    /// What messages call the piped preset, if it did not come from stdin.
    #[arg(skip)]
    pub pipe_name: Option<&'static str>,
}

impl Settings {
    /// Makes a dump that rolec took itself the preset, as if it had been piped in.
    pub fn use_dump(&mut self, dump: Vec<u8>) {
        self.preset = Some(PathBuf::from("-"));
        self.piped_preset = Arc::new(OnceLock::from(dump));
        self.pipe_name = Some("<dsh --dump-config>");
    }
}
