//! `rolec install`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::compile::{findings, open_for_plugin};
use super::{Outcome, Verdict, watch};
use crate::base::dialect::Dialect;
use crate::base::failure::{Failure, quoted_path};
use crate::base::style::{BOLD, styled};
use crate::base::text::{counted, printable, quoted, quoted_list};
use crate::formats::NATIVE;
use crate::host::{DEFAULT_HOST, Platform};
use crate::output::emit;
use crate::output::manifest::Target;
use crate::output::render::report;
use crate::project::{Analysis, Scope};
use crate::resolve::roster::Status;
use crate::workspace::paths::Place;
use crate::workspace::profile::{Dsh, Installed, Profile, Sources, runs_roles};
use crate::workspace::{Configured, Inputs, Settings, Workspace, terminal};

/// Compile roles against the dsh on PATH, and put them into one of its profiles
#[derive(clap::Args)]
#[command(after_help = "\
The profile gets a preset for each role, the shipped ones too, a tool that delegates to them, and slash commands.

Examples:
  rolec install                                      This project's roles, for the default preset
  rolec install roles --parent standard --parent ptc
  rolec install --watch                              A saved role reaches the next call
  rolec install --remove")]
pub struct Args {
    /// Role folders or projects [default: the current project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The dsh profile
    #[arg(long, default_value = "web", value_parser = profile_name, value_name = "NAME")]
    profile: String,
    /// Install again whenever a role, rolec.toml or the profile changes
    #[arg(long)]
    watch: bool,
    /// Take the roles out of the profile again
    #[arg(long, conflicts_with = "watch")]
    remove: bool,
    /// Read your own role folder, as the zeta plugin would
    #[arg(long)]
    home: bool,
    /// Read the folders as zeta roles, whatever their names
    #[arg(long, hide_possible_values = true, value_name = "zeta")]
    dialect: Option<Dialect>,
    /// A preset whose agents can delegate; repeatable [default: the profile's default preset]
    #[arg(long = "parent", value_name = "ID")]
    parents: Vec<String>,
    /// The host data, for a release of dsh that rolec was not tested on
    #[arg(long)]
    host: Option<String>,
    /// The settings file [default: the nearest rolec.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

fn profile_name(name: &str) -> Result<String, &'static str> {
    let is_folder_name = Path::new(name).file_name().is_some_and(|last| last == name);
    if is_folder_name && !name.starts_with('-') { Ok(name.to_owned()) } else { Err("it is not a profile's name") }
}

impl Args {
    fn inputs(&self) -> Inputs {
        let settings = Settings {
            dialect: self.dialect,
            parents: self.parents.clone(),
            host: self.host.clone(),
            platform: Platform::of_this_machine(),
            config: self.config.clone(),
            ..Settings::default()
        };
        Inputs { paths: self.paths.clone(), home: self.home, shipped: true, settings }
    }

    fn inputs_under(&self, dump: Vec<u8>) -> Inputs {
        let mut inputs = self.inputs();
        inputs.settings.use_dump(dump);
        inputs
    }
}

pub fn run(args: &Args) -> Outcome {
    let outcome = Configured::of(&args.inputs()).and_then(|configured| {
        let home =
            configured.dsh_home().ok_or_else(|| Failure::with_help("cannot find dsh's home", "set `DSH_HOME`"))?;
        Ok((Profile::new(Dsh { home: home.absolute, profile: args.profile.clone() }), configured))
    });
    let (profile, configured) = match outcome {
        Ok(found) => found,
        Err(failure) => return Ok(report_outcome(Err(failure), None)),
    };
    if args.remove {
        return remove(&profile);
    }
    // Naming the default host in rolec.toml says nothing about this dsh.
    let is_vouched_for = args.host.is_some() || configured.config.host.is_some_and(|host| host != DEFAULT_HOST);
    let version_check = if is_vouched_for { Ok(()) } else { profile.dsh.confirm_known_version() };
    if let Err(failure) = version_check {
        return Ok(report_outcome(Err(failure), Some(&profile)));
    }
    if args.watch {
        return watch(args, &profile);
    }
    let outcome = profile.lock().and_then(|_lock| install(&profile, &args.inputs_under(profile.dsh.dump()?)));
    Ok(report_outcome(outcome, Some(&profile)))
}

fn watch(args: &Args, profile: &Profile) -> Outcome {
    // The latest dump serves to find the folders to watch. Each install takes a new one.
    let (was_running, latest) = match profile.lock().and_then(|_lock| profile.dsh.dump()) {
        Ok(dump) => (Cell::new(runs_roles(&dump).unwrap_or_default()), RefCell::new(args.inputs_under(dump))),
        Err(failure) => return Ok(report_outcome(Err(failure), Some(profile))),
    };
    let survey = || Workspace::open_even_if_empty(&latest.borrow());
    watch::run(&args.inputs(), &profile.settings_files(), survey, || {
        let _lock = profile.lock()?;
        let dump = profile.dsh.dump();
        if was_running.get() && dump.as_ref().is_ok_and(|dump| runs_roles(dump).is_ok_and(|runs| !runs)) {
            terminal::tell("The roles were removed from the profile, or switched off, so this watch ends.\n");
            return Ok(ControlFlow::Break(()));
        }
        let outcome = dump.and_then(|dump| {
            latest.replace(args.inputs_under(dump));
            install(profile, &latest.borrow())
        });
        was_running.set(report_outcome(outcome, Some(profile)) == Verdict::Fine || was_running.get());
        Ok(ControlFlow::Continue(()))
    })
}

/// The caller holds the profile's lock.
fn install(profile: &Profile, inputs: &Inputs) -> Outcome {
    let mut workspace = open_for_plugin(inputs)?;
    let analysis = workspace.analyse(Scope::Reported);
    let sources = Sources::of(&workspace, &analysis);
    let last = profile.installed_sources()?;
    let dropped = last.as_ref().map(|last| sources.confirm_replaces(last)).transpose()?;
    terminal::tell(&findings(&analysis));
    if analysis.has_error() {
        let errors = analysis.diagnostics().filter(|found| found.is_error());
        terminal::tell(&(styled(BOLD, format!("Found {}.", report::tally(errors))) + "\n"));
        return Ok(Verdict::Findings);
    }
    let outputs = emit::plugin::files(&workspace.project, &analysis, &Target::all(&analysis));
    let dump = analysis.setup.preset.as_ref().ok_or_else(|| Failure::new("dsh gave no dump"))?;
    let installed = profile.install(&outputs, &sources, dump)?;
    for path in dropped.into_iter().flatten() {
        terminal::tell(&format!(
            "note: {} was part of the last install, and no longer is\n",
            quoted_path(path.as_ref())
        ));
    }
    terminal::tell(&summary(installed, &analysis, &profile.dsh));
    Ok(Verdict::Fine)
}

/// Prints a failure. Unless all went well, it then says that nothing changed.
fn report_outcome(outcome: Outcome, profile: Option<&Profile>) -> Verdict {
    let verdict = outcome.unwrap_or_else(|failure| {
        super::report(&failure);
        Verdict::Failed
    });
    terminal::tell(match profile.map(Profile::has_install) {
        _ if verdict == Verdict::Fine => "",
        Some(true) => "Nothing changed: the last good install stays.\n",
        Some(false) => "Nothing was installed.\n",
        None => "Nothing changed: if there is an earlier install, it stays.\n",
    });
    verdict
}

fn summary(installed: Installed, analysis: &Analysis, dsh: &Dsh) -> String {
    let roles = analysis.roster(NATIVE.dialect, Status::Serves);
    let shipped = roles.iter().filter(|file| file.root.is_shipped).count();
    let callers = match analysis.setup.stand_in_parent() {
        Some(_) => String::new(),
        None => format!(", for agents on {}", quoted_list(analysis.setup.parents.iter().map(|parent| &parent.id))),
    };
    let folders: BTreeSet<_> = roles.iter().filter(|file| !file.root.is_shipped).map(|file| &file.root.path).collect();
    let own = match roles.len() - shipped {
        0 => "none of your own was found".to_owned(),
        count => format!("{count} from {}", quoted_list(folders)),
    };
    let what = format!("{} ({shipped} shipped, {own}){callers}", counted(roles.len(), "role"));
    let profile = quoted(&dsh.profile);
    let (headline, next) = match installed {
        Installed::Linked => (format!("Installed into the profile {profile}: {what}."), how_to_start(dsh)),
        Installed::Updated => (format!("Updated the profile {profile}: {what}."), String::new()),
        Installed::Upgraded => {
            let next = "The plugin's code changed too: restart dsh if it is running.\n";
            (format!("Updated the profile {profile}: {what}."), next.to_owned())
        }
        Installed::Unchanged => (format!("The profile {profile} is up to date: {what}."), String::new()),
    };
    format!("{}\n{next}", styled(BOLD, headline))
}

/// The dsh from PyPI has no default for `DSH_HOME`.
fn how_to_start(dsh: &Dsh) -> String {
    let from_environment = std::env::var_os("DSH_HOME").and_then(|home| Place::new(home.as_ref()).ok());
    let home = match from_environment {
        Some(home) if home.absolute == dsh.home => String::new(),
        _ => format!(", with `DSH_HOME` set to {}", quoted_path(&dsh.home)),
    };
    format!("To use them, run `dsh --profile {}`{home}.\n", printable(&dsh.profile))
}

fn remove(profile: &Profile) -> Outcome {
    let was_there = profile.exists() && profile.lock().and_then(|_lock| profile.remove())?;
    let name = quoted(&profile.dsh.profile);
    terminal::tell(&match was_there {
        true => format!("Removed the roles from the profile {name}.\n"),
        false => format!("The profile {name} has no roles from rolec.\n"),
    });
    Ok(Verdict::Fine)
}
