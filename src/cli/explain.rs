//! `rolec explain`.

use super::{Outcome, Verdict};
use crate::base::failure::Failure;
use crate::base::text::quoted;
use crate::output::render::explanation;
use crate::rules::{find_code, nearest_code};
use crate::workspace::terminal;

/// Give a diagnostic's cause, an example and what to do
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolec explain ignored-restriction")]
pub struct Args {
    /// Left out, the codes are listed
    code: Option<String>,
    /// Explain every code, as one Markdown page
    #[arg(long, conflicts_with = "code")]
    all: bool,
}

pub fn run(args: &Args) -> Outcome {
    let text = match &args.code {
        Some(name) => explanation::explain(find_code(name).ok_or_else(|| unknown(name))?),
        None if args.all => explanation::reference_page(),
        None => explanation::list(),
    };
    Verdict::Fine.after(terminal::print(&text))
}

fn unknown(name: &str) -> Failure {
    let help = nearest_code(name)
        .map_or_else(|| "`rolec explain` lists the codes".to_owned(), |code| format!("did you mean `{code}`?"));
    Failure::with_help(format!("there is no diagnostic {}", quoted(name)), help)
}
