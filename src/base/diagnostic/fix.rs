//! A correction that rolec can apply.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::splice::Splice;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fix {
    pub title: String,
    /// It keeps the file's meaning, and grants nothing that its author did not write.
    pub safe: bool,
    /// It only quotes, re-encodes or narrows, so it stays safe in a refused role that has no `allow`.
    #[serde(skip)]
    pub is_safe_without_allow: bool,
    #[serde(skip)]
    pub splice: Splice,
}

impl Fix {
    /// A fix for `--fix`, except where it would let a refused role run with every tool.
    pub fn safe(title: impl Into<String>, splice: Splice) -> Self {
        Self { title: title.into(), safe: true, is_safe_without_allow: false, splice }
    }

    /// A fix for `--fix` in any file, since it only quotes, re-encodes or narrows.
    pub fn always_safe(title: impl Into<String>, splice: Splice) -> Self {
        Self { is_safe_without_allow: true, ..Self::safe(title, splice) }
    }

    /// Saves the file as UTF-8 without a byte-order mark.
    pub fn resave() -> Self {
        Self::always_safe("save it as the host reads it", Splice::resave())
    }

    /// A fix for `--unsafe-fixes`.
    pub fn risky(title: impl Into<String>, splice: Splice) -> Self {
        Self::safe(title, splice).only_safe_if(false)
    }

    pub fn only_safe_if(self, condition: bool) -> Self {
        Self { safe: self.safe && condition, ..self }
    }
}
