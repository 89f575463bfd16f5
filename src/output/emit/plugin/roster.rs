//! `roster.json`: all that the plugin looks up. `roster.mjs` describes its fields, and has the same version.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value as Json, json};

use super::parents;
use super::routing::CallRouting;
use crate::base::diagnostic::Diagnostic;
use crate::base::names::FileId;
use crate::base::parallel;
use crate::formats::cards::modes::Mode;
use crate::formats::tool_schema::ToolSchema;
use crate::formats::zeta::call::call_kind;
use crate::formats::zeta::commands::{Command, Request};
use crate::formats::{NATIVE, OfferedCommand};
use crate::host::preset::PLUGIN_PACKAGE;
use crate::output::emit::preset::Emitted;
use crate::project::Analysis;
use crate::resolve::access::ToolAccess;

const VERSION: u32 = 1;
/// The time that dsh takes to mount presets grows with the square of their number.
const MOST_MOUNTED_AT_START: usize = 100;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Roster<'a> {
    version: u32,
    tools: Vec<ToolSchema>,
    commands: Vec<Json>,
    max_depth: u32,
    call_kinds: Json,
    parents: Vec<Box<RawValue>>,
    host_rows: Vec<Box<RawValue>>,
    roles: Vec<Role<'a>>,
    mounts_all_at_start: bool,
    presets: Vec<Box<RawValue>>,
}

#[derive(Serialize)]
struct Role<'a> {
    id: &'a str,
    presets: Vec<Json>,
    routings: &'a [CallRouting],
}

/// `presets` are sorted by role. Each takes one line, which keeps the file small and a diff of it local.
pub fn render(
    analysis: &Analysis,
    presets: &[Emitted<'_>],
    routings: &HashMap<FileId, Vec<CallRouting>>,
) -> Result<Vec<u8>, Diagnostic> {
    let host = &analysis.setup.host;
    let offer = (NATIVE.offer)(&analysis.offered(NATIVE.dialect), Mode::default(), host);
    let kind = |background| call_kind(host.background_mode, background);
    let roles = presets.chunk_by(|left, right| left.file.id == right.file.id).filter_map(|presets| {
        let file = presets.first()?.file;
        Some(Role {
            id: file.name(),
            presets: presets.iter().map(preset_entry).collect(),
            routings: routings.get(&file.id)?,
        })
    });
    let declarations = parallel::map(presets, |preset| preset.declaration(PLUGIN_PACKAGE).map(|it| one_line(&it)));
    Ok(crate::base::text::pretty_json(&Roster {
        version: VERSION,
        tools: offer.tools,
        commands: offer.commands.iter().map(command).collect(),
        max_depth: host.max_depth,
        call_kinds: json!({"omitted": kind(None), "true": kind(Some(true)), "false": kind(Some(false))}),
        parents: analysis.setup.parents.iter().map(|it| one_line(&parents::parent(it, &analysis.setup))).collect(),
        host_rows: parents::host_rows(&analysis.setup).iter().map(one_line).collect(),
        roles: roles.collect(),
        mounts_all_at_start: presets.len() <= MOST_MOUNTED_AT_START,
        presets: declarations.into_iter().collect::<Result<_, _>>()?,
    }))
}

/// A role's result rests on the host's delegation rows unless its `allow` list shuts them all out.
fn preset_entry(preset: &Emitted<'_>) -> Json {
    let ToolAccess { own, built_in_child, .. } = preset.access;
    let uses_host_rows = own.open || !own.unverified.is_empty() || built_in_child.is_some();
    json!({"parent": preset.parent.id, "id": preset.id, "usesHostRows": uses_host_rows})
}

/// The plugin puts the user's text after `request`.
fn command(offered: &OfferedCommand<'_>) -> Json {
    let (Command { name, description, .. }, Request { tool, role, background, .. }) = (&offered.command, &offered.call);
    let request = format!(
        "Call `{tool}` with `role` \"{role}\" and `run_in_background` {background}, and relay its result. \
         Pass this task as its `prompt`:\n\n"
    );
    json!({"name": name, "description": description, "request": request})
}

fn one_line(value: &Json) -> Box<RawValue> {
    to_raw_value(value).unwrap_or_default()
}
