//! `rolec check`.

use std::io::Write;

use super::{Outcome, Verdict, watch};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::failure::Failure;
use crate::base::parallel;
use crate::base::style::{BOLD, styled};
use crate::base::text::{counted, printable};
use crate::output::json::CheckOutput;
use crate::output::manifest::VERSION;
use crate::output::render::{github, report, sarif};
use crate::project::Analysis;
use crate::project::Scope;
use crate::project::fix::Fixed;
use crate::resolve::roster::Status;
use crate::workspace::terminal;
use crate::workspace::writer::{Original, Rewrite, Unwritten, rewrite_all};
use crate::workspace::{Inputs, Workspace};

/// How often `--fix` starts again, when other runs keep changing its files before it gets their lock.
const FIX_ATTEMPTS: usize = 10;

/// Report every diagnostic, and write no output files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec check                          Every role folder of this project
  rolec check --fix roles/triage.md    One file, checked among its siblings
  rolec check --diff --unsafe-fixes    What all fixes would change
  rolec check --strict --format github")]
#[command(group = clap::ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true))]
pub struct Args {
    /// Apply the fixes that keep what the author meant
    #[arg(long)]
    fix: bool,
    /// Print the fixes as a patch, and change nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,
    /// Also take the fixes that guess, grant a tool or change a persona
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Check again whenever an input changes
    #[arg(long, conflicts_with = "fixing")]
    watch: bool,
    /// List every note and warning, however often it repeats
    #[arg(long, short)]
    verbose: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Sarif,
}

pub fn run(args: &Args) -> Outcome {
    if args.watch {
        let survey = || Workspace::open_even_if_empty(&args.inputs);
        return watch::run(&args.inputs, &[], survey, || check(args, Workspace::open(&args.inputs)?));
    }
    check(args, Workspace::open(&args.inputs)?)
}

fn check(args: &Args, mut workspace: Workspace) -> Outcome {
    if args.diff {
        let (fixed, analysis) = workspace.fix(args.unsafe_fixes);
        terminal::tell(&format!(
            "Would fix {}. That leaves {}.\n",
            counted(fixed.len(), "file"),
            report::tally(analysis.diagnostics())
        ));
        let patch: String = fixed.iter().map(|file| patch(file, &workspace)).collect();
        let verdict = Verdict::findings_if(!fixed.is_empty() || fails(args, &analysis));
        return verdict.after(terminal::print_exactly(|out| out.write_all(patch.as_bytes())));
    }
    if args.fix {
        return fix(args, workspace);
    }
    let analysis = workspace.analyse(Scope::Reported);
    print(args, workspace, analysis)
}

/// Fixes every file that it can, and reports the files as they then are on disk.
fn fix(args: &Args, mut workspace: Workspace) -> Outcome {
    let mut unwritten = Vec::new();
    for _ in 0..FIX_ATTEMPTS {
        let analysis;
        (unwritten, analysis) = write_fixes(args, &mut workspace);
        if unwritten.is_empty() {
            return print(args, workspace, analysis);
        }
        workspace.reread()?;
        if !unwritten.iter().any(|file| file.is_outdated) {
            break;
        }
    }
    let analysis = workspace.analyse(Scope::Reported);
    let printed = print(args, workspace, analysis);
    unwritten.iter().for_each(|file| super::report(&file.failure));
    printed?;
    Err(Failure::new(format!("could not fix {}", counted(unwritten.len(), "file"))))
}

/// The analysis is of the fixed texts, whether or not they were written.
fn write_fixes(args: &Args, workspace: &mut Workspace) -> (Vec<Unwritten>, Analysis) {
    let (fixed, analysis) = workspace.fix(args.unsafe_fixes);
    let bytes = parallel::map(&fixed, |file| (file.before.encode(), file.after.encode()));
    let rewrites = fixed.iter().zip(&bytes).map(|(file, (old, new))| Rewrite {
        path: &file.path,
        old: Original { bytes: old, kind: file.kind },
        new,
    });
    let written = rewrite_all(&rewrites.collect::<Vec<_>>());
    let log = fixed.iter().zip(&written).filter(|(_, written)| written.is_ok()).flat_map(|(file, _)| {
        file.fixes.iter().map(|(code, title)| format!("fixed {} [{code}]: {title}\n", printable(&file.after.path)))
    });
    terminal::tell(&log.collect::<String>());
    (written.into_iter().filter_map(Result::err).collect(), analysis)
}

fn fails(args: &Args, analysis: &Analysis) -> bool {
    let least = if args.strict { Severity::Warning } else { Severity::Error };
    analysis.diagnostics().any(|diagnostic| diagnostic.severity >= least)
}

fn print(args: &Args, workspace: Workspace, analysis: Analysis) -> Outcome {
    let diagnostics: Vec<_> = analysis.diagnostics().collect();
    let path_of = |shown: &str| workspace.path_from_here(shown);
    let summary = || summary(&workspace, &analysis, &diagnostics);
    let printing = match args.format {
        Format::Text => terminal::print(&(report::diagnostics(analysis.diagnostics(), !args.verbose) + &summary()))
            .map_err(Failure::from),
        Format::Github => {
            terminal::print(&(github::annotations(&diagnostics, &path_of) + &summary())).map_err(Failure::from)
        }
        Format::Sarif => {
            terminal::print_json(&sarif::log(&diagnostics, &workspace.dialects(), &path_of)).map_err(Failure::from)
        }
        Format::Json => terminal::print_exactly(|out| {
            CheckOutput { version: VERSION, dialects: workspace.dialects(), diagnostics: &diagnostics }.write(out)
        }),
    };
    let verdict = Verdict::findings_if(fails(args, &analysis));
    if !args.watch {
        // The process is about to end, and freeing each diagnostic would only delay that.
        std::mem::forget((analysis, workspace));
    }
    verdict.after(printing)
}

fn summary(workspace: &Workspace, analysis: &Analysis, diagnostics: &[&Diagnostic]) -> String {
    let files =
        analysis.reported().filter(|file| file.status != Status::NotARole || !file.diagnostics.is_empty()).count();
    let fixable = diagnostics.iter().filter(|diagnostic| diagnostic.has_safe_fix()).count();
    let hint = if fixable > 0 { format!(" `--fix` mends {fixable}.") } else { String::new() };
    let (dialects, tally) = (report::dialect_names(&workspace.dialects()), report::tally(diagnostics.iter().copied()));
    styled(BOLD, format!("Checked {} as {dialects}: {tally}.{hint}", counted(files, "file"))) + "\n"
}

fn patch(file: &Fixed, workspace: &Workspace) -> String {
    let path = printable(&workspace.path_from_here(&file.after.path)).into_owned();
    // A byte-order mark is a part of the first line, as `patch` reads it. UTF-16 has no lines to show.
    let (Ok(before), Ok(after)) = (String::from_utf8(file.before.encode()), String::from_utf8(file.after.encode()))
    else {
        return format!("Binary files a/{path} and b/{path} differ\n");
    };
    let patch = similar::TextDiff::from_lines(&before, &after)
        .unified_diff()
        .header(&format!("a/{path}"), &format!("b/{path}"))
        .to_string();
    if terminal::shows_results() {
        patch.lines().map(|line| printable(line).into_owned() + "\n").collect()
    } else {
        patch
    }
}
