//! The effort that a role's built-in delegation tools can give a child, beyond the role's own.

use serde_json::Value as Json;

use super::access::ToolAccess;
use super::built_in::mounted_rows;
use crate::base::names::EffortLevel;
use crate::host::preset::{Parent, Row, SUBAGENT};
use crate::host::{Host, Listing, Model, Route};
use crate::syntax::Node;
use crate::syntax::declaration::effort_level;

const WORKFLOW: &str = "@deepseek-ai/dsh-tool-workflow";

/// The first tool whose child cannot be proved to stay within `limit`, given that the role itself does.
pub fn tool_past<'a>(limit: EffortLevel, access: &'a ToolAccess, parent: &'a Parent, host: &Host) -> Option<&'a str> {
    let child = access.built_in_child.as_ref()?;
    let is_usable = |row: &&Row| {
        child.inherits || !child.presets.is_empty() || access.own.names().any(|it| row.delegation_tools.contains(it))
    };
    let elsewhere = child.presets.iter().filter_map(|id| parent.around.presets.get(id)).flatten();
    let rows = mounted_rows(access.rows.as_deref(), parent).filter(is_usable).chain(elsewhere);
    let is_past = |row: &&Row| {
        let leads_out_of_sight = child.tools.blind_spot.is_some() && row.preset_choice().is_some();
        leads_out_of_sight || highest(row, host).is_none_or(|level| level > limit)
    };
    rows.filter(|row| !row.delegation_tools.is_empty()).find(is_past)?.delegation_tools.first().map(String::as_str)
}

/// The highest level that the row can choose for a child. It is `Off` when the child keeps its caller's.
fn highest(row: &Row, host: &Host) -> Option<EffortLevel> {
    match row.name.as_str() {
        SUBAGENT => of_subagent(row.config(), host),
        // A script picks any model, and the child gets that model's default.
        WORKFLOW => most(host.models.iter().map(by_default)),
        name => name.starts_with("@deepseek-ai/").then_some(EffortLevel::Off),
    }
}

fn of_subagent(config: &Json, host: &Host) -> Option<EffortLevel> {
    let options = config.get("agentOptions").unwrap_or(&Json::Null);
    let is_in_process = config.get("provider").is_some_and(|provider| provider == "spawn" || provider == "fork");
    if !is_in_process || Node::js_expression(options).is_some() {
        return None;
    }
    let model = |route: &Route| if let Listing::Known(model) = host.listing(route) { Some(model) } else { None };
    let fixed = match (options.get("reasoningEffort"), options.get("provider"), options.get("model")) {
        (Some(effort), ..) => effort_level(effort.as_str()?),
        (None, None, None) => Some(EffortLevel::Off),
        (None, provider, id) => by_default(model(&Route::new(provider?.as_str()?, id?.as_str()?))?),
    };
    // While the allowed list is on, such a row lets a call name any effort of any model on it.
    let selects =
        ["modelSelectionSettings", "modelSelection"].iter().any(|key| config.get(key).is_some_and(|it| it != false));
    let selectable = host.allowed_routes.iter().filter(|_| selects).map(|route| model(route)?.highest_level());
    most(selectable.chain([fixed]))
}

fn by_default(model: &Model) -> Option<EffortLevel> {
    match &model.default_effort {
        Some(level) if model.overridden_efforts.is_empty() => effort_level(level),
        _ => model.highest_level(),
    }
}

fn most(mut levels: impl Iterator<Item = Option<EffortLevel>>) -> Option<EffortLevel> {
    levels.try_fold(EffortLevel::Off, |most, level| Some(level?.max(most)))
}
