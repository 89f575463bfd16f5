//! `--map-model`, and the route and effort that it gives a role.

use std::str::FromStr;

use super::change::{ChangeKind, Changes};
use crate::base::text::quoted;
use crate::host::Route;
use crate::role::spec::{RoleSpec, RouteRequest};
use crate::syntax::declaration::effort_level;

/// `sonnet=provider/model`.
#[derive(Clone, Debug)]
pub struct ModelMapping {
    model: String,
    route: Route,
}

impl FromStr for ModelMapping {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (model, route) = text.split_once('=').unwrap_or_default();
        let route = Route::parse(route.trim()).filter(|_| !model.trim().is_empty());
        let route = route.ok_or("write MODEL=PROVIDER/MODEL, such as sonnet=deepseek-official/deepseek-flash")?;
        Ok(Self { model: model.trim().to_owned(), route })
    }
}

/// A role's route and effort. Of two mappings for one model, the later counts.
pub fn routing(agent: &RoleSpec, mappings: &[ModelMapping], changes: &mut Changes) -> (Option<String>, Option<String>) {
    let model = match &agent.route {
        RouteRequest::ByName { name: Some(name), .. } => name.value.as_str(),
        _ => "inherit",
    };
    let route = mappings.iter().rfind(|it| it.model.eq_ignore_ascii_case(model)).map(|it| it.route.to_string());
    match &route {
        Some(route) => changes.note(ChangeKind::Model, format!("{} is the route {}", quoted(model), quoted(route))),
        None if model.eq_ignore_ascii_case("inherit") => {}
        None => {
            changes.note(ChangeKind::Model, format!("{} has no `--map-model`, so the role inherits", quoted(model)))
        }
    }
    let effort = agent.effort.as_ref().map(|effort| effort.value.as_str()).filter(|effort| {
        let why = match effort_level(effort) {
            _ if route.is_none() => "needs a mapped model",
            None => "is no level that dsh knows",
            Some(_) => return true,
        };
        changes.note(ChangeKind::Effort, format!("left out the effort {}, which {why}", quoted(effort)));
        false
    });
    (route, effort.map(str::to_lowercase))
}
