//! `rolec conform`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Outcome, Verdict};
use crate::base::failure::quoted_path;
use crate::base::text::{counted, printable};
use crate::conformance::{Filter, KnownFailures, Run, Suite, export, report};
use crate::workspace::terminal;

const DEFAULT_TIMEOUT: &str = "10";

/// Run the conformance suite against a host
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec conform -- node adapter.mjs                        Every case that the adapter claims
  rolec conform --clause zeta.effort -- node adapter.mjs   The cases of some clauses
  rolec conform --strict -- rolec adapter                  rolec itself as the host
  rolec conform --export cases                             The cases as files")]
pub struct Args {
    /// The adapter's program and its arguments
    #[arg(last = true, value_name = "ADAPTER", required_unless_present = "export")]
    command: Vec<OsString>,
    /// Fail on `should` and `safety` cases too
    #[arg(long)]
    strict: bool,
    /// Cases that are expected to fail, one name per line; they still run
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// The time limit for each reply
    #[arg(long, value_name = "SECONDS", default_value = DEFAULT_TIMEOUT, value_parser = seconds)]
    timeout: Duration,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Write the cases to a new or empty folder, and run nothing
    #[arg(long, value_name = "DIR", conflicts_with_all = ["command", "strict", "known_failures", "timeout", "format"])]
    export: Option<PathBuf>,
    /// Take the cases from this folder, in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

pub fn run(args: &Args) -> Outcome {
    let suite = args.cases.as_deref().map_or_else(Suite::embedded, Suite::read)?;
    let cases = args.filter.select(&suite)?;
    if let Some(folder) = &args.export {
        export(&cases, folder)?;
        terminal::tell(&format!("Exported {} to {}.\n", counted(cases.len(), "case"), quoted_path(folder)));
        return Ok(Verdict::Fine);
    }
    let run = Run {
        command: &args.command,
        timeout: args.timeout,
        strict: args.strict,
        known_failures: args.known_failures.as_deref().map(KnownFailures::read).transpose()?.unwrap_or_default(),
        rerun: &|case| rerun(args, case),
    };
    let bar = progress(cases.len());
    let report = run.execute(&suite, &cases, |case| {
        bar.set_message(printable(&case.name).into_owned());
        bar.inc(1);
    })?;
    drop(bar);
    Verdict::findings_if(!report.passed()).after(match args.format {
        Format::Text => terminal::print(&report::text::render(&report)),
        Format::Json => terminal::print_json(&report::json::render(&report)),
        Format::Junit => {
            let xml = report::junit::render(&report)?;
            terminal::print_exactly(|out| out.write_all(xml.as_bytes()))
        }
    })
}

/// Drawn only on a terminal. It ticks by itself, so that a hang shows the case that it is in.
fn progress(cases: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(cases as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// This command line, for one case.
fn rerun(args: &Args, case: &str) -> String {
    let program = std::env::args_os().next().unwrap_or_else(|| "rolec".into());
    let mut words = vec![program, "conform".into(), "--case".into(), case.into()];
    if args.strict {
        words.push("--strict".into());
    }
    if let Some(folder) = &args.cases {
        words.extend(["--cases".into(), folder.into()]);
    }
    if seconds(DEFAULT_TIMEOUT) != Ok(args.timeout) {
        words.extend(["--timeout".into(), args.timeout.as_secs_f64().to_string().into()]);
    }
    words.push("--".into());
    // Only a NUL cannot be quoted, and no argument holds one.
    let quote = |word: &OsString| shlex::try_quote(&word.to_string_lossy()).map(Cow::into_owned).unwrap_or_default();
    words.iter().chain(&args.command).map(quote).collect::<Vec<_>>().join(" ")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}
