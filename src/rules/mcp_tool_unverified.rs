//! A tool of an MCP server that the settings do not describe.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::syntax::declaration::ToolPattern;

pub const CODE: &Code = &Code {
    name: "mcp-tool-unverified",
    topic: Topic::Tools,
    severity: Severity::Note,
    cause: "rolec cannot know the tools of an MCP server.",
    host: "the child gets it only if the server is connected when the child starts",
    help: "list the server's tools under `host-tools` in rolec.toml",
    example: Example::Fields("allow: [read, mcp__beach__dig]"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let servers = context.setup.host.mcp_servers.as_ref();
    let notes = context.unknown_names().filter_map(|(name, shape)| match shape {
        ToolPattern::Mcp { server } if !context.lookups.described_servers.contains(server) => {
            let reason = match servers.map(|servers| servers.owner_of(&name.value)) {
                None => format!("the server {} is not described", quoted(server)),
                Some(Some(server)) => format!("the dump declares the server {}, but not its tools", quoted(server)),
                Some(None) if servers.is_some_and(|servers| servers.is_whole) => return None,
                Some(None) => {
                    format!("the dump declares no server {}, though another plugin may add it", quoted(server))
                }
            };
            Some(CODE.at(name.span.clone(), format!("cannot verify {}: {reason}", quoted(&name.value))))
        }
        _ => None,
    });
    notes.collect()
}
