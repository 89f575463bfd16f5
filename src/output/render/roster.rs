//! Many roles at a glance.

use schemars::JsonSchema;
use serde::Serialize;

use super::role;
use super::table::Table;
use crate::base::dialect::Dialect;
use crate::formats::FileKind;
use crate::host::Ability;
use crate::output::manifest::Target;
use crate::project::FileResult;
use crate::project::upkeep::Badge;
use crate::resolve::mask::Mask;
use crate::resolve::roster::Status;
use crate::resolve::route::{Effort, ResolvedRoute};
use crate::resolve::rows::Reason;
use crate::resolve::tool_set::Reach;

/// What `compile --format text` prints.
pub fn summary(targets: &[Target<'_>]) -> String {
    let mut table = Table::with_header(["ROLE", "PARENT", "ROUTE", "EFFORT", "ROWS", "TOOLS"]);
    for target @ Target { file, parent, access, routing, .. } in targets {
        let kept = |reasons: &[Reason]| {
            format!("{}/{}", reasons.iter().filter(|reason| reason.keeps()).count(), reasons.len())
        };
        let rows = target.reasons().map_or_else(|| "all".to_owned(), kept);
        let tools = match access.mask.as_deref() {
            Some(Mask::Allow(_)) => role::tools(&access.own.tools, access.own.open),
            Some(Mask::Deny(_)) => format!("all that do not delegate ({} known)", access.own.tools.len()),
            None => format!("all ({} known)", access.own.tools.len()),
        };
        let effort = routing.effort.effective.as_deref().unwrap_or("-");
        table.row([file.name().as_str(), &parent.id, &routing.route.to_string(), effort, &rows, &tools]);
    }
    table.render("")
}

/// How a role comes by an ability, under any of the parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Means {
    No,
    /// It holds or reaches a tool that has no class.
    Unknown,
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
    /// `ok`, `disabled`, `other-plugin` or `error`.
    state: &'static str,
    route: Option<&'a ResolvedRoute>,
    effort: Option<&'a Effort>,
    can: std::collections::BTreeMap<Ability, Means>,
    #[serde(skip)]
    has_no_tools: bool,
}

impl<'a> Listed<'a> {
    pub fn of(file: &'a FileResult, badge: Option<Badge>) -> Self {
        // The policy and the lint levels hold for a shipped role only when it was asked about.
        let is_exempt = file.root.is_shipped && !file.is_reported;
        let role = if is_exempt { file.role().filter(|role| role.routing.is_some()) } else { file.compiled() };
        let routing = role.and_then(|role| role.routing);
        let access = || role.iter().flat_map(|role| role.access.iter());
        let means = |ability| {
            let under_each = access().map(|access| match () {
                () if access.own.abilities.has(ability) => Means::Direct,
                () if access.reach().abilities.has(ability) => Means::Reach,
                () if access.reach().abilities.may_have(ability) => Means::Unknown,
                () => Means::No,
            });
            Some((ability, under_each.max()?))
        };
        Self {
            role: file.name(),
            dialect: file.dialect(),
            source: file.path(),
            badge,
            state: match role {
                Some(_) => "ok",
                None if file.status == Status::Disables => "disabled",
                None if matches!(file.kind(), FileKind::OtherPlugin(_)) => "other-plugin",
                None => "error",
            },
            route: routing.map(|routing| &routing.route),
            effort: routing.map(|routing| &routing.effort),
            can: Ability::ALL.into_iter().filter_map(means).collect(),
            has_no_tools: role.is_some() && access().all(|access| *access.own.reach == Reach::default()),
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
            Means::Unknown => "?",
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
