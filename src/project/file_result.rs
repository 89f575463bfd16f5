//! The last phase: all that is known of one file.

use std::sync::Arc;

use super::Entry;
use super::summary::Summary;
use crate::base::diagnostic::{Diagnostic, has_error};
use crate::base::dialect::Dialect;
use crate::base::names::{FileId, RoleId};
use crate::base::source::Source;
use crate::formats::{FileKind, OfferedRole, RolePlugin, SkipKind};
use crate::resolve::access::AccessByParent;
use crate::resolve::roster::{Standing, Status};
use crate::resolve::route::{self, Routing};
use crate::role::root::{RoleFile, Root};
use crate::role::setup::Setup;
use crate::role::spec::RoleSpec;
use crate::rules::{Lookups, Report, RoleContext, RosterContext};

#[derive(Debug)]
pub struct FileResult {
    pub id: FileId,
    pub root_index: usize,
    pub root: Arc<Root>,
    pub is_reported: bool,
    /// Its status in the roster, or `Refused` if a rule has refused it since.
    pub status: Status,
    /// Empty when the file was out of the scope that was asked for.
    pub diagnostics: Vec<Diagnostic>,
    is_linted: bool,
    /// A parent has an error, which a preset that is made from it could have too.
    pub is_parent_broken: bool,
    routing: Option<Routing>,
    summary: Arc<Summary>,
    standing: Arc<Standing>,
    /// Present when the host would serve it, even if rolec refuses it.
    access: Option<AccessByParent>,
}

/// A role that the host serves, and what its child gets.
#[derive(Clone, Copy)]
pub struct ResolvedRole<'a> {
    pub spec: &'a RoleSpec,
    /// Absent when the route has an error, or the file was out of scope.
    pub routing: Option<&'a Routing>,
    pub access: &'a AccessByParent,
}

impl FileResult {
    pub(super) fn of(
        entry: &Entry,
        is_linted: bool,
        is_parent_broken: bool,
        setup: &Setup,
        lookups: &Lookups<'_>,
    ) -> Option<Self> {
        let (summary, standing) = (entry.summary.as_ref()?, entry.standing.as_ref()?);
        let (mut status, mut routing, mut diagnostics) = (standing.status, None, Vec::new());
        if let Some(lints) = summary.lints.as_ref().filter(|_| is_linted) {
            let (reading, mut report) = (&summary.reading, Report::new(lints, setup));
            let plugin = entry.root.dialect.plugin();
            let is_refused = report.refuses_file();
            status = if is_refused { Status::Refused } else { status };
            report.lint_standing(&RosterContext { file: &summary.file, plugin, reading, standing, is_refused, setup });
            // A refused file is resolved too, as far as it can be read, so that all its faults show at once.
            let is_resolved = matches!(status, Status::Serves | Status::Refused);
            if let Some(role) = reading.spec.as_ref().filter(|role| is_resolved && !role.is_disabled) {
                let mut faults = Vec::new();
                routing = route::resolve(role, setup, &mut faults);
                report.add(faults);
                let name = &standing.name;
                let access = entry.access.as_deref().filter(|_| status == Status::Serves);
                report.lint_role(&RoleContext {
                    name,
                    role,
                    routing: routing.as_ref(),
                    access,
                    plugin,
                    setup,
                    lookups,
                });
            }
            diagnostics = report.finish(&summary.head, status == Status::Serves);
        }
        Some(Self {
            id: entry.id,
            root_index: entry.root_index,
            root: entry.root.clone(),
            // A file that was asked for must not lose its manifest without an error that says why.
            is_reported: entry.file.is_reported || standing.displaces_reported_file && status == Status::Refused,
            status,
            diagnostics,
            is_linted,
            is_parent_broken,
            routing,
            summary: summary.clone(),
            standing: standing.clone(),
            access: entry.access.clone(),
        })
    }

    /// Whether [`FileResult::of`] would give this again. A phase's result keeps its address until it changes.
    pub(super) fn is_result_of(&self, entry: &Entry, is_linted: bool) -> bool {
        self.is_linted == is_linted
            && entry.summary.as_ref().is_some_and(|summary| Arc::ptr_eq(summary, &self.summary))
            && entry.standing.as_ref().is_some_and(|standing| Arc::ptr_eq(standing, &self.standing))
            && entry.access.as_ref().map(Arc::as_ptr) == self.access.as_ref().map(Arc::as_ptr)
    }

    pub fn name(&self) -> &RoleId {
        &self.standing.name
    }

    /// As it is shown.
    pub fn path(&self) -> &str {
        &self.summary.head.path
    }

    pub fn file(&self) -> &RoleFile {
        &self.summary.file
    }

    pub fn dialect(&self) -> Dialect {
        self.root.dialect
    }

    pub fn plugin(&self) -> &'static RolePlugin {
        self.root.dialect.plugin()
    }

    /// Whether it defines, overrides, disables or blocks the role that a user calls by this name.
    pub fn is_about(&self, name: &str) -> bool {
        self.standing.is_about(&self.plugin().id_of(name))
    }

    /// Why the host does not load the file at all, if it does not.
    pub fn skip_reason(&self) -> Option<&'static str> {
        let skip = self.summary.reading.skip.as_ref();
        skip.filter(|skip| !matches!(skip.kind, SkipKind::Misread { .. })).map(|skip| skip.reason)
    }

    pub fn kind(&self) -> FileKind {
        self.summary.reading.kind
    }

    /// Its role, when that serves.
    pub fn role(&self) -> Option<ResolvedRole<'_>> {
        let access = self.access.as_ref().filter(|_| self.status == Status::Serves)?;
        Some(ResolvedRole { spec: self.summary.reading.spec.as_ref()?, routing: self.routing.as_ref(), access })
    }

    /// Its role, when that gets a manifest: every rule has run, and none found an error.
    pub fn compiled(&self) -> Option<ResolvedRole<'_>> {
        self.role().filter(|_| self.is_linted && !self.is_parent_broken && !has_error(&self.diagnostics))
    }

    pub fn description(&self) -> Option<&str> {
        self.summary.reading.spec.as_ref()?.description(&self.summary.head)
    }

    pub fn offered(&self) -> Option<OfferedRole<'_>> {
        let description = self.description().unwrap_or_default();
        Some(OfferedRole { name: self.name(), path: self.path(), description, spec: self.role()?.spec })
    }

    /// The whole text. It is read again, so this fails if the file has changed since.
    pub fn source(&self) -> Result<Source, Diagnostic> {
        self.summary.whole_source()
    }

    /// The body, trimmed and with LF line ends. It is read again, as for [`FileResult::source`].
    pub fn persona(&self) -> Result<String, Diagnostic> {
        let source = self.source()?;
        Ok(self.summary.reading.spec.as_ref().map(|spec| spec.persona(&source).into_owned()).unwrap_or_default())
    }
}
