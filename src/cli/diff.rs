//! `rolec diff`.

use std::path::PathBuf;

use super::{Outcome, Verdict};
use crate::base::failure::Failure;
use crate::base::text::counted;
use crate::output::diff::{self, FailOn, render};
use crate::workspace::terminal;
use crate::workspace::{Settings, sides};

/// Show what roles can do now that they could not before
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec diff ../base .                        A checkout of the base branch against this one
  rolec diff ../base . --format markdown      The same, for a pull request
  rolec diff build/roles roles                What was last compiled against the files
  rolec compile | rolec diff released.json - --fail-on widening,new-role,route

Exit status: 0 nothing in --fail-on, 1 something in it, 2 a side has an error or cannot be read.")]
pub struct Args {
    /// A project, a role folder, a folder from `compile --out`, or `compile`'s JSON; `-` is stdin
    old: PathBuf,
    /// The same, after the change
    new: PathBuf,
    /// `markdown` is for a pull request
    #[arg(long, default_value = "text")]
    format: Format,
    /// The changes that exit 1
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', default_value = "new-role,widening")]
    fail_on: Vec<FailOn>,
    /// Fold nothing, however long the report
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

pub fn run(args: &Args) -> Outcome {
    let (old, new) = sides::read(&args.old, &args.new, &args.settings)?;
    let report = diff::compare(old, new).ok_or_else(|| {
        Failure::with_help(
            "a side has manifests for only some of its roles, and the others may have changed",
            "compile the whole project, or give the project itself; if two releases of rolec wrote the sides, compile the older one again",
        )
    })?;
    let printing = match args.format {
        Format::Text => terminal::print(&render::text(&report, !args.verbose)),
        Format::Markdown => terminal::print(&render::markdown(&report, !args.verbose)),
        Format::Json => terminal::print_json(&report.output(&args.fail_on)),
    };
    if report.unseen > 0 {
        let roles = counted(report.unseen, "role");
        terminal::tell(&format!("note: a side has no manifest for {roles}, where only a persona can have changed\n"));
    }
    Verdict::findings_if(report.fails(&args.fail_on)).after(printing)
}
