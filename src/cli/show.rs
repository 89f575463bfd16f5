//! `rolec show`.

use super::{Format, Outcome, Verdict};
use crate::base::dialect::Dialect;
use crate::base::failure::Failure;
use crate::output::manifest::Manifest;
use crate::output::render::{report, role};
use crate::routing::Call;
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
    let workspace = Workspace::open_as_host(&args.inputs)?;
    let (setup, compilation) = (&workspace.setup, workspace.compile(&args.call, true));
    let (file, files) = compilation.about(&args.role)?;
    match file.dialect {
        Dialect::Zeta if args.call.effort.is_some() => {
            return Err(Failure::with_help("a zeta call has no effort", "the role's `effort` decides"));
        }
        Dialect::AgentPlugins if args.call.route.is_some() => {
            return Err(Failure::with_help(
                "agent-plugins has no aliases for `--route`",
                "give `--provider` and `--model`",
            ));
        }
        _ => {}
    }
    let manifest = Manifest::of(file, 0, setup);
    let verdict = Verdict::findings_if(manifest.is_none());
    verdict.after(match (args.format, manifest) {
        (Format::Text, _) => terminal::print(&role::show(&files, &compilation, setup)),
        _ if setup.parents.len() > 1 => {
            return Err(Failure::with_help("a manifest has one parent", "choose it with `--parent`"));
        }
        (Format::Json, Some(manifest)) => {
            terminal::tell(&report::diagnostics(&compilation.general, true));
            terminal::print_json(&manifest)
        }
        (Format::Json, None) => {
            terminal::tell(&role::show(&files, &compilation, setup));
            Ok(())
        }
    })
}
