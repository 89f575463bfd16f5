//! The role tool's schema. Its wording is rolec's own; a host has other words around the same facts.

use crate::formats::OfferedRole;
use crate::formats::tool_schema::{Parameters, ToolSchema};
use crate::host::Host;

/// A host with no role has no tool.
pub fn schema(roles: &[OfferedRole<'_>], host: &Host) -> Option<ToolSchema> {
    let mut lines = vec!["Hand a task to a child agent that runs in one of these roles:".to_owned()];
    lines.extend(roles.iter().map(|role| format!("- {}: {}", role.name, role.description)));
    let mut parameters = Parameters::default();
    parameters.required("role", "The role to run.").one_of(roles.iter().map(|role| role.name));
    parameters.required("description", "A few words that label the task.");
    parameters.required("prompt", "The whole task. The child sees nothing of this conversation.");
    if !host.routes.is_empty() {
        parameters
            .optional("route", "string", "An alias to run on, in place of the role's route.")
            .one_of(host.routes.keys().map(String::as_str));
    }
    if !host.allowed_routes.is_empty() {
        lines.push("Allowed routes:".to_owned());
        lines.extend(host.allowed_routes.iter().map(|route| format!("- {route}")));
        parameters.optional("provider", "string", "The provider of an allowed route, together with `model`.");
        parameters.optional("model", "string", "The model of an allowed route, together with `provider`.");
    }
    if host.enable_run_in_background {
        parameters.optional("run_in_background", "boolean", "Whether to return before the child has finished.");
    }
    (!roles.is_empty()).then(|| ToolSchema { name: host.tool_name.clone(), description: lines.join("\n"), parameters })
}
