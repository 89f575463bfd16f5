//! A role tool as the model is shown it, and the kinds of call that it makes.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

/// How a call of a role tool runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CallKind {
    /// It waits, and returns the child's last text.
    Foreground,
    /// It returns the id of a child that can be messaged again.
    Continuable,
    /// It returns a job's id.
    Job,
    /// It creates a Team member.
    Member,
}

#[derive(Debug, Serialize)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    pub parameters: Parameters,
}

#[derive(Debug, Default, Serialize)]
#[serde(tag = "type", rename = "object")]
pub struct Parameters {
    pub properties: Map<String, Json>,
    pub required: Vec<&'static str>,
}

impl Parameters {
    pub fn required(&mut self, name: &'static str, description: &str) -> &mut Self {
        self.required.push(name);
        self.optional(name, "string", description)
    }

    pub fn optional(&mut self, name: &str, kind: &str, description: &str) -> &mut Self {
        self.properties.insert(name.to_owned(), json!({"type": kind, "description": description}));
        self
    }

    /// Limits the parameter that was added last to these values.
    pub fn one_of<'a>(&mut self, values: impl Iterator<Item = &'a str>) -> &mut Self {
        if let Some(last) = self.properties.values_mut().next_back().and_then(Json::as_object_mut) {
            last.insert("enum".to_owned(), values.collect());
        }
        self
    }

    pub fn values_of(&self, name: &str) -> Vec<&str> {
        let values = self.properties.get(name).and_then(|parameter| parameter.get("enum")?.as_array());
        values.into_iter().flatten().filter_map(Json::as_str).collect()
    }
}
