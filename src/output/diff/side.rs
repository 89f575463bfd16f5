//! One side of a comparison: every role that serves, under each parent.

use std::collections::{BTreeMap, HashMap};

use super::grant::{Grant, HashedGrant};
use super::host::HostContext;
use super::role::{Profile, Role};
use super::rows::{self, Row};
use super::unseen::Census;
use crate::base::diagnostic::Diagnostic;
use crate::base::parallel;
use crate::project::Analysis;
use crate::project::{FileResult, ResolvedRole};
use crate::resolve::access::ToolAccess;
use crate::role::policy::Policy;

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
    /// Includes unreported roles and roles with errors, since the host serves those too.
    pub fn of(analysis: &Analysis) -> Result<Self, Diagnostic> {
        Self::reading_personas(analysis, |_| true)
    }

    /// Only the personas of the files that `is_read` picks are read and compared.
    pub(super) fn reading_personas(analysis: &Analysis, is_read: fn(&FileResult) -> bool) -> Result<Self, Diagnostic> {
        let serving: Vec<_> = analysis.files().filter_map(|file| Some((file, file.role()?))).collect();
        let profiles = parallel::map(&serving, |(file, role)| {
            let persona = if is_read(file) { file.persona()? } else { String::new() };
            Ok(Profile::new(
                file.description(),
                &persona,
                role.routing.map(|routing| (&routing.route, &routing.effort)),
            ))
        });
        let profiles = profiles.into_iter().collect::<Result<Vec<_>, Diagnostic>>()?;
        let rosters = analysis.setup.parents.iter().enumerate().map(|(index, parent)| {
            let roles = roles_under(index, &serving, &profiles);
            (parent.id.clone(), Roster { rows: rows::of(parent), roles, unseen: Census::default() })
        });
        Ok(Self { policy: analysis.setup.policy.clone(), host: HostContext::of(analysis), rosters: rosters.collect() })
    }

    /// Errors count in files that were not asked for too, since the host may serve what a broken file was to replace.
    pub fn errors(analysis: &Analysis) -> impl Iterator<Item = &Diagnostic> {
        let files = analysis.files().filter(|file| !file.root.is_shipped);
        analysis.general.iter().chain(files.flat_map(|file| &file.diagnostics)).filter(|found| found.is_error())
    }

    pub(super) fn roles(&self) -> impl Iterator<Item = &Role> {
        self.rosters.values().flat_map(|roster| &roster.roles)
    }

    /// Whether some role's reach names this tool. A role without a manifest could name any.
    pub(super) fn may_hold(&self, tool: &str) -> bool {
        let mut reaches = self.roles().map(|role| &role.grant.grant.reach);
        self.rosters.values().any(|roster| roster.unseen.count > 0)
            || reaches.any(|reach| reach.tools.contains(tool) || reach.unverified.contains(tool))
    }

    /// Whether it has roles, and all are of a plugin that ships none of its own.
    pub fn cannot_have_shipped_roles(&self) -> bool {
        self.roles().next().is_some() && self.roles().all(|role| !role.dialect.plugin().has_shipped_roles)
    }

    pub fn forget_shipped_roles(&mut self) {
        self.host.reads_zeta = false;
        self.rosters.values_mut().for_each(|roster| roster.roles.retain(|role| !role.is_shipped));
    }
}

fn roles_under(parent: usize, serving: &[(&FileResult, ResolvedRole<'_>)], profiles: &[Profile]) -> Vec<Role> {
    // Roles with one allow list share their access, so its address tells the distinct ones apart.
    let address = |access: &ToolAccess| std::ptr::from_ref(access).addr();
    let accesses = serving.iter().filter_map(|(_, role)| role.access.get(parent));
    let distinct = Vec::from_iter(accesses.map(|access| (address(access), access)).collect::<HashMap<_, _>>());
    let grants = HashedGrant::all(parallel::map(&distinct, |(_, access)| Grant::of(access)));
    let grants: HashMap<_, _> = distinct.iter().map(|&(address, _)| address).zip(grants).collect();
    let role = |((file, role), profile): (&(&FileResult, ResolvedRole<'_>), &Profile)| {
        Some(Role {
            name: file.name().to_string(),
            dialect: file.dialect(),
            is_shipped: file.root.is_shipped,
            profile: profile.clone(),
            grant: grants.get(&address(role.access.get(parent)?))?.clone(),
        })
    };
    serving.iter().zip(profiles).filter_map(role).collect()
}
