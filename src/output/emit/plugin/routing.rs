//! What each role runs on, for every route that a call can ask for.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::base::names::FileId;
use crate::base::text::quoted;
use crate::host::Route;
use crate::project::{FileResult, Project};
use crate::resolve::route::{Effort, Routing, Via};
use crate::role::call::Call;

/// The answer to one call of one role. `roster.mjs` describes the fields.
#[derive(Serialize)]
pub struct CallRouting {
    call: BTreeMap<&'static str, String>,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Refused {
        refusal: String,
    },
    Inherited {
        note: String,
    },
    Named {
        options: AgentOptions,
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AgentOptions {
    #[serde(flatten)]
    route: Route,
    /// Left out, dsh keeps the caller's effort on the caller's route, and takes the model's default on another.
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<String>,
}

/// Each call passes through every rule, so one that would break the policy is refused too.
pub fn of_every_role(project: &Project) -> HashMap<FileId, Vec<CallRouting>> {
    let mut routings: HashMap<_, Vec<_>> = HashMap::new();
    for call in Call::possible(&project.setup().host) {
        let arguments = [("route", &call.route), ("provider", &call.provider), ("model", &call.model)];
        let arguments: BTreeMap<_, _> =
            arguments.into_iter().filter_map(|(key, it)| Some((key, it.clone()?))).collect();
        for file in project.results_of_call(call) {
            let routing = Answer::of(&file).map(|answer| CallRouting { call: arguments.clone(), answer });
            routings.entry(file.id).or_default().extend(routing);
        }
    }
    routings
}

impl Answer {
    fn of(file: &FileResult) -> Option<Self> {
        if let Some(error) = file.diagnostics.iter().find(|found| found.is_error()) {
            return Some(Self::Refused { refusal: error.message.to_string() });
        }
        let Routing { route, effort: Effort { requested, effective }, .. } = file.compiled()?.routing?;
        if route.via == Via::Inherited {
            let note = "The role names no route, so it runs on the caller's model and effort.".to_owned();
            return Some(Self::Inherited { note });
        }
        let route = Route::new(route.provider.as_ref()?, route.model.as_ref()?);
        let efforts = requested.as_ref().zip(effective.as_ref());
        let note = efforts.filter(|(asked, got)| !asked.eq_ignore_ascii_case(got)).map(|(asked, got)| {
            format!("{} has no effort {}, so the role runs at {}.", route.quoted(), quoted(asked), quoted(got))
        });
        let reasoning_effort = efforts.map(|(_, effective)| effective.clone());
        Some(Self::Named { options: AgentOptions { route, reasoning_effort }, note })
    }
}
