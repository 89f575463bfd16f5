//! `rolec schema`.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, schema_for};

use super::{Outcome, Verdict};
use crate::output::json::{CheckOutput, CompileOutput};
use crate::output::manifest::Manifest;
use crate::workspace::terminal;

/// Print a JSON Schema
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rolec schema config > rolec.schema.json")]
pub struct Args {
    #[arg(default_value = "manifest")]
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// One manifest
    Manifest,
    /// What `compile` prints
    Compile,
    /// What `check --format json` prints
    Check,
    /// What `diff --format json` prints
    Diff,
    /// rolec.toml
    Config,
    /// A zeta role's frontmatter
    Frontmatter,
    /// An agent-plugins card's frontmatter
    Card,
    /// A host file
    Host,
    /// A line of the adapter protocol
    Protocol,
}

pub fn run(args: &Args) -> Outcome {
    let schema = match args.subject {
        Subject::Manifest => written::<Manifest<'_>>(),
        Subject::Compile => written::<CompileOutput<'_>>(),
        Subject::Check => written::<CheckOutput<'_>>(),
        Subject::Diff => written::<crate::output::diff::DiffOutput<'_>>(),
        Subject::Config => schema_for!(crate::role::config::Config),
        Subject::Frontmatter => (crate::formats::zeta::PLUGIN.schema)(),
        Subject::Card => (crate::formats::cards::PLUGIN.schema)(),
        Subject::Host => schema_for!(crate::host::Host),
        Subject::Protocol => schema_for!(crate::adapter::Line),
    };
    Verdict::Fine.after(terminal::print_json(&schema))
}

/// In what rolec writes, a null field is still there.
fn written<T: JsonSchema>() -> Schema {
    SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<T>()
}
