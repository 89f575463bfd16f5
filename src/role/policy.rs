//! `[policy]`: limits on every role. `rules/policy_violation.rs` enforces them.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::config::Config;
use crate::base::diagnostic::Diagnostic;
use crate::base::text::{nearest, quoted};
use crate::host::preset::Parent;
use crate::host::{EFFORT_LEVELS, Host};
use crate::syntax::declaration::{ToolPattern, effort_level, tool_pattern};

/// Limits that every reported role must provably keep.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Policy {
    /// Every role has an enforced allow list.
    pub require_allow: bool,
    /// No role can call these, or reach them by delegating. `*` and `?` are wildcards.
    pub deny_tools: BTreeSet<String>,
    /// No role runs above this level.
    pub max_effort: Option<String>,
    /// Roles that the policy does not bind.
    pub except: BTreeSet<String>,
}

impl Policy {
    /// Refuses a misspelled name, which would deny nothing.
    pub fn check(&self, config: &Config, host: &Host, parents: &[Parent]) -> Result<(), Diagnostic> {
        if let Some(level) = self.max_effort.as_ref().filter(|level| effort_level(level).is_none()) {
            let fault = config.fault(&["policy", "max-effort"], format!("{} is not an effort level", quoted(level)));
            return Err(fault.help(EFFORT_LEVELS));
        }
        let known = || host.known_tools().chain(parents.iter().flat_map(|parent| &parent.offered).map(String::as_str));
        let matches_nothing = |pattern: &&String| {
            let glob = WildMatch::new(pattern);
            !known().any(|tool| glob.matches(tool)) && !may_name_mcp_tool(pattern, known())
        };
        self.deny_tools.iter().find(matches_nothing).map_or(Ok(()), |pattern| {
            let fault = config.fault(
                &["policy", "deny-tools", pattern],
                format!("{} in `deny-tools` matches no known tool", quoted(pattern)),
            );
            let help = if pattern.starts_with("mcp__") {
                "write one pattern to a string, and `mcp__SERVER__*` for a whole server"
            } else {
                "describe the tool under `[plugins]` or `host-tools`"
            };
            Err(fault.help(help).suggest(nearest(pattern, known())))
        })
    }
}

/// No table lists a server's tools until `host-tools` describes it, so only the pattern's shape can be checked.
fn may_name_mcp_tool<'a>(pattern: &str, mut known: impl Iterator<Item = &'a str>) -> bool {
    match tool_pattern(pattern) {
        ToolPattern::Mcp { server } => !known.any(|tool| tool_pattern(tool) == ToolPattern::Mcp { server }),
        ToolPattern::Glob => {
            // `.*` and `|` are a regular expression's, and here they are plain characters.
            let is_glob = pattern.chars().all(|letter| letter.is_alphanumeric() || "_-.:*?".contains(letter))
                && !pattern.contains(".*");
            let is_described = |tool| matches!(tool_pattern(tool), ToolPattern::Mcp { server } if pattern.starts_with(&format!("mcp__{server}__")));
            ["mcp__", "mcp_*", "mcp*"].into_iter().any(|prefix| pattern.starts_with(prefix))
                && is_glob
                && !known.any(is_described)
        }
        _ => false,
    }
}
