//! What a role loses when it is emitted as a preset.

use super::{Check, RoleContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted_list;
use crate::role::setup::Delivery;
use crate::role::spec::RouteRequest;

pub const CODE: &Code = &Code {
    name: "not-in-preset",
    topic: Topic::Tools,
    severity: Severity::Note,
    cause: "An emitted preset cannot carry a route, an effort or the role tool.",
    host: "an agent on the preset runs on the route and effort that its user picks",
    help: "use `rolec install` or `--emit plugin` where these matter",
    example: Example::Words("`compile --emit presets` of a role with `route`."),
};

pub const CHECK: Check = Check::Role(check);

fn check(RoleContext { role, access, setup, .. }: &RoleContext<'_>) -> Vec<Diagnostic> {
    let Some(access) = access.filter(|_| setup.delivery == Delivery::Presets) else { return Vec::new() };
    let host = &setup.host;
    let has_route =
        !matches!(role.route, RouteRequest::ByName { name: None, inline: None }) || host.default_route().is_some();
    let has_role_tool = access.iter().any(|access| access.own.tools.contains(&host.tool_name));
    let parts = [(has_route, "route"), (role.effort.is_some(), "effort"), (has_role_tool, host.tool_name.as_str())];
    let lost: Vec<_> = parts.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name).collect();
    let message = || format!("a preset cannot carry this role's {}", quoted_list(&lost));
    Vec::from_iter((!lost.is_empty()).then(|| CODE.says(message()).within(role.anchor.clone())))
}
