//! `expected.json`: the answers that a case accepts.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::operation::Operation;
use super::protocol::{Object, Status};
use crate::base::text::quoted;

/// One acceptable answer.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub status: Status,
    #[serde(default)]
    pub output: Object,
    #[serde(default)]
    pub contains: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub omits: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    pub codes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Choice {
    any_of: Vec<Answer>,
}

impl Answer {
    /// The answers in the file, of which there is at least one.
    pub(super) fn parse_all(bytes: &[u8], operation: &Operation) -> Result<Vec<Self>, String> {
        // An untagged enum would hide which key is wrong.
        let answers = match serde_json::from_slice::<Object>(bytes) {
            Ok(keys) if keys.contains_key("anyOf") => serde_json::from_slice(bytes).map(|Choice { any_of }| any_of),
            _ => serde_json::from_slice(bytes).map(|answer| vec![answer]),
        };
        let answers: Vec<Self> = answers.map_err(|error| error.to_string())?;
        if answers.is_empty() {
            return Err("`anyOf` is empty".to_owned());
        }
        answers.iter().try_for_each(|answer| answer.check(operation))?;
        Ok(answers)
    }

    fn check(&self, operation: &Operation) -> Result<(), String> {
        let fields: Vec<_> = self.output.keys().chain(self.contains.keys()).chain(self.omits.keys()).collect();
        if let Some(field) = fields.iter().find(|field| !operation.compares(field)) {
            return Err(format!("{} is not a field of the case's feature", quoted(field)));
        }
        match (self.status, fields.is_empty()) {
            (Status::Unsupported, _) => Err("no case can expect `unsupported`".to_owned()),
            (Status::Ok, true) => Err("an `ok` answer must compare some field".to_owned()),
            (Status::Rejected, false) => Err("a `rejected` answer has no fields".to_owned()),
            _ => Ok(()),
        }
    }

    /// Whether the host turns down the call, or some file.
    pub fn is_refusal(&self) -> bool {
        let refused = self.output.get("refused").and_then(|files| files.as_array());
        self.status == Status::Rejected || refused.is_some_and(|files| !files.is_empty())
    }
}
