//! `rolec roles`.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::support::{Project, role};

fn listed(project: &Project) -> BTreeMap<String, Json> {
    let roles = project.run(0, "roles list --format json").json()["roles"].as_array().unwrap().clone();
    roles.into_iter().map(|role| (role["role"].as_str().unwrap().to_owned(), role)).collect()
}

fn seeded() -> Project {
    let project = Project::new();
    project.run(0, "roles seed --dir roles").prints("reviewer.md");
    project
}

#[test]
fn list_has_badges_the_disabled_and_what_each_can_do() {
    let project = seeded().role("pebble", "allow: [read]").role("triage", "");
    project.run(0, "roles remove explorer");
    let roles = listed(&project);
    assert_eq!(["reviewer", "triage", "pebble"].map(|id| roles[id]["badge"].clone()), ["shipped", "edited", "yours"]);
    assert_eq!(roles["explorer"]["state"], "disabled");
    assert_eq!(
        roles["hypothesis-debate"]["can"],
        json!({"read": "direct", "write": "reach", "shell": "reach", "web": "direct", "delegate": "direct"})
    );
    project.run(0, "roles list").prints("(disabled)").prints("reach  reach");
}

#[test]
fn an_upgrade_refreshes_only_what_was_left_alone() {
    let pack = |project: Project, fields| {
        ["a", "b", "c"]
            .into_iter()
            .fold(project, |project, id| project.file(&format!("pack/{id}.md"), role(id, fields)))
    };
    let project = pack(Project::new(), "");
    project.run(0, "roles seed --from pack --dir roles");
    project.remove("roles/c.md");
    let project = pack(project.role("b", "allow: []"), "allow: [read]");
    project.run(0, "roles seed --from pack --dir roles");
    assert_eq!(
        [project.read("roles/a.md"), project.read("roles/b.md")],
        [role("a", "allow: [read]"), role("b", "allow: []")]
    );
    assert!(!project.has("roles/c.md"));
}

#[test]
fn seeding_can_be_switched_off() {
    let project = Project::new().file("rolec.toml", "seed-roles-dir = false");
    project.run(0, "roles seed --dir roles").tells("nothing was written");
    assert!(!project.has("roles"));
}

#[test]
fn a_folder_that_the_plugin_seeded_has_its_badges_and_is_left_alone() {
    let hash = |id| Sha256::digest(role(id, "")).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let records =
        ["reviewer", "triage", "worker"].map(|id| (format!("{id}.md"), json!({"hash": hash(id), "mine": true})));
    let ledger = json!({"version": 1, "roles": BTreeMap::from(records)});
    let project =
        Project::new().role("reviewer", "").role("triage", "allow: []").file("roles/.seeded.json", ledger.to_string());
    let before = project.snapshot("roles");
    project.run(0, "roles seed");
    let (after, roles) = (project.snapshot("roles"), listed(&project));
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes) && !project.has("roles/worker.md"));
    assert_eq!(["reviewer", "triage"].map(|id| roles[id]["badge"].clone()), ["shipped", "edited"]);
}

#[test]
fn what_a_user_wrote_goes_only_by_force() {
    let project = seeded().role("pebble", "").role("worker", "allow: [read]");
    let before = project.snapshot("roles");
    ["remove pebble", "remove worker", "restore worker", "restore --all"]
        .into_iter()
        .for_each(|action| _ = project.run(2, &format!("roles {action}")).tells("--force"));
    assert_eq!(project.snapshot("roles"), before);
    project.run(0, "roles remove pebble --force");
    project.run(0, "roles remove worker --force");
    assert!(!project.has("roles/pebble.md"));
    assert_eq!(listed(&project)["worker"]["state"], "disabled");
    project.run(0, "roles restore --all");
    assert_eq!(project.snapshot("roles"), seeded().snapshot("roles"));
}

#[test]
fn removing_an_override_of_a_lower_root_leaves_a_stub() {
    let project = Project::new()
        .file("rolec.toml", "roots = ['base', 'roles']")
        .file("base/pebble.md", role("pebble", ""))
        .role("pebble", "allow: []");
    project.run(0, "roles remove pebble --force");
    assert_eq!(listed(&project)["pebble"]["state"], "disabled");
}

#[test]
fn set_changes_one_key_and_overrides_a_shipped_role_with_a_copy() {
    let project = Project::new()
        .role("pebble", "model: deepseek-flash # cheap\nx-team: sand")
        .file("rolec.toml", "own-keys = ['x-team']");
    ["route deepseek-v4-pro", "effort max", "allow 'read, grep'"]
        .into_iter()
        .for_each(|edit| _ = project.run(0, &format!("roles set pebble {edit}")));
    assert_eq!(
        project.read("roles/pebble.md"),
        role("pebble", "model: deepseek-v4-pro # cheap\nx-team: sand\neffort: max\nallow: [read, grep]")
    );
    project.run(0, "roles set reviewer effort low");
    let reviewer = project.manifest("reviewer", "");
    assert_eq!((&reviewer["effort"]["effective"], reviewer["tools"].as_array().unwrap().len()), (&json!("low"), 6));
}

#[test]
fn a_wrong_value_changes_nothing_and_shows_what_is_on_offer() {
    let card = "---\nprovider: deepseek-official\nmodel: deepseek-flash\n---\n";
    let project = Project::new().role("reviewer", "route: deepseek-flash").file("agents/flint.md", card);
    let before = project.snapshot("");
    let refusals = [
        ("reviewer effort extreme", "`off`, `low`, `high`, `max`"),
        ("reviewer route nowhere", "`deepseek-official/deepseek-v4-pro`"),
        ("reviewer allow 'read, grpe'", "did you mean `grep`?"),
        ("reviewer alow read", "did you mean `allow`?"),
        ("reviewer id other", "would run again"),
        ("flint effort medium", "`automatic`, `off`, `low`, `high`, `max`"),
        ("flint model nowhere", "`deepseek-official/deepseek-v4-pro`"),
    ];
    for (edit, offer) in refusals {
        project.run(2, &format!("roles set {edit}")).tells(offer);
    }
    assert_eq!(project.snapshot(""), before);
}

#[test]
fn a_new_route_takes_the_effort_from_a_card() {
    let card = |lines| format!("---\nprovider: deepseek-official\n{lines}\n---\nSpark.\n");
    let project = Project::new().file("agents/flint.md", card("model: deepseek-flash\nreasoningEffort: low"));
    project.run(0, "roles set flint model deepseek-v4-pro");
    assert_eq!(project.read("agents/flint.md"), card("model: deepseek-v4-pro"));
}

#[test]
fn the_shipped_roles_never_replace_a_teams_pack_unasked() {
    let project = Project::new().file("pack/worker.md", role("worker", "allow: [read]"));
    project.run(0, "roles seed --dir roles --from pack");
    project.run(0, "roles seed --dir roles").never_says("worker");
    project.run(2, "roles restore worker --dir roles").tells("--force");
    project.write("pack/worker.md", role("worker", "allow: [grep]"));
    project.run(0, "roles seed --dir roles --from pack");
    assert_eq!(project.read("roles/worker.md"), project.read("pack/worker.md"));
}

#[test]
fn a_lower_roots_limits_outlast_seed_and_restore() {
    let project = Project::new()
        .file("rolec.toml", "roots = ['base', 'roles']")
        .file("base/worker.md", role("worker", "allow: [read]"))
        .file("base/explorer.md", "---\nid: explorer\ndisabled: true\n---\n");
    for command in ["seed", "restore --all", "remove worker", "restore worker"] {
        project.run(0, &format!("roles {command}"));
    }
    assert!(project.has("roles/reviewer.md") && !project.has("roles/explorer.md"));
    assert_eq!(project.manifest("worker", "")["tools"], json!(["read"]));
}

#[test]
fn a_disabled_role_takes_no_value_unchecked() {
    let project = Project::new().role("pebble", "disabled: true");
    project.run(2, "roles set pebble route nope").tells("disabled");
    project.run(0, "roles set pebble disabled false");
}

#[test]
fn home_follows_the_plugins_row_in_a_dump() {
    let dump = |more: &str| {
        let row = format!("{{name: dsh-roles-zeta, config: {{rolesDir: ~/team{more}}}}}");
        format!("- name: '@deepseek-ai/dsh-llm'\n- {row}\n{}", crate::presets::PATCH)
    };
    let project = Project::new().file("on.yml", dump("")).file("off.yml", dump(", seedRolesDir: false"));
    project.run(0, "roles seed --home --preset off.yml").tells("nothing was written");
    project.write("../home/team/worker.md", role("worker", "alow: [read]"));
    assert_eq!(project.codes(1, "--home --preset on.yml"), ["broken-override", "ignored-restriction"]);
}

#[test]
fn a_pack_replaces_a_seeded_copy_by_id() {
    let project = seeded().file("pack/team-worker.md", role("worker", "allow: [read]"));
    project.run(0, "roles seed --dir roles --from pack");
    project.run(0, "roles seed --dir roles");
    assert_eq!(project.manifest("worker", "roles")["tools"], json!(["read"]));
}

#[test]
fn seed_leaves_a_role_that_a_broken_lower_file_blocks() {
    let project =
        Project::new().file("rolec.toml", "roots = ['base', 'roles']").file("base/worker.md", "---\nid: wroker\n---\n");
    project.run(0, "roles seed").never_says("worker");
}

#[test]
fn a_pack_is_judged_as_check_would_judge_it() {
    let project = Project::new().file("pack/pebble.md", role("pebble", "") + "In {{cwd}}.\n");
    project.run(2, "roles seed --dir roles --from pack").tells("pebble.md` has errors");
    assert!(!project.has("roles"));
    project.run(0, "roles seed --dir roles --from pack --host dsh-0.1");
    let project = project
        .file("pack/pebble.md", role("pebble", "") + "On {{beach}}.\n")
        .file("host.json", r#"{"variables": ["beach"]}"#);
    project.run(0, "roles seed --dir roles --from pack --host host.json").prints("replaced roles/pebble.md");
}

#[test]
fn a_refused_pack_is_told_why() {
    let project = Project::new().file("pack/a.md", role("pebble", "")).file("pack/b.md", role("pebble", ""));
    project.run(2, "roles seed --dir roles --from pack").tells("duplicate-id");
}

#[test]
fn any_error_stops_a_pack() {
    for (settings, fields) in [
        ("[policy]\nrequire-allow = true", ""),
        // The shell is that of a shipped role.
        ("[policy]\ndeny-tools = ['bash']", "allow: [read, delegate]"),
        ("[lint]\nunknown-tool = 'error'", "allow: [read, grpe]"),
    ] {
        let project = Project::new().file("rolec.toml", settings).file("pack/pebble.md", role("pebble", fields));
        project.run(1, "check pack");
        project.run(2, "roles seed --dir roles --from pack").tells("pebble.md").tells("nothing was changed");
        assert!(!project.has("roles"));
    }
}

#[test]
fn a_pack_is_judged_among_the_projects_own_roles() {
    let policy = "[policy]\ndeny-tools = ['bash']\nexcept = ['stone']";
    let project = Project::new().file("rolec.toml", policy).role("flint", "allow: [read]");
    for shipped in listed(&project).keys().filter(|name| *name != "flint") {
        project.run(0, &format!("roles remove {shipped}"));
    }
    // No shipped role is left to give it a shell.
    project.write("pack/pebble.md", role("pebble", "allow: [read, delegate]"));
    project.run(0, "roles seed --from pack").prints("wrote");
    project.write("more/stone.md", role("stone", "allow: [bash]"));
    project.run(2, "roles seed --from more").tells("`pebble` can start an agent that has `bash`");
    assert!(!project.has("roles/stone.md"));
}

#[test]
fn a_policy_never_keeps_a_packs_role_from_being_removed() {
    let project = Project::new().file("pack/pebble.md", role("pebble", "allow: [bash]"));
    project.run(0, "roles seed --dir roles --from pack");
    project.write("rolec.toml", "[policy]\ndeny-tools = ['bash']");
    project.run(1, "roles list --from pack").prints("pebble");
    project.run(0, "roles remove pebble --from pack").prints("removed");
}

#[test]
fn a_pack_is_judged_in_the_folder_that_it_goes_to() {
    let project = Project::new().file("pack/pebble.md", "---\ndescription: Counts.\n---\nCount.\n");
    project.run(2, "roles seed --dir .dsh/agents --from pack").tells("another plugin's file");
}

#[test]
fn list_holds_to_the_policy_only_what_check_does() {
    let project = Project::new().file("rolec.toml", "[policy]\nrequire-allow = true").role("pebble", "allow: [read]");
    project.run(0, "check");
    let worker = &listed(&project)["worker"];
    assert_eq!((&worker["state"], &worker["can"]["shell"]), (&json!("ok"), &json!("direct")));
    project.role("stone", "").run(1, "roles list").prints("(error)").tells("`stone` has no enforced allow list");
}

#[test]
fn set_can_write_the_allow_that_an_ignored_key_meant() {
    let project = Project::new().role("pebble", "tools: [read]").role("stone", "disabled: true\nsandy: true");
    project.run(0, "roles set pebble allow read").tells("remove it");
    assert_eq!(project.read("roles/pebble.md"), role("pebble", "tools: [read]\nallow: [read]"));
    project.run(2, "roles set stone disabled false");
}
