//! What each agent is given with and without Agent Teams, and what its call does.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalog::TITLE;
use crate::formats::tool_schema::{CallKind, Parameters, ToolSchema};

/// Whether Agent Teams is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Roles run as subagents.
    #[default]
    Standalone,
    /// Roles run as Team members.
    Team,
}

/// An agent's standing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    /// The root agent, with or without Teams.
    #[default]
    Lead,
    /// A Team member.
    Member,
    /// A child that is in no Team.
    Subagent,
}

/// A host service that role delegation depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "they are dsh's own names")]
pub enum Service {
    Agents,
    Tools,
    Llm,
    Subagents,
    Teams,
    Sessions,
    SessionQuery,
    SystemPrompt,
}

/// What an agent is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Shown {
    /// The name of its role tool.
    pub tool: Option<&'static str>,
    /// Whether it gets the catalog.
    pub catalog: bool,
    /// Whose coordination section is in its system prompt.
    pub coordination: Option<Agent>,
}

/// What a call does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Outcome {
    /// How it runs.
    pub kind: CallKind,
    /// The keys that its result always has.
    pub result: &'static [&'static str],
}

/// What `agent` is shown on a host with these services.
pub fn shown(agent: Agent, services: &[Service]) -> Shown {
    use Service::{Agents, Llm, SessionQuery, Sessions, Subagents, SystemPrompt, Teams, Tools};
    let has = |needed: &[Service]| needed.iter().all(|service| services.contains(service));
    let mode = match has(&[Teams]) {
        _ if !has(&[Agents, Tools, Llm, Subagents]) => None,
        false => Some(Mode::Standalone),
        // Missing services do not fall back to standalone children, which a Team could not see.
        true => (agent == Agent::Lead && has(&[Sessions, SessionQuery, SystemPrompt])).then_some(Mode::Team),
    };
    let coordination = (agent != Agent::Subagent && has(&[Agents, Teams, SystemPrompt])).then_some(agent);
    Shown { tool: mode.map(Mode::tool), catalog: mode.is_some(), coordination }
}

/// What a call of `tool` does, or `None` when it is refused.
///
/// `background` is its `run_in_background`, and `reuses_name` is whether the member name has been used.
pub fn call(
    agent: Agent,
    services: &[Service],
    tool: &str,
    background: Option<bool>,
    reuses_name: bool,
) -> Option<Outcome> {
    let outcome = |kind, result| Some(Outcome { kind, result });
    match shown(agent, services).tool.filter(|offered| *offered == tool)? == Mode::Team.tool() {
        true if reuses_name => None,
        true => outcome(CallKind::Member, &["target", "roleId", "provider", "model"]),
        false if background == Some(false) => outcome(CallKind::Foreground, &["kind", "runId", "output"]),
        false => outcome(CallKind::Continuable, &["kind", "subagentId"]),
    }
}

impl Mode {
    /// The name of the mode's role tool.
    pub fn tool(self) -> &'static str {
        match self {
            Self::Standalone => "subagent_role",
            Self::Team => "spawn_teammate_role",
        }
    }

    pub(crate) fn schema(self) -> ToolSchema {
        let mut parameters = Parameters::default();
        parameters.required("agent", &format!("A name from the {TITLE} message, exactly."));
        if self == Self::Team {
            parameters.required("name", "A member name that has not been used.");
            parameters.required("description", "A few words on what the member is for.");
        }
        parameters.required("prompt", "The whole task. The child sees nothing of this conversation.");
        parameters.optional(
            "provider",
            "string",
            "An LLM provider, together with `model`, in place of the role's route.",
        );
        parameters.optional("model", "string", "A model, together with `provider`.");
        parameters.optional("reasoning_effort", "string", "A level that the model offers, in place of the role's.");
        let action = if self == Self::Team {
            "Create a Team member"
        } else {
            parameters.optional("run_in_background", "boolean", "False waits for the child's report.");
            "Start a child agent"
        };
        ToolSchema {
            name: self.tool().to_owned(),
            description: format!("{action} in a role from the {TITLE} message."),
            parameters,
        }
    }
}
