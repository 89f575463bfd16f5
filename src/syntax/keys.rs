//! What a frontmatter key looks like to a person, in any dialect.

use heck::ToSnakeCase;

use super::node::{Entry, Value};
use crate::base::text::{slips, squash};
use crate::host::SHELLS;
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
    const ONLY: [&str; 5] = ["only", "permit", "approved", "restrict", "mask"];
    const EXCEPT: [&str; 9] = ["except", "exclude", "excluded", "block", "blocked", "no", "not", "without", "disable"];
    let key = squash(&entry.key);
    if is_field(&entry.key) || LABELS.contains(&key.as_str()) {
        return None;
    }
    let value = squash(&entry.node.spelling().unwrap_or_default());
    if value == "readonly" || key.contains("readonly") && truth(&value) == Some(true) {
        return Some((Restriction::Mode, Some(vec![value])));
    }
    let snake = entry.key.to_snake_case();
    let says = |kind, hints: &[&str]| {
        snake.split('_').any(|word| hints.contains(&word) || word != "tools" && restriction(word) == Some(kind))
    };
    let sense = [(Restriction::Except, &EXCEPT[..]), (Restriction::Only, &ONLY[..])]
        .into_iter()
        .find_map(|(kind, hints)| says(kind, hints).then_some(kind));
    // A switch for one tool: `bash: false`, `no_bash: true`, and Codex's `include_apply_patch_tool = false`.
    let is_filler =
        |word: &&str| ["include", "use", "enable", "can", "allow", "tool"].contains(word) || EXCEPT.contains(word);
    let switched: &[&str] = match snake.split('_').filter(|word| !is_filler(word)).collect::<String>().as_str() {
        _ if truth(&value) != Some(sense == Some(Restriction::Except)) => &[],
        "shell" => &["bash"],
        "applypatch" | "write" => &["write", "edit"],
        name => &Vec::from_iter(equivalent(name)),
    };
    if !switched.is_empty() {
        return Some((Restriction::Except, Some(switched.iter().map(|&tool| tool.to_owned()).collect())));
    }
    let names = entry.node.tool_names().unwrap_or_default();
    let tools: Vec<_> = names.iter().filter(|name| is_tool(name)).collect();
    let is_about_tools = snake.split('_').any(|word| word == "tool") || key.ends_with("tools");
    // One word, as in `kind: agent`, says too little without its key, and a shell's name is a language's too.
    let is_list = names.len() > 1 || matches!(entry.node.value, Value::List(_));
    let is_list_of_tools = is_list
        && tools.len() == names.len()
        && tools.iter().any(|tool| equivalent(tool).is_none_or(|tool| !SHELLS.contains(&tool)));
    match sense {
        Some(kind) if !tools.is_empty() => Some((kind, Some(names))),
        Some(_) if is_about_tools || entry.key.contains('[') => Some((Restriction::Except, None)),
        _ => (is_list_of_tools || is_about_tools && !tools.is_empty() || key.ends_with("tools") && names.is_empty())
            .then_some((Restriction::Except, None)),
    }
}

pub fn truth(word: &str) -> Option<bool> {
    match word.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "allow" | "enabled" => Some(true),
        "false" | "no" | "off" | "deny" | "disabled" => Some(false),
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
