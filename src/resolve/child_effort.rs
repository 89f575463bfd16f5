//! The effort that a child can get beyond its caller's: from a built-in delegation tool, or as a role.

use serde_json::Value as Json;

use super::access::ToolAccess;
use super::built_in::mounted_rows;
use super::route::{self, Routing, Via};
use crate::base::names::EffortLevel;
use crate::host::preset::{Parent, Row, SUBAGENT};
use crate::host::{Host, Model, Route};
use crate::role::setup::Setup;
use crate::role::spec::RoleSpec;
use crate::syntax::Node;
use crate::syntax::declaration::effort_level;

const WORKFLOW: &str = "@deepseek-ai/dsh-tool-workflow";

/// The first tool whose child cannot be proved to stay within `limit`, given that the role itself does.
pub fn tool_above_limit<'a>(
    limit: EffortLevel,
    access: &'a ToolAccess,
    parent: &'a Parent,
    setup: &Setup,
) -> Option<&'a str> {
    let child = access.built_in_child.as_ref()?;
    let is_usable = |row: &&Row| {
        child.inherits || !child.presets.is_empty() || access.own.names().any(|it| row.delegation_tools.contains(it))
    };
    let elsewhere = child.presets.iter().filter_map(|id| parent.around.presets.get(id)).flatten();
    let rows = mounted_rows(access.rows.as_deref(), parent).filter(is_usable).chain(elsewhere);
    let is_above = |row: &&Row| {
        let leads_out_of_sight = child.tools.blind_spot.is_some() && row.preset_choice().is_some();
        leads_out_of_sight || highest(row, setup).is_none_or(|level| level > limit)
    };
    rows.filter(|row| !row.delegation_tools.is_empty()).find(is_above)?.delegation_tools.first().map(String::as_str)
}

/// Whether a caller within `limit` could start this role above it. `calls` has a setup for each call that is possible.
pub fn can_start_above_limit(limit: EffortLevel, role: &RoleSpec, calls: &[Setup]) -> bool {
    let highest = |Routing { route, effort, .. }: Routing, host: &Host| match effort.requested.and(effort.effective) {
        _ if route.via == Via::Inherited => Some(EffortLevel::Off),
        Some(level) => effort_level(&level),
        None => host.known_model(&Route::new(&route.provider?, &route.model?))?.highest_default(),
    };
    let mut levels =
        calls.iter().filter_map(|setup| Some(highest(route::resolve(role, setup, &mut Vec::new())?, &setup.host)));
    levels.any(|level| level.is_none_or(|level| level > limit))
}

/// The highest level that the row can choose for a child. It is `Off` when the child keeps its caller's.
fn highest(row: &Row, setup: &Setup) -> Option<EffortLevel> {
    match row.name.as_str() {
        SUBAGENT => of_subagent(row, setup),
        // A script picks any model, and the child gets that model's default.
        WORKFLOW => most(setup.host.models.iter().map(Model::highest_default)),
        name => name.starts_with("@deepseek-ai/").then_some(EffortLevel::Off),
    }
}

fn of_subagent(row: &Row, setup: &Setup) -> Option<EffortLevel> {
    let config = row.config();
    let options = config.get("agentOptions").unwrap_or(&Json::Null);
    let is_in_process = config.get("provider").is_some_and(|provider| provider == "spawn" || provider == "fork");
    if !is_in_process || Node::js_expression(options).is_some() {
        return None;
    }
    let model = |route: &Route| setup.host.known_model(route);
    let fixed = match (options.get("reasoningEffort"), options.get("provider"), options.get("model")) {
        (Some(effort), ..) => effort_level(effort.as_str()?),
        (None, None, None) => Some(EffortLevel::Off),
        (None, provider, id) => model(&Route::new(provider?.as_str()?, id?.as_str()?))?.highest_default(),
    };
    // While the allowed list is on, such a row lets a call name any effort of any model on it.
    let selects = row.has_model_selection() || config.get("modelSelection").is_some_and(|value| value != false);
    let selectable = setup.selectable_routes.iter().filter(|_| selects).map(|route| model(route)?.highest_level());
    most(selectable.chain([fixed]))
}

fn most(mut levels: impl Iterator<Item = Option<EffortLevel>>) -> Option<EffortLevel> {
    levels.try_fold(EffortLevel::Off, |most, level| Some(level?.max(most)))
}
