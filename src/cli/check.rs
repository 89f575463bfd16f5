//! `rolec check`.

use std::io::Write;
use std::ops::ControlFlow;

use super::{Outcome, Verdict, watch};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::failure::Failure;
use crate::base::parallel;
use crate::base::style::{BOLD, styled};
use crate::base::text::{counted, printable};
use crate::output::json::CheckOutput;
use crate::output::manifest::VERSION;
use crate::output::render::{github, report, sarif};
use crate::project::fix::Fixed;
use crate::project::{Analysis, Scope, fix_preset};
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
  rolec check --preset my.patch.yml    That preset too, or alone where there are no roles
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
        let act = || check(args, Workspace::open_to_check(&args.inputs)?).map(|_| ControlFlow::Continue(()));
        return watch::run(&args.inputs, &[], survey, act);
    }
    check(args, Workspace::open_to_check(&args.inputs)?)
}

fn check(args: &Args, mut workspace: Workspace) -> Outcome {
    if args.diff {
        let preset = workspace.fix_preset();
        preset.iter().try_for_each(|fixed| fix_preset::adopt(&mut workspace.project, fixed))?;
        let (roles, analysis) = workspace.fix(args.unsafe_fixes);
        let fixed: Vec<_> = preset.into_iter().chain(roles).collect();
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
    if let Some(preset) = workspace.fix_preset() {
        unwritten = write(std::slice::from_ref(&preset));
        if unwritten.is_empty() {
            fix_preset::adopt(&mut workspace.project, &preset)?;
        }
    }
    let (unwritten_roles, mut analysis) = fix_roles(args, &mut workspace)?;
    // A preset's fix that is still on offer could not be made, as when its row shares an anchor with another.
    analysis.general.iter_mut().for_each(|found| found.fix = None);
    unwritten.extend(unwritten_roles);
    let printed = print(args, workspace, analysis);
    if unwritten.is_empty() {
        return printed;
    }
    unwritten.iter().for_each(|file| super::report(&file.failure));
    printed?;
    Err(Failure::new(format!("could not fix {}", counted(unwritten.len(), "file"))))
}

fn fix_roles(args: &Args, workspace: &mut Workspace) -> Result<(Vec<Unwritten>, Analysis), Failure> {
    let mut unwritten = Vec::new();
    for _ in 0..FIX_ATTEMPTS {
        let (fixed, analysis) = workspace.fix(args.unsafe_fixes);
        unwritten = write(&fixed);
        if unwritten.is_empty() {
            return Ok((unwritten, analysis));
        }
        workspace.reread()?;
        if !unwritten.iter().any(|file| file.is_outdated) {
            break;
        }
    }
    Ok((unwritten, workspace.analyse(Scope::Reported)))
}

fn write(fixed: &[Fixed]) -> Vec<Unwritten> {
    let bytes = parallel::map(fixed, |file| (file.before.encode(), file.after.encode()));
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
    written.into_iter().filter_map(Result::err).collect()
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
    let parents = &analysis.setup.parents;
    let checked = match &analysis.setup.preset {
        Some(_) if files == 0 => format!("{} and no role", counted(parents.len(), "preset")),
        _ => format!("{} as {dialects}", counted(files, "file")),
    };
    styled(BOLD, format!("Checked {checked}: {tally}.{hint}")) + "\n"
}

fn patch(file: &Fixed, workspace: &Workspace) -> String {
    let path = printable(&workspace.path_from_here(&file.after.path)).into_owned();
    // A byte-order mark is a part of the first line, as `patch` reads it. UTF-16 has no lines to show.
    let (Ok(before), Ok(after)) = (String::from_utf8(file.before.encode()), String::from_utf8(file.after.encode()))
    else {
        return format!("Binary files a/{path} and b/{path} differ\n");
    };
    if file.is_patch_secret {
        return format!("Files a/{path} and b/{path} differ\n");
    }
    let patch = similar::TextDiff::from_lines(&before, &after)
        .unified_diff()
        // The lines around a preset's persona could hold a key.
        .context_radius(if file.before.is_secret { 0 } else { 3 })
        .header(&format!("a/{path}"), &format!("b/{path}"))
        .to_string();
    if terminal::shows_results() {
        patch.lines().map(|line| printable(line).into_owned() + "\n").collect()
    } else {
        patch
    }
}
