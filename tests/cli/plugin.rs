//! `compile --emit plugin`, and `install` as far as it needs no dsh. `tests/dsh-0.2` runs both on a real one.

use serde_json::{Value as Json, json};

use crate::presets::{PATCH, ROWS};
use crate::support::{Project, each};

const EMIT: &str = "compile --emit plugin --preset patch.yml --out out";

fn project() -> Project {
    Project::new().file("patch.yml", PATCH)
}

fn roster(project: &Project) -> Json {
    serde_json::from_str(&project.read("out/roster.json")).unwrap()
}

fn entry<'a>(list: &'a Json, id: &str) -> &'a Json {
    list.as_array().unwrap().iter().find(|item| item["id"] == id).unwrap()
}

#[test]
fn it_serves_every_root_and_the_shipped_roles_whichever_folder_is_named() {
    let project = project()
        .file("rolec.toml", "roots = ['base', 'roles']")
        .file("base/worker.md", "---\nid: worker\ndisabled: true\n---\n")
        .file("base/flint.md", crate::support::role("flint", "allow: [read]"))
        .role("pebble", "allow: [read]");
    project.run(0, &format!("{EMIT} roles"));
    let ids = each(&roster(&project)["roles"], "id");
    for (id, is_served) in [("pebble", true), ("flint", true), ("reviewer", true), ("worker", false)] {
        assert_eq!(ids.iter().any(|found| found == id), is_served, "{id}");
    }
    project.run(0, &format!("{EMIT} --check"));
    project.run(2, &format!("{EMIT} roles/pebble.md")).tells("name its folder");
    project.write("base/flint.md", crate::support::role("flint", "alow: [read]"));
    project.run(1, &format!("{EMIT} roles")).tells("Nothing was written");
}

#[test]
fn the_policy_binds_the_shipped_roles_that_it_would_serve() {
    let project = project().file("rolec.toml", "[policy]\nrequire-allow = true").role("pebble", "allow: [read]");
    project.run(1, EMIT).tells("`worker` has no enforced allow list").tells("rolec roles remove ID");
    assert!(!project.has("out"));
    for id in ["worker", "deep-coordinator"] {
        project.run(0, &format!("roles remove {id}"));
    }
    project.run(0, EMIT);
}

#[test]
fn a_role_with_no_list_is_held_to_the_known_tools_that_it_has_unless_a_row_could_bring_more() {
    for (row, is_held) in [("'@deepseek-ai/dsh-mcp-client'", true), ("acme-tools", false)] {
        let rows = format!("plugins:\n          - {{id: extra, name: {row}}}");
        let project = Project::new().file("patch.yml", PATCH.replacen("plugins:", &rows, 1)).role("pebble", "");
        project.run(0, EMIT);
        let roster = roster(&project);
        let rows = entry(&roster["presets"], "rolec/pebble@standard")["plugins"].as_array().unwrap();
        let denied = rows.last().unwrap()["config"]["deny"].as_array().unwrap();
        assert_eq!(denied.contains(&json!("bash")), is_held, "{row}");
        assert!(!denied.contains(&json!("write")));
    }
}

#[test]
fn a_default_preset_that_is_a_roles_stands_for_its_parent() {
    let project = project().role("pebble", "allow: [read]");
    project.run(0, &format!("{EMIT} --parent rolec/pebble@code"));
    assert_eq!(each(&roster(&project)["parents"], "id"), ["code"]);
}

#[test]
fn each_call_has_its_own_clamp_and_one_that_breaks_the_policy_is_refused() {
    let settings = "\
        allowed-routes = ['acme/small', 'acme/big', 'acme/plain', 'deepseek-official/deepseek-flash']
        routes = { big = { provider = 'acme', model = 'big' } }
        models = [
          { provider = 'acme', model = 'small', efforts = ['low', 'high'] },
          { provider = 'acme', model = 'big', efforts = ['max'] },
          { provider = 'acme', model = 'plain' },
        ]
        policy = { max-effort = 'high' }";
    let project = project().file("rolec.toml", settings).role("pebble", "route: small\neffort: minimal\nallow: [read]");
    project.run(0, EMIT);
    let roster = roster(&project);
    let routings = entry(&roster["roles"], "pebble")["routings"].as_array().unwrap();
    let answer = |call: Json| routings.iter().find(|routing| routing["call"] == call).unwrap();
    let pair = |model| json!({"provider": "acme", "model": model});
    assert_eq!(routings.len(), 6);
    assert_eq!(answer(json!({}))["options"], json!({"provider": "acme", "model": "small", "reasoningEffort": "low"}));
    for (call, reason) in
        [(json!({"route": "big"}), "max-effort"), (pair("big"), "max-effort"), (pair("plain"), "no effort levels")]
    {
        assert!(answer(call.clone())["refusal"].as_str().unwrap().contains(reason), "{call}");
        assert!(answer(call).get("options").is_none());
    }
}

#[test]
fn no_policy_rests_on_the_assumed_caller() {
    let settings =
        "caller = { route = 'deepseek-official/deepseek-flash', effort = 'low' }\npolicy.max-effort = 'high'";
    let project = project().file("rolec.toml", settings).role("pebble", "allow: [read]");
    project.run(0, "check --preset patch.yml");
    project.run(1, EMIT).tells("cannot be proved to be within the `max-effort`");
}

#[test]
fn it_shares_no_folder_with_presets_and_keeps_quiet_about_shipped_roles() {
    let project = project().role("pebble", "allow: [read]");
    project.run(0, EMIT).never_says("<shipped>");
    let whole = project.snapshot("out");
    project.run(2, &EMIT.replace("plugin", "presets")).tells("another kind of `--emit`");
    assert_eq!(project.snapshot("out"), whole);
}

#[test]
fn allowed_routes_cannot_add_to_the_hosts_own_list() {
    let list = "- id: subagent-model-selection-settings
  config: {enabled: true, allowedModels: [{provider: deepseek-official, model: deepseek-flash}]}";
    let project = Project::new().file("patch.yml", format!("{PATCH}{list}")).role("pebble", "route: deepseek-v4-pro");
    project.write("rolec.toml", "allowed-routes = ['deepseek-official/deepseek-v4-pro']");
    project.run(2, EMIT).tells("no route in `allowed-routes` is on the allowed list");
    project.write(
        "rolec.toml",
        "allowed-routes = ['deepseek-official/deepseek-v4-pro', 'deepseek-official/deepseek-flash']",
    );
    project.run(1, EMIT).tells("route-not-allowed");
}

#[test]
fn cards_are_left_out_beside_roles_and_refused_alone() {
    let project = project().file(".claude/agents/flint.md", "---\nname: flint\n---\nSpark.").file("rolec.toml", "");
    project.run(2, EMIT).tells("rolec import");
    let project = project.role("pebble", "allow: [read]");
    project.run(0, EMIT).tells("`.claude/agents` is read as agent-plugins, so it is left out");
    assert!(!project.read("out/roster.json").contains("flint"));
}

#[test]
fn a_host_that_cannot_run_it_is_refused() {
    let project = project().file("mine/agent.cordis.yml", ROWS).role("pebble", "allow: [read]");
    project.run(2, "compile --emit plugin --preset mine --out out").tells("use dsh 0.2");
    project.run(2, "compile --emit plugin --out out").tells("needs a real parent");
    project.write("rolec.toml", "tool-name = 'read'");
    project.run(2, EMIT).tells("the row `tool-fs` already has a tool named `read`");
}

#[cfg(unix)]
#[test]
fn install_refuses_a_dsh_that_it_does_not_know() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new().role("pebble", "allow: [read]");
    let install = |arguments: &str| {
        let output = project.command(arguments).env("PATH", project.path("bin")).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        String::from_utf8(output.stderr).unwrap()
    };
    project.write("rolec.toml", "host = 'dsh-0.2'");
    assert!(install("install").contains("there is no `dsh` on `PATH`"));
    for (version, advice) in [("0.1.0-rc.8", "--emit presets"), ("0.3.0", "`--host`")] {
        project.write("bin/dsh", format!("#!/bin/sh\necho {version}"));
        std::fs::set_permissions(project.path("bin/dsh"), PermissionsExt::from_mode(0o755)).unwrap();
        let told = install("install");
        assert!(told.contains(version) && told.contains(advice) && told.contains("Nothing was installed"), "{told}");
    }
    assert!(install("install --remove --profile ../web").contains("not a profile's name"));
}
