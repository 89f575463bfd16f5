//! The dialect of dsh-roles-zeta.

pub mod call;
pub mod commands;
pub mod edits;
mod effort;
mod fields;
mod lint;
pub mod mask;
pub mod plugins;
pub mod reach;
mod restriction;
pub mod reuse;
pub mod role;
mod roster;
mod route;
pub mod rows;
mod skipped;
pub mod tool;
mod tool_names;
pub mod upkeep;

use std::collections::HashMap;
use std::sync::Arc;

use mask::Access;
use role::{Content, Role};

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::compile::Job;
use crate::compile::judged::{Judged, Resolved, Status, Surfaces};
use crate::compile::load::{Loaded, load};

pub use fields::{KEYS, schema as frontmatter_schema};

/// Loads the roster, then resolves each role in it.
pub fn judge(job: &Job<'_>) -> (Vec<Judged>, Vec<Diagnostic>) {
    let host = &job.setup.host;
    let (mut files, mut general) = load(job, Dialect::Zeta, |reading| role::read(reading, &host.variables));
    roster::settle(job.roots, &mut files);
    let surfaces = surfaces(job, &files);
    let known_tools = tool_names::known(job.setup);
    parallel::for_each(&mut files, |file| resolve(job, file, &surfaces, &known_tools));
    if let Some(dump) = job.setup.preset.as_ref().filter(|file| file.lacks_plugin() && !files.is_empty()) {
        general.push(codes::PLUGIN_MISSING.says("this dump has no `dsh-roles-zeta` row").in_file(&dump.source));
    }
    (files.into_iter().map(|file| file.judged).collect(), general)
}

/// For each distinct access among the roles that serve, its surface under each parent.
fn surfaces(job: &Job<'_>, files: &[Loaded<Content>]) -> HashMap<Access, Surfaces> {
    let setup = job.setup;
    let serving = files.iter().filter(|file| file.judged.status == Status::Serves);
    let distinct: std::collections::HashSet<_> =
        serving.filter_map(|file| Some(&file.content.role.as_ref()?.access)).collect();
    let distinct: Vec<_> = distinct.into_iter().collect();
    let lowered = parallel::map(&distinct, |&access| {
        let surfaces = setup.parents.iter().map(|parent| Arc::new(mask::surface(access, parent, setup)));
        (access.clone(), surfaces.collect::<Surfaces>())
    });
    for index in 0..setup.parents.len() {
        reach::settle(lowered.iter().filter_map(|(_, surfaces)| surfaces.get(index).map(Arc::as_ref)), &setup.host);
    }
    lowered.into_iter().collect()
}

/// A refused file is resolved too, as far as it can be read, so that all its faults show at once.
fn resolve(
    job: &Job<'_>,
    file: &mut Loaded<Content>,
    surfaces: &HashMap<Access, Surfaces>,
    known_tools: &tool_names::Known<'_>,
) {
    let Loaded { judged, content, is_foreign } = file;
    let is_judged = matches!(judged.status, Status::Serves | Status::Refused) && !*is_foreign;
    let Some(role): Option<Box<Role>> = content.role.take().filter(|_| is_judged) else { return };
    let routing =
        role.is_route_readable.then(|| route::resolve(&role, job.call, job.setup, &mut judged.diagnostics)).flatten();
    tool_names::check(&role, known_tools, job.setup, &mut judged.diagnostics);
    let Some(surfaces) = surfaces.get(&role.access).filter(|_| judged.status == Status::Serves) else { return };
    lint::check(&role, surfaces, job.setup, &mut judged.diagnostics);
    let Role { id, when, persona, .. } = *role;
    let (anchor, surfaces) = (Some(id.span), surfaces.clone());
    judged.role = Some(Resolved { description: when, persona, anchor, routing, surfaces, entry: None });
}
