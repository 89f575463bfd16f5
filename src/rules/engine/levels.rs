//! Applying `[lint]`.

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::text::quoted;
use crate::role::config::Config;
use crate::role::levels::{Level, Levels};
use crate::rules::{find_code, missing_package, nearest_code, other_plugins_file, unknown_key, unread_key};

/// Any other error stops a role from compiling for a reason that no setting can remove.
const LOWERABLE_ERRORS: [&Code; 4] =
    [missing_package::CODE, unknown_key::CODE, unread_key::CODE, other_plugins_file::CODE];

pub fn check_levels(config: &Config) -> Result<(), Diagnostic> {
    config.lint.0.iter().try_for_each(|(name, &level)| {
        let fault = |message: String| config.fault(&["lint", name], message);
        match find_code(name) {
            None => {
                let fault = fault(format!("there is no diagnostic {}", quoted(name)));
                Err(fault.help("`rolec explain` lists the codes").suggest(nearest_code(name)))
            }
            Some(code)
                if code.severity == Severity::Error && level != Level::Error && !LOWERABLE_ERRORS.contains(&code) =>
            {
                let fault = fault(format!("{} stops a role from compiling, so it cannot be lowered", quoted(name)));
                Err(fault.help("remove this line, and fix the errors"))
            }
            Some(_) => Ok(()),
        }
    })
}

/// The names that a setting or an ignore comment can use for a code, the most exact first.
pub fn names_of(code: &'static Code) -> impl Iterator<Item = &'static str> {
    // A key of the other dialect is one kind of unknown key.
    std::iter::once(code.name).chain((code == unread_key::CODE).then_some(unknown_key::CODE.name))
}

/// `None` when the user has switched the code off.
pub fn severity_of(diagnostic: &Diagnostic, levels: &Levels) -> Option<Severity> {
    let level = names_of(diagnostic.code).find_map(|name| levels.0.get(name));
    level.map_or(Some(diagnostic.severity), |level| level.severity())
}

pub fn at_users_level(mut diagnostic: Diagnostic, levels: &Levels) -> Option<Diagnostic> {
    diagnostic.severity = severity_of(&diagnostic, levels)?;
    Some(diagnostic)
}
