//! The MCP servers that a dump declares. Their tools are known only once they are connected.

use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct McpServers {
    pub names: BTreeSet<String>,
    /// There is a server, though its name may be an expression.
    pub has_any: bool,
    /// No row could bring another one.
    pub is_whole: bool,
}

impl McpServers {
    /// The server whose prefix a tool's name has. A server's own name can hold `__`.
    pub fn owner_of(&self, tool: &str) -> Option<&str> {
        let rest = tool.strip_prefix("mcp__")?;
        let is_owner = |server: &&str| rest.strip_prefix(server).is_some_and(|tail| tail.starts_with("__"));
        self.names.iter().map(String::as_str).rfind(is_owner)
    }

    pub fn rules_out(&self, tool: &str) -> bool {
        self.is_whole && self.owner_of(tool).is_none()
    }
}
