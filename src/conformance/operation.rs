//! The tables of spec/protocol.md: what each operation takes, and what each feature compares.

use crate::base::dialect::Dialect;

/// The feature that has no cases of its own, and turns on the comparison of `codes`.
pub const DIAGNOSTICS: &str = "diagnostics";

/// The fields of `output` whose order is free.
pub const SETS: &[&str] = &[
    "commands",
    "disabled",
    "efforts",
    "mask.allow",
    "mask.deny",
    "parameters",
    "refused",
    "required",
    "result",
    "roles",
    "routes",
    "stubs",
    "tools",
];

/// The fields of `output` in which a key that the case does not list is a difference.
pub const WHOLE: &[&str] = &["badges", "files", "frontmatter", "mask", "members", "preset.plugins"];

/// The inputs that name folders of the case.
pub const FOLDERS: &[&str] = &["roots", "home", "project"];

/// One operation under one feature. Its lists are names with spaces between them.
pub struct Operation {
    /// None when both dialects have it.
    dialect: Option<&'static str>,
    op: &'static str,
    feature: &'static str,
    inputs: &'static str,
    fields: &'static str,
}

const ZETA: Option<&str> = Some("zeta");
const CARDS: Option<&str> = Some("agent-plugins");
const ROSTER: &str = "roots host home project";
const RESOLVE: &str = "roots host home project role caller parent presets call";
const TOOL: &str = "roots host home project mode";

const OPERATIONS: &[Operation] = &[
    row(None, "roster", "roster", ROSTER, "roles disabled refused"),
    row(None, "resolve", "fields", RESOLVE, "role description persona"),
    row(None, "resolve", "routing", RESOLVE, "route inherited diagnosed effort"),
    row(None, "resolve", "effort", RESOLVE, "route inherited diagnosed effort"),
    row(None, "resolve", "presets", RESOLVE, "preset rows"),
    row(None, "resolve", "tools", RESOLVE, "mask tools"),
    row(None, "tool", "schema", TOOL, "name description parameters required roles routes"),
    row(ZETA, "call", "calls", "host depth background", "kind"),
    row(ZETA, "visibility", "tools", "mask tools lateTools ownTools", "tools"),
    row(ZETA, "commands", "commands", "roots host", "commands"),
    row(ZETA, "command", "commands", "roots host line", "call"),
    row(ZETA, "reuse", "reuse", "steps", "results"),
    row(ZETA, "upkeep", "upkeep", "steps", "files stubs roles disabled badges"),
    row(CARDS, "call", "calls", "agent services tool background name members", "kind result"),
    row(CARDS, "names", "roster", "cards", "names"),
    row(CARDS, "catalog", "catalog", TOOL, "entries text"),
    row(CARDS, "publish", "publishing", "entries complete mode guidance history", "publish names"),
    row(CARDS, "surface", "modes", "agent services", "tool catalog coordination"),
    row(CARDS, "members", "members", "steps", "members"),
    row(CARDS, "edit", "edits", "source text edits", "text frontmatter body"),
    row(CARDS, "choices", "edits", "host provider model effort", "efforts"),
];

const fn row(
    dialect: Option<&'static str>,
    op: &'static str,
    feature: &'static str,
    inputs: &'static str,
    fields: &'static str,
) -> Operation {
    Operation { dialect, op, feature, inputs, fields }
}

impl Operation {
    pub fn find(dialect: Dialect, op: &str, feature: &str) -> Option<&'static Self> {
        OPERATIONS.iter().find(|row| {
            row.dialect.is_none_or(|only| only == dialect.to_string()) && (row.op, row.feature) == (op, feature)
        })
    }

    pub fn takes(&self, input: &str) -> bool {
        self.inputs.split(' ').any(|name| name == input)
    }

    pub fn compares(&self, field: &str) -> bool {
        self.fields.split(' ').any(|name| name == field)
    }
}

/// Every feature that an adapter can claim. Some come more than once.
pub fn features() -> impl Iterator<Item = &'static str> {
    OPERATIONS.iter().map(|row| row.feature).chain([DIAGNOSTICS])
}
