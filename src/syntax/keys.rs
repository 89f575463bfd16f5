//! What a frontmatter key looks like to a person, in any dialect.

use crate::text::{slips, squash};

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
    (Restriction::Mode, &["permissionmode", "sandboxmode", "readonly"]),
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

/// Whether the value of a [`Restriction::Mode`] key leaves writing possible. An unknown one does not.
pub fn mode_can_write(value: &str) -> bool {
    ["default", "acceptedits", "auto", "bypasspermissions", "workspacewrite", "dangerfullaccess", "false"]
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
