//! All that a host knows, as data: its tools, its models and the role plugin's settings.

mod abilities;
mod catalog;
mod mcp;
mod pi_ai;
pub mod preset;
mod tool_table;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use abilities::{Abilities, Ability};
pub use catalog::{Caller, EFFORT_LEVELS, Listing, Model, Route, not_an_effort_level};
pub use mcp::McpServers;
pub use tool_table::{MODEL_LIST_TOOL, Need, Plugin, RUN_CODE};

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::text::{quoted, quoted_list};

/// The shell tools. Each platform has one of them.
pub const SHELLS: [&str; 2] = ["bash", "pwsh"];

pub const DEFAULT_HOST: &str = "dsh-0.2";

/// Its data was read from source, and never checked by running it.
const UNTESTED_HOST: &str = "dsh-0.2.2";

/// The hosts that rolec has data for.
const BUILT_IN: [(&str, &str); 3] = [
    (DEFAULT_HOST, include_str!("../../spec/hosts/dsh-0.2.json")),
    ("dsh-0.1", include_str!("../../spec/hosts/dsh-0.1.json")),
    (UNTESTED_HOST, include_str!("../../spec/hosts/dsh-0.2.2.json")),
];

/// What a host knows. A key that is left out has its default.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Host {
    pub name: String,
    /// The version of dsh that it describes.
    pub release: Option<String>,
    /// It was read from that version's source, and never checked by running it.
    pub only_read: bool,
    /// The tool table, by row name.
    pub plugins: BTreeMap<String, Plugin>,
    /// Rows that are known to register no tool.
    pub infrastructure: BTreeSet<String>,
    /// Tools registered outside any preset, besides the role tool.
    pub host_tools: BTreeSet<String>,
    /// Host tools that only some installations have.
    pub optional_host_tools: BTreeSet<String>,
    /// Tools that only other releases have. A policy can name them, and no row offers them.
    pub other_release_tools: BTreeSet<String>,
    /// The tools that their rows would register, and what the host lacks for that.
    #[serde(skip)]
    pub withheld_tools: BTreeMap<String, Need>,
    /// Absent without a dump.
    #[serde(skip)]
    pub mcp_servers: Option<McpServers>,
    /// The host tools that start another agent.
    pub delegation_tools: BTreeSet<String>,
    /// Which tools give each ability. `shell` is for any that runs code, and implies `read`, `write` and `web`.
    pub abilities: BTreeMap<Ability, BTreeSet<String>>,
    /// The tools that are known to give no ability. One that is neither here nor in `abilities` may give any.
    pub harmless_tools: BTreeSet<String>,
    /// It keeps each preset in a folder, rather than declaring it in a patch.
    pub directory_presets: bool,
    pub persona_key: String,
    /// Persona keys that other releases of this host read.
    pub other_persona_keys: Vec<String>,
    /// The names that a persona template may use.
    pub variables: Vec<String>,
    /// How deep the host lets `subagent` nest, unless a row sets its own `maxDepth`. Left out, no limit is known.
    pub subagent_depth: Option<u32>,
    pub platform: Option<Platform>,
    pub models: Vec<Model>,
    /// Providers whose models cannot be listed.
    pub open_providers: BTreeSet<String>,
    /// Providers that list their models only once the user has signed in, and may then list more.
    pub sign_in_providers: BTreeSet<String>,
    /// Providers that a dump or a patch has switched off or left out.
    #[serde(skip)]
    pub absent_providers: BTreeSet<String>,
    /// The version of the pi-ai library that supplies the models of its `llm-pi-ai` row.
    pub pi_ai_version: Option<String>,
    /// There is no provider besides those of `models` and `openProviders`.
    pub catalog_is_whole: bool,
    /// Active when it is not empty.
    pub allowed_routes: Vec<Route>,
    pub taken_commands: BTreeSet<String>,
    pub routes: BTreeMap<String, Route>,
    pub default_route: Option<String>,
    pub tool_name: String,
    pub max_depth: u32,
    pub commands: bool,
    pub command_prefix: String,
    pub background_mode: BackgroundMode,
    pub enable_run_in_background: bool,
    pub scan_project_layouts: bool,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            name: "custom".to_owned(),
            release: None,
            only_read: false,
            plugins: BTreeMap::new(),
            infrastructure: BTreeSet::new(),
            host_tools: BTreeSet::new(),
            optional_host_tools: BTreeSet::new(),
            other_release_tools: BTreeSet::new(),
            withheld_tools: BTreeMap::new(),
            mcp_servers: None,
            delegation_tools: BTreeSet::new(),
            abilities: BTreeMap::new(),
            harmless_tools: BTreeSet::new(),
            directory_presets: false,
            persona_key: "prefix".to_owned(),
            other_persona_keys: Vec::new(),
            variables: Vec::new(),
            subagent_depth: None,
            platform: None,
            models: Vec::new(),
            open_providers: BTreeSet::new(),
            sign_in_providers: BTreeSet::new(),
            absent_providers: BTreeSet::new(),
            pi_ai_version: None,
            catalog_is_whole: true,
            allowed_routes: Vec::new(),
            taken_commands: BTreeSet::new(),
            routes: BTreeMap::new(),
            default_route: None,
            tool_name: "delegate".to_owned(),
            max_depth: 2,
            commands: true,
            command_prefix: String::new(),
            background_mode: BackgroundMode::Continuable,
            enable_run_in_background: true,
            scan_project_layouts: true,
        }
    }
}

impl Host {
    /// The data of the default host, parsed on first use.
    pub fn default_data() -> &'static Self {
        static DATA: LazyLock<Host> = LazyLock::new(|| Host::built_in(DEFAULT_HOST).unwrap_or_default());
        &DATA
    }

    pub fn built_in(name: &str) -> Option<Self> {
        let (_, data) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        serde_json::from_str(data).ok()
    }

    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The rows of its `standard` preset, as JSON.
    fn standard_preset(&self) -> &'static str {
        match self.name.as_str() {
            UNTESTED_HOST => include_str!("../../spec/hosts/standard-0.2.2.json"),
            _ => include_str!("../../spec/hosts/standard.json"),
        }
    }

    pub fn unknown(name: &str) -> Diagnostic {
        let help = format!("the hosts are {}, or a host file", quoted_list(Self::built_in_names()));
        codes::INVALID_CONFIG.says(format!("there is no host {}", quoted(name))).help(help)
    }

    pub fn persona_keys(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.persona_key).chain(&self.other_persona_keys).map(String::as_str)
    }

    /// The plugin's own setting is an empty string when there is none.
    pub fn default_route(&self) -> Option<&str> {
        self.default_route.as_deref().map(str::trim).filter(|name| !name.is_empty())
    }
}

/// A value of Node's `process.platform`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Platform {
    Linux,
    Darwin,
    Win32,
}

impl Platform {
    pub(crate) fn of_this_machine() -> Option<Self> {
        match std::env::consts::OS {
            "linux" => Some(Self::Linux),
            "macos" => Some(Self::Darwin),
            "windows" => Some(Self::Win32),
            _ => None,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Darwin => "darwin",
            Self::Win32 => "win32",
        }
    }
}

/// What a background call of zeta's tool returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BackgroundMode {
    /// A child that can be messaged again.
    Continuable,
    /// A job.
    OneShot,
}
