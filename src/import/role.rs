//! The zeta role that an agent becomes, and its text.

use super::agent::Agent;
use super::allow::{Tools, allow};
use super::change::{Changes, Kind};
use super::ids;
use super::models::{ModelMapping, routing};
use crate::base::text::{collapse_white_space, counted};
use crate::syntax::{quote, template};

#[derive(Debug)]
pub struct Role {
    pub id: String,
    /// What the source called it.
    pub name: Option<String>,
    when: String,
    route: Option<String>,
    effort: Option<String>,
    pub allow: Option<Tools>,
    pub is_disabled: bool,
    persona: String,
}

impl Role {
    pub fn new(agent: Agent, file_name: &str, mappings: &[ModelMapping], changes: &mut Changes) -> Self {
        let id = ids::wanted(agent.name.as_deref(), file_name);
        let (route, effort) = routing(&agent, mappings, changes);
        Self {
            when: when(&agent, &id, changes),
            allow: allow(&agent.limits.all, changes),
            is_disabled: agent.limits.is_disabled,
            persona: persona(&agent.instructions, changes),
            name: agent.name,
            id,
            route,
            effort,
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}.md", self.id)
    }

    pub fn text(&self) -> String {
        self.text_with(self.is_disabled)
    }

    /// The compiler reads no further than `disabled`, so a role is verified as it would be when switched on.
    pub fn live_text(&self) -> String {
        self.text_with(false)
    }

    fn text_with(&self, is_disabled: bool) -> String {
        let fields = [
            ("id", Some(quote::scalar(&self.id))),
            ("when", Some(quote::scalar(&self.when))),
            ("route", self.route.as_deref().map(quote::scalar)),
            ("effort", self.effort.as_deref().map(quote::scalar)),
            ("allow", self.allow.as_ref().map(quote::list)),
            ("disabled", is_disabled.then(|| "true".to_owned())),
        ];
        let lines: String =
            fields.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?))).collect();
        format!("---\n{lines}---\n\n{}\n", self.persona)
    }
}

fn when(agent: &Agent, id: &str, changes: &mut Changes) -> String {
    let Some(description) = &agent.description else {
        changes.note(Kind::Description, "there is no description, so `when` is the name");
        return collapse_white_space(agent.name.as_deref().unwrap_or(id));
    };
    let line = collapse_white_space(description);
    if line != *description {
        changes.note(Kind::Description, "collapsed the description's white space, to make one line");
    }
    line
}

/// Braces were text in the source, those of `{{model}}` too.
fn persona(instructions: &str, changes: &mut Changes) -> String {
    let (mut persona, mut copied, mut count) = (String::with_capacity(instructions.len()), 0, 0);
    for braces in template::openings(instructions) {
        persona.extend([instructions.get(copied..braces.start).unwrap_or_default(), &template::defused(&braces)]);
        (copied, count) = (braces.end, count + 1);
    }
    if count > 0 {
        let places = counted(count, "place");
        changes.note(Kind::Persona, format!("wrote `{{ {{` for `{{{{` in {places}, where dsh would see a template"));
    }
    persona + instructions.get(copied..).unwrap_or_default()
}
