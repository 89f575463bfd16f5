//! What a role can get done only by starting another agent.

use super::{AccessContext, Check};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::host::Ability;
use crate::role::setup::Delivery;

pub const CODE: &Code = &Code {
    name: "wider-by-delegation",
    topic: Topic::Tools,
    severity: Severity::Note,
    cause: "A role can get done, by delegating, what its own tools cannot do.",
    host: "a mask binds one child, and not that child's children",
    help: "remove the delegation tools, unless this is meant",
    example: Example::Fields("allow: [read, delegate]"),
};

pub const CHECK: Check = Check::Access(check);

fn check(context: &AccessContext<'_>) -> Vec<Diagnostic> {
    let AccessContext { access, parent, setup, .. } = context;
    let is_gained = |ability: &Ability| access.reach().abilities.has(*ability) && !access.own.abilities.has(*ability);
    let gained: Vec<_> = Ability::ALL.into_iter().filter(is_gained).collect();
    let unseen = access.reach().blind_spot.as_ref().filter(|_| !access.own.open);
    let names = gained.iter().map(|ability| ability.name().to_owned());
    let names: Vec<_> = names.chain(unseen.map(|preset| format!("an agent on {preset}"))).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let tool = context.granted(|name| parent.abilities_of(name, &setup.host).has(Ability::Delegate));
    let note = CODE.says(format!("by delegating, the role also reaches: {}", names.join(", ")));
    let note = note.within(tool.map(|name| name.span.clone()).or_else(|| context.tools_span()));
    // `max-depth` holds only the role tool, and under rolec's plugin not for a role that is the root agent.
    let needs_role_tool =
        |&ability| access.built_in_child.as_ref().is_none_or(|child| !child.tools.abilities.has(ability));
    let is_held_by_depth = setup.delivery != Delivery::Plugin && gained.iter().any(needs_role_tool);
    let help = "remove the delegation tools, or set `max-depth = 1`, unless this is meant";
    vec![if is_held_by_depth { note.help(help) } else { note }]
}
