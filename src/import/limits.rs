//! Every way in which a source takes something from its agent, whatever the key's spelling or depth.

use super::change::{Changes, Kind, NoRole};
use super::{hooks, tool_lists};
use crate::base::text::{quoted, squash};
use crate::syntax::keys::{Restriction, implied, mode_can_write, restriction, truth};
use crate::syntax::{Entry, Node};

#[derive(Debug, PartialEq, Eq)]
pub enum Limit {
    /// Tools and patterns, as the source spells them.
    Only(Vec<String>),
    Except(Vec<String>),
    ReadOnly,
    /// A guard around the tools, such as a sandbox, that a list of tools cannot express.
    Confined,
}

#[derive(Debug, Default)]
pub struct Limits {
    /// Each with the words that name its origin in a report.
    pub all: Vec<(Limit, String)>,
    pub is_disabled: bool,
}

/// Other tools' settings use the same words in their own sense.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Agent,
    Nested,
    McpServer,
}

impl Limits {
    /// Says whether the entry was a restriction, and nothing more.
    pub fn read(&mut self, entry: &Entry, changes: &mut Changes) -> Result<bool, NoRole> {
        self.read_in(Scope::Agent, entry, changes)
    }

    pub fn add(&mut self, limit: Limit, origin: impl Into<String>) {
        self.all.push((limit, origin.into()));
    }

    /// Each denial is tried on each granted tool, so their number needs a bound.
    pub fn check_size(&self) -> Result<(), NoRole> {
        const MOST_NAMES: usize = 1000;
        let size = |(limit, _): &(Limit, String)| match limit {
            Limit::Only(names) | Limit::Except(names) => names.len().max(1),
            Limit::ReadOnly | Limit::Confined => 1,
        };
        if self.all.iter().map(size).sum::<usize>() <= MOST_NAMES {
            return Ok(());
        }
        Err(NoRole::refused(format!("its restrictions name more than {MOST_NAMES} tools"), "shorten its lists"))
    }

    fn read_in(&mut self, scope: Scope, entry: &Entry, changes: &mut Changes) -> Result<bool, NoRole> {
        let (key, origin) = (squash(&entry.key), quoted(&entry.key));
        let word = entry.node.spelling().unwrap_or_default();
        let kind = restriction(&entry.key);
        let implied = kind.is_none().then(|| implied(entry)).flatten();
        let is_about_tools = kind.is_some() || implied.is_some() || key.ends_with("tools");
        match kind {
            Some(Restriction::Mode) => self.set_mode(&entry.key, &word, changes),
            _ if scope == Scope::McpServer && is_about_tools => {
                self.add(Limit::Except(vec!["mcp__*".to_owned()]), format!("an MCP server's {origin}"));
            }
            Some(Restriction::Off) if scope == Scope::Agent => self.set_switch(&entry.key, &word, changes),
            Some(Restriction::Off) => {}
            Some(kind) => {
                tool_lists::read(kind, entry, self)?;
                let field = if kind == Restriction::Only { "tools" } else { "disallowedTools" };
                if scope != Scope::Agent || entry.key != field {
                    let nested = if scope == Scope::Agent { "" } else { "a nested " };
                    changes.note(Kind::Restriction, format!("{nested}{origin} was read as the agent's `{field}`"));
                }
            }
            None if key == "hooks" => {
                hooks::read(&entry.node, self, changes);
                return Ok(false);
            }
            None if hooks::can_veto(&key) => hooks::read_event(entry, self, changes),
            None if ["isolation", "approvalpolicy", "sandboxworkspacewrite"].contains(&key.as_str()) => {
                self.confine(origin, changes);
            }
            None => match implied {
                Some((Restriction::Mode, _)) => self.set_mode(&entry.key, &word, changes),
                Some((kind, Some(tools))) => {
                    self.add(tool_lists::limit(kind, tools).ok_or_else(|| tool_lists::unclear(&entry.key))?, origin);
                }
                _ if is_about_tools => return Err(tool_lists::unclear(&entry.key)),
                _ => {
                    let inner = match scope {
                        _ if entry.key == "<<" => scope,
                        _ if key == "mcpservers" => Scope::McpServer,
                        Scope::Agent => Scope::Nested,
                        _ => scope,
                    };
                    return self.search(inner, &entry.node, changes).map(|()| false);
                }
            },
        }
        Ok(true)
    }

    fn search(&mut self, scope: Scope, node: &Node, changes: &mut Changes) -> Result<(), NoRole> {
        node.entries().iter().try_for_each(|entry| self.read_in(scope, entry, changes).map(drop))?;
        node.items().iter().try_for_each(|item| self.search(scope, item, changes))
    }

    /// A mode that rolec does not know counts as read-only.
    pub fn set_mode(&mut self, key: &str, mode: &str, changes: &mut Changes) {
        let origin = quoted(&format!("{key}: {mode}"));
        if !mode_can_write(mode) {
            self.add(Limit::ReadOnly, origin);
        } else if squash(mode).starts_with("workspace") {
            self.confine(origin, changes);
        } else {
            changes.note(Kind::LeftOut, format!("{origin} takes no tool away"));
        }
    }

    /// A value that is neither true nor false switches the role off.
    pub fn set_switch(&mut self, key: &str, value: &str, changes: &mut Changes) {
        if truth(value) != Some(squash(key).starts_with("en")) {
            self.is_disabled = true;
            changes.note(Kind::Disabled, format!("the role stays off, for {}", quoted(&format!("{key}: {value}"))));
        }
    }

    fn confine(&mut self, origin: String, changes: &mut Changes) {
        changes.note(Kind::NotEnforced, format!("a role cannot carry {origin}: only the host can confine its tools"));
        self.add(Limit::Confined, origin);
    }
}
