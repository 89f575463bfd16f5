//! What a role can get done only by starting another agent.

use super::{AccessContext, Check};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::host::Ability;

pub const CODE: &Code = &Code {
    name: "wider-by-delegation",
    topic: Topic::Tools,
    severity: Severity::Note,
    cause: "A role can get done, by delegating, what its own tools cannot do.",
    host: "a mask binds one child, and not that child's children",
    help: "remove the delegation tools, or lower `max-depth`, unless this is meant",
    example: Example::Fields("allow: [read, delegate]"),
};

pub const CHECK: Check = Check::Access(check);

fn check(context: &AccessContext<'_>) -> Vec<Diagnostic> {
    let AccessContext { access, parent, setup, .. } = context;
    let is_gained = |ability: &Ability| access.reach().abilities.has(*ability) && !access.own.abilities.has(*ability);
    let gained: Vec<_> = Ability::ALL.into_iter().filter(is_gained).map(Ability::name).collect();
    if gained.is_empty() {
        return Vec::new();
    }
    let tool = context.granted(|name| parent.abilities_of(name, &setup.host).has(Ability::Delegate));
    let note = CODE.says(format!("by delegating, the role also reaches: {}", gained.join(", ")));
    vec![note.within(tool.map(|name| name.span.clone()).or_else(|| context.tools_span()))]
}
