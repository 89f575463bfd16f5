//! A card of the agent-plugins plugin: a file in Claude Code's format, whose tool lists the host does not apply.

pub mod catalog;
pub mod edits;
mod fields;
pub mod members;
pub mod modes;
pub mod publish;

use modes::Mode;

use super::offer::Offer;
use super::zeta::OWN_MARKS;
use super::{Format, Home, Input, Naming, Reading, RolePlugin};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::failure::Failure;

pub const FORMAT: &dyn Format = &Cards;

/// The `model` that selects no route.
pub const INHERIT: &str = "inherit";

pub const PLUGIN: &RolePlugin = &RolePlugin {
    dialect: Dialect::AgentPlugins,
    format: FORMAT,
    noun: "agent-plugins card",
    naming: Naming::ByPath,
    home: Home::UserAgents,
    reads_subfolders: true,
    lists: |name, is_symlink| name.ends_with(b".md") && !name.starts_with(b".") && !is_symlink,
    has_shipped_roles: false,
    enforces_tools: false,
    expands_templates: false,
    has_commands: false,
    longest_description: Some(catalog::LONGEST_DESCRIPTION),
    recognises: |document| document.get("name").is_some() && OWN_MARKS.iter().all(|key| document.get(key).is_none()),
    help_when_misplaced: "pass `--dialect agent-plugins`, or make zeta roles of them with `rolec import`",
    check_call: |call| match call.route {
        Some(_) => {
            Err(Failure::with_help("agent-plugins has no aliases for `--route`", "give `--provider` and `--model`"))
        }
        None => Ok(()),
    },
    edit: |source, key, value, host| {
        edits::check_choice(source, key, value, host)?;
        edits::edit(source, edits::Owner::User, key, value)
    },
    offer: |roles, mode, _| Offer {
        tools: vec![Mode::Standalone.schema(), Mode::Team.schema()],
        catalog: Some(catalog::catalog(roles, mode)),
        ..Offer::default()
    },
    schema: fields::schema,
};

struct Cards;

impl Format for Cards {
    fn fields(&self) -> &'static [&'static str] {
        &fields::KEYS
    }

    fn read(&self, input: &Input<'_>, faults: &mut Vec<Diagnostic>) -> Reading {
        fields::read(input, faults)
    }
}
