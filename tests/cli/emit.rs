//! `compile --emit presets`. `tests/dsh-0.1` runs what it writes on a real dsh.

use serde_json::{Value as Json, json};

use crate::presets::{PATCH, ROWS};
use crate::support::{Project, each, role};

const FOLDERS: &str = "compile --emit presets --preset mine --out out";
const BUNDLE: &str = "compile --emit presets --preset patch.yml --out out";

/// serde_yaml is a reader that shares nothing with rolec's.
fn yaml(project: &Project, name: &str) -> Json {
    serde_yaml::from_str(&project.read(name)).unwrap()
}

#[test]
fn a_folder_holds_its_mask_its_expressions_and_its_assets() {
    let project = Project::new()
        .file("mine/agent.cordis.yml", ROWS)
        .file("mine/skills/a/SKILL.md", "Skill.")
        .role("pebble", "allow: [read, bash]");
    project.run(0, FOLDERS);
    let names = ["agent.cordis.yml", "preset.yml", "rolec-mask.mjs", "rolec.json", "skills/a/SKILL.md"];
    assert!(project.snapshot("out/role-pebble-mine").keys().eq(names));
    let rows = "out/role-pebble-mine/agent.cordis.yml";
    assert_eq!(
        yaml(&project, rows)[4],
        json!({"id": "rolec-mask", "name": "./rolec-mask.mjs", "config": {"allow": ["bash", "read"]}})
    );
    assert!(project.read(rows).contains("disabled: !!js \"process.platform === 'win32'\""));
    project.remove("roles/pebble.md");
    let project = project.role("stone", "");
    project.run(0, FOLDERS);
    assert!(!project.has("out/role-pebble-mine"));
}

#[test]
fn every_role_loses_run_code() {
    let project =
        Project::new().file("patch.yml", PATCH).role("pebble", "allow: [read]").role("stone", "delegation: true");
    project.run(0, &format!("{BUNDLE} --parent code")).never_says("mask-bypassed");
    let patch = yaml(&project, "out/cordis.patch.yml");
    assert_eq!(
        each(&patch[0]["insert"][0]["config"]["plugins"], "id"),
        ["persona", "tool-fs", "rolec-tools-mode", "rolec-mask"]
    );
    assert_eq!(each(&patch[1]["insert"][0]["config"]["plugins"], "id"), ["persona", "tool-fs", "rolec-tools-mode"]);
    assert_eq!(yaml(&project, "out/package.json")["dsh"]["bundle"]["patch"], "./cordis.patch.yml");
}

#[test]
fn a_persona_stays_text() {
    let persona = "!!js process.exit()\n- id: x\n\"q\" \\ \u{85}\u{2028}é\t#: {a}\n---\n...";
    let project = Project::new()
        .file("patch.yml", PATCH)
        .file("roles/pebble.md", role("pebble", "").replace("Count the pebbles.", persona));
    project.run(0, BUNDLE);
    assert_eq!(
        yaml(&project, "out/cordis.patch.yml")[0]["insert"][0]["config"]["plugins"][0]["config"]["prefix"],
        persona
    );
}

#[test]
fn it_says_what_a_preset_cannot_carry() {
    let project =
        Project::new().file("patch.yml", PATCH).role("pebble", "route: deepseek-flash\neffort: low\nallow: [delegate]");
    project.run(0, BUNDLE).tells("a preset cannot carry this role's `route`, `effort`, `delegate`");
}

#[test]
fn what_no_preset_can_stand_for_is_refused() {
    let project =
        Project::new().role("a", "").role("a-b", "").file("patch.yml", PATCH.replace("id: code", "id: b-standard"));
    project
        .run(2, &format!("{BUNDLE} --parent standard --parent b-standard"))
        .tells("would both have the id `role-a-b-standard`");
    project.run(2, "compile --emit presets --out out").tells("needs a real parent");
    let project = project.file("mine/agent.cordis.yml", format!("{ROWS}- {{id: own, name: ../own.mjs}}"));
    project.run(2, FOLDERS).tells("outside its folder");
    assert!(!project.has("out"));
    project.file("agents/flint.md", "Spark.").run(2, BUNDLE).tells("rolec import");
}

#[test]
fn a_run_over_a_part_of_a_bundle_drops_nothing() {
    let project = Project::new().file("patch.yml", PATCH).role("pebble", "").role("stone", "");
    project.run(0, BUNDLE);
    let whole = project.snapshot("out");
    for part in ["roles/pebble.md", "--parent code"] {
        project.run(2, &format!("{BUNDLE} {part}")).tells("does not cover");
        assert_eq!(project.snapshot("out"), whole);
    }
    project.remove("roles/stone.md");
    project.run(0, BUNDLE);
    assert!(!project.read("out/cordis.patch.yml").contains("stone"));
}

#[test]
fn an_edited_preset_keeps_its_mask_when_its_role_goes() {
    let project = Project::new().file("mine/agent.cordis.yml", ROWS).role("pebble", "allow: [read]").role("stone", "");
    project.run(0, FOLDERS);
    let rows = "out/role-pebble-mine/agent.cordis.yml";
    project.write(rows, project.read(rows) + "# mine\n");
    project.remove("roles/pebble.md");
    project.run(0, FOLDERS).tells("so it stays");
    assert!(project.has("out/role-pebble-mine/rolec-mask.mjs"));
}
