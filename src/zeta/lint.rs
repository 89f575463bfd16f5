//! A role that compiles, but is probably not what its author had in mind.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use std::sync::Arc;

use super::commands::command_name;
use super::role::Role;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::{Located, Span};
use crate::base::text::{quoted, quoted_list};
use crate::host::SHELLS;
use crate::host::preset::Parent;
use crate::host::{Ability, Host, RUN_CODE};
use crate::role::setup::Setup;
use crate::surface::Surface;

struct Subject<'a> {
    role: &'a Role,
    surface: &'a Surface,
    parent: &'a Parent,
    host: &'a Host,
}

pub fn check(role: &Role, surfaces: &[Arc<Surface>], setup: &Setup, diagnostics: &mut Vec<Diagnostic>) {
    let host = &setup.host;
    if let Some(reason) = command_name(&role.id.value, host).err().filter(|_| host.commands) {
        diagnostics.push(codes::COMMAND_SKIPPED.at(role.id.span.clone(), reason));
    }
    if setup.emits_presets {
        diagnostics.extend(not_in_preset(role, surfaces, host));
    }
    for (index, (parent, surface)) in setup.parents.iter().zip(surfaces).enumerate() {
        let subject = Subject { role, surface, parent, host };
        let rules = [mask_bypassed, not_read_only, one_platform_shell, shell_without_jobs, wider_by_delegation];
        diagnostics.extend(rules.iter().filter_map(|rule| rule(&subject)).map(|found| found.under(index)));
    }
}

fn not_in_preset(role: &Role, surfaces: &[Arc<Surface>], host: &Host) -> Option<Diagnostic> {
    let has_route = role.route.is_some() || role.inline.is_some() || host.default_route().is_some();
    let has_role_tool = surfaces.iter().any(|surface| surface.own.tools.contains(&host.tool_name));
    let parts = [(has_route, "route"), (role.effort.is_some(), "effort"), (has_role_tool, host.tool_name.as_str())];
    let lost: Vec<_> = parts.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name).collect();
    let message = || format!("a preset cannot carry this role's {}", quoted_list(&lost));
    (!lost.is_empty()).then(|| codes::NOT_IN_PRESET.at(role.id.span.clone(), message()))
}

pub fn id_mismatch(id: &Located<String>, file_name: &str) -> Diagnostic {
    codes::ID_MISMATCH
        .at(id.span.clone(), format!("the id is {}, but the file is {}", quoted(&id.value), quoted(file_name)))
}

/// Where a role says of itself that it is read-only. A role that reviews read-only replicas does not.
pub fn read_only_claim(when: &Located<String>, persona: &str, opening: Span) -> Option<Located<String>> {
    const LEAD_INS: [&str; 6] = ["you are", "you are a", "you're", "you're a", "this role is", "this agent is"];
    const SUBJECTS: [&str; 9] =
        ["agent", "role", "review", "audit", "analy", "explor", "research", "investigat", "scout"];
    let is_claim = |text: &str, at: usize, is_summary: bool| {
        let around = text
            .get(text.floor_char_boundary(at.saturating_sub(40))..text.floor_char_boundary(at + 30))
            .unwrap_or_default();
        let around = around.to_lowercase().replace('*', "").replace("read only", "read-only");
        let Some((before, after)) = around.rsplit_once("read-only") else { return false };
        let before = before.trim_end().trim_end_matches("strictly").trim_end();
        let stands_alone = before.is_empty()
            || before.ends_with(['.', '(', ';', '—'])
            || after.is_empty()
            || after.starts_with([')', '.']) && before.ends_with(',');
        // "Remain read-only" is an order to the role, and "plans remain read-only" is not.
        let subject =
            before.strip_suffix("stay").or(before.strip_suffix("remain")).map(|rest| rest.trim_end_matches(' '));
        let is_order = |subject: &str| {
            !subject.ends_with(char::is_alphanumeric)
                || ["you", "you must", "always"].iter().any(|words| subject.ends_with(words))
        };
        subject.is_some_and(is_order)
            || LEAD_INS.iter().any(|words| before.ends_with(words))
            || is_summary
                && (stands_alone
                    || after
                        .split_whitespace()
                        .take(2)
                        .any(|word| SUBJECTS.iter().any(|subject| word.starts_with(subject))))
    };
    let says_so = |text: &str, is_summary| {
        static ONLY: LazyLock<[Finder<'_>; 3]> = LazyLock::new(|| ["only", "Only", "ONLY"].map(Finder::new));
        let ends = ONLY.iter().flat_map(|word| word.find_iter(text.as_bytes()));
        let follows_read = |at: &usize| {
            text.get(at.saturating_sub(5)..at.saturating_sub(1)).is_some_and(|word| word.eq_ignore_ascii_case("read"))
        };
        ends.filter(follows_read).any(|at| is_claim(text, at, is_summary))
    };
    if says_so(&when.value, true) {
        return Some(Located::new("`when`".to_owned(), when.span.clone()));
    }
    says_so(persona, false).then(|| Located::new("the persona".to_owned(), opening))
}

impl Subject<'_> {
    fn allowed(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&Located<String>> {
        self.role
            .allow
            .as_ref()?
            .value
            .iter()
            .find(|name| is_wanted(&name.value) && self.surface.own.tools.contains(&name.value))
    }

    fn allow_span(&self) -> Span {
        self.role.allow.as_ref().map_or(&self.role.id.span, |allow| &allow.span).clone()
    }
}

fn mask_bypassed(subject: &Subject<'_>) -> Option<Diagnostic> {
    let message =
        || format!("the parent {} offers `run_code`, so this role's mask does not hold", quoted(&subject.parent.id));
    (subject.surface.mask.is_some() && subject.surface.own.tools.contains(RUN_CODE))
        .then(|| codes::MASK_BYPASSED.at(subject.allow_span(), message()))
}

fn not_read_only(subject: &Subject<'_>) -> Option<Diagnostic> {
    let claim = subject.role.read_only_claim.as_ref()?;
    let mut writers = subject.host.writing_tools(&subject.surface.own.tools);
    writers.retain(|tool| *tool != RUN_CODE);
    let span =
        subject.allowed(|name| writers.iter().any(|tool| *tool == name)).map_or(&claim.span, |name| &name.span).clone();
    let message = || format!("{} calls the role read-only, but it has {}", claim.value, quoted_list(&writers));
    (!writers.is_empty()).then(|| codes::NOT_READ_ONLY.at(span, message()))
}

fn one_platform_shell(subject: &Subject<'_>) -> Option<Diagnostic> {
    let shell = subject.allowed(|name| SHELLS.contains(&name)).filter(|_| subject.host.platform.is_none())?;
    let other = SHELLS
        .into_iter()
        .find(|other| !subject.surface.own.tools.contains(*other) && subject.parent.offered.contains(*other))?;
    let mut rows = subject.parent.rows.iter().filter(|row| row.offered().contains(&shell.value));
    let message =
        || format!("the parent offers {} on some platforms only, and the role lacks `{other}`", quoted(&shell.value));
    rows.all(|row| row.is_platform_bound).then(|| codes::ONE_PLATFORM_SHELL.at(shell.span.clone(), message()))
}

fn shell_without_jobs(subject: &Subject<'_>) -> Option<Diagnostic> {
    let shell = subject.allowed(|name| SHELLS.contains(&name))?;
    let lacks_jobs =
        subject.parent.offered.contains("job_output") && subject.allowed(|name| name.starts_with("job_")).is_none();
    lacks_jobs.then(|| {
        codes::SHELL_WITHOUT_JOBS
            .at(shell.span.clone(), format!("the role has {} but no job tool", quoted(&shell.value)))
    })
}

fn wider_by_delegation(subject: &Subject<'_>) -> Option<Diagnostic> {
    let Subject { surface, parent, host, .. } = subject;
    let reach = surface.delegated.get()?;
    let is_gained = |ability: &Ability| reach.has(*ability, parent, host) && !surface.own.has(*ability, parent, host);
    let gained: Vec<_> = Ability::ALL.into_iter().filter(is_gained).map(Ability::name).collect();
    let tool = subject.allowed(|name| name == host.tool_name || parent.delegation_tools.contains(name));
    let message = || format!("by delegating, the role also reaches: {}", gained.join(", "));
    (!gained.is_empty()).then(|| {
        codes::WIDER_BY_DELEGATION.at(tool.map_or_else(|| subject.allow_span(), |name| name.span.clone()), message())
    })
}
