//! Everything besides the roles that decides a result.

use std::collections::{BTreeMap, BTreeSet};

use super::call::Call;
use super::config::Config;
use super::levels::Levels;
use super::policy::Policy;
use crate::base::diagnostic::Diagnostic;
use crate::host::preset::{DEFAULT_PARENT, Parent, Preset, PresetFile, PresetForm};
use crate::host::{Ability, Caller, DEFAULT_HOST, Host, Need, Route};

#[derive(Clone, Debug)]
pub struct Setup {
    pub host: Host,
    /// The settings that a dump's zeta plugin runs under, which `rolec.toml` cannot change.
    pub zeta_host: Option<Host>,
    /// `host` is from rolec's own data, and not from a host file, whatever name that gives it.
    pub is_host_built_in: bool,
    /// The models that a call of dsh's own `subagent` can pick: a dump's allowed list, or else the one that is assumed.
    pub selectable_routes: Vec<Route>,
    pub parents: Vec<Parent>,
    /// The user's preset file. Without one, the embedded `standard` is the parent.
    pub preset: Option<PresetFile>,
    pub caller: Option<Caller>,
    /// Overrides that apply to every role.
    pub call: Call,
    pub levels: Levels,
    pub own_keys: BTreeSet<String>,
    pub policy: Policy,
    /// `[tool-classes]` as written. `host` has them too, among its own.
    pub tool_classes: BTreeMap<String, Vec<Ability>>,
    pub delivery: Delivery,
}

/// How the roles get to a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// Their dialect's plugin reads the role files.
    RoleFiles,
    /// As presets that a user picks: `--emit presets`.
    Presets,
    /// As presets that rolec's own role tool starts: `--emit plugin` and `install`.
    Plugin,
}

impl Delivery {
    /// Whether rolec writes the presets, each with a mask that holds and the native tools mode.
    pub fn emits_presets(self) -> bool {
        self != Self::RoleFiles
    }
}

impl Setup {
    /// The config beats a dump, and a dump beats the host's data. `host_file` is what `config.host` names, if it is a file.
    pub fn new(config: &Config, host_file: Option<Host>, preset: Option<PresetFile>) -> Result<Self, Diagnostic> {
        let implied = if preset.as_ref().is_some_and(|file| file.form == PresetForm::Directory) {
            "dsh-0.1"
        } else {
            DEFAULT_HOST
        };
        let name = config.host.as_deref().unwrap_or(implied);
        let is_host_built_in = host_file.is_none();
        let mut host = host_file
            .map(Host::with_default_classes)
            .or_else(|| Host::built_in(name))
            .ok_or_else(|| Host::unknown(name))?;
        host.plugins.extend(config.plugins.clone());
        config.classify_tools(&mut host)?;
        preset.iter().try_for_each(|file| file.configure(&mut host))?;
        let zeta_host = preset.as_ref().filter(|file| file.runs_plugin()).map(|_| config.fill_gaps(host.clone()));
        let dumped_routes = host.allowed_routes.clone();
        config.configure(&mut host);

        let standard = preset.is_none().then(|| Preset::standard(&host)).flatten();
        let chosen = choose_parents(config, preset.as_ref(), standard.as_slice())?;
        let is_dump = preset.as_ref().is_some_and(|file| file.form == PresetForm::Dump);
        if !is_dump && host.allowed_routes.is_empty() {
            host.withhold_tools(Need::AllowedList);
        }
        preset.iter().try_for_each(|file| file.add_host_tools(&chosen, &mut host))?;
        let parents: Vec<_> =
            chosen.into_iter().map(|chosen| Parent::new(chosen, preset.as_ref(), &host)).collect::<Result<_, _>>()?;
        config.policy.check(config, &host, &parents)?;
        // A dump that has rolec's own plugin, and not zeta's, says how the roles get to that host.
        let is_installed = zeta_host.is_none() && preset.as_ref().is_some_and(PresetFile::has_rolec_row);
        Ok(Self {
            selectable_routes: if is_dump {
                dumped_routes
            } else {
                [dumped_routes, host.allowed_routes.clone()].concat()
            },
            host,
            zeta_host,
            is_host_built_in,
            parents,
            preset,
            caller: config.caller().filter(|_| !is_installed),
            call: Call::default(),
            levels: config.lint.clone(),
            own_keys: config.own_keys.clone(),
            policy: config.policy.clone(),
            tool_classes: config.tool_classes.clone(),
            delivery: if is_installed { Delivery::Plugin } else { Delivery::RoleFiles },
        })
    }

    /// For a host that is described whole, as in a conformance request.
    pub fn bare(host: Host, parents: Vec<Parent>, caller: Option<Caller>) -> Self {
        Self {
            selectable_routes: host.allowed_routes.clone(),
            host: host.with_default_classes(),
            zeta_host: None,
            is_host_built_in: false,
            parents,
            preset: None,
            caller,
            call: Call::default(),
            levels: Levels::default(),
            own_keys: BTreeSet::new(),
            policy: Policy::default(),
            tool_classes: BTreeMap::new(),
            delivery: Delivery::RoleFiles,
        }
    }

    /// The preset file, when it is a dump.
    pub fn dump(&self) -> Option<&PresetFile> {
        self.preset.as_ref().filter(|file| file.form == PresetForm::Dump)
    }

    /// The empty parent, when the profile's agents run on no preset.
    pub fn stand_in_parent(&self) -> Option<&Preset> {
        self.preset.as_ref()?.stand_in_parent()
    }

    /// A parent's id, when it is from the user's preset file.
    pub fn named_parent(&self, index: usize) -> Option<&str> {
        self.parents.get(index).filter(|_| self.preset.is_some()).map(|parent| parent.id.as_str())
    }
}

/// The presets that `parents` names or, without that, the default one. They are sorted by id.
fn choose_parents<'a>(
    config: &Config,
    file: Option<&'a PresetFile>,
    embedded: &'a [Preset],
) -> Result<Vec<&'a Preset>, Diagnostic> {
    if let Some(only) = file.and_then(PresetFile::stand_in_parent) {
        return Ok(vec![only]);
    }
    let presets = file.map_or(embedded, |file| &file.presets);
    let ids = match file {
        _ if !config.parents.is_empty() => config.parents.clone(),
        Some(file) => vec![file.default_parent()?],
        None => vec![DEFAULT_PARENT.to_owned()],
    };
    let mut chosen: Vec<_> = ids.iter().map(|id| Preset::select(presets, id)).collect::<Result<_, _>>()?;
    chosen.sort_by_key(|preset| &preset.id);
    chosen.dedup_by_key(|preset| &preset.id);
    Ok(chosen)
}
