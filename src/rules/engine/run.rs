//! Running the rules on one file, and giving its diagnostics their final form.

use std::collections::HashSet;
use std::sync::Arc;

use super::context::{AccessContext, FileContext, FolderContext, RoleContext, RosterContext};
use super::ignore::Ignores;
use super::levels::{at_users_level, severity_of};
use super::safe_fixes;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::limits::REPEATS_PER_FILE;
use crate::base::source::Source;
use crate::formats::FileKind;
use crate::role::setup::Setup;
use crate::rules::{AccessCheck, Check, RULES, other_plugins_file, unused_ignore};
use crate::syntax::{keys, stray_character};

/// What the rules made of a file while its text was in memory.
#[derive(Default)]
pub struct FileLints {
    pub diagnostics: Vec<Diagnostic>,
    ignores: Option<Box<Ignores>>,
    access_checks: Vec<AccessCheck>,
    /// The host would enforce an allow list, and the file neither has one nor is switched off.
    lacks_allow_list: bool,
    /// It has a label, or one of the user's own keys.
    has_label: bool,
}

impl std::fmt::Debug for FileLints {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("FileLints").field("diagnostics", &self.diagnostics).finish_non_exhaustive()
    }
}

impl FileLints {
    /// `faults` are those that reading the file ran into.
    pub fn of(file: &FileContext<'_>, faults: Vec<Diagnostic>) -> Self {
        let FileContext { source, document, plugin, setup, .. } = file;
        let mut lints = Self {
            lacks_allow_list: plugin.enforces_tools
                && document.get(plugin.format.tool_list_key()).is_none()
                && document.get("disabled").is_none_or(|entry| entry.node.spelling().as_deref() != Some("true")),
            ..Self::default()
        };
        // What a host never reads, or another plugin owns, has no faults that matter here.
        if !matches!(file.reading.kind, FileKind::Role | FileKind::Disabled | FileKind::Broken) {
            return lints;
        }
        lints.diagnostics = faults;
        let ignores = Ignores::of(source, document, &mut lints.diagnostics);
        if !ignores.all.is_empty() {
            lints.has_label =
                document.entries.iter().any(|entry| keys::is_label(&entry.key) || setup.own_keys.contains(&entry.key));
            lints.ignores = Some(Box::new(ignores));
        }
        for (_, check) in RULES {
            match check {
                Check::File(check) | Check::FileAndRow(check, _) => lints.diagnostics.extend(check(file)),
                Check::FileThenAccess(check) => lints.access_checks.extend(check(file)),
                _ => {}
            }
        }
        lints.diagnostics.shrink_to_fit();
        lints
    }
}

/// One file's diagnostics, while they are gathered.
pub struct Report<'a> {
    lints: &'a FileLints,
    setup: &'a Setup,
    diagnostics: Vec<Diagnostic>,
    /// The indices of the ignore comments that have silenced something.
    used_ignores: HashSet<usize>,
}

impl<'a> Report<'a> {
    pub fn new(lints: &'a FileLints, setup: &'a Setup) -> Self {
        let mut report = Self { lints, setup, diagnostics: Vec::new(), used_ignores: HashSet::new() };
        report.add(lints.diagnostics.clone());
        report
    }

    /// Adds what the user has not silenced, at the user's levels.
    pub fn add(&mut self, mut found: Vec<Diagnostic>) {
        let levels = &self.setup.levels;
        if let Some(ignores) = &self.lints.ignores {
            let stops_role =
                |found: &Diagnostic| found.is_error() && severity_of(found, levels) == Some(Severity::Error);
            ignores.silence(&mut found, stops_role, &mut self.used_ignores);
        }
        self.diagnostics.extend(found.into_iter().filter_map(|found| at_users_level(found, levels)));
    }

    /// Whether there is an error so far, other than a warning that the user raised to one.
    pub fn refuses_file(&self) -> bool {
        self.diagnostics.iter().any(|found| found.is_error() && found.code.severity == Severity::Error)
    }

    pub fn lint_standing(&mut self, file: &RosterContext<'_>) {
        let found = RULES.iter().flat_map(|&(code, check)| match (check, file.reading.kind) {
            // Such a file gets one diagnostic, for itself or for its folder.
            (_, FileKind::OtherDialect | FileKind::OtherPlugin(_)) if code != other_plugins_file::CODE => Vec::new(),
            (Check::Roster(check), _) => check(file),
            _ => Vec::new(),
        });
        self.add(found.collect());
    }

    pub fn lint_role(&mut self, context: &RoleContext<'_>) {
        let mut found = Vec::new();
        for (_, check) in RULES {
            if let Check::Role(check) = check {
                found.extend(check(context));
            }
        }
        let RoleContext { role, access, setup, .. } = *context;
        for (index, (parent, access)) in setup.parents.iter().zip(access.unwrap_or_default()).enumerate() {
            let context = AccessContext { role, access, parent, setup };
            let checks = RULES
                .iter()
                .filter_map(|(_, check)| if let Check::Access(check) = check { Some(check(&context)) } else { None });
            let deferred = self.lints.access_checks.iter().map(|check| check(&context));
            found.extend(checks.chain(deferred).flatten().map(|found| found.under(index)));
        }
        self.add(found);
    }

    /// The diagnostics in order, once each. Some rules run only on a file that serves, hence `all_rules_ran`.
    pub fn finish(mut self, source: &Arc<Source>, all_rules_ran: bool) -> Vec<Diagnostic> {
        if let Some(ignores) = &self.lints.ignores {
            let unused = ignores.all.iter().enumerate().filter(|(index, _)| !self.used_ignores.contains(index));
            let file = unused_ignore::File {
                diagnostics: &self.diagnostics,
                all_rules_ran,
                has_label: self.lints.has_label,
                setup: self.setup,
            };
            self.add(unused_ignore::check(unused.map(|(_, ignore)| ignore), &file));
        }
        let mut diagnostics = self.diagnostics;
        safe_fixes::drop_fixes_covering_suspected_keys(&mut diagnostics);
        if self.lints.lacks_allow_list {
            safe_fixes::mark_opening_fixes_unsafe(&mut diagnostics);
        }
        sort_and_merge(&mut diagnostics);
        if diagnostics.len() > REPEATS_PER_FILE {
            diagnostics = capped(diagnostics);
        }
        diagnostics.shrink_to_fit();
        diagnostics.into_iter().map(|found| stray_character::explain(found, source).in_file(source)).collect()
    }
}

pub fn lint_folder(folder: &FolderContext<'_>) -> Vec<Diagnostic> {
    RULES
        .iter()
        .flat_map(|(_, check)| if let Check::Folder(check) = check { check(folder) } else { Vec::new() })
        .collect()
}

/// A diagnostic that holds under several parents becomes one that names them all.
fn sort_and_merge(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
    diagnostics.dedup_by(|repeat, first| {
        let is_repeat = repeat.sort_key() == first.sort_key();
        if is_repeat && repeat.parents != first.parents {
            let holds_under_all = repeat.parents.is_empty() || first.parents.is_empty();
            first.parents =
                if holds_under_all { Box::default() } else { [&*first.parents, &*repeat.parents].concat().into() };
        }
        is_repeat
    });
}

/// The last listed diagnostic of a code counts the rest, and takes over their fixes.
fn capped(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(Diagnostic::code);
    let mut listed = Vec::new();
    for same in diagnostics.chunk_by(|left, right| left.code == right.code) {
        let (shown, rest) = same.split_at(same.len().min(REPEATS_PER_FILE));
        listed.extend_from_slice(shown);
        let Some(last) = listed.last_mut().filter(|_| !rest.is_empty()) else { continue };
        last.message = format!("{} (and {} more in this file)", last.message, rest.len()).into();
        if let Some(fix) = last.fix.as_mut().map(Arc::make_mut) {
            let safe = fix.safe;
            let others = rest.iter().filter_map(|other| other.fix.as_ref()).filter(|other| other.safe == safe);
            others.for_each(|other| fix.splice.merge(&other.splice));
        }
    }
    listed.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
    listed
}
