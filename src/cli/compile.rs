//! `rolec compile`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use percent_encoding::utf8_percent_encode;

use super::{Format, Outcome, Verdict};
use crate::base::diagnostic::{Diagnostic, Severity, codes};
use crate::base::failure::{Failure, quoted_path};
use crate::base::style::{BOLD, styled};
use crate::base::text::{NOT_IN_NAME, counted, pretty_json, printable};
use crate::compile::Compilation;
use crate::compile::judged::Status;
use crate::compile::root::is_shipped;
use crate::output::diff::Context;
use crate::output::emit;
use crate::output::manifest::Target;
use crate::output::manifest::output::write_compiled;
use crate::output::render::{report, roster};
use crate::role::setup::Setup;
use crate::routing::Call;
use crate::workspace::ledger::{self, Kind, Owner};
use crate::workspace::out_dir::{Changes, Output, Plan};
use crate::workspace::terminal;
use crate::workspace::{Inputs, Workspace, assets};

/// Lower roles to manifests, or to presets that dsh mounts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec compile --shipped --format text
  rolec compile roles --out build/roles
  dsh --profile web --dump-config | rolec compile roles --preset -
  rolec compile roles --emit presets --preset standard.patch.yml --out build/bundle")]
pub struct Args {
    /// Write files into this folder, in place of JSON on stdout
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only verify that the folder is up to date
    #[arg(long, requires = "out")]
    check: bool,
    /// What to write
    #[arg(long, default_value = "manifests", requires_if("presets", "out"))]
    emit: Kind,
    /// `text` gives a summary for people
    #[arg(long, default_value = "json", conflicts_with = "out")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(args: &Args) -> Outcome {
    let mut workspace = Workspace::open(&args.inputs)?;
    if args.emit == Kind::Presets {
        emit::prepare(&mut workspace.setup, &workspace.roots)?;
    }
    let (setup, compilation) = (&workspace.setup, workspace.compile(&Call::default(), true));
    let targets = compilation.targets(setup, |file| file.is_reported);
    // Notes stay in the manifests, where they cost a build log nothing.
    let is_told =
        |diagnostic: &&Diagnostic| diagnostic.severity > Severity::Note || diagnostic.code == codes::NOT_IN_PRESET;
    let (dialects, tally) = (report::dialect_names(&workspace.dialects()), report::tally(compilation.diagnostics()));
    let what = counted(targets.len(), if args.emit == Kind::Presets { "preset" } else { "manifest" });
    let summary = styled(BOLD, format!("Compiled {what} as {dialects}: {tally}.")) + "\n";
    let printing = match (&args.out, args.format) {
        (None, Format::Json) => terminal::print_exactly(|out| write_compiled(out, &compilation, setup)),
        (None, Format::Text) => {
            terminal::print(&roster::summary(targets.iter().filter_map(|target| target.manifest(setup))))
        }
        (Some(_), _) => Ok(()),
    };
    terminal::tell(&(report::diagnostics(compilation.diagnostics().filter(is_told), true) + &summary));
    let outcome = match &args.out {
        Some(folder) if compilation.has_error() => {
            terminal::tell(&format!("Nothing was written to {}.\n", quoted_path(folder)));
            Ok(Verdict::Findings)
        }
        Some(folder) => update(folder, args, &workspace, &compilation, &targets),
        None => Verdict::findings_if(compilation.has_error()).after(printing),
    };
    // The process is about to end, and freeing each file would only delay that.
    std::mem::forget(compilation);
    outcome
}

fn update(
    folder: &Path,
    args: &Args,
    workspace: &Workspace,
    compilation: &Compilation,
    targets: &[Target<'_>],
) -> Outcome {
    let setup = &workspace.setup;
    let assets = if args.emit == Kind::Presets { assets::read(workspace, folder)? } else { Vec::new() };
    let outputs = match args.emit {
        Kind::Manifests => targets.iter().map(|&target| manifest_file(target, setup)).collect(),
        Kind::Presets => emit::presets(targets, &assets, setup)?,
    };
    let serving = compilation.files.iter().filter(|file| file.status == Status::Serves);
    let serving: HashSet<_> = serving.map(|file| file.source.path.as_str()).collect();
    let parents: Vec<_> = (0..setup.parents.len()).map(|index| setup.named_parent(index)).collect();
    let is_in_scope = |owner: &Owner, has_moved| {
        let was_read = if is_shipped(&owner.source) {
            args.inputs.shipped
                || workspace.roots.iter().any(|root| root.is_shipped()) && !serving.contains(owner.source.as_str())
        } else {
            workspace.covers(&owner.source, has_moved)
        };
        owner.kind == args.emit && was_read && parents.contains(&owner.parent.as_deref())
    };
    let plan = Plan { folder, outputs, context: Context::of(compilation, setup), is_in_scope: &is_in_scope };
    if args.check { report_staleness(folder, &plan.check()?) } else { report_changes(folder, &plan.write()?) }
}

fn manifest_file<'a>(target: Target<'a>, setup: &'a Setup) -> Output<'a> {
    let parent = setup.named_parent(target.parent);
    // A leading dot would hide the file, and could take the ledger's name.
    let encoded = |text| utf8_percent_encode(text, NOT_IN_NAME).to_string();
    let name =
        std::iter::once(target.file.name.as_str()).chain(parent).map(encoded).collect::<Vec<_>>().join("@") + ".json";
    let name = name.strip_prefix('.').map_or_else(|| name.clone(), |rest| format!("%2E{rest}"));
    let owner =
        Owner { kind: Kind::Manifests, parent: parent.map(str::to_owned), source: target.file.source.path.clone() };
    Output::new(name, owner, move || pretty_json(&target.manifest(setup)))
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
