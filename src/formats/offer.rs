//! What a plugin shows the model and the input box.

use serde::Serialize;

use super::cards::catalog::Catalog;
use super::tool_schema::ToolSchema;
use super::zeta::commands::{Command, Request};
use crate::role::spec::RoleSpec;

/// A role that a host serves.
#[derive(Clone, Copy)]
pub struct OfferedRole<'a> {
    pub name: &'a str,
    pub path: &'a str,
    pub description: &'a str,
    pub spec: &'a RoleSpec,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Offer<'a> {
    pub tools: Vec<ToolSchema>,
    pub commands: Vec<OfferedCommand<'a>>,
    pub skipped_commands: Vec<SkippedCommand<'a>>,
    pub catalog: Option<Catalog>,
}

#[derive(Serialize)]
pub struct OfferedCommand<'a> {
    #[serde(flatten)]
    pub command: Command<'a>,
    /// The call that it asks for.
    pub call: Request<'a>,
}

#[derive(Serialize)]
pub struct SkippedCommand<'a> {
    pub role: &'a str,
    pub reason: String,
}
