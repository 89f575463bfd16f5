//! `[lint]`: the user's severities.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::diagnostic::{Diagnostic, Severity, codes};
use crate::base::text::quoted;
use crate::role::config::Config;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Note,
    Warning,
    Error,
}

/// Severities by diagnostic code. A code that is an error by default stays one.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Levels(BTreeMap<String, Level>);

impl Levels {
    pub fn check(&self, config: &Config) -> Result<(), Diagnostic> {
        self.0.iter().try_for_each(|(name, &level)| match codes::find(name) {
            None => {
                let fault = config.fault(name, format!("there is no diagnostic {}", quoted(name)));
                Err(fault.help("`rolec explain` lists the codes").suggest(codes::nearest(name)))
            }
            Some(code) if code.severity == Severity::Error && level != Level::Error => {
                let fault = config
                    .fault(name, format!("{} stops a role from compiling, so it cannot be lowered", quoted(name)));
                Err(fault.help("remove this line, and cure the errors"))
            }
            Some(_) => Ok(()),
        })
    }

    /// Sets the user's severity, and says whether the diagnostic is still wanted.
    pub fn apply(&self, diagnostic: &mut Diagnostic) -> bool {
        diagnostic.severity = match self.0.get(diagnostic.code.name) {
            None => return true,
            Some(Level::Off) => return false,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
        };
        true
    }
}
