//! `[lint]`: the user's severities.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::diagnostic::Severity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// Severities by diagnostic code. The only errors that can be lowered are `unknown-key`, `unread-key`, `other-plugins-file` and `missing-package`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Levels(pub BTreeMap<String, Level>);
