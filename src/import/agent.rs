//! An agent as its source describes it, in either format.

use super::change::{Changes, Kind, NoRole};
use super::limits::Limits;
use crate::base::text::{quoted, squash};
use crate::syntax::{Document, Entry, Value};

#[derive(Debug, Default)]
pub struct Agent {
    pub name: Option<String>,
    pub description: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub instructions: String,
    pub limits: Limits,
}

impl Agent {
    /// Each entry ends as a field, as a limit, or in `changes`.
    pub fn new(entries: &[Entry], instructions: &str, changes: &mut Changes) -> Result<Self, NoRole> {
        let mut agent = Self { instructions: Document::persona_text(instructions.trim()).into(), ..Self::default() };
        for entry in entries {
            let is_limit = agent.limits.read(entry, changes)?;
            let field = match squash(&entry.key).as_str() {
                "name" | "id" => Some(&mut agent.name),
                "description" | "when" => Some(&mut agent.description),
                "model" => Some(&mut agent.model),
                "effort" | "reasoningeffort" | "modelreasoningeffort" => Some(&mut agent.effort),
                _ => None,
            };
            match (field, entry.node.spelling()) {
                (Some(field @ None), Some(text)) => {
                    *field = Some(text.trim().to_owned()).filter(|text| !text.is_empty())
                }
                (Some(_), _) if matches!(entry.node.value, Value::Null) => {}
                _ if is_limit => {}
                _ => changes.note(Kind::LeftOut, format!("{} has no place in a zeta role", quoted(&entry.key))),
            }
        }
        Ok(agent)
    }
}
