//! The frontmatter keys that have a meaning on some host.
//!
//! These lists are facts about hosts, and not guesses at what an author may type. A key that is in
//! none of them is simply unknown.

use crate::base::text::squash;

/// How a key takes something from a role, on the host that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestrictionKey {
    /// It lists the only tools, or maps tools to whether they are on.
    Only,
    /// It lists the tools that are taken away.
    Except,
    /// It names a mode, such as `plan`, that may forbid writing.
    Mode,
    /// It guards the tools in a way that no list of tools can express.
    Confinement,
    /// It switches these tools off.
    Switch(&'static [&'static str]),
    /// It names commands that can veto a tool call.
    Hooks,
    /// True switches the role off.
    Disabled,
    /// False switches the role off.
    Enabled,
}

/// Keys that describe a role to people, and limit nothing.
const LABELS: [&str; 8] = ["name", "title", "color", "tags", "category", "version", "author", "license"];

/// The fields that restrict nothing, without case or punctuation.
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
    "memory",
    "background",
];

/// The fields whose loss would put a role on another model or effort, as their hosts spell them.
const ROUTING_FIELDS: [&str; 5] = ["route", "model", "effort", "reasoningEffort", "model_reasoning_effort"];

/// Some host's restriction key in any case or punctuation, or one slip from `allow` or `disabled`.
pub fn restriction_key(key: &str) -> Option<RestrictionKey> {
    Some(match squash(key).as_str() {
        "tools" | "allowedtools" | "toolfilter" | "permission" | "permissions" => RestrictionKey::Only,
        "deny" | "disallowedtools" => RestrictionKey::Except,
        "permissionmode" | "sandboxmode" | "defaultpermissions" | "readonly" => RestrictionKey::Mode,
        "isolation" | "approvalpolicy" | "sandboxworkspacewrite" => RestrictionKey::Confinement,
        "shelltool" => RestrictionKey::Switch(&["bash"]),
        "includeapplypatchtool" => RestrictionKey::Switch(&["write", "edit"]),
        "websearch" => RestrictionKey::Switch(&["web_search"]),
        "deep" => RestrictionKey::Switch(&["subagent"]),
        "hooks" => RestrictionKey::Hooks,
        "enabled" => RestrictionKey::Enabled,
        other => return slip_of_zeta_key(other),
    })
}

/// `allow` or `disabled`, with at most one letter added, lost, changed or swapped.
pub fn slip_of_zeta_key(key: &str) -> Option<RestrictionKey> {
    let key = squash(key);
    let is_slip = |word: &str| key.chars().count().abs_diff(word.len()) <= 1 && strsim::osa_distance(&key, word) <= 1;
    let keys = [("allow", RestrictionKey::Only), ("disabled", RestrictionKey::Disabled)];
    keys.into_iter().find(|(word, _)| is_slip(word)).map(|(_, kind)| kind)
}

pub fn is_routing_field(key: &str) -> bool {
    ROUTING_FIELDS.contains(&key)
}

pub fn is_label(key: &str) -> bool {
    LABELS.contains(&key)
}

/// Whether a line with this key is a field, rather than a line of some description.
pub fn is_field(key: &str) -> bool {
    OTHER_FIELDS.contains(&squash(key).as_str()) || restriction_key(key).is_some()
}

/// Whether a key holds free text, so that quoting its value keeps what was meant.
pub fn is_prose(key: &str) -> bool {
    matches!(key, "when" | "description" | "name") || !is_field(key)
}
