//! `rolec roles`.

mod list;
mod set;
mod upkeep;

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Format, Outcome};
use crate::base::diagnostic::{Diagnostic, Severity, codes};
use crate::base::failure::{Failure, quoted_path};
use crate::base::text::quoted_list;
use crate::project::Analysis;
use crate::role::root::Root;
use crate::workspace::paths::Place;
use crate::workspace::{Inputs, Settings, Workspace};

/// Keep a role folder, without losing an edit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec roles seed --dir roles
  rolec roles list --home
  rolec roles set reviewer effort max
  rolec roles remove worker")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List each role with its badge, route, effort and abilities
    List {
        /// The form of the result
        #[arg(long, default_value = "text")]
        format: Format,
        #[command(flatten)]
        pack: Pack,
        #[command(flatten)]
        at: Location,
    },
    /// Write the shipped roles that are new, and refresh those that are unedited
    Seed {
        #[command(flatten)]
        pack: Pack,
        #[command(flatten)]
        at: Location,
    },
    /// Change one key of a role, and no other byte
    Set {
        role: String,
        key: String,
        /// `inherit` clears a route, and `automatic` an effort
        #[arg(allow_hyphen_values = true)]
        value: String,
        #[command(flatten)]
        at: Location,
    },
    /// Remove a role. One that is also shipped leaves a stub
    Remove {
        role: String,
        /// Discard what you wrote without asking
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        pack: Pack,
        #[command(flatten)]
        at: Location,
    },
    /// Bring back a shipped role as it was shipped
    Restore {
        #[arg(required_unless_present = "all")]
        role: Option<String>,
        /// Every shipped role
        #[arg(long, conflicts_with = "role")]
        all: bool,
        /// Discard what you wrote without asking
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        pack: Pack,
        #[command(flatten)]
        at: Location,
    },
}

#[derive(clap::Args)]
struct Pack {
    /// A team's own pack, in place of the shipped roles
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Location {
    /// The role folder [default: this project's]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Your own role folders
    #[arg(long, conflicts_with = "dir")]
    home: bool,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Outcome {
    match &args.action {
        Action::List { format, pack, at } => list::run(*format, pack, at),
        Action::Seed { pack, at } => upkeep::seed(pack, at),
        Action::Set { role, key, value, at } => set::run(role, key, value, at),
        Action::Remove { role, force, pack, at } => upkeep::remove(role, *force, pack, at),
        Action::Restore { role, force, pack, at, .. } => upkeep::restore(role.as_deref(), *force, pack, at),
    }
}

impl Location {
    fn inputs(&self) -> Inputs {
        Inputs {
            paths: self.dir.iter().cloned().collect(),
            home: self.home,
            shipped: false,
            settings: self.settings.clone(),
        }
    }

    fn open(&self) -> Result<Workspace, Failure> {
        match Workspace::open_even_if_empty(&self.inputs())? {
            workspace if !workspace.project.roots().is_empty() => Ok(workspace),
            // A project's folder that holds no role yet is not discovered, but was asked for.
            _ if self.dir.is_some() => Workspace::open_as_host(&self.inputs()),
            _ => Err(Failure::with_help("found no role folder", "name it with `--dir`, or pass `--home` for your own")),
        }
    }
}

/// The zeta folder that upkeep writes to, which is the one that wins: its root's index, its root and its place.
fn zeta_folder(workspace: &Workspace) -> Result<(usize, &Root, &Place), Failure> {
    let folders: Vec<_> =
        workspace.native_roots().filter(|(_, root, _)| workspace.is_in_whole_folder(&root.path)).collect();
    let top = folders.iter().map(|(_, root, _)| root.layer).max();
    let winning: Vec<_> = folders.iter().filter(|(_, root, _)| Some(root.layer) == top).collect();
    match winning.as_slice() {
        [only] => Ok(**only),
        [] => {
            let first = workspace.folders.first().map(|place| quoted_path(&place.given)).unwrap_or_default();
            Err(Failure::with_help(
                format!("{first} is read as agent-plugins, which has no shipped roles"),
                "pass `--dialect zeta` if a zeta host reads it",
            ))
        }
        several => Err(Failure::with_help(
            format!(
                "there is more than one role folder: {}",
                quoted_list(several.iter().map(|(_, root, _)| &root.path))
            ),
            "choose one with `--dir`",
        )),
    }
}

/// What a change that is not yet written would add to the report.
fn new_findings<'a>(before: &Analysis, after: &'a Analysis) -> Vec<&'a Diagnostic> {
    let known: HashSet<_> = before.diagnostics().map(|found| (found.file(), found.code(), found.message())).collect();
    let is_new = |found: &&Diagnostic| !known.contains(&(found.file(), found.code(), found.message()));
    let is_worth_telling = |found: &&Diagnostic| found.severity > Severity::Note || found.code == codes::EFFORT_CLAMPED;
    after.diagnostics().filter(is_worth_telling).filter(is_new).collect()
}
