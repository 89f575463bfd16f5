//! The lint rules. Each file has one rule's explanation, its check and its fix.

mod engine;

pub use engine::context::{AccessContext, FileContext, FolderContext, FolderFile, Lookups, RoleContext, RosterContext};
pub use engine::ignore::Ignores;
pub use engine::levels::{at_users_level, check_levels};
pub use engine::parent::{RowContext, lint_parents};
pub use engine::run::{FileLints, Report, lint_folder};

use crate::base::diagnostic::{Code, Diagnostic, codes};
use crate::base::text::nearest;

/// Declares each module, and lists its `CODE` and its `CHECK`.
macro_rules! rules {
    ($($module:ident,)*) => {
        $(pub mod $module;)*
        const RULES: &[(&Code, Check)] = &[$(($module::CODE, $module::CHECK)),*];
    };
}

rules! {
    allow_all,
    bad_row_config,
    bad_template,
    broken_override,
    command_skipped,
    comment_cuts_text,
    config_disagrees,
    description_cut,
    duplicate_id,
    duplicate_tool,
    edit_without_read,
    effort_key_unread,
    empty_card,
    hidden_character,
    host_skips_file,
    id_mismatch,
    idle_delegation,
    ignored_restriction,
    ignored_row_key,
    mask_bypassed,
    mcp_tool_unverified,
    misplaced_field,
    misread_card,
    missing_package,
    no_frontmatter,
    no_known_tool,
    not_in_preset,
    not_read_only,
    one_platform_shell,
    other_plugins_file,
    past_host_depth,
    persona_key_mismatch,
    plugin_missing,
    policy_violation,
    reserved_tool,
    shadowed_role,
    shell_without_jobs,
    skipped_override,
    stale_tool_filter,
    tool_glob,
    tool_not_offered,
    tools_not_applied,
    unknown_key,
    unknown_tool,
    unread_key,
    unused_ignore,
    useless_stub,
    wider_by_delegation,
    wrong_dialect,
}

/// A rule's function. Its kind says what the rule sees, and so when it runs.
#[derive(Clone, Copy)]
pub enum Check {
    /// One file's text and fields, while the file is in memory.
    File(fn(&FileContext<'_>) -> Vec<Diagnostic>),
    /// One file's place among the others.
    Roster(fn(&RosterContext<'_>) -> Vec<Diagnostic>),
    /// What a role asks for, beside what the host has.
    Role(fn(&RoleContext<'_>) -> Vec<Diagnostic>),
    /// The tools that a role gets. It runs once for each parent preset.
    Access(fn(&AccessContext<'_>) -> Vec<Diagnostic>),
    /// Both a file's text and its tools: it reads the text, and returns the check to run once the tools are known.
    FileThenAccess(fn(&FileContext<'_>) -> Option<AccessCheck>),
    /// A whole role folder.
    Folder(fn(&FolderContext<'_>) -> Vec<Diagnostic>),
    /// One row of a parent preset that the user gave.
    Row(fn(&RowContext<'_>) -> Vec<Diagnostic>),
    /// A fault that a role file and a parent's row can both have.
    FileAndRow(fn(&FileContext<'_>) -> Vec<Diagnostic>, fn(&RowContext<'_>) -> Vec<Diagnostic>),
    /// The engine reports it, after every other rule has run.
    Last,
}

pub type AccessCheck = Box<dyn Fn(&AccessContext<'_>) -> Vec<Diagnostic> + Send + Sync + std::panic::RefUnwindSafe>;

/// Every code: the faults of reading and resolving, then the rules.
pub fn all_codes() -> impl Iterator<Item = &'static Code> {
    codes::all().chain(RULES.iter().map(|(code, _)| *code))
}

pub fn find_code(name: &str) -> Option<&'static Code> {
    all_codes().find(|code| code.name == name)
}

pub fn nearest_code(name: &str) -> Option<&'static str> {
    nearest(name, all_codes().map(|code| code.name))
}
