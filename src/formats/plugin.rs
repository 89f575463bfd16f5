//! How a dsh plugin serves the files of its format. Code outside this folder reads these facts, and names no dialect.

use schemars::Schema;

use super::cards::modes::Mode;
use super::offer::{Offer, OfferedRole};
use super::{Format, cards, zeta};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::failure::Failure;
use crate::base::names::RoleId;
use crate::base::source::Source;
use crate::host::Host;
use crate::role::call::Call;
use crate::syntax::Document;
use crate::syntax::declaration::role_id;

pub struct RolePlugin {
    pub dialect: Dialect,
    pub format: &'static dyn Format,
    /// What one of its files is called in a message.
    pub noun: &'static str,
    pub naming: Naming,
    /// The user's own folder.
    pub home: Home,
    pub reads_subfolders: bool,
    /// Whether a file with this name is read, or was plainly meant to be.
    pub lists: fn(name: &[u8], is_symlink: bool) -> bool,
    /// The shipped roles lie under its folders.
    pub has_shipped_roles: bool,
    /// Each role gets a preset and a mask of its own, so a key can limit it.
    pub enforces_tools: bool,
    /// dsh reads the persona as a template.
    pub expands_templates: bool,
    /// Each role is a slash command too.
    pub has_commands: bool,
    /// How much of a description the model is shown, in UTF-16 units.
    pub longest_description: Option<usize>,
    /// Whether a file's keys show that it was written for this plugin.
    pub recognises: fn(&Document) -> bool,
    /// What to do when its files are in a folder of another dialect.
    pub help_when_misplaced: &'static str,
    /// Refuses an override that its role tool does not have.
    pub check_call: fn(&Call) -> Result<(), Failure>,
    /// Sets one key, as its settings page would.
    pub edit: fn(&Source, key: &str, value: &str, &Host) -> Result<Source, Diagnostic>,
    /// What the model and the input box are shown of these roles.
    pub offer: for<'a> fn(&[OfferedRole<'a>], Mode, &'a Host) -> Offer<'a>,
    /// The JSON Schema of its frontmatter.
    pub schema: fn() -> Schema,
}

/// How files get their names, and what happens when two want the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// A file says its id. One in a later root overrides or disables one in an earlier root.
    ById,
    /// A file is named by its path. All that clash get longer names, and none outranks another.
    ByPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// `$DSH_HOME/agents`, unless `roles-dir` names another.
    RolesDir,
    /// `~/.agents/agents`.
    UserAgents,
}

impl RolePlugin {
    pub const ALL: [&'static Self; 2] = [zeta::PLUGIN, cards::PLUGIN];

    /// The id that a call, or a user, means by this spelling.
    pub fn id_of(&self, spelling: &str) -> RoleId {
        role_id(spelling).filter(|_| self.naming == Naming::ById).unwrap_or_else(|| RoleId::new(spelling))
    }
}

impl Dialect {
    pub(crate) fn plugin(self) -> &'static RolePlugin {
        match self {
            Self::Zeta => zeta::PLUGIN,
            Self::AgentPlugins => cards::PLUGIN,
        }
    }
}

/// The dialect of a folder for which the user has chosen none.
pub fn dialect_by_place(folder_name: &str, is_in_dsh_home: bool) -> Dialect {
    if folder_name == "agents" && !is_in_dsh_home { Dialect::AgentPlugins } else { Dialect::Zeta }
}
