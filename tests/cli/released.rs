//! What users stored with a released rolec still opens, and what they wrote against its library still compiles.
//!
//! `tests/fixtures/0.1.0` holds a project, and what rolec 0.1.0 wrote for it. Never write those files again.

use std::collections::BTreeSet;
use std::path::Path;

use rolec::{
    Call, Compiled, Compiler, Diagnostic, Dialect, Effort, Manifest, Mask, Platform, Position, PresetRows, Reach,
    Reason, ResolvedRoute, RolePreset, RowOutcome, Rows, Severity, Via, decisions,
};

use crate::support::{Project, each, role};

fn stored() -> Project {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1.0");
    let files = walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.fold(Project::new(), |project, entry| {
        let name = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        project.file(name, std::fs::read(entry.path()).unwrap())
    })
}

#[test]
fn the_settings_give_the_same_digests() {
    let project = stored();
    let before: serde_json::Value = serde_json::from_str(&project.read("compile.json")).unwrap();
    let now = project.run(0, "compile").json();
    assert_eq!(each(&now["manifests"], "role"), ["lead", "pebble"]);
    assert_eq!(each(&now["manifests"], "digest"), each(&before["manifests"], "digest"));
}

#[test]
fn manifests_can_be_compared() {
    for side in ["compile.json", "manifests"] {
        let project = stored();
        project.run(0, &format!("diff {side} . --fail-on any"));
        project.write("roles/pebble.md", project.read("roles/pebble.md").replace("[read,", "[read, write,"));
        project.run(1, &format!("diff {side} .")).prints("+write");
    }
}

#[test]
fn an_output_folder_is_updated_and_pruned() {
    let project = stored().role("pebble", "allow: [read]");
    project.remove("roles/lead.md");
    project.run(0, "compile --out manifests").tells("1 written, 0 unchanged, 1 removed");
    assert!(project.read("bundle/cordis.patch.yml").contains("role-lead-standard"));
    project.run(0, "compile --emit presets --out bundle");
    let patch = project.read("bundle/cordis.patch.yml");
    assert!(patch.contains("role-pebble-standard") && !patch.contains("role-lead-standard"), "{patch}");
}

#[test]
fn a_seeded_folder_keeps_its_owners() {
    let project = stored().file("seeded/slate.md", role("slate", "allow: [grep]"));
    ["flint", "slate"].into_iter().for_each(|id| project.write(&format!("pack/{id}.md"), role(id, "allow: [read]")));
    project.run(0, "roles seed --from pack --dir seeded");
    assert_eq!(project.read("seeded/flint.md"), role("flint", "allow: [read]"));
    assert_eq!(project.read("seeded/slate.md"), role("slate", "allow: [grep]"));
}

/// Each documented name, with the type that 0.1.0 gave it.
#[test]
fn the_library_keeps_its_names_and_types() {
    fn is_shareable<T: Send + Sync + std::fmt::Debug + std::panic::RefUnwindSafe>(_: &T) {}
    let call = Call { route: Some("fast".to_owned()), provider: None, model: None, effort: None };
    let compiler = Compiler::new()
        .config("platform = 'linux'\n[routes]\nfast = { provider = 'deepseek-official', model = 'deepseek-flash' }")
        .preset(crate::presets::PATCH)
        .root("roles", Dialect::Zeta, [("pebble.md", role("pebble", "effort: medium\nallow: [read]"))])
        .call(call);
    is_shareable(&compiler);
    let compiled: Result<Compiled, Diagnostic> = compiler.clone().compile();
    let compiled = compiled.unwrap();
    is_shareable(&compiled);

    let manifest: Manifest<'_> = compiled.manifests().next().unwrap();
    let texts: [&str; 5] = [manifest.role, manifest.source, manifest.host, manifest.parent, &manifest.persona];
    assert_eq!(texts, ["pebble", "roles/pebble.md", "dsh-0.2", "standard", "Count the pebbles."]);
    assert_eq!((manifest.version, manifest.dialect, manifest.platform), (1, Dialect::Zeta, Some(Platform::Linux)));
    assert_eq!((manifest.description, manifest.open), (Some("Counts pebbles."), false));
    let read: BTreeSet<String> = ["read".to_owned()].into();
    assert_eq!((manifest.tools, manifest.mask), (&read, Some(&Mask::Allow(read.clone()))));
    assert_eq!(manifest.reach, &Reach { tools: read.clone(), unverified: BTreeSet::new(), open: false });
    let ResolvedRoute { provider: _, model, via } = manifest.route;
    assert_eq!((model.as_deref(), *via), (Some("deepseek-flash"), Via::Alias));
    assert_eq!(manifest.effort, &Effort { requested: Some("medium".to_owned()), effective: Some("high".to_owned()) });
    let RolePreset { id, name, parent, plugins, .. } = manifest.preset.clone().unwrap();
    assert_eq!([&id, &name, parent], ["roles-zeta/pebble@standard", "Role: pebble (standard)", "standard"]);
    assert_eq!(serde_json::to_value::<PresetRows<'_>>(plugins).unwrap()[1]["id"], "tool-fs");
    let Rows { kept, dropped, .. } = manifest.rows.unwrap();
    let RowOutcome { path, id, reason, .. } = &kept[0];
    assert_eq!((&path[..], id.as_deref(), *reason), (&[0][..], Some("tool-fs"), Reason::AllowedTool));
    assert!(reason.keeps() && dropped.is_empty() && manifest.digest.starts_with("sha256:"));

    let note: &Diagnostic = manifest.diagnostics[0];
    assert_eq!((note.code(), note.severity(), note.severity().name()), ("effort-clamped", Severity::Note, "note"));
    assert_eq!((note.file(), note.positions().unwrap().0), (Some("roles/pebble.md"), Position { line: 4, column: 9 }));
    assert!(note.message().contains("`high`") && !note.cure().is_empty() && compiled.diagnostics().count() == 1);
    assert!(note.to_string().starts_with("roles/pebble.md:4:9: note[effort-clamped]"));
}

#[test]
fn the_library_keeps_its_decisions() {
    use decisions::{
        Agent, BackgroundMode, CallKind, Entry, Mode, Outcome, Publication, Published, RolePresets, Service, Shown,
        Snapshot, Team, card_call, publication, shown, visible_tools, zeta_call,
    };
    assert_eq!(zeta_call(BackgroundMode::OneShot, 2, 0, Some(true)), Some(CallKind::Job));
    assert!(visible_tools(Some(&Mask::Deny(["bash".to_owned()].into())), &["bash".to_owned()], &[], &[]).is_empty());
    let mut presets = RolePresets::default();
    assert!(!presets.delegate("a", "1", "standard", "1") && presets.can_resume("a", "standard"));
    let services = [Service::Agents, Service::Tools, Service::Llm, Service::Subagents];
    let Shown { tool, catalog, coordination } = shown(Agent::Lead, &services);
    assert_eq!((tool, catalog, coordination), (Some(Mode::Standalone.tool()), true, None));
    let Outcome { kind, result: _ } = card_call(Agent::Lead, &services, "subagent_role", None, false).unwrap();
    assert_eq!(kind, CallKind::Continuable);
    let snapshot = Snapshot { entries: vec![Entry::default()], mode: Mode::Team, guidance: String::new() };
    assert_eq!(
        publication(Some(&snapshot), &[Published { snapshot: snapshot.clone(), visible: true }]),
        Publication::None
    );
    let mut team = Team::default();
    assert!(team.create("a", &7).is_some() && team.resume("a") == Some(&7) && team.members().len() == 1);
}
