//! The versioned result of compiling one role against one parent.

mod lowered;
pub mod output;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use lowered::{Lowered, PresetRows, RowOutcome, Rows};

use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::text::hex;
use crate::compile::Compilation;
use crate::compile::judged::Judged;
use crate::host::Platform;
use crate::role::setup::Setup;
use crate::routing::{Effort, ResolvedRoute};
use crate::surface::{Mask, Reach};

pub const VERSION: u32 = 1;

/// What a role's child gets under one parent preset.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Manifest<'a> {
    /// The format's version, 1.
    pub version: u32,
    /// The name that the role is called by.
    pub role: &'a str,
    /// The dialect that it was read in.
    pub dialect: Dialect,
    /// Its file, with `/`, relative to `rolec.toml` or else as given.
    pub source: &'a str,
    /// The host data that was used.
    pub host: &'a str,
    /// Null when rows count for every platform.
    pub platform: Option<Platform>,
    /// The id of the parent preset.
    pub parent: &'a str,
    /// zeta's `when`, or a card's `description`.
    pub description: Option<&'a str>,
    /// The body, trimmed, with LF line ends.
    pub persona: std::borrow::Cow<'a, str>,
    /// Null in agent-plugins.
    pub preset: Option<RolePreset<'a>>,
    /// Every parent row, groups too, once, in document order. Null in agent-plugins.
    pub rows: Option<&'a Rows>,
    /// Null when nothing is masked.
    pub mask: Option<&'a Mask>,
    /// The known tools that the child can call, sorted.
    pub tools: &'a BTreeSet<String>,
    /// It also gets tools that rolec cannot know, since it has no allow list.
    pub open: bool,
    /// Its own tools, and those of every agent that it can start.
    pub reach: &'a Reach,
    /// The model that it runs on.
    pub route: &'a ResolvedRoute,
    /// Its reasoning effort.
    pub effort: &'a Effort,
    /// Of what the child gets: not of paths, spelling, reach or diagnostics.
    pub digest: String,
    /// Warnings and notes.
    pub diagnostics: Vec<&'a Diagnostic>,
}

/// The preset that a zeta host registers for a role.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RolePreset<'a> {
    /// `roles-zeta/<role>@<parent>`.
    pub id: String,
    /// `Role: <role> (<parent>)`.
    pub name: String,
    /// The parent's id.
    pub parent: &'a str,
    /// The rows to mount. `!!js x` is `{"__jsExpr": "x"}`, as in dsh.
    #[schemars(with = "Vec<serde_json::Value>")]
    pub plugins: PresetRows<'a>,
}

impl<'a> Manifest<'a> {
    /// Absent for a file with an error, or one that is no role.
    pub(crate) fn of(file: &'a Judged, parent_index: usize, setup: &'a Setup) -> Option<Self> {
        let role = file.compiled()?;
        let (routing, surface) = (role.routing.as_ref()?, role.surfaces.get(parent_index)?);
        let (parent, persona) = (setup.parents.get(parent_index)?, file.persona(role));
        let lowered = surface.lowered.get_or_init(|| Lowered::new(surface, parent, &setup.host));
        let has_preset = file.dialect == Dialect::Zeta;
        let preset = has_preset.then(|| RolePreset {
            id: format!("roles-zeta/{}@{}", file.name, parent.id),
            name: preset_name(&file.name, &parent.id),
            parent: &parent.id,
            plugins: lowered.plugins(&persona),
        });
        let route = serde_json::json!([
            routing.route.provider,
            routing.route.model,
            routing.effort.effective,
            unsettled_effort(file)
        ]);
        let digest =
            Sha256::new().chain_update(lowered.digest).chain_update(route.to_string()).chain_update(persona.as_bytes());
        Some(Self {
            version: VERSION,
            role: &file.name,
            dialect: file.dialect,
            source: &file.source.path,
            host: &setup.host.name,
            platform: setup.host.platform,
            parent: &parent.id,
            description: role.description.as_deref(),
            preset,
            rows: has_preset.then_some(&lowered.rows),
            mask: surface.mask.as_ref(),
            tools: &surface.own.tools,
            open: surface.own.open,
            reach: surface.reach(),
            route: &routing.route,
            effort: &routing.effort,
            digest: format!("sha256:{}", hex(&digest.finalize())),
            diagnostics: file.diagnostics.iter().filter(|diagnostic| diagnostic.holds_under(parent_index)).collect(),
            persona,
        })
    }
}

pub fn preset_name(role: &str, parent: &str) -> String {
    format!("Role: {role} ({parent})")
}

/// A card's effort on an unknown caller's route has no effective value, yet changes what the child gets.
fn unsettled_effort(file: &Judged) -> Option<&str> {
    let effort = &file.role.as_ref()?.routing.as_ref()?.effort;
    effort.requested.as_deref().filter(|_| file.dialect == Dialect::AgentPlugins && effort.effective.is_none())
}

/// A role and a parent that have a manifest.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub file: &'a Judged,
    pub parent: usize,
}

impl<'a> Target<'a> {
    pub fn manifest(self, setup: &'a Setup) -> Option<Manifest<'a>> {
        Manifest::of(self.file, self.parent, setup)
    }
}

impl Compilation {
    /// Sorted by role, then parent. Manifests are built from these one by one, as they are written.
    pub fn targets(&self, setup: &Setup, is_wanted: impl Fn(&Judged) -> bool) -> Vec<Target<'_>> {
        let mut files: Vec<_> = self.files.iter().filter(|file| is_wanted(file) && file.compiled().is_some()).collect();
        files.sort_by(|left, right| left.name.cmp(&right.name));
        files.into_iter().flat_map(|file| (0..setup.parents.len()).map(move |parent| Target { file, parent })).collect()
    }
}
