//! A config that a parent's row cannot be mounted with.

use super::{Check, RowContext, persona_key_mismatch};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::source::Span;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::host::preset::{Kind, RowConfig};
use crate::syntax::{Entry, Value};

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
    missing.chain(entries.filter_map(|entry| refusal(entry, takes, context))).collect()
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
