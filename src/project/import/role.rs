//! The role that an agent becomes.

use super::allow::{Tools, allow};
use super::change::{ChangeKind, Changes, NoRole};
use super::ids;
use super::models::{ModelMapping, routing};
use super::read::Agent;
use crate::base::names::{RoleId, ToolName};
use crate::base::source::{Located, Source};
use crate::base::text::{collapse_white_space, counted};
use crate::formats::NATIVE;
use crate::host::Host;
use crate::role::limit::Limit;
use crate::role::spec::{RoleSpec, RouteRequest, Text, ToolRequest};
use crate::syntax::template;

#[derive(Debug)]
pub struct ImportedRole {
    /// It holds its own texts, and points into no file.
    pub spec: RoleSpec,
    /// What the source called it.
    pub name: Option<String>,
    ignored_in_body: Vec<&'static str>,
}

impl ImportedRole {
    pub fn new(
        agent: Agent,
        file_name: &str,
        mappings: &[ModelMapping],
        host: &Host,
        changes: &mut Changes,
    ) -> Result<Self, NoRole> {
        fn unplaced<T>(value: T) -> Located<T> {
            Located::new(value, 0..0)
        }
        let name = Some(agent.spec.id.to_string()).filter(|name| !name.is_empty());
        let id = ids::wanted(name.as_deref(), file_name);
        let (route, effort) = routing(&agent.spec, mappings, changes);
        let when = when(agent.spec.description(&agent.source), name.as_deref().unwrap_or(&id), changes);
        let only =
            |tools: Tools| ToolRequest::Only(unplaced(tools.into_iter().map(ToolName::new).map(unplaced).collect()));
        let spec = RoleSpec {
            description: Some(unplaced(Text::Owned(when.into()))),
            route: RouteRequest::ByName { name: route.map(unplaced), inline: None },
            effort: effort.map(unplaced),
            tools: allow(&agent, host, changes)?.map_or(ToolRequest::AllButDelegation, only),
            is_disabled: agent.spec.is_disabled
                || agent.restrictions.iter().any(|found| found.limits.contains(&Limit::Off)),
            persona: Text::Owned(persona(&agent.spec.persona(&agent.source), changes).into()),
            anchor: None,
            id,
        };
        Ok(Self { spec, name, ignored_in_body: agent.ignored_in_body })
    }

    pub fn id(&self) -> &RoleId {
        &self.spec.id
    }

    pub fn file_name(&self) -> String {
        format!("{}.md", self.id())
    }

    pub fn text(&self) -> String {
        self.text_of(&self.spec)
    }

    /// The compiler reads no further than `disabled`, so a role is verified as it would be when switched on.
    pub fn live_text(&self) -> String {
        if self.spec.is_disabled {
            self.text_of(&RoleSpec { is_disabled: false, ..self.spec.clone() })
        } else {
            self.text()
        }
    }

    fn text_of(&self, spec: &RoleSpec) -> String {
        let text = NATIVE.format.write(spec, &Source::default()).unwrap_or_default();
        match self.ignored_in_body.join(", ") {
            codes if codes.is_empty() => text,
            codes => text.replacen("\n---\n", &format!("\n# rolec: ignore[{codes}]\n---\n"), 1),
        }
    }
}

fn when(description: Option<&str>, name: &str, changes: &mut Changes) -> String {
    let Some(description) = description else {
        changes.note(ChangeKind::Description, "there is no description, so `when` is the name");
        return collapse_white_space(name);
    };
    let line = collapse_white_space(description);
    if line != description {
        changes.note(ChangeKind::Description, "collapsed the description's white space, to make one line");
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
        changes
            .note(ChangeKind::Persona, format!("wrote `{{ {{` for `{{{{` in {places}, where dsh would see a template"));
    }
    persona + instructions.get(copied..).unwrap_or_default()
}
