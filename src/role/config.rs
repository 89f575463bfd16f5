//! `rolec.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::de::DeValue;

use super::levels::Levels;
use super::policy::Policy;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::dialect::Dialect;
use crate::base::source::{Source, Span};
use crate::base::text::{nearest, printable, quoted};
use crate::host::{Ability, BackgroundMode, Caller, Host, Listing, Model, Platform, Plugin, Route};
use crate::syntax::declaration::{ToolPattern, tool_pattern};
use crate::syntax::{keys, stray_character};

pub const FILE_NAME: &str = "rolec.toml";

/// A project's settings. Paths are relative to the file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Config {
    /// Role folders. In zeta a later one wins.
    pub roots: Vec<RootSetting>,
    pub dialect: Option<Dialect>,
    /// `dsh-0.2`, `dsh-0.1`, `dsh-0.2.2` (only read, never run) or a host file.
    pub host: Option<String>,
    /// A preset folder, a patch or a dump.
    pub preset: Option<String>,
    /// The presets that roles are started from. Left out, the host's default one.
    pub parents: Vec<String>,
    pub platform: Option<Platform>,
    /// For `--home`, in place of `$DSH_HOME`.
    pub dsh_home: Option<String>,
    /// For `--home`, in place of `$DSH_HOME/agents`.
    pub roles_dir: Option<String>,
    /// False makes `roles seed` write nothing.
    pub seed_roles_dir: Option<bool>,
    pub scan_project_layouts: Option<bool>,
    pub default_route: Option<String>,
    pub tool_name: Option<String>,
    pub commands: Option<bool>,
    pub command_prefix: Option<String>,
    pub max_depth: Option<u32>,
    pub background_mode: Option<BackgroundMode>,
    pub enable_run_in_background: Option<bool>,
    pub allowed_routes: Option<Vec<RouteName>>,
    /// Tools registered outside any preset, such as an MCP server's.
    pub host_tools: Vec<String>,
    /// What the tools that the host's data lacks can do. An empty list says that a tool is harmless.
    pub tool_classes: BTreeMap<String, Vec<Ability>>,
    /// Frontmatter keys that are yours, and limit nothing.
    pub own_keys: BTreeSet<String>,
    /// The delegating agent. It is unknown when left out.
    pub caller: Option<CallerSetting>,
    /// Aliases.
    pub routes: BTreeMap<String, Route>,
    /// Added to the host's built-in models.
    pub models: Vec<ModelSetting>,
    /// Added to the tool table.
    pub plugins: BTreeMap<String, Plugin>,
    pub lint: Levels,
    pub policy: Policy,
    #[serde(skip)]
    source: Arc<Source>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a root is a path, or a table with `path` and `dialect`")]
pub enum RootSetting {
    Path(String),
    WithDialect { path: String, dialect: Dialect },
}

impl RootSetting {
    pub fn path(&self) -> &str {
        match self {
            Self::Path(path) | Self::WithDialect { path, .. } => path,
        }
    }

    pub fn dialect(&self) -> Option<Dialect> {
        if let Self::WithDialect { dialect, .. } = self { Some(*dialect) } else { None }
    }
}

/// `provider/model`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct RouteName(Route);

impl TryFrom<String> for RouteName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Route::parse(name.trim()).map(Self).ok_or_else(|| format!("{} is not `provider/model`", quoted(&name)))
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CallerSetting {
    route: RouteName,
    effort: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ModelSetting {
    provider: String,
    model: String,
    /// Left out, the model has no levels.
    #[serde(default)]
    efforts: Vec<String>,
    default_effort: Option<String>,
}

impl Config {
    pub fn parse(source: Source) -> Result<Self, Diagnostic> {
        let source = Arc::new(source);
        let config =
            Self { source: source.clone(), ..read_toml(&source).map_err(|fault| with_table_help(fault, &source))? };
        if config.allowed_routes.as_ref().is_some_and(Vec::is_empty) {
            let fault =
                config.fault(&["allowed-routes"], "`allowed-routes` is empty, which a host reads as no restriction");
            return Err(fault.help("list the routes, or remove the key"));
        }
        let mut defaults = config
            .models
            .iter()
            .enumerate()
            .filter_map(|(index, model)| Some((index, model, model.default_effort.as_ref()?)));
        if let Some((index, model, effort)) = defaults.find(|(_, model, effort)| !model.efforts.contains(effort)) {
            let message =
                format!("the default effort {} is not among the `efforts` of {}", quoted(effort), quoted(&model.model));
            return Err(config.fault(&["models", &index.to_string(), "default-effort"], message));
        }
        if let Some(key) = config.own_keys.iter().find(|key| keys::restriction_key(key).is_some()) {
            let fault = config.fault(
                &["own-keys", key],
                format!("{} reads as a restriction, so it cannot be your own key", quoted(key)),
            );
            return Err(
                fault.help("rename the key in your roles, or put `# rolec: ignore[ignored-restriction]` on its line")
            );
        }
        Ok(config)
    }

    /// An error at a place in the file. Each step of `path` is a table's key, or an array's text or index.
    pub fn fault(&self, path: &[&str], message: impl Into<String>) -> Diagnostic {
        let root = toml::de::DeTable::parse(&self.source.text).map(|table| DeValue::Table(table.into_inner()));
        let span = root.ok().and_then(|root| span_of(&root, path));
        codes::INVALID_CONFIG.says(message).within(span).in_file(&self.source)
    }

    /// `[tool-classes]` can only add to the host's data, since a lower class for `bash` would defeat every policy.
    pub fn classify_tools(&self, host: &mut Host) -> Result<(), Diagnostic> {
        for (tool, abilities) in &self.tool_classes {
            let refuse = |problem: &str, help: &str| {
                Err(self.fault(&["tool-classes", tool], format!("{} {problem}", quoted(tool))).help(help))
            };
            if host.is_classified(tool) {
                return refuse("has its classes in the host's data", "remove this line");
            }
            if !matches!(tool_pattern(tool), ToolPattern::Plain | ToolPattern::Mcp { .. }) {
                return refuse("is a pattern", "name each tool in full");
            }
            host.classify(tool, abilities);
        }
        Ok(())
    }

    pub fn configure(&self, host: &mut Host) {
        fn assign<T: Clone>(target: &mut T, setting: Option<&T>) {
            setting.into_iter().for_each(|value| target.clone_from(value));
        }
        host.platform = self.platform.or(host.platform);
        host.default_route = self.default_route.clone().or(host.default_route.take());
        assign(&mut host.tool_name, self.tool_name.as_ref());
        assign(&mut host.commands, self.commands.as_ref());
        assign(&mut host.command_prefix, self.command_prefix.as_ref());
        assign(&mut host.max_depth, self.max_depth.as_ref());
        assign(&mut host.background_mode, self.background_mode.as_ref());
        assign(&mut host.enable_run_in_background, self.enable_run_in_background.as_ref());
        assign(&mut host.scan_project_layouts, self.scan_project_layouts.as_ref());
        if let Some(routes) = &self.allowed_routes {
            host.allowed_routes = routes.iter().map(|name| name.0.clone()).collect();
        }
        self.host_tools.iter().for_each(|tool| host.add_host_tool(tool, false));
        host.routes.extend(self.routes.clone());
        self.models().for_each(|model| host.describe(model));
    }

    /// Adds only the models that the host can neither confirm nor rule out.
    pub fn fill_gaps(&self, mut host: Host) -> Host {
        let is_gap = |model: &Model| matches!(host.listing(&model.route()), Listing::Unverifiable);
        let gaps: Vec<_> = self.models().filter(is_gap).collect();
        gaps.into_iter().for_each(|model| host.describe(model));
        host
    }

    fn models(&self) -> impl Iterator<Item = Model> {
        let model = |ModelSetting { provider, model, efforts, default_effort }| Model {
            provider,
            model,
            efforts,
            default_effort,
            overridden: None,
        };
        self.models.iter().cloned().map(model)
    }

    pub fn caller(&self) -> Option<Caller> {
        let CallerSetting { route: RouteName(Route { provider, model }), effort } = self.caller.clone()?;
        Some(Caller { provider, model, effort })
    }
}

fn span_of(value: &DeValue<'_>, path: &[&str]) -> Option<Span> {
    let (step, rest) = path.split_first()?;
    let (span, inner) = match value {
        DeValue::Table(table) => table.get_key_value(*step).map(|(key, inner)| (key.span(), inner))?,
        DeValue::Array(items) => {
            let by_text = items.iter().find(|item| item.get_ref().as_str() == Some(step));
            by_text.or_else(|| items.get(step.parse::<usize>().ok()?)).map(|item| (item.span(), item))?
        }
        _ => return None,
    };
    span_of(inner.get_ref(), rest).or(Some(span))
}

/// A line added at the end of the file falls into the last `[table]`.
fn with_table_help(fault: Diagnostic, source: &Source) -> Diagnostic {
    let Some(line) = fault.span.as_ref().map(|span| source.line_at(span.start)) else { return fault };
    let key = source.slice(&line).split('=').next().unwrap_or_default().trim();
    let is_in_table = source.slice(&(0..line.start)).lines().any(|above| above.starts_with('['));
    let is_top_level = || schemars::schema_for!(Config).pointer(&format!("/properties/{key}")).is_some();
    if is_in_table && is_top_level() {
        return fault.help(format!("move {} above the first `[table]`", quoted(key)));
    }
    fault
}

fn read_toml<T: serde::de::DeserializeOwned>(source: &Arc<Source>) -> Result<T, Diagnostic> {
    if let Some(fault) = source.encoding_fault() {
        return Err(fault.in_file(source));
    }
    toml::from_str(&source.text)
        .map_err(|error| stray_character::explain(rejected(error.message(), error.span()), source).in_file(source))
}

/// serde says "unknown field `x`, expected one of `a`, `b`", which holds all that a suggestion needs.
pub fn rejected(message: &str, span: Option<Span>) -> Diagnostic {
    let Some((unknown, expected)) = message.split_once(", expected ").filter(|_| message.starts_with("unknown "))
    else {
        return codes::INVALID_CONFIG.says(printable(message.trim())).within(span);
    };
    let word = unknown.split('`').nth(1).unwrap_or_default();
    let kind = if unknown.starts_with("unknown field") { "key" } else { "value" };
    codes::INVALID_CONFIG
        .says(format!("unknown {kind} {}", quoted(word)))
        .within(span)
        .help(format!("expected {expected}"))
        .suggest(nearest(word, expected.split('`').skip(1).step_by(2)))
}
