//! What a frontmatter key looks like to a person, in any dialect.

use heck::ToSnakeCase;

use super::node::{Entry, Value};
use crate::text::{slips, squash};
use crate::tool_equivalents::{equivalent, is_tool};

/// A way in which a key takes something from a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    /// Only the listed tools.
    Only,
    /// All but the listed tools.
    Except,
    /// A mode, such as `permissionMode: plan`, that may forbid writing.
    Mode,
    /// The role is switched off.
    Off,
}

const RESTRICTIONS: [(Restriction, &[&str]); 4] = [
    (
        Restriction::Only,
        &[
            "allow",
            "allowed",
            "allowlist",
            "allowtools",
            "allowedtools",
            "tools",
            "toolset",
            "onlytools",
            "toolsallow",
            "whitelist",
            "enabledtools",
            "availabletools",
            "includetools",
            "permittedtools",
            "permissions",
        ],
    ),
    (
        Restriction::Except,
        &[
            "deny",
            "denied",
            "denylist",
            "denytools",
            "deniedtools",
            "toolsdeny",
            "disallow",
            "disallowed",
            "disallowedtools",
            "disabledtools",
            "blockedtools",
            "excludetools",
            "blocklist",
            "blacklist",
            "forbid",
            "forbidden",
            "forbiddentools",
            "restrictedtools",
            "notallowed",
            "notallowedtools",
            "unallowed",
            "unallowedtools",
        ],
    ),
    (Restriction::Mode, &["permissionmode", "defaultpermissions", "sandbox", "sandboxmode", "readonly"]),
    (Restriction::Off, &["disabled", "enabled"]),
];

const OTHER_FIELDS: &[&str] = &[
    "id",
    "when",
    "name",
    "description",
    "route",
    "model",
    "provider",
    "effort",
    "reasoningeffort",
    "modelreasoningeffort",
    "delegation",
    "color",
    "skills",
    "maxturns",
    "mcpservers",
    "hooks",
    "memory",
    "background",
    "isolation",
];

pub fn restriction(key: &str) -> Option<Restriction> {
    let key = squash(key);
    if OTHER_FIELDS.contains(&key.as_str()) {
        return None;
    }
    if let Some((kind, _)) = RESTRICTIONS.iter().find(|(_, words)| words.contains(&key.as_str())) {
        return Some(*kind);
    }
    let spellings = RESTRICTIONS.iter().flat_map(|(kind, words)| words.iter().map(move |word| (*kind, word)));
    let near = spellings.filter_map(|(kind, word)| Some((slips(&key, word)?, kind)));
    near.min_by_key(|(distance, _)| *distance).map(|(_, kind)| kind)
}

/// What an entry with a key of its author's own invention takes away, and the words that say so when they can be told.
pub fn implied(entry: &Entry) -> Option<(Restriction, Option<Vec<String>>)> {
    const LABELS: [&str; 6] = ["tags", "keywords", "category", "categories", "languages", "triggers"];
    const HINTS: [&str; 12] = [
        "tool", "only", "except", "exclude", "excluded", "block", "blocked", "restrict", "mask", "permit", "no",
        "without",
    ];
    let key = squash(&entry.key);
    if OTHER_FIELDS.contains(&key.as_str()) || LABELS.contains(&key.as_str()) {
        return None;
    }
    let word = squash(&entry.node.spelling().unwrap_or_default());
    if word == "readonly" {
        return Some((Restriction::Mode, Some(vec![word])));
    }
    // Codex switches single tools off: `web_search = "disabled"`, `include_apply_patch_tool = false`.
    let switched: &[&str] = match key.trim_start_matches("include").trim_end_matches("tool") {
        _ if truth(&word) != Some(false) => &[],
        "shell" => &["bash"],
        "applypatch" => &["write", "edit"],
        name => &Vec::from_iter(equivalent(name)),
    };
    if !switched.is_empty() {
        return Some((Restriction::Except, Some(switched.iter().map(|&tool| tool.to_owned()).collect())));
    }
    let names = entry.node.tool_names().unwrap_or_default();
    let tools = names.iter().filter(|name| is_tool(name)).count();
    // One word, as in `kind: agent`, says too little without its key.
    let is_list = names.len() > 1 || matches!(entry.node.value, Value::List(_));
    let has_hint =
        || entry.key.to_snake_case().split('_').any(|word| HINTS.contains(&word) || restriction(word).is_some());
    (key.ends_with("tools") || tools > 0 && (is_list && tools == names.len() || has_hint()))
        .then_some((Restriction::Except, None))
}

pub fn truth(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "allow" | "enabled" => Some(true),
        "false" | "no" | "off" | "disabled" => Some(false),
        _ => None,
    }
}

/// Whether the value of a [`Restriction::Mode`] key leaves writing possible. An unknown one does not.
pub fn mode_can_write(value: &str) -> bool {
    ["default", "acceptedits", "auto", "bypasspermissions", "workspace", "workspacewrite", "dangerfullaccess", "false"]
        .contains(&squash(value).as_str())
}

/// Whether a line with this key is a field, rather than a line of some description.
pub fn is_field(key: &str) -> bool {
    OTHER_FIELDS.contains(&squash(key).as_str()) || restriction(key).is_some()
}

/// Whether a key holds free text, so that quoting its value keeps what was meant.
pub fn is_prose(key: &str) -> bool {
    matches!(key, "when" | "description" | "name") || !is_field(key)
}
