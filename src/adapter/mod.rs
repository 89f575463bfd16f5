//! rolec as a host under test: each op of `spec/protocol.md`, answered by the core.

mod cards;
mod roles;
mod upkeep;
mod wire;

use std::io::{self, BufRead, Write};

use serde_json::Value as Json;
pub use wire::Line;
use wire::{Answer, Greeting, Op, PROTOCOL, Reply, Request};

use crate::base::dialect::Dialect;

const FEATURES: [&str; 17] = [
    "roster",
    "fields",
    "routing",
    "effort",
    "presets",
    "tools",
    "schema",
    "calls",
    "commands",
    "reuse",
    "upkeep",
    "catalog",
    "publishing",
    "modes",
    "members",
    "edits",
    "diagnostics",
];

#[expect(clippy::disallowed_methods, reason = "this is an edge")]
pub fn serve() -> io::Result<()> {
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        if !line.trim_ascii().is_empty() {
            writeln!(out, "{}", reply(serde_json::from_slice(&line).unwrap_or_default()))?;
        }
    }
    Ok(())
}

/// The reply to one line of the protocol.
pub fn reply(mut request: Json) -> Json {
    if request.get("op").is_some_and(|op| op == "hello") {
        let (dialects, features) = (vec![Dialect::Zeta, Dialect::AgentPlugins], FEATURES.to_vec());
        return serde_json::json!(Greeting {
            protocol: PROTOCOL,
            name: "rolec",
            version: env!("CARGO_PKG_VERSION"),
            dialects,
            features
        });
    }
    let seq = request.get("seq").and_then(Json::as_u64);
    request.get_mut("input").into_iter().for_each(drop_nulls);
    let answer = match serde_json::from_value::<Request>(request) {
        Ok(request) => answer(request.dialect, request.op).unwrap_or_else(|refusal| refusal),
        Err(error) => Answer::unsupported(format!("cannot read the request: {error}")),
    };
    serde_json::json!(Reply { seq, answer })
}

/// A null input is an absent one. Rows are data, and keep theirs.
fn drop_nulls(input: &mut Json) {
    let Some(fields) = input.as_object_mut() else { return };
    fields.retain(|_, value| !value.is_null());
    fields.values_mut().for_each(drop_nulls);
}

fn answer(dialect: Dialect, op: Op) -> Result<Answer, Answer> {
    match (op, dialect) {
        (Op::Roster(input), _) => roles::roster(dialect, &input),
        (Op::Resolve(input), _) => roles::resolve(dialect, *input),
        (Op::Tool(input), _) => roles::tool(dialect, &input),
        (Op::Call(input), Dialect::Zeta) => roles::call(&input),
        (Op::Visibility(input), Dialect::Zeta) => Ok(roles::visibility(&input)),
        (Op::Commands(input), Dialect::Zeta) => roles::commands(&input),
        (Op::Command(input), Dialect::Zeta) => roles::command(&input),
        (Op::Reuse(input), Dialect::Zeta) => Ok(upkeep::reuse(&input.steps)),
        (Op::Upkeep(input), Dialect::Zeta) => upkeep::upkeep(input.steps),
        (Op::Call(input), Dialect::AgentPlugins) => cards::call(&input),
        (Op::Names(input), Dialect::AgentPlugins) => Ok(cards::names(&input)),
        (Op::Catalog(input), Dialect::AgentPlugins) => roles::catalog(&input),
        (Op::Publish(input), Dialect::AgentPlugins) => Ok(cards::publish(input)),
        (Op::Surface(input), Dialect::AgentPlugins) => Ok(cards::surface(&input)),
        (Op::Members(input), Dialect::AgentPlugins) => cards::members(input.steps),
        (Op::Edit(input), Dialect::AgentPlugins) => cards::edit(&input),
        (Op::Choices(input), Dialect::AgentPlugins) => Ok(cards::choices(&input)),
        _ => Err(Answer::unsupported(format!("{dialect} has no such op"))),
    }
}
