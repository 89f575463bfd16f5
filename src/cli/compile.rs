//! `rolec compile`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Format, Outcome, Verdict};
use crate::base::diagnostic::{Diagnostic, Severity, has_error};
use crate::base::failure::{Failure, quoted_path};
use crate::base::style::{BOLD, styled};
use crate::base::text::{counted, printable, quoted};
use crate::output::diff::Context;
use crate::output::emit;
use crate::output::files::{OutputKind, Owner, manifest_file};
use crate::output::json::write_compiled;
use crate::output::manifest::{ManifestBuilder, Target};
use crate::output::render::{report, roster};
use crate::project::{Analysis, FileResult, Scope};
use crate::resolve::roster::Status;
use crate::role::root::is_shipped_path;
use crate::role::setup::Delivery;
use crate::rules::not_in_preset;
use crate::workspace::ledger;
use crate::workspace::out_dir::{Changes, Plan};
use crate::workspace::terminal;
use crate::workspace::{Inputs, Workspace, assets};

/// Compile roles to manifests, or to a bundle that dsh mounts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec compile --shipped --format text
  rolec compile roles --out build/roles
  dsh --profile web --dump-config | rolec compile roles --preset -
  dsh --profile web --dump-config | rolec compile roles --preset - --emit plugin --out build/bundle")]
pub struct Args {
    /// Write files into this folder, in place of JSON on stdout
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only verify that the folder is up to date
    #[arg(long, requires = "out")]
    check: bool,
    /// What to write
    #[arg(long, default_value = "manifests", requires_ifs([("presets", "out"), ("plugin", "out")]))]
    emit: OutputKind,
    /// `text` gives a summary for people
    #[arg(long, default_value = "json", conflicts_with = "out")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    /// The JSON and the ledger count the errors of every file, so that `diff` can refuse output made beside one.
    fn scope(&self) -> Scope<'static> {
        match (&self.out, self.format) {
            (None, Format::Text) => Scope::Reported,
            _ => Scope::All,
        }
    }
}

pub fn run(args: &Args) -> Outcome {
    let mut workspace = match args.emit {
        OutputKind::Manifests => Workspace::open(&args.inputs)?,
        OutputKind::Presets => {
            let mut workspace = Workspace::open(&args.inputs)?;
            emit::prepare(&mut workspace.project, Delivery::Presets).map(|()| workspace)?
        }
        OutputKind::Plugin => open_for_plugin(&args.inputs)?,
    };
    let analysis = workspace.analyse(args.scope());
    let targets = Target::all(&analysis);
    let (dialects, tally) = (report::dialect_names(&workspace.dialects()), report::tally(analysis.diagnostics()));
    let what = counted(targets.len(), if args.emit == OutputKind::Manifests { "manifest" } else { "preset" });
    let summary = styled(BOLD, format!("Compiled {what} as {dialects}: {tally}.")) + "\n";
    let printing = match (&args.out, args.format) {
        (None, Format::Json) => terminal::print_exactly(|out| write_compiled(out, &analysis)),
        (None, Format::Text) => terminal::print(&roster::summary(&targets)).map_err(Failure::from),
        (Some(_), _) => Ok(()),
    };
    terminal::tell(&(findings(&analysis) + &summary));
    let outcome = match &args.out {
        Some(folder) if analysis.has_error() => {
            terminal::tell(&format!("Nothing was written to {}.\n", quoted_path(folder)));
            Ok(Verdict::Findings)
        }
        Some(folder) => update(folder, args, &workspace, &analysis, &targets),
        None => Verdict::findings_if(analysis.has_error()).after(printing),
    };
    // The process is about to end, and freeing each file would only delay that.
    std::mem::forget((analysis, workspace));
    outcome
}

/// The whole roster that zeta would serve from these inputs, the shipped roles included.
pub fn open_for_plugin(inputs: &Inputs) -> Result<Workspace, Failure> {
    if let Some(file) = inputs.paths.iter().find(|path| path.is_file()) {
        let message = format!("{} is one file, and the plugin serves whole folders", quoted_path(file));
        return Err(Failure::with_help(message, "name its folder"));
    }
    let mut workspace = Workspace::open_as_host(&Inputs { shipped: true, ..inputs.clone() })?;
    emit::prepare(&mut workspace.project, Delivery::Plugin)?;
    for (_, root, _) in workspace.roots_on_disk().filter(|(_, root, _)| !root.dialect.plugin().enforces_tools) {
        terminal::tell(&format!("note: {} is read as {}, so it is left out\n", quoted(&root.path), root.dialect));
    }
    Ok(workspace)
}

/// Notes stay in the manifests, where they cost a build log nothing.
pub fn findings(analysis: &Analysis) -> String {
    let is_told = |found: &&Diagnostic| found.severity > Severity::Note || found.code == not_in_preset::CODE;
    // The plugin brings the shipped roles unasked, and their warnings are not the user's to mend.
    let is_unasked = |file: &FileResult| file.root.is_shipped && analysis.setup.delivery == Delivery::Plugin;
    let in_files = analysis.reported().flat_map(|file| {
        let is_unasked = is_unasked(file);
        file.diagnostics.iter().filter(move |found| found.is_error() || !is_unasked)
    });
    let has_unasked_error = analysis.reported().any(|file| is_unasked(file) && has_error(&file.diagnostics));
    let advice = "The shipped roles are served too. Disable one with `rolec roles remove ID`, or override it \
                  with a role of your own that has its id.\n";
    report::diagnostics(analysis.general.iter().chain(in_files).filter(is_told), true)
        + if has_unasked_error { advice } else { "" }
}

fn update(folder: &Path, args: &Args, workspace: &Workspace, analysis: &Analysis, targets: &[Target<'_>]) -> Outcome {
    let setup = &analysis.setup;
    // Only manifests need the builder, and they borrow it until they are written.
    let builder;
    let assets = if args.emit == OutputKind::Presets { assets::read(workspace, folder)? } else { Vec::new() };
    let outputs = match args.emit {
        OutputKind::Manifests => {
            builder = ManifestBuilder::new(targets);
            targets.iter().map(|&target| manifest_file(target, &builder)).collect()
        }
        OutputKind::Presets => emit::presets(targets, &assets, setup)?,
        OutputKind::Plugin => emit::plugin::files(&workspace.project, analysis, targets),
    };
    let serving = analysis.files().filter(|file| file.status == Status::Serves);
    let serving: HashSet<_> = serving.map(|file| file.path()).collect();
    let parents: Vec<_> = (0..setup.parents.len()).map(|index| setup.named_parent(index)).collect();
    let is_in_scope = |owner: &Owner, has_moved| {
        let was_read = if is_shipped_path(&owner.source) {
            args.inputs.shipped
                || args.emit == OutputKind::Plugin
                || workspace.project.roots().iter().any(|root| root.is_shipped)
                    && !serving.contains(owner.source.as_str())
        } else {
            workspace.covers(&owner.source, has_moved)
        };
        owner.kind == args.emit && was_read && parents.contains(&owner.parent.as_deref())
    };
    let plan = Plan { folder, outputs, context: Context::of(analysis)?, is_in_scope: &is_in_scope };
    if args.check { report_staleness(folder, &plan.check()?) } else { report_changes(folder, &plan.write()?) }
}

fn report_changes(folder: &Path, changes: &Changes) -> Outcome {
    let left = changes.left.iter().map(|name| {
        format!("warning: {} has no role any more, but was edited, so it stays\n", quoted_path(&folder.join(name)))
    });
    let Changes { written, unchanged, pruned, .. } = changes;
    let counts = format!(
        "{}: {} written, {unchanged} unchanged, {} removed.\n",
        quoted_path(folder),
        written.len(),
        pruned.len()
    );
    terminal::tell(&left.chain([counts]).collect::<String>());
    Ok(Verdict::Fine)
}

fn report_staleness(folder: &Path, changes: &Changes) -> Result<Verdict, Failure> {
    let ledger = Vec::from_iter(changes.is_ledger_stale.then(|| ledger::FILE_NAME.to_owned()));
    let kinds = [
        ("stale", &changes.written),
        ("stale", &ledger),
        ("edited", &changes.foreign),
        ("left over", &changes.pruned),
        ("left over", &changes.left),
    ];
    let line = |kind, name: &String| format!("{kind}: {}\n", printable(&folder.join(name).to_string_lossy()));
    let lines: String =
        kinds.into_iter().flat_map(|(kind, names)| names.iter().map(move |name| line(kind, name))).collect();
    let printing = terminal::print(&lines);
    terminal::tell(&format!(
        "{} is {}.\n",
        quoted_path(folder),
        if lines.is_empty() { "up to date" } else { "out of date" }
    ));
    Verdict::findings_if(!lines.is_empty()).after(printing)
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, FromArgMatches};

    use super::{Args, Scope};

    fn scope(line: &str) -> Scope<'static> {
        let matches = Args::augment_args(clap::Command::new("compile")).get_matches_from(line.split(' '));
        Args::from_arg_matches(&matches).unwrap().scope()
    }

    #[test]
    fn siblings_are_linted_only_for_output_that_counts_their_errors() {
        assert!(matches!(scope("compile a.md --format text"), Scope::Reported));
        assert!(matches!(scope("compile a.md"), Scope::All));
        assert!(matches!(scope("compile a.md --out build"), Scope::All));
    }
}
