//! Reading one value from a host row.

use serde::de::DeserializeOwned;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::syntax::{Node, Value};

/// The message leaves out the value, which may be a secret.
pub fn unreadable(key: &str, node: &Node) -> Diagnostic {
    codes::INVALID_PRESET
        .at(node.span.clone(), format!("cannot read the host setting `{key}`, which is {}", node.kind()))
        .help("rolec evaluates no `!!js`, and will not guess a setting: write out its value in the profile's patch, or in a copy of the dump")
}

/// A row's `config`, which is null when it has none.
pub fn config_of(row: &Node) -> Result<&Node, Diagnostic> {
    static NONE: Node = Node { value: Value::Null, span: 0..0, is_plain: false };
    let config = row.get("config").unwrap_or(&NONE);
    match config.value {
        Value::Map(_) | Value::Null => Ok(config),
        _ => Err(unreadable("config", config)),
    }
}

pub fn setting<T: DeserializeOwned>(config: &Node, key: &str) -> Result<Option<T>, Diagnostic> {
    let Some(node) = config.get(key) else { return Ok(None) };
    serde_json::from_value(node.to_json()).map_err(|_| unreadable(key, node))
}

pub fn assign<T: DeserializeOwned>(config: &Node, key: &str, target: &mut T) -> Result<(), Diagnostic> {
    if let Some(value) = setting(config, key)? {
        *target = value;
    }
    Ok(())
}
