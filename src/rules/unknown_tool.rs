//! A name in `allow` that is in no tool table.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Fix, Severity, Topic};
use crate::base::names::ToolName;
use crate::base::source::Located;
use crate::base::splice::Splice;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::host::RUN_CODE;
use crate::syntax::declaration::ToolPattern;
use crate::syntax::tool_names::equivalent;

pub const CODE: &Code = &Code {
    name: "unknown-tool",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "A name in `allow` is in no tool table, or is of an MCP server that the dump lacks.",
    host: "the child does not get it",
    help: "correct the name, or describe its plugin under `[plugins]` in rolec.toml",
    example: Example::Fields("allow: [read, Grep]"),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let is_unknown = |shape: &ToolPattern<'_>| match shape {
        ToolPattern::Mcp { server } => context.lookups.described_servers.contains(server),
        shape => *shape == ToolPattern::Plain,
    };
    let warning = |name: &Located<ToolName>| {
        let meant = meant_tool(&name.value, context);
        let grant = |tool: &str| {
            Fix::risky(
                format!("write {}, which grants that tool", quoted(tool)),
                Splice::replace(name.span.clone(), tool).changing("allow"),
            )
        };
        CODE.at(name.span.clone(), format!("there is no tool {}", quoted(&name.value)))
            .suggest(meant)
            .fix(meant.map(grant))
    };
    let found = context.unknown_names().filter_map(|(name, shape)| match shape {
        _ if is_unknown(&shape) => Some(warning(name)),
        ToolPattern::Mcp { server } => undeclared_server(name, server, context),
        _ => None,
    });
    found.collect()
}

fn undeclared_server(name: &Located<ToolName>, server: &str, context: &RoleContext<'_>) -> Option<Diagnostic> {
    let servers = context.setup.host.mcp_servers.as_ref().filter(|servers| servers.rules_out(&name.value))?;
    let message = format!("there is no tool {}: the dump has no MCP server {}", quoted(&name.value), quoted(server));
    let help = match servers.names.is_empty() {
        true => "add the server to dsh, and pass a new dump".to_owned(),
        false => format!("correct the name, or add the server to dsh; it has {}", quoted_list(&servers.names)),
    };
    Some(CODE.at(name.span.clone(), message).help(help))
}

/// The tool that a name misspells. `!bash` and `no_web_search` deny a tool, so a misspelling must start with the same letter.
fn meant_tool<'a>(name: &str, context: &RoleContext<'a>) -> Option<&'a str> {
    let first_letter = |text: &str| text.chars().next().map(|letter| letter.to_ascii_lowercase());
    let is_candidate = |tool: &&str| *tool != RUN_CODE && first_letter(tool) == first_letter(name);
    let slip = || nearest(name, context.lookups.known_tools.iter().copied().filter(is_candidate));
    equivalent(name).or_else(slip).filter(|_| name.ends_with(char::is_alphanumeric))
}
