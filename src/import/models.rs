//! `--map-model`, and the route and effort that it gives a role.

use std::str::FromStr;

use super::agent::Agent;
use super::change::{Changes, Kind};
use crate::base::text::quoted;
use crate::host::Route;
use crate::syntax::declaration::effort_weight;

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
pub fn routing(agent: &Agent, mappings: &[ModelMapping], changes: &mut Changes) -> (Option<String>, Option<String>) {
    let model = agent.model.as_deref().unwrap_or("inherit");
    let route = mappings.iter().rfind(|it| it.model.eq_ignore_ascii_case(model)).map(|it| it.route.to_string());
    match &route {
        Some(route) => changes.note(Kind::Model, format!("{} is the route {}", quoted(model), quoted(route))),
        None if model.eq_ignore_ascii_case("inherit") => {}
        None => changes.note(Kind::Model, format!("{} has no `--map-model`, so the role inherits", quoted(model))),
    }
    let effort = agent.effort.as_deref().filter(|effort| {
        let why = match effort_weight(effort) {
            _ if route.is_none() => "needs a mapped model",
            None => "is no level that dsh knows",
            Some(_) => return true,
        };
        changes.note(Kind::Effort, format!("left out the effort {}, which {why}", quoted(effort)));
        false
    });
    (route, effort.map(str::to_lowercase))
}
