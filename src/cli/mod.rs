//! The command line: one file for each command, and each a thin caller of the core.

#![expect(clippy::disallowed_methods, reason = "this is an edge")]

mod catalog;
mod check;
mod compile;
mod conform;
mod diff;
mod explain;
mod import;
mod install;
mod roles;
mod schema;
mod show;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::base::failure::Failure;
use crate::output::render::snippet;
use crate::workspace::terminal;

/// Tells you what an agent role really gets on the DeepSeek Harness, before anything runs.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  rolec compile --shipped --format text    The eight built-in roles at a glance
  rolec check --fix                        Lint this project's roles, and mend what is safe to
  rolec install                            Have dsh delegate to this project's roles
  rolec show reviewer --home               Why your host does, or does not, load a role

Exit status: 0 fine, 1 findings, 2 the command could not do its job."
)]
#[command(name = "rolec")]
enum Command {
    Compile(compile::Args),
    Check(check::Args),
    Install(install::Args),
    Show(show::Args),
    Explain(explain::Args),
    Diff(diff::Args),
    Catalog(catalog::Args),
    Import(import::Args),
    Roles(roles::Args),
    Conform(conform::Args),
    /// Answer the conformance protocol on stdin and stdout, with rolec as the host
    #[command(after_help = "Example:\n  rolec conform --strict -- rolec adapter")]
    Adapter,
    Schema(schema::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  rolec completions bash > ~/.local/share/bash-completion/completions/rolec")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Fine,
    Findings,
    /// It could not do its job, and has said why.
    Failed,
}

impl Verdict {
    fn findings_if(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Fine }
    }

    /// A reader that leaves early, as `head` does, changes no verdict.
    fn after(self, printing: Result<(), impl Into<Failure>>) -> Outcome {
        match printing.map_err(Into::into) {
            Ok(()) | Err(Failure::ClosedPipe) => Ok(self),
            Err(failure) => Err(failure),
        }
    }
}

type Outcome = Result<Verdict, Failure>;

/// The forms of a result that has no others.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(Verdict::Fine) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Ok(Verdict::Findings) => ExitCode::from(1),
        Ok(Verdict::Failed) => ExitCode::from(2),
        Err(failure) => {
            report(&failure);
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Outcome {
    match command {
        Command::Compile(args) => compile::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Install(args) => install::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Catalog(args) => catalog::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Roles(args) => roles::run(&args),
        Command::Conform(args) => conform::run(&args),
        Command::Adapter => Verdict::Fine.after(crate::adapter::serve()),
        Command::Schema(args) => schema::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "rolec", &mut script);
            Verdict::Fine.after(terminal::print(&String::from_utf8_lossy(&script)))
        }
    }
}

fn report(failure: &Failure) {
    match failure {
        Failure::Diagnostic(diagnostic) => terminal::tell(&snippet::diagnostic(diagnostic)),
        Failure::Plain { message, help } => terminal::tell(&snippet::plain_error(message, help.as_deref())),
        Failure::ClosedPipe => {}
    }
}
