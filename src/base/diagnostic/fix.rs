//! A cure that rolec can apply.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::splice::Splice;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fix {
    pub title: String,
    /// It keeps what the author evidently meant, and grants nothing that they did not write.
    pub safe: bool,
    #[serde(skip)]
    pub splice: Splice,
}

impl Fix {
    pub fn safe(title: impl Into<String>, splice: Splice) -> Self {
        Self { title: title.into(), safe: true, splice }
    }

    /// A fix for `--unsafe-fixes`.
    pub fn risky(title: impl Into<String>, splice: Splice) -> Self {
        Self { title: title.into(), safe: false, splice }
    }
}
