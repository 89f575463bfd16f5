//! One role as a preset, in either form.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::mask::EmittedMask;
use crate::base::diagnostic::Diagnostic;
use crate::base::text::{kebab_case, quoted};
use crate::host::preset::{Parent, Row};
use crate::output::files::{OutputKind, Owner};
use crate::output::manifest::preset_rows::plugins;
use crate::output::manifest::{Target, VERSION, preset_id};
use crate::project::FileResult;
use crate::resolve::access::ToolAccess;
use crate::resolve::mask::Mask;
use crate::resolve::rows::Reason;
use crate::role::setup::{Delivery, Setup};
use crate::syntax::Node;
use crate::syntax::declaration::relative_assets;

const MASK_ID: &str = "rolec-mask";
const TOOLS_MODE_ID: &str = "rolec-tools-mode";
const TOOLS_MODE_PLUGIN: &str = "@deepseek-ai/dsh-agent-tool-presentation";
pub const MASK_FILE: &str = "rolec-mask.mjs";
pub const MASK_PLUGIN: &str = include_str!("rolec-mask.mjs");

#[derive(Clone)]
pub struct Emitted<'a> {
    pub id: String,
    pub file: &'a FileResult,
    pub parent: &'a Parent,
    reasons: &'a [Reason],
    pub access: &'a ToolAccess,
    setup: &'a Setup,
}

/// What rolec says that an agent on the preset gets.
#[derive(Serialize)]
pub struct Claim<'a> {
    version: u32,
    id: &'a str,
    role: &'a str,
    parent: &'a str,
    persona: String,
    mask: Option<Mask>,
    /// Those that the model is offered.
    tools: BTreeSet<&'a str>,
}

impl<'a> Emitted<'a> {
    pub fn new(target: Target<'a>) -> Self {
        let Target { file, parent, access, setup, .. } = target;
        let id = match setup.delivery {
            Delivery::Plugin => preset_id(file.name(), &parent.id, setup.delivery),
            // dsh silently skips a folder whose name is no slug.
            _ => format!("role-{}-{}", file.name(), kebab_case(&parent.id)),
        };
        Self { id, file, parent, reasons: target.reasons().unwrap_or_default(), access, setup }
    }

    pub fn label(&self) -> String {
        format!("{} under {}", quoted(self.file.name()), quoted(&self.parent.id))
    }

    pub fn is_masked(&self) -> bool {
        self.access.mask.is_some()
    }

    pub fn owner(&self) -> Owner {
        let kind = if self.setup.delivery == Delivery::Plugin { OutputKind::Plugin } else { OutputKind::Presets };
        Owner { kind, parent: Some(self.parent.id.clone()), source: self.file.path().to_owned() }
    }

    /// How dsh lists it.
    pub fn details(&self) -> serde_json::Map<String, Json> {
        let name = crate::output::manifest::preset_name(self.file.name(), &self.parent.id);
        [("name", name.as_str()), ("description", self.file.description().unwrap_or_default())]
            .into_iter()
            .map(|(key, text)| (key.to_owned(), text.into()))
            .collect()
    }

    /// `place` is where dsh imports the mask plugin from: a folder or a package.
    pub fn rows(&self, place: &str) -> Result<Json, Diagnostic> {
        let mut rows = plugins(self.parent, self.reasons, &self.setup.host).with_persona(&self.file.persona()?);
        // Without this row, `DSH_TOOLS_MODE=ptc` would put `run_code` in place of every tool.
        rows.push(json!({"id": TOOLS_MODE_ID, "name": TOOLS_MODE_PLUGIN, "config": {"mode": "native"}}));
        rows.extend(super::plugin::effort_row(self.file, self.setup));
        rows.extend(
            self.mask().map(|mask| json!({"id": MASK_ID, "name": format!("{place}/{MASK_FILE}"), "config": mask})),
        );
        Ok(rows.into())
    }

    /// The preset as dsh 0.2 registers it.
    pub fn declaration(&self, package: &str) -> Result<Json, Diagnostic> {
        let mut config = self.details();
        config.shift_insert(0, "id".to_owned(), self.id.as_str().into());
        config.insert("plugins".to_owned(), self.rows(package)?);
        Ok(config.into())
    }

    fn mask(&self) -> Option<EmittedMask> {
        EmittedMask::of(self.access, self.parent, self.setup)
    }

    pub fn claim(&self) -> Result<Claim<'_>, Diagnostic> {
        let is_offered = |tool: &&str| *tool != self.setup.host.tool_name;
        Ok(Claim {
            version: VERSION,
            id: &self.id,
            role: self.file.name(),
            parent: &self.parent.id,
            persona: self.file.persona()?,
            mask: self.mask().map(|emitted| emitted.mask),
            tools: self.access.own.tools.iter().map(String::as_str).filter(is_offered).collect(),
        })
    }
}

pub fn is_mask_row(row: &Row) -> bool {
    row.id.as_deref() == Some(MASK_ID) || row.name.ends_with(MASK_FILE)
}

/// The paths that a preset's rows name relative to its folder.
pub fn relative_references(parent: &Parent) -> BTreeSet<&str> {
    fn in_expressions<'a>(value: &'a Json, found: &mut BTreeSet<&'a str>) {
        found.extend(Node::js_expression(value).into_iter().flat_map(relative_assets));
        let items = value.as_array().into_iter().flatten();
        items
            .chain(value.as_object().into_iter().flat_map(|entries| entries.values()))
            .for_each(|inner| in_expressions(inner, found));
    }
    let mut found = BTreeSet::new();
    for row in parent.rows.iter().filter(|row| row.children.is_empty()) {
        let included = row
            .config()
            .get("path")
            .and_then(Json::as_str)
            .filter(|_| row.kind == crate::host::preset::RowKind::Opaque);
        found.extend(included.filter(|path| std::path::Path::new(path).is_relative()));
        found.extend(Some(row.name.as_str()).filter(|name| name.starts_with('.')));
        in_expressions(row.config(), &mut found);
    }
    found
}
