//! `rolec show`.

use super::{Format, Outcome, Verdict};
use crate::base::failure::Failure;
use crate::output::manifest::{ManifestBuilder, Target};
use crate::output::render::{report, role};
use crate::project::Scope;
use crate::role::call::Call;
use crate::workspace::terminal;
use crate::workspace::{Inputs, Workspace};

/// Show whether the host loads one role, and all that it gets
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec show reviewer --shipped
  rolec show triage --home             Why your own host does, or does not, load it
  rolec show triage --route deep       As a call with this alias would run it")]
pub struct Args {
    /// A zeta role's id, or a card's name
    role: String,
    /// `json` gives the manifest
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    call: Call,
}

pub fn run(args: &Args) -> Outcome {
    let mut workspace = Workspace::open_as_host(&args.inputs)?;
    workspace.project.change_setup(|setup| setup.call = args.call.clone());
    let analysis = workspace.analyse(Scope::Role(&args.role));
    let (file, files) = analysis.about(&args.role)?;
    (file.plugin().check_call)(&args.call)?;
    let target = Target::of(file, &analysis.setup).next();
    Verdict::findings_if(target.is_none()).after(match (args.format, target) {
        (Format::Text, _) => terminal::print(&role::show(&files, &analysis)?),
        _ if analysis.setup.parents.len() > 1 => {
            return Err(Failure::with_help("a manifest has one parent", "choose it with `--parent`"));
        }
        (Format::Json, Some(target)) => {
            terminal::tell(&report::diagnostics(&analysis.general, true));
            terminal::print_json(&ManifestBuilder::new(&[target]).build(target)?)
        }
        (Format::Json, None) => {
            terminal::tell(&role::show(&files, &analysis)?);
            Ok(())
        }
    })
}
