//! A role of the dsh-roles-zeta plugin: `id`, `when`, `route`, `effort` and an enforced `allow`.

pub mod call;
pub mod commands;
mod edits;
mod fields;
mod read;
pub mod reuse;
mod skipped;
pub mod tool;

use super::offer::{Offer, OfferedCommand, OfferedRole, SkippedCommand};
use super::{Format, Home, Input, Naming, NestedKeys, Reading, RolePlugin};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::failure::Failure;
use crate::base::source::Source;
use crate::host::Host;
use crate::role::spec::{RoleSpec, RouteRequest, ToolRequest};
use crate::syntax::quote;

pub const FORMAT: &dyn Format = &Zeta;

/// The keys that only a zeta role has.
pub const OWN_MARKS: [&str; 5] = ["id", "when", "allow", "route", "delegation"];

/// The host reads only the first, but a file with one of the others was meant to be read.
const EXTENSIONS: [&str; 6] = [".md", ".markdown", ".mdx", ".txt", ".yaml", ".yml"];

pub const PLUGIN: &RolePlugin = &RolePlugin {
    dialect: Dialect::Zeta,
    format: FORMAT,
    noun: "zeta role",
    naming: Naming::ById,
    home: Home::RolesDir,
    reads_subfolders: false,
    lists: |name, _| {
        let ends_in = |end: &str| {
            name.len()
                .checked_sub(end.len())
                .and_then(|at| name.get(at..))
                .is_some_and(|rest| rest.eq_ignore_ascii_case(end.as_bytes()))
        };
        EXTENSIONS.into_iter().any(ends_in)
    },
    has_shipped_roles: true,
    enforces_tools: true,
    expands_templates: true,
    has_commands: true,
    longest_description: None,
    recognises: |document| {
        let has = |key| document.get(key).is_some();
        has("allow") || has("id") && (has("when") || has("disabled") && !has("name"))
    },
    help_when_misplaced: "pass `--dialect zeta` if a zeta host reads it: only there, and after `rolec import`, is a tool list enforced",
    check_call: |call| match call.effort {
        Some(_) => Err(Failure::with_help("a zeta call has no effort", "the role's `effort` decides")),
        None => Ok(()),
    },
    edit: |source, key, value, _| edits::edit(source, key, value),
    offer: |roles, _, host| offer(roles, host),
    schema: fields::schema,
};

struct Zeta;

impl Format for Zeta {
    fn fields(&self) -> &'static [&'static str] {
        &fields::KEYS
    }

    fn nested_keys(&self, key: &str) -> NestedKeys {
        if key == "model" { NestedKeys::Only(&["provider", "model"]) } else { NestedKeys::NONE }
    }

    fn tool_list_key(&self) -> &'static str {
        "allow"
    }

    fn read(&self, input: &Input<'_>, faults: &mut Vec<Diagnostic>) -> Reading {
        read::read(input, faults)
    }

    fn write(&self, role: &RoleSpec, source: &Source) -> Option<String> {
        let RouteRequest::ByName { name: route, inline: None } = &role.route else { return None };
        let is_on = |flag: bool| flag.then(|| "true".to_owned());
        let fields = [
            ("id", Some(quote::scalar(&role.id))),
            ("when", role.description(source).map(quote::scalar)),
            ("route", route.as_ref().map(|route| quote::scalar(&route.value))),
            ("effort", role.effort.as_ref().map(|effort| quote::scalar(&effort.value))),
            ("allow", role.tools.allow_list().map(|_| quote::list(role.tools.names().map(|name| &name.value)))),
            ("delegation", is_on(role.tools == ToolRequest::All)),
            ("disabled", is_on(role.is_disabled)),
        ];
        let lines: String =
            fields.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?))).collect();
        Some(format!("---\n{lines}---\n\n{}\n", role.persona(source)))
    }
}

fn offer<'a>(roles: &[OfferedRole<'a>], host: &'a Host) -> Offer<'a> {
    let offered = |command: commands::Command<'a>| OfferedCommand { call: command.request("TASK", host), command };
    let skipped = |role: &OfferedRole<'a>| {
        Some(SkippedCommand { role: role.name, reason: commands::command_name(role.name, host).err()? })
    };
    Offer {
        tools: tool::schema(roles, host).into_iter().collect(),
        commands: commands::commands(roles, host).into_iter().map(offered).collect(),
        skipped_commands: roles.iter().filter(|_| host.commands).filter_map(skipped).collect(),
        catalog: None,
    }
}
