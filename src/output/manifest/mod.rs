//! The versioned result of compiling one role against one parent.

pub mod preset_rows;
mod shared_rows;

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use shared_rows::SharedRows;
pub use shared_rows::{PresetRows, RowOutcome, Rows};

use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::base::text::hex;
use crate::host::Platform;
use crate::host::preset::Parent;
use crate::project::{Analysis, FileResult, ResolvedRole};
use crate::resolve::access::ToolAccess;
use crate::resolve::mask::Mask;
use crate::resolve::route::{Effort, ResolvedRoute, Routing};
use crate::resolve::rows::Reason;
use crate::resolve::tool_set::Reach;
use crate::role::setup::{Delivery, Setup};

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
    /// `roles-zeta/<role>@<parent>`, or `rolec/<role>@<parent>` by the dump of a host that `rolec install` serves.
    pub id: String,
    /// `Role: <role> (<parent>)`.
    pub name: String,
    /// The parent's id.
    pub parent: &'a str,
    /// The rows to mount. `!!js x` is `{"__jsExpr": "x"}`, as in dsh.
    #[schemars(with = "Vec<serde_json::Value>")]
    pub plugins: PresetRows<'a>,
}

/// A role that has no error, under one parent: all that a manifest is made from.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub file: &'a FileResult,
    pub parent_index: usize,
    pub parent: &'a Parent,
    pub access: &'a ToolAccess,
    pub routing: &'a Routing,
    pub setup: &'a Setup,
}

impl<'a> Target<'a> {
    /// One for each parent, or none for a file that gets no manifest.
    pub fn of(file: &'a FileResult, setup: &'a Setup) -> impl Iterator<Item = Self> {
        let under_each = move |ResolvedRole { routing, access, .. }: ResolvedRole<'a>| {
            let parents = setup.parents.iter().zip(access.iter()).enumerate();
            parents.filter_map(move |(parent_index, (parent, access))| {
                Some(Self { file, parent_index, parent, access, routing: routing?, setup })
            })
        };
        file.compiled().into_iter().flat_map(under_each)
    }

    /// Those of the reported files, sorted by role and then by parent.
    pub fn all(analysis: &'a Analysis) -> Vec<Self> {
        let mut files: Vec<_> = analysis.reported().collect();
        files.sort_by_key(|file| file.name());
        files.into_iter().flat_map(|file| Self::of(file, &analysis.setup)).collect()
    }

    pub fn reasons(&self) -> Option<&'a [Reason]> {
        self.access.rows.as_ref().map(|rows| &rows.reasons[..])
    }

    /// Roles share their rows, so the address tells the distinct ones apart.
    fn rows_key(&self) -> RowsKey {
        (self.parent_index, self.access.rows.as_ref().map(|rows| std::sync::Arc::as_ptr(rows).addr()))
    }
}

type RowsKey = (usize, Option<usize>);

/// Makes manifests one at a time, so that no more than one persona need be in memory.
#[derive(Debug)]
pub struct ManifestBuilder {
    shared: HashMap<RowsKey, SharedRows>,
}

impl ManifestBuilder {
    pub fn new(targets: &[Target<'_>]) -> Self {
        let mut seen = HashSet::new();
        let distinct: Vec<_> = targets.iter().filter(|target| seen.insert(target.rows_key())).collect();
        let shared = parallel::map(&distinct, |target| {
            (target.rows_key(), SharedRows::new(target.reasons(), target.parent, &target.setup.host))
        });
        Self { shared: shared.into_iter().collect() }
    }

    /// The manifest of one of the builder's targets. It reads the persona, so it fails if the file has changed.
    pub fn build<'a>(&'a self, target: Target<'a>) -> Result<Manifest<'a>, Diagnostic> {
        let Target { file, parent_index, parent, access, routing, setup } = target;
        #[expect(clippy::indexing_slicing, reason = "`new` has rendered the rows of each target")]
        let shared = &self.shared[&target.rows_key()];
        let persona = file.persona()?;
        let preset = access.rows.as_ref().map(|_| RolePreset {
            id: preset_id(file.name(), &parent.id, setup.delivery),
            name: preset_name(file.name(), &parent.id),
            parent: &parent.id,
            plugins: shared.plugins(&persona),
        });
        let Routing { route, effort, applies_effort_when_inherited, is_default: _ } = routing;
        // An effort on an unknown caller's route has no effective value, yet it changes what the child gets.
        let undecided_effort =
            effort.requested.as_ref().filter(|_| *applies_effort_when_inherited && effort.effective.is_none());
        let model = serde_json::json!([route.provider, route.model, effort.effective, undecided_effort]);
        let digest = Sha256::new()
            .chain_update(shared.digest_with(access))
            .chain_update(model.to_string())
            .chain_update(&persona);
        Ok(Manifest {
            version: VERSION,
            role: file.name(),
            dialect: file.dialect(),
            source: file.path(),
            host: &setup.host.name,
            platform: setup.host.platform,
            parent: &parent.id,
            description: file.description(),
            preset,
            rows: access.rows.as_ref().map(|_| &shared.rows),
            mask: access.mask.as_deref(),
            tools: &access.own.tools,
            open: access.own.open,
            reach: access.reach(),
            route,
            effort,
            digest: format!("sha256:{}", hex(&digest.finalize())),
            diagnostics: file.diagnostics.iter().filter(|diagnostic| diagnostic.holds_under(parent_index)).collect(),
            persona: persona.into(),
        })
    }
}

/// The id that the plugin which serves a role gives its preset.
pub fn preset_id(role: &str, parent: &str, delivery: Delivery) -> String {
    let plugin = if delivery == Delivery::Plugin { "rolec" } else { "roles-zeta" };
    format!("{plugin}/{role}@{parent}")
}

pub fn preset_name(role: &str, parent: &str) -> String {
    format!("Role: {role} ({parent})")
}
