//! A config that a parent's row cannot be mounted with.

use super::{Check, RowContext, persona_key_mismatch};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::source::Span;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::host::preset::{Kind, RowConfig, SUBAGENT};
use crate::syntax::{Entry, Node, Value};

pub const CODE: &Code = &Code {
    name: "bad-row-config",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "A row of the parent lacks a key that its plugin needs, or has a key or a kind of value that it refuses.",
    host: "the preset does not mount",
    help: "correct the row, or pass the `--host` that the preset was written for",
    example: Example::Words("`toolFilter` in a `tool-subagent` row, on dsh 0.2."),
};

pub const CHECK: Check = Check::Row(check);

fn check(context: &RowContext<'_>) -> Vec<Diagnostic> {
    let Some(takes) = context.packages.and_then(|packages| packages.config_of(&context.row.name)) else {
        return Vec::new();
    };
    let config = context.node.get("config");
    match config.map(|config| (&config.value, config)) {
        None | Some((Value::Null | Value::Map(_), _)) => {}
        Some((Value::Js(_), _)) => return Vec::new(),
        Some((_, config)) => {
            return vec![fault(context, config.span.clone(), format!("has a `config` that is {}", config.kind()))];
        }
    }
    let is_missing = |key: &&String| {
        config.and_then(|config| config.get(key)).is_none_or(|node| matches!(node.value, Value::Null))
            && context.is_live(key)
            && persona_key_mismatch::unread_key(context).is_none()
    };
    let start = context.node.span.start;
    let missing = takes.required.iter().filter(is_missing).map(|key| {
        fault(context, start..start, format!("lacks {}", quoted(key)))
            .help(format!("add {} to its `config`", quoted(key)))
    });
    let entries = context.config().iter().filter(|entry| context.is_live(&entry.key));
    let refusals =
        entries.filter_map(|entry| refusal(entry, takes, context).or_else(|| subagent_fault(entry, context)));
    missing.chain(refusals).collect()
}

/// What `tool-subagent` refuses in a value of the right kind.
fn subagent_fault(entry: &Entry, context: &RowContext<'_>) -> Option<Diagnostic> {
    let config = context.node.get("config").filter(|_| context.row.name == SUBAGENT)?;
    let (key, value) = (entry.key.as_str(), &entry.node);
    let is_fork = config.get("provider").and_then(Node::text) == Some("fork");
    let is_left_out = |id: &str| {
        let allowed = config.get("allowedAgentPresets").map(Node::items).unwrap_or_default();
        !allowed.is_empty() && allowed.iter().all(|other| other.text().is_some_and(|other| other != id))
    };
    let what = match (key, &value.value) {
        (_, Value::Null | Value::Js(_)) => return None,
        ("maxDepth", _) if !(value.to_json().is_u64() || value.text() == Some("provider-managed")) => {
            "has a `maxDepth` that is neither a whole number nor `provider-managed`"
        }
        ("agentPreset" | "allowedAgentPresets", _) if is_fork => "names a preset for a fork, which keeps its caller's",
        ("allowedAgentPresets", Value::List(ids)) if ids.is_empty() => "has an empty `allowedAgentPresets`",
        ("agentPreset", Value::Text(id)) if is_left_out(id) => "has an `agentPreset` that `allowedAgentPresets` lacks",
        ("agentPreset" | "allowedAgentPresets", _) => return unknown_preset(entry, context),
        _ => return None,
    };
    Some(fault(context, entry.value_span(), what.to_owned()))
}

/// A warning, since a plugin can add a preset while dsh runs.
fn unknown_preset(entry: &Entry, context: &RowContext<'_>) -> Option<Diagnostic> {
    let dump = context.setup.dump()?;
    let known = || dump.presets.iter().map(|preset| preset.id.as_str());
    let mut ids = entry.node.items().iter().chain([&entry.node]).filter_map(Node::text);
    let id = ids.find(|id| known().all(|known| known != *id))?;
    let message = format!("{} names the preset {}, which this dump lacks", context.title(), quoted(id));
    let mut warning = CODE.at(entry.value_span(), message).suggest(nearest(id, known()));
    warning.severity = Severity::Warning;
    Some(warning)
}

fn refusal(entry: &Entry, takes: &RowConfig, context: &RowContext<'_>) -> Option<Diagnostic> {
    let key = quoted(&entry.key);
    let Some(kind) = takes.keys.get(&entry.key) else {
        let error = fault(context, entry.key_span.clone(), format!("has {key}, which its plugin refuses"));
        return match takes.refused.get(&entry.key) {
            Some(advice) => Some(error.help(advice.as_str())),
            None => {
                takes.refuses_others.then(|| error.suggest(nearest(&entry.key, takes.keys.keys().map(String::as_str))))
            }
        };
    };
    let needed = match kind {
        _ if kind.admits(&entry.node) => return None,
        Kind::OneOf(words) => format!("one of {}", quoted_list(words)),
        Kind::Boolean => "`true` or `false`".to_owned(),
        Kind::Number => "a number".to_owned(),
        Kind::Array => "a list".to_owned(),
        Kind::Object => "a mapping".to_owned(),
        Kind::String | Kind::Any => "text".to_owned(),
    };
    Some(fault(context, entry.value_span(), format!("has a {key} that is not {needed}")))
}

fn fault(context: &RowContext<'_>, span: Span, what: String) -> Diagnostic {
    CODE.at(span, format!("{} {what}, so the preset does not mount", context.title()))
}
