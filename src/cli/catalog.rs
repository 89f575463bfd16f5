//! `rolec catalog`.

use serde::Serialize;

use super::{Format, Outcome, Verdict};
use crate::agent_plugins::catalog::{self, Catalog};
use crate::agent_plugins::modes::Mode;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::style::{BOLD, listed, styled};
use crate::base::text::printable;
use crate::compile::judged::{Judged, Status};
use crate::host::Host;
use crate::output::render::report;
use crate::output::render::table::Table;
use crate::routing::Call;
use crate::tool_schema::ToolSchema;
use crate::workspace::terminal;
use crate::workspace::{Inputs, Workspace};
use crate::zeta::commands::{Command, Request, command_name, commands};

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
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    dialect: Dialect,
    tools: Vec<ToolSchema>,
    commands: Vec<Offered<'a>>,
    skipped_commands: Vec<Skipped<'a>>,
    catalog: Option<Catalog>,
}

#[derive(Serialize)]
struct Offered<'a> {
    #[serde(flatten)]
    command: Command<'a>,
    call: Request<'a>,
}

#[derive(Serialize)]
struct Skipped<'a> {
    role: &'a str,
    reason: String,
}

#[derive(Serialize)]
struct Output<'a> {
    version: u32,
    hosts: &'a [Shown<'a>],
    /// The errors, which keep files out.
    diagnostics: &'a [&'a Diagnostic],
}

pub fn run(args: &Args) -> Outcome {
    let workspace = Workspace::open_as_host(&args.inputs)?;
    let compilation = workspace.compile(&Call::default(), true);
    let show =
        |dialect| Shown::new(dialect, &compilation.roster(dialect, Status::Serves), args.mode, &workspace.setup.host);
    let hosts: Vec<_> = workspace.dialects().into_iter().map(show).collect();
    let errors: Vec<_> = compilation.diagnostics().filter(|diagnostic| diagnostic.is_error()).collect();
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

impl<'a> Shown<'a> {
    fn new(dialect: Dialect, roles: &[&'a Judged], mode: Mode, host: &'a Host) -> Self {
        let mut shown =
            Self { dialect, tools: Vec::new(), commands: Vec::new(), skipped_commands: Vec::new(), catalog: None };
        if dialect == Dialect::AgentPlugins {
            shown.tools = vec![Mode::Standalone.schema(), Mode::Team.schema()];
            shown.catalog = Some(catalog::catalog(roles, mode));
            return shown;
        }
        let offered = |command: Command<'a>| Offered { call: command.request("TASK", host), command };
        let skipped =
            |file: &&'a Judged| Some(Skipped { role: &file.name, reason: command_name(&file.name, host).err()? });
        shown.tools.extend(crate::zeta::tool::schema(roles, host));
        shown.commands.extend(commands(roles, host).into_iter().map(offered));
        shown.skipped_commands.extend(roles.iter().filter(|_| host.commands).filter_map(skipped));
        shown
    }

    fn text(&self) -> String {
        let heading = |title: &str| styled(BOLD, format!("{} ({})", printable(title), self.dialect)) + "\n";
        let indented = |text: &str| {
            text.lines().map(|line| format!("  {}", printable(line)).trim_end().to_owned() + "\n").collect::<String>()
        };
        let tool = |tool: &ToolSchema| {
            [heading(&format!("Tool {}", tool.name)), indented(&tool.description), "\n".to_owned(), parameters(tool)]
                .concat()
        };
        let mut sections: Vec<_> = self.tools.iter().map(tool).collect();
        let mut table = Table::default();
        for Offered { command, call } in &self.commands {
            table.row([
                format!("/{} {}", command.name, call.prompt),
                format!("asks for {}(role: {}, prompt: {}), in the foreground", call.tool, call.role, call.prompt),
            ]);
        }
        self.skipped_commands
            .iter()
            .for_each(|Skipped { role, reason }| table.row([&format!("none for {role}"), reason]));
        sections.extend(
            Some(table.render("  ")).filter(|lines| !lines.is_empty()).map(|lines| heading("Slash commands") + &lines),
        );
        sections.extend(self.catalog.iter().map(|message| {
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
