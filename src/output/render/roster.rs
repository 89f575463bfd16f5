//! Many roles at a glance.

use schemars::JsonSchema;
use serde::Serialize;

use super::role;
use super::table::Table;
use crate::base::dialect::Dialect;
use crate::compile::judged::{Judged, Status};
use crate::host::Ability;
use crate::output::manifest::Manifest;
use crate::role::setup::Setup;
use crate::routing::{Effort, ResolvedRoute};
use crate::surface::Mask;
use crate::zeta::upkeep::Badge;

/// What `compile --format text` prints.
pub fn summary<'a>(manifests: impl Iterator<Item = Manifest<'a>>) -> String {
    let mut table = Table::with_header(["ROLE", "PARENT", "ROUTE", "EFFORT", "ROWS", "TOOLS"]);
    for manifest in manifests {
        let rows = manifest.rows.map_or_else(
            || "all".to_owned(),
            |rows| format!("{}/{}", rows.kept.len(), rows.kept.len() + rows.dropped.len()),
        );
        let tools = match manifest.mask {
            Some(Mask::Allow(_)) => role::tools(&manifest),
            Some(Mask::Deny(_)) => format!("all that do not delegate ({} known)", manifest.tools.len()),
            None => format!("all ({} known)", manifest.tools.len()),
        };
        let effort = manifest.effort.effective.as_deref().unwrap_or("-");
        table.row([manifest.role, manifest.parent, &manifest.route.to_string(), effort, &rows, &tools]);
    }
    table.render("")
}

/// How a role comes by an ability, under any of the parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Means {
    No,
    Reach,
    Direct,
}

/// A line of `roles list`.
#[derive(Debug, Serialize)]
pub struct Listed<'a> {
    role: &'a str,
    dialect: Dialect,
    source: &'a str,
    badge: Option<Badge>,
    /// `ok`, `disabled` or `error`.
    state: &'static str,
    route: Option<&'a ResolvedRoute>,
    effort: Option<&'a Effort>,
    can: std::collections::BTreeMap<Ability, Means>,
    #[serde(skip)]
    has_no_tools: bool,
}

impl<'a> Listed<'a> {
    pub fn of(file: &'a Judged, badge: Option<Badge>, setup: &Setup) -> Self {
        let role = file.compiled();
        let routing = role.and_then(|role| role.routing.as_ref());
        let surfaces = || role.iter().flat_map(|role| role.surfaces.iter().zip(&setup.parents));
        let means = |ability| {
            let under_each = surfaces().map(|(surface, parent)| match () {
                () if surface.own.has(ability, parent, &setup.host) => Means::Direct,
                () if surface.reach().has(ability, parent, &setup.host) => Means::Reach,
                () => Means::No,
            });
            Some((ability, under_each.max()?))
        };
        Self {
            role: &file.name,
            dialect: file.dialect,
            source: &file.source.path,
            badge,
            state: match role {
                Some(_) => "ok",
                None if file.status == Status::Disables => "disabled",
                None => "error",
            },
            route: routing.map(|routing| &routing.route),
            effort: routing.map(|routing| &routing.effort),
            can: Ability::ALL.into_iter().filter_map(means).collect(),
            has_no_tools: role.is_some()
                && surfaces().all(|(surface, _)| surface.own == crate::surface::Reach::default()),
        }
    }
}

pub fn list(roles: &[Listed<'_>]) -> String {
    let abilities = Ability::ALL.map(|ability| ability.name().to_uppercase());
    let mut table =
        Table::with_header(["ROLE", "BADGE", "ROUTE", "EFFORT"].map(str::to_owned).iter().chain(&abilities));
    for listed in roles {
        let badge = listed.badge.map_or("-", |badge| match badge {
            Badge::Shipped => "shipped",
            Badge::Edited => "edited",
            Badge::Yours => "yours",
        });
        let route = listed.route.map_or_else(|| format!("({})", listed.state), ToString::to_string);
        let effort = listed.effort.map(|effort| effort.effective.as_deref().unwrap_or("-"));
        let can = listed.can.values().map(|means| match means {
            Means::Direct => "yes",
            Means::Reach => "reach",
            Means::No => "-",
        });
        table.row(
            [listed.role, badge, &route]
                .into_iter()
                .chain(effort)
                .chain(can)
                .chain(listed.has_no_tools.then_some("no tools")),
        );
    }
    table.render("")
}
