//! The packages of dsh 0.2.1-rc.2, and the config that those in a preset take.
//! `tests/dsh-0.2/parents.test.mjs` compares this data with the runtime.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::syntax::{Node, Value};

/// dsh's own packages all have names that start like this, and the data leaves it out.
const SCOPE: &str = "@deepseek-ai/";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Packages {
    /// Each package, with the modules that it exports besides its main one.
    packages: BTreeMap<String, Vec<String>>,
    configs: BTreeMap<String, RowConfig>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RowConfig {
    /// The keys that the plugin reads.
    pub keys: BTreeMap<String, Kind>,
    pub required: Vec<String>,
    /// Keys of earlier releases that fail the mount, each with what to do instead.
    #[serde(default)]
    pub refused: BTreeMap<String, String>,
    /// Any other key fails the mount too. Most plugins ignore one.
    #[serde(default)]
    pub refuses_others: bool,
}

/// What a key's value must be.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Any,
    Boolean,
    Number,
    String,
    Array,
    Object,
    #[serde(untagged)]
    OneOf(Vec<String>),
}

impl Kind {
    /// An empty value counts as left out, and an expression could give anything.
    pub fn admits(&self, node: &Node) -> bool {
        match (self, &node.value) {
            (Self::OneOf(words), Value::Text(word)) => words.contains(word),
            (Self::Any, _)
            | (_, Value::Null | Value::Js(_))
            | (Self::Boolean, Value::Bool(_))
            | (Self::Number, Value::Number(_))
            | (Self::String, Value::Text(_))
            | (Self::Array, Value::List(_))
            | (Self::Object, Value::Map(_)) => true,
            _ => false,
        }
    }
}

impl Packages {
    /// Those of a built-in host, if rolec has them. They are parsed on first use.
    pub fn of(host: &str) -> Option<&'static Self> {
        static DATA: LazyLock<Option<Packages>> =
            LazyLock::new(|| serde_json::from_str(include_str!("../../../spec/hosts/dsh-0.2-packages.json")).ok());
        (host == "dsh-0.2").then(|| DATA.as_ref())?
    }

    /// Whether a row's name is in dsh's own scope, and names no module of the runtime.
    pub fn lacks(&self, name: &str) -> bool {
        name.strip_prefix(SCOPE).is_some_and(|name| match name.split_once('/') {
            // dsh also finds a package's main module by its file.
            Some((package, "lib/index.js")) => !self.packages.contains_key(package),
            Some((package, path)) => !self.packages.get(package).is_some_and(|paths| paths.iter().any(|it| it == path)),
            None => !self.packages.contains_key(name),
        })
    }

    pub fn nearest(&self, name: &str) -> Option<String> {
        let nearest = crate::base::text::nearest(name.strip_prefix(SCOPE)?, self.packages.keys().map(String::as_str));
        nearest.map(|package| format!("{SCOPE}{package}"))
    }

    pub fn config_of(&self, name: &str) -> Option<&RowConfig> {
        self.configs.get(name.strip_prefix(SCOPE)?)
    }
}
