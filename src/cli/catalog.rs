//! `rolec catalog`.

use serde::Serialize;

use super::{Format, Outcome, Verdict};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::style::{BOLD, listed, styled};
use crate::base::text::printable;
use crate::formats::cards::catalog;
use crate::formats::cards::modes::Mode;
use crate::formats::tool_schema::ToolSchema;
use crate::formats::{Offer, OfferedCommand, SkippedCommand};
use crate::output::render::report;
use crate::output::render::table::Table;
use crate::project::Scope;
use crate::workspace::terminal;
use crate::workspace::{Inputs, Workspace};

/// Show what the model and the input box are given
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rolec catalog --shipped                   The delegate tool and the slash commands
  rolec catalog .claude/agents --mode team  The catalog message of a Team's Lead")]
pub struct Args {
    /// The agent-plugins mode whose catalog message to show
    #[arg(long, default_value = "standalone")]
    mode: Mode,
    /// The form of the result
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

/// What a host of one dialect shows.
#[derive(Serialize)]
struct Shown<'a> {
    dialect: Dialect,
    #[serde(flatten)]
    offer: Offer<'a>,
}

#[derive(Serialize)]
struct Output<'a> {
    version: u32,
    hosts: &'a [Shown<'a>],
    /// The errors, which keep files out.
    diagnostics: &'a [&'a Diagnostic],
}

pub fn run(args: &Args) -> Outcome {
    let mut workspace = Workspace::open_as_host(&args.inputs)?;
    let analysis = workspace.analyse(Scope::All);
    let show = |dialect: Dialect| Shown {
        dialect,
        offer: (dialect.plugin().offer)(&analysis.offered(dialect), args.mode, &analysis.setup.host),
    };
    let hosts: Vec<_> = workspace.dialects().into_iter().map(show).collect();
    let errors: Vec<_> = analysis.diagnostics().filter(|diagnostic| diagnostic.is_error()).collect();
    let printing = match args.format {
        Format::Text => terminal::print(&hosts.iter().map(Shown::text).collect::<Vec<_>>().join("\n")),
        Format::Json => terminal::print_json(&Output {
            version: crate::output::manifest::VERSION,
            hosts: &hosts,
            diagnostics: &errors,
        }),
    };
    terminal::tell(&report::diagnostics(errors.iter().copied(), true));
    Verdict::findings_if(!errors.is_empty()).after(printing)
}

impl Shown<'_> {
    fn text(&self) -> String {
        let heading = |title: &str| styled(BOLD, format!("{} ({})", printable(title), self.dialect)) + "\n";
        let indented = |text: &str| {
            text.lines().map(|line| format!("  {}", printable(line)).trim_end().to_owned() + "\n").collect::<String>()
        };
        let tool = |tool: &ToolSchema| {
            [heading(&format!("Tool {}", tool.name)), indented(&tool.description), "\n".to_owned(), parameters(tool)]
                .concat()
        };
        let mut sections: Vec<_> = self.offer.tools.iter().map(tool).collect();
        let mut table = Table::default();
        for OfferedCommand { command, call } in &self.offer.commands {
            table.row([
                format!("/{} {}", command.name, call.prompt),
                format!("asks for {}(role: {}, prompt: {}), in the foreground", call.tool, call.role, call.prompt),
            ]);
        }
        self.offer
            .skipped_commands
            .iter()
            .for_each(|SkippedCommand { role, reason }| table.row([&format!("none for {role}"), reason]));
        sections.extend(
            Some(table.render("  ")).filter(|lines| !lines.is_empty()).map(|lines| heading("Slash commands") + &lines),
        );
        sections.extend(self.offer.catalog.iter().map(|message| {
            let size = format!("\n  {} entries, {} bytes, {}\n", message.entries.len(), message.bytes, message.digest);
            [heading(&format!("Message {}", catalog::TITLE)), indented(&message.text), size].concat()
        }));
        if sections.is_empty() { heading("No role, and so no tool") } else { sections.join("\n") }
    }
}

fn parameters(tool: &ToolSchema) -> String {
    let mut table = Table::default();
    for (name, parameter) in &tool.parameters.properties {
        let field = |key| parameter.get(key).and_then(serde_json::Value::as_str).unwrap_or_default();
        let need = if tool.parameters.required.contains(&name.as_str()) { "required" } else { "optional" };
        let values = Some(listed(tool.parameters.values_of(name)))
            .filter(|values| !values.is_empty())
            .map(|values| format!(" One of {values}."));
        table.row([name, field("type"), need, &(field("description").to_owned() + &values.unwrap_or_default())]);
    }
    table.render("  ")
}
