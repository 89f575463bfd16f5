//! The bundle that runs whole roles on dsh 0.2: a small plugin, and the roster that it looks answers up in.

mod parents;
mod roster;
mod routing;

use serde_json::{Value as Json, json};

use super::bundle::package_file;
use super::preset::{Emitted, MASK_FILE, MASK_PLUGIN};
use crate::base::failure::Failure;
use crate::base::text::quoted;
use crate::formats::NATIVE;
use crate::host::preset::{PATCH_FILE, PLUGIN_PACKAGE, PLUGIN_ROW, REGISTRY, REGISTRY_ROW};
use crate::output::files::{Output, OutputKind, Owner};
use crate::output::manifest::Target;
use crate::project::{Analysis, FileResult, Project};
use crate::role::setup::{Delivery, Setup};
use crate::syntax::declaration::effort_level;
use crate::syntax::quote;

/// A running dsh reads this file again. The others it reads once.
pub const ROSTER_FILE: &str = "roster.json";
const EFFORT_FILE: &str = "effort.mjs";
const ENTRY_FILE: &str = "index.mjs";
const MODULES: [(&str, &str); 10] = [
    (MASK_FILE, MASK_PLUGIN),
    ("call.mjs", include_str!("call.mjs")),
    ("child.mjs", include_str!("child.mjs")),
    ("command.mjs", include_str!("command.mjs")),
    (EFFORT_FILE, include_str!("effort.mjs")),
    ("parent.mjs", include_str!("parent.mjs")),
    ("registrations.mjs", include_str!("registrations.mjs")),
    ("roster.mjs", include_str!("roster.mjs")),
    ("used.mjs", include_str!("used.mjs")),
    (ENTRY_FILE, include_str!("index.mjs")),
];

/// Refuses a host that the plugin cannot run on, and has the whole roster compiled.
pub fn prepare(project: &mut Project) -> Result<(), Failure> {
    let setup = project.setup().clone();
    if setup.host.directory_presets {
        let message = format!("{} cannot start a child on a preset of its own", quoted(&setup.host.name));
        return Err(Failure::with_help(message, "use dsh 0.2, or `rolec compile --emit presets`"));
    }
    confirm_tool_name_is_free(&setup)?;
    // The plugin refuses what the host's own list excludes, so `allowed-routes` can only shorten that list.
    let hosts_list = setup.preset.as_ref().map(|file| file.allowed_routes()).transpose()?.unwrap_or_default();
    let mut allowed = setup.host.allowed_routes.clone();
    allowed.retain(|route| hosts_list.is_empty() || hosts_list.contains(route));
    if allowed.is_empty() && !hosts_list.is_empty() {
        let message = "no route in `allowed-routes` is on the allowed list in dsh's settings";
        return Err(Failure::with_help(message, "allow one of them in dsh, or remove `allowed-routes`"));
    }
    // Any agent can call the tool, so no policy may rest on what `[caller]` assumes.
    project.change_setup(|setup| (setup.host.allowed_routes, setup.caller) = (allowed, None));
    project.report_only(NATIVE.dialect);
    Ok(())
}

fn confirm_tool_name_is_free(setup: &Setup) -> Result<(), Failure> {
    let name = &setup.host.tool_name;
    let in_host = setup.preset.as_ref().and_then(|file| file.owner_of_tool(name, &setup.host));
    let mut rows = setup.parents.iter().flat_map(|parent| &parent.rows);
    let owner = match in_host.or_else(|| Some(rows.find(|row| row.offered().contains(name))?.label())) {
        Some(row) => format!("the row {}", quoted(row)),
        None if setup.host.host_tools.contains(name) => "another plugin".to_owned(),
        None => return Ok(()),
    };
    Err(Failure::with_help(
        format!("{owner} already has a tool named {}", quoted(name)),
        "remove or disable that plugin, or give the role tool another name with `tool-name` in rolec.toml",
    ))
}

/// The roster comes last, so that a running dsh never reads one that is ahead of its modules.
pub fn files<'a>(project: &Project, analysis: &'a Analysis, targets: &[Target<'a>]) -> Vec<Output<'a>> {
    let owner = || Owner { kind: OutputKind::Plugin, parent: None, source: String::new() };
    let patch = patch(&analysis.setup);
    let presets: Vec<_> = targets.iter().copied().map(Emitted::new).collect();
    let parts = presets.iter().map(Emitted::owner).collect();
    let routings = routing::of_every_role(project);
    let roster = move || roster::render(analysis, &presets, &routings);
    let modules = MODULES.map(|(name, text)| Output::new(name.to_owned(), owner(), move || Ok(text.into())));
    let others = [
        Output::new(PATCH_FILE.to_owned(), owner(), move || Ok(quote::document(&patch).into())),
        package_file(PLUGIN_PACKAGE, "Roles that rolec compiled, and the tool that runs them", owner()),
        Output { parts, ..Output::new(ROSTER_FILE.to_owned(), owner(), roster) },
    ];
    modules.into_iter().chain(others).collect()
}

/// A profile without presets lacks the service that mounts them too. Its own agents never ask that service for one.
fn patch(setup: &Setup) -> Json {
    let stand_in = setup.stand_in_parent();
    let registry =
        stand_in.map(|parent| json!({"id": REGISTRY_ROW, "name": REGISTRY, "config": {"default": parent.id}}));
    let plugin = json!({"id": PLUGIN_ROW, "name": format!("{PLUGIN_PACKAGE}/{ENTRY_FILE}")});
    json!([{"insert": Vec::from_iter(registry.into_iter().chain([plugin]))}])
}

/// The row that holds a role's preset to `max-effort` while dsh runs, if the policy binds the role.
pub fn effort_row(role: &FileResult, setup: &Setup) -> Option<Json> {
    let is_exempt = || setup.policy.except.iter().any(|name| role.plugin().id_of(name) == *role.name());
    let limit = setup.policy.max_effort.as_ref().filter(|_| setup.delivery == Delivery::Plugin && !is_exempt())?;
    let levels = ["off", "minimal", "low", "medium", "high", "xhigh", "max"].into_iter();
    let levels: Vec<_> = levels.filter(|level| effort_level(level) <= effort_level(limit)).collect();
    let name = format!("{PLUGIN_PACKAGE}/{EFFORT_FILE}");
    Some(json!({"id": "rolec-effort", "name": name, "config": {"limit": limit, "levels": levels}}))
}
