//! The slash command of each role.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::text::quoted;
use crate::formats::OfferedRole;
use crate::host::Host;
use crate::syntax::declaration::is_command_name;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Command<'a> {
    /// Without its slash.
    pub name: String,
    pub role: &'a str,
    pub description: &'a str,
}

/// The call that a command asks the agent to make.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Request<'a> {
    pub tool: &'a str,
    pub role: &'a str,
    pub prompt: &'a str,
    pub background: bool,
}

/// A role's command, or why it has none.
pub fn command_name(id: &str, host: &Host) -> Result<String, String> {
    let name = [&host.command_prefix, id].concat();
    let problem = match () {
        () if host.taken_commands.contains(&name) => "belongs to another plugin",
        () if !is_command_name(&name) => "is not a valid name",
        () => return Ok(name),
    };
    Err(format!("the command {} {problem}", quoted(&format!("/{name}"))))
}

pub fn commands<'a>(roles: &[OfferedRole<'a>], host: &Host) -> Vec<Command<'a>> {
    let command = |role: &OfferedRole<'a>| {
        Some(Command { name: command_name(role.name, host).ok()?, role: role.name, description: role.description })
    };
    roles.iter().filter(|_| host.commands).filter_map(command).collect()
}

impl<'a> Command<'a> {
    pub fn request(&self, prompt: &'a str, host: &'a Host) -> Request<'a> {
        Request { tool: &host.tool_name, role: self.role, prompt, background: false }
    }
}

/// What a line typed in the input box asks for.
pub fn request<'a>(line: &'a str, commands: &[Command<'a>], host: &'a Host) -> Option<Request<'a>> {
    let (name, prompt) = line.trim().strip_prefix('/')?.split_once(char::is_whitespace)?;
    Some(commands.iter().find(|command| command.name == name)?.request(prompt.trim(), host))
}
