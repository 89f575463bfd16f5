//! A role that `rolec.toml` gives another result than the dump's own zeta row does.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::Host;
use crate::resolve::reach::reaches_any_role;
use crate::resolve::route::{self, Routing};
use crate::role::setup::Delivery;
use crate::role::spec::RouteRequest;

pub const CODE: &Code = &Code {
    name: "config-disagrees",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "A setting in rolec.toml gives a role another route, effort, role tool or reach than the dump does.",
    host: "the zeta plugin follows dsh's settings, and never reads rolec.toml",
    help: "give dsh the same setting, or remove it from rolec.toml",
    example: Example::Words(
        "`route: deep`, where rolec.toml has that alias and the dump's `dsh-roles-zeta` row lacks it.",
    ),
};

pub const CHECK: Check = Check::Role(check);

fn check(context: &RoleContext<'_>) -> Vec<Diagnostic> {
    let setup = context.setup;
    let (Some(dumped), RouteRequest::ByName { name, inline }) = (&setup.zeta_host, &context.role.route) else {
        return Vec::new();
    };
    if setup.delivery.emits_presets() {
        return Vec::new();
    }
    let anchor = || context.role.anchor.clone();
    let route_span = name.as_ref().map(|name| name.span.clone()).or(inline.as_ref().map(|model| model.span.clone()));
    let tools_span = context.role.tools.allow_list().map(|names| names.span.clone());
    let differences = [
        (route_difference(context, dumped), route_span),
        (tool_name_difference(context, dumped), tools_span.clone()),
        (depth_difference(context, dumped), tools_span),
    ];
    differences
        .into_iter()
        .filter_map(|(message, span)| Some(CODE.says(message?).within(span.or_else(anchor))))
        .collect()
}

/// Two ways to the same model and effort, such as an alias and the catalog, are no difference.
fn route_difference(context: &RoleContext<'_>, dumped: &Host) -> Option<String> {
    let described = |routing: &Routing| {
        let route = match routing.route.model {
            Some(_) => quoted(&routing.route.to_string()),
            None => "the caller's route".to_owned(),
        };
        let effort = routing.effort.effective.as_ref().map(|level| format!(" at effort {}", quoted(level)));
        route + &effort.unwrap_or_default()
    };
    let (ours, mut faults) = (context.routing?, Vec::new());
    let theirs = match route::resolve_on(dumped, context.role, context.setup, &mut faults) {
        Some(theirs) if ours.ends_like(&theirs) => return None,
        Some(theirs) => format!("it gets {}", described(&theirs)),
        None => faults.pop()?.message.to_string(),
    };
    Some(format!("rolec.toml gives this role {}, but by the dump {theirs}", described(ours)))
}

fn tool_name_difference(context: &RoleContext<'_>, dumped: &Host) -> Option<String> {
    let (ours, theirs) = (&context.setup.host.tool_name, &dumped.tool_name);
    let has_ours = || context.access.unwrap_or_default().iter().any(|access| access.own.tools.contains(ours));
    let allows_theirs = || context.role.tools.names().any(|name| name.value.as_str() == theirs);
    (ours != theirs && (has_ours() || allows_theirs())).then(|| {
        format!("`tool-name` is {} in rolec.toml, but the dump's role tool is {}", quoted(ours), quoted(theirs))
    })
}

fn depth_difference(context: &RoleContext<'_>, dumped: &Host) -> Option<String> {
    let host = &context.setup.host;
    let (ours, theirs) = (host.max_depth, dumped.max_depth);
    let access = context.access.filter(|_| ours != theirs)?;
    let at_their_depth = Host { max_depth: theirs, tool_name: host.tool_name.clone(), ..Host::default() };
    let reaches =
        |host| Vec::from_iter(access.iter().map(|access| reaches_any_role(access, host, Delivery::RoleFiles)));
    let effect = match () {
        () if theirs == 0 => "cannot be started",
        () if ours == 0 => "can be started",
        () if reaches(host) == reaches(&at_their_depth) => return None,
        () if theirs > ours => "can start other roles",
        () => "cannot start other roles",
    };
    Some(format!("`max-depth` is {ours} in rolec.toml, but {theirs} in the dump, where this role {effect}"))
}
