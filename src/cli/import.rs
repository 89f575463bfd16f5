//! `rolec import`.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Format, Outcome, Verdict};
use crate::base::failure::{Failure, quoted_path};
use crate::base::parallel;
use crate::formats;
use crate::output::import_report::{FileReport, ImportStatus, Report};
use crate::project::import::{Destination, ModelMapping, NoRole, Target, import};
use crate::project::upkeep::plain_root;
use crate::workspace::paths::Place;
use crate::workspace::terminal;
use crate::workspace::writer::{LockedFolder, Original};
use crate::workspace::{Configured, Inputs, Settings, Workspace, files, role_folder, sources};

/// Turn other hosts' agents into zeta roles that keep their restrictions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec import .claude/agents .codex/agents --out roles
  rolec import .claude/agents --out roles --map-model sonnet=deepseek-official/deepseek-flash
  rolec import .claude/agents/critic.md --out roles --force    Take a changed agent again

Exit status: 0 fine, 1 a file was refused, 2 the command could not do its job.")]
pub struct Args {
    #[arg(value_name = "PATH", required = true, help = paths_help())]
    paths: Vec<PathBuf>,
    /// The role folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The route for a source's model; repeatable [default: roles inherit]
    #[arg(long, value_name = "MODEL=PROVIDER/MODEL")]
    map_model: Vec<ModelMapping>,
    /// Replace a role that the folder has in another version
    #[arg(long)]
    force: bool,
    /// The settings that results must compile under [default: the rolec.toml nearest to DIR]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// List every file and change, however often it repeats
    #[arg(long, short)]
    verbose: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,
}

fn paths_help() -> String {
    let kinds: Vec<_> = formats::imported_files().map(|files| format!("{} (*{})", files.host, files.suffix)).collect();
    format!("Agent files, or folders to search for them: {}", kinds.join(", "))
}

pub fn run(args: &Args) -> Outcome {
    let out = Place::new(&args.out)?;
    let settings = Settings { config: args.config.clone(), ..Settings::default() };
    let setup = Arc::new(Configured::load(&settings, std::slice::from_ref(&out))?.setup()?);
    let sources = sources::list(&args.paths, &args.out)?;
    let imported = import(&sources, files::read_role, &args.map_model, &setup);
    if imported.iter().all(|file| matches!(file.role, Err(NoRole::Skipped(_)))) {
        let paths: Vec<_> = args.paths.iter().map(|path| quoted_path(path)).collect();
        let help = "an agent is Markdown with frontmatter, or TOML with `developer_instructions`";
        return Err(Failure::with_help(format!("found no agents in {}", paths.join(" or ")), help));
    }

    let folder = LockedFolder::lock(&args.out)?;
    let workspace =
        Workspace::open_even_if_empty(&Inputs { paths: vec![args.out.clone()], settings, ..Inputs::default() })?;
    let root = workspace.roots_on_disk().find(|(.., folder)| folder.absolute == out.absolute);
    if let Some((_, root, _)) = root.filter(|(_, root, _)| !root.dialect.plugin().enforces_tools) {
        let message = format!("{} is read as {}, where no tool list is enforced", quoted_path(&args.out), root.dialect);
        return Err(Failure::with_help(message, "choose another folder, or give it the dialect `zeta` in rolec.toml"));
    }
    let root = root.map_or_else(plain_root, |(_, root, _)| root.clone());
    let (present, lower) = (role_folder::read_files(&args.out, &root)?, workspace.lower_ids(&out)?);
    let destination = Destination::new(&present, lower, args.force);
    let failure = std::sync::OnceLock::new();
    let report = Report::new(parallel::map_owned(imported, |file| {
        FileReport::new(file, |role| {
            let target = destination.target(role)?;
            let place = out.join(&target.name);
            let status = store(&folder, &target).map_err(|error| {
                let _ = failure.set(error);
                NoRole::refused(format!("cannot write {}", quoted_path(&place.given)), "see the error below")
            })?;
            Ok((place.shown(None), status))
        })
    }));
    let verdict = Verdict::findings_if(report.count(ImportStatus::Refused) > 0).after(match args.format {
        Format::Text => terminal::print(&report.text(!args.verbose)),
        Format::Json => terminal::print_json(&report),
    });
    failure.into_inner().map_or(verdict, Err)
}

fn store(folder: &LockedFolder, target: &Target<'_>) -> Result<ImportStatus, Failure> {
    if target.old.is_some_and(|old| old.bytes == target.new) {
        return Ok(ImportStatus::Unchanged);
    }
    folder.write(&target.name, target.old.map(Original::from).into(), &target.new)?;
    Ok(if target.old.is_some() { ImportStatus::Replaced } else { ImportStatus::Written })
}
