//! One role for a person: whether the host loads it, what it gets, and what was assumed.

use super::table::Table;
use super::{reach, report};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialect::Dialect;
use crate::base::style::{BAD, BOLD, DIM, GOOD, listed, styled};
use crate::base::text::{printable, quoted};
use crate::formats::FileKind;
use crate::output::manifest::{Manifest, ManifestBuilder, Target};
use crate::project::{Analysis, FileResult};
use crate::resolve::mask::Mask;
use crate::resolve::roster::Status;
use crate::resolve::route::{Routing, Via};
use crate::resolve::rows::Reason;
use crate::role::setup::{Delivery, Setup};
use crate::rules::{bad_template, ignored_restriction, skipped_override};

/// `files` are those that [`Analysis::about`] gives for the role.
pub fn show(files: &[&FileResult], analysis: &Analysis) -> Result<String, Diagnostic> {
    let Some(file) = files.first() else { return Ok(String::new()) };
    let mut sections = vec![headline(file, analysis.setup.delivery)];
    let targets: Vec<_> = Target::of(file, &analysis.setup).collect();
    let builder = ManifestBuilder::new(&targets);
    for target in targets {
        sections.push(facts(&builder.build(target)?, target, files));
        if let Some(reasons) = target.reasons() {
            sections.push(section(&format!("Rows of {}", quoted(&target.parent.id)), &rows(target, reasons)));
            sections.push(section("Reach", &reach::tree(target, analysis)));
        }
    }
    let shown = files.iter().filter(|other| other.is_reported || other.id == file.id);
    let diagnostics = analysis.general.iter().chain(shown.flat_map(|file| &file.diagnostics));
    sections.push(report::diagnostics(diagnostics, true).trim_end().to_owned());
    sections.push(section("Assumed", &assumptions(file.dialect(), &analysis.setup)));
    Ok(sections.iter().map(|text| text.trim_end()).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
        + "\n")
}

fn section(title: &str, body: &str) -> String {
    format!("{}\n{body}", styled(BOLD, title))
}

fn headline(file: &FileResult, delivery: Delivery) -> String {
    let role = format!("{} from {}", quoted(file.name()), printable(file.path()));
    let errors = || file.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    // The host loads a file in spite of some errors, which is why they are errors.
    let is_noticed = |error: &&Diagnostic| {
        let is_unnoticed = error.is_suspicion || [bad_template::CODE, ignored_restriction::CODE].contains(&error.code);
        file.status == Status::Refused
            && !is_unnoticed
            && (file.plugin().enforces_tools || error.code != skipped_override::CODE)
    };
    // Where rolec writes the presets, how a role is saved does not matter.
    let skip_reason = file.skip_reason().filter(|_| file.status != Status::Serves || !delivery.emits_presets());
    let (style, text) = match (skip_reason, errors().find(is_noticed), errors().next(), file.status) {
        _ if matches!(file.kind(), FileKind::OtherPlugin(_)) => {
            (BAD, format!("rolec does not read {role}: it looks like another plugin's file."))
        }
        (Some(reason), ..) => (BAD, format!("The host will not load {role}: this file {reason}.")),
        (_, Some(error), ..) => (BAD, format!("The host will not load {role}: {}.", error.message)),
        (_, _, Some(error), _) => (BAD, format!("The host loads {role}, but rolec refuses it: {}.", error.message)),
        (.., Status::Serves) if file.is_parent_broken => {
            (BAD, format!("rolec cannot compile {role}: its parent preset has an error."))
        }
        (.., Status::Serves) => (GOOD, format!("The host loads {role}.")),
        (.., Status::Disables) => (BAD, format!("The host will not load {role}: that file disables it.")),
        _ => (BAD, format!("The host will not load {role}.")),
    };
    styled(style, text)
}

fn facts(manifest: &Manifest<'_>, Target { routing, access, .. }: Target<'_>, files: &[&FileResult]) -> String {
    let mut table = Table::default();
    table.row(["dialect", &manifest.dialect.to_string()]);
    let replaced: Vec<_> =
        files.iter().filter(|file| file.status == Status::Displaced).map(|file| file.path()).collect();
    if !replaced.is_empty() {
        table.row(["replaces", &listed(replaced)]);
    }
    table.row(["use", manifest.description.unwrap_or("(no description)")]);
    table.row(["route", &route(manifest, routing)]);
    table.row(["effort", &effort(manifest, routing)]);
    table.row(["mask", &mask(manifest)]);
    table.row(["tools", &tools(manifest.tools, manifest.open)]);
    let unverified = &access.own.unverified;
    if !unverified.is_empty() {
        table.row(["perhaps", &format!("{}, if something that rolec cannot see registers it", listed(unverified))]);
    }
    let persona =
        format!("{} bytes: {}", manifest.persona.len(), quoted(manifest.persona.lines().next().unwrap_or_default()));
    table.row(["persona", &persona]);
    if let Some(preset) = &manifest.preset {
        table.row(["preset", &preset.id]);
    }
    table.row(["digest", &manifest.digest]);
    table.render("  ")
}

fn route(manifest: &Manifest<'_>, routing: &Routing) -> String {
    let how = match manifest.route.via {
        Via::Unverified if routing.is_default => "the default route, unverified",
        _ if routing.is_default => "the default route",
        Via::Inherited if manifest.route.model.is_none() => return "the caller's, whatever that is".to_owned(),
        Via::Inherited => "the caller's",
        Via::Call => "chosen by the call",
        Via::Alias => "through an alias",
        Via::AllowedList => "from the allowed list",
        Via::Catalog => "from the catalog",
        Via::Inline => "the inline model",
        Via::Exact => "the card's pair",
        Via::Unverified => "unverified",
    };
    format!("{} ({how})", manifest.route)
}

fn effort(manifest: &Manifest<'_>, routing: &Routing) -> String {
    let is_inherited = manifest.route.via == Via::Inherited;
    let effective = match &manifest.effort.effective {
        Some(level) => level,
        None if is_inherited && routing.applies_effort_when_inherited && manifest.effort.requested.is_some() => {
            "unknown"
        }
        None if is_inherited => "the caller's",
        None => "the caller's on the caller's route, else the model's default",
    };
    match manifest.effort.requested.as_ref().filter(|requested| !requested.eq_ignore_ascii_case(effective)) {
        Some(requested) => format!("{effective} (asked for {requested})"),
        None => effective.to_owned(),
    }
}

fn mask(manifest: &Manifest<'_>) -> String {
    match manifest.mask {
        Some(Mask::Allow(names)) if names.is_empty() => "allow no tools".to_owned(),
        Some(Mask::Allow(names)) => format!("allow {}", listed(names)),
        Some(Mask::Deny(names)) => format!("deny {}", listed(names)),
        None if manifest.preset.is_none() => "none: a card's child gets all of its parent's tools".to_owned(),
        None => "none".to_owned(),
    }
}

pub fn tools(tools: &std::collections::BTreeSet<String>, is_open: bool) -> String {
    match (tools.is_empty(), is_open) {
        (true, false) => "no tools".to_owned(),
        (true, true) => "whatever the host adds".to_owned(),
        (false, false) => listed(tools),
        (false, true) => format!("{}, and whatever the host adds", listed(tools)),
    }
}

fn rows(Target { parent, access, .. }: Target<'_>, reasons: &[Reason]) -> String {
    let mut table = Table::default();
    for (row, reason) in parent.rows.iter().zip(reasons) {
        let granted =
            || listed(row.tools.iter().filter(|tool| access.mask.as_ref().is_none_or(|mask| mask.admits(tool))));
        let why = match reason {
            Reason::Persona => "takes the role's persona".to_owned(),
            Reason::AllowedTool | Reason::NoAllowList if !row.is_enabled => "disabled, so it gives nothing".to_owned(),
            Reason::AllowedTool | Reason::NoAllowList => {
                format!("gives {}", Some(granted()).filter(|tools| !tools.is_empty()).unwrap_or("nothing".to_owned()))
            }
            Reason::Infrastructure => "registers no tool".to_owned(),
            Reason::UnknownPlugin => "unknown plugin, which another row may need".to_owned(),
            Reason::Include => "stands for rows that cannot be read".to_owned(),
            Reason::RunCode => "gives run_code, which no mask holds".to_owned(),
            Reason::BypassesMask => "sets the tools mode, which the preset pins to native".to_owned(),
            Reason::Group => "group".to_owned(),
            Reason::NoAllowedTool => "has no allowed tool".to_owned(),
            Reason::Delegation => "delegates, and the role may not".to_owned(),
            Reason::EmptyGroup => "group that lost every row".to_owned(),
        };
        let label = "  ".repeat(row.path.len().saturating_sub(1)) + row.label();
        if reason.keeps() {
            table.row(["kept", &label, &why])
        } else {
            table.styled_row(DIM, ["dropped", &label, &why])
        }
    }
    table.render("  ")
}

fn assumptions(dialect: Dialect, setup: &Setup) -> String {
    let host = &setup.host;
    let parents = listed(setup.parents.iter().map(|parent| &parent.id));
    let origin = setup.preset.as_ref().map_or("rolec's own data; `--preset` takes yours", |file| &file.source.path);
    let caller = setup
        .caller
        .as_ref()
        .map(|caller| format!("{}, effort {}", caller.route(), caller.effort.as_deref().unwrap_or("unknown")));
    let mut table = Table::default();
    table.row(["dialect", &dialect.to_string()]);
    let caveat = if host.only_read { ", which was only read and never run" } else { "" };
    table.row(["host", &format!("{}{caveat}", host.name)]);
    table.row(["parent", &format!("{parents}, from {origin}")]);
    table.row(["platform", host.platform.map_or("any: rows for each platform count", |platform| platform.name())]);
    if dialect.plugin().enforces_tools {
        let unpinned = "as configured; under the zeta plugin, `DSH_TOOLS_MODE` can switch it and bring run_code";
        table.row([
            "tools mode",
            if setup.delivery.emits_presets() { "native, which the preset pins" } else { unpinned },
        ]);
    }
    table.row(["caller", caller.as_deref().unwrap_or("unknown; `[caller]` in rolec.toml describes it")]);
    table.render("  ")
}
