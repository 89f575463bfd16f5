//! `[policy]`: limits on every role. What cannot be proved fails.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::dialect::Dialect;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::compile::judged::{Judged, Resolved};
use crate::host::preset::Parent;
use crate::host::{Ability, Host, RUN_CODE, SHELLS};
use crate::role::config::Config;
use crate::role::setup::Setup;
use crate::surface::{Mask, Reach, Surface};
use crate::syntax::declaration::{ToolName, effort_weight, role_id, tool_name};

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
    /// A misspelled name would deny nothing.
    pub fn check(&self, config: &Config, host: &Host, parents: &[Parent]) -> Result<(), Diagnostic> {
        if let Some(level) = self.max_effort.as_ref().filter(|level| effort_weight(level).is_none()) {
            let fault = config.fault("max-effort", format!("{} is not an effort level", quoted(level)));
            return Err(fault.help(crate::routing::LEVELS));
        }
        let known = || host.known_tools().chain(parents.iter().flat_map(|parent| &parent.offered).map(String::as_str));
        let matches_nothing = |pattern: &&String| {
            let glob = WildMatch::new(pattern);
            !known().any(|tool| glob.matches(tool)) && !may_name_mcp_tool(pattern, known())
        };
        self.deny_tools.iter().find(matches_nothing).map_or(Ok(()), |pattern| {
            let fault = config.fault(pattern, format!("{} in `deny-tools` matches no known tool", quoted(pattern)));
            let help = if pattern.starts_with("mcp__") {
                "write one pattern to a string, and `mcp__SERVER__*` for a whole server"
            } else {
                "describe the tool under `[plugins]` or `host-tools`"
            };
            Err(fault.help(help).suggest(nearest(pattern, known())))
        })
    }

    /// The roles in `except`, as each dialect spells them.
    pub fn exempt(&self) -> HashSet<(Dialect, String)> {
        let spellings = |name: &String| [(Dialect::AgentPlugins, Some(name.clone())), (Dialect::Zeta, role_id(name))];
        self.except.iter().flat_map(spellings).filter_map(|(dialect, name)| Some((dialect, name?))).collect()
    }

    pub fn enforce(&self, file: &mut Judged, exempt: &HashSet<(Dialect, String)>, setup: &Setup) {
        let is_bound = || exempt.is_empty() || !exempt.contains(&(file.dialect, file.name.clone()));
        let Some(role) = file.role.as_ref().filter(|_| is_bound()) else { return };
        let mut breaches = Vec::new();
        for (parent, surface) in setup.parents.iter().zip(role.surfaces.iter()) {
            if self.require_allow && surface.own.open {
                breaches.push("has no enforced allow list, and `require-allow` is set".to_owned());
            } else if self.require_allow && surface.own.tools.contains(RUN_CODE) {
                breaches.push(format!(
                    "has `run_code` under {}, so its allow list does not hold, and `require-allow` is set",
                    quoted(&parent.id)
                ));
            }
            breaches.extend(
                self.deny_tools.iter().filter_map(|pattern| tool_breach(pattern, surface, parent, &setup.host)),
            );
        }
        let violation = |breach| {
            codes::POLICY_VIOLATION.says(format!("{} {breach}", quoted(&file.name))).within(role.anchor.clone())
        };
        let effort = self.effort_breach(role, &setup.host).map(violation);
        let effort = effort.map(|error| {
            error.help("give the role a `route` and an `effort` within the limit, or name it in `except`")
        });
        file.diagnostics.extend(breaches.into_iter().map(violation).chain(effort));
    }

    fn effort_breach(&self, role: &Resolved, host: &Host) -> Option<String> {
        let (limit, routing) = (self.max_effort.as_ref()?, role.routing.as_ref()?);
        if routing.heaviest_effort(host).is_some_and(|weight| Some(weight) <= effort_weight(limit)) {
            return None;
        }
        Some(match routing.effort.effective.as_ref().filter(|level| effort_weight(level).is_some()) {
            Some(level) => format!("runs at {}, above the `max-effort` of {}", quoted(level), quoted(limit)),
            None => {
                format!("runs at an effort that cannot be proved to be within the `max-effort` of {}", quoted(limit))
            }
        })
    }
}

/// No table lists a server's tools until `host-tools` describes it, so only the pattern's shape can be checked.
fn may_name_mcp_tool<'a>(pattern: &str, mut known: impl Iterator<Item = &'a str>) -> bool {
    match tool_name(pattern) {
        ToolName::Mcp { server } => !known.any(|tool| tool_name(tool) == ToolName::Mcp { server }),
        ToolName::Glob => {
            // `.*` and `|` are a regular expression's, and here they are plain characters.
            let is_glob = pattern.chars().all(|letter| letter.is_alphanumeric() || "_-.:*?".contains(letter))
                && !pattern.contains(".*");
            let is_described = |tool| matches!(tool_name(tool), ToolName::Mcp { server } if pattern.starts_with(&format!("mcp__{server}__")));
            ["mcp__", "mcp_*", "mcp*"].into_iter().any(|prefix| pattern.starts_with(prefix))
                && is_glob
                && !known.any(is_described)
        }
        _ => false,
    }
}

fn tool_breach(pattern: &str, surface: &Surface, parent: &Parent, host: &Host) -> Option<String> {
    let glob = WildMatch::new(pattern);
    let denies_shell = SHELLS.into_iter().any(|shell| glob.matches(shell));
    let is_shell_in_effect = |tool: &str| host.gives(tool, Ability::Shell) && !SHELLS.contains(&tool);
    // An open role gets whatever its host has, but only a row or server that rolec cannot see adds to that.
    let is_known = !pattern.contains(['*', '?']) && host.known_tools().any(|tool| tool == pattern);
    let may_be_unseen = !is_known || parent.has_unknown_rows() || host.optional_host_tools.contains(pattern);
    let is_masked = matches!(&surface.mask, Some(Mask::Deny(names)) if names.contains(pattern));
    let breach = |reach: &Reach, how: &str, is_masked: bool| {
        let names = || reach.tools.iter().chain(&reach.unverified);
        let denied: Vec<_> = names().filter(|tool| glob.matches(tool)).collect();
        let substitute = names().find(|tool| *tool == RUN_CODE || denies_shell && is_shell_in_effect(tool));
        if !denied.is_empty() {
            Some(format!("{how} {}, which `deny-tools` forbids", quoted_list(denied)))
        } else if let Some(tool) = substitute {
            Some(format!("{how} {}, which can stand in for the denied {}", quoted(tool), quoted(pattern)))
        } else {
            (reach.open && may_be_unseen && !is_masked).then(|| {
                format!("{how} tools that no allow list bounds, so it cannot be proved to lack {}", quoted(pattern))
            })
        }
    };
    // A mask binds one child, and not that child's children.
    breach(&surface.own, "has", is_masked)
        .or_else(|| breach(surface.delegated.get()?, "can delegate its way to", false))
}
