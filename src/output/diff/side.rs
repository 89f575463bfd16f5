//! One side of a comparison: every role that serves, under each parent.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::grant::{Grant, Shared};
use super::host::HostContext;
use super::role::{Profile, Role};
use super::rows::{self, Row};
use super::unseen::Census;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::parallel;
use crate::compile::Compilation;
use crate::compile::judged::{Judged, Resolved};
use crate::compile::root::is_shipped;
use crate::policy::Policy;
use crate::role::setup::Setup;
use crate::surface::Surface;

#[derive(Debug)]
pub struct Side {
    pub(super) policy: Policy,
    pub(super) host: HostContext,
    /// By parent.
    pub(super) rosters: BTreeMap<String, Roster>,
}

#[derive(Debug)]
pub struct Roster {
    pub rows: Vec<Row>,
    pub roles: Vec<Role>,
    /// The roles that serve, but that a partial output has no manifest for.
    pub unseen: Census,
}

impl Side {
    /// Reported or not, and whatever their errors: the host knows neither.
    pub fn of(compilation: &Compilation, setup: &Setup) -> Self {
        Self::reading_personas(compilation, setup, |_| true)
    }

    pub(super) fn reading_personas(compilation: &Compilation, setup: &Setup, is_read: fn(&Judged) -> bool) -> Self {
        let serving: Vec<_> = compilation.files.iter().filter_map(|file| Some((file, file.role.as_ref()?))).collect();
        let rosters = setup.parents.iter().enumerate().map(|(index, parent)| {
            let roles = roles_under(index, &serving, is_read);
            (parent.id.clone(), Roster { rows: rows::of(parent), roles, unseen: Census::default() })
        });
        Self { policy: setup.policy.clone(), host: HostContext::of(compilation, setup), rosters: rosters.collect() }
    }

    /// Errors count in files that were not asked for too, since the host may serve what a broken file was to replace.
    pub fn errors(compilation: &Compilation) -> impl Iterator<Item = &Diagnostic> {
        let files = compilation.files.iter().filter(|file| !is_shipped(&file.source.path));
        compilation.general.iter().chain(files.flat_map(|file| &file.diagnostics)).filter(|found| found.is_error())
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = &Role> {
        self.rosters.values().flat_map(|roster| &roster.roles)
    }

    pub fn has_only_cards(&self) -> bool {
        self.roles().next().is_some() && self.roles().all(|role| role.dialect == Dialect::AgentPlugins)
    }

    pub fn forget_shipped_roles(&mut self) {
        self.host.reads_zeta = false;
        self.rosters.values_mut().for_each(|roster| roster.roles.retain(|role| !role.is_shipped));
    }
}

fn roles_under(parent: usize, serving: &[(&Judged, &Resolved)], is_read: fn(&Judged) -> bool) -> Vec<Role> {
    // Roles with one allow list share a surface, so its address tells the distinct ones apart.
    let address = |surface: &Arc<Surface>| Arc::as_ptr(surface).addr();
    let surfaces = serving.iter().filter_map(|(_, role)| role.surfaces.get(parent));
    let distinct = Vec::from_iter(surfaces.map(|surface| (address(surface), surface)).collect::<HashMap<_, _>>());
    let grants = parallel::map(&distinct, |&(address, surface)| (address, Arc::new(Shared::from(Grant::of(surface)))));
    let grants: HashMap<_, _> = grants.into_iter().collect();
    let roles = parallel::map(serving, |&(file, role)| {
        let persona = if is_read(file) { file.persona(role) } else { "".into() };
        let routing = role.routing.as_ref().map(|routing| (&routing.route, &routing.effort));
        Some(Role {
            name: file.name.clone(),
            dialect: file.dialect,
            is_shipped: is_shipped(&file.source.path),
            profile: Profile::new(role.description.as_deref(), &persona, routing),
            grant: grants.get(&address(role.surfaces.get(parent)?))?.clone(),
        })
    });
    roles.into_iter().flatten().collect()
}
