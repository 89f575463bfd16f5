//! The built-in hosts. `tests/dsh-0.2/data.test.mjs` checks the default one against a running dsh.

use serde_json::json;

use crate::support::Project;

#[test]
fn the_release_that_was_only_read_is_a_host_of_its_own_and_says_so() {
    let project = Project::new().role("pebble", "allow: [list_subagent_models, plugin_manager]");
    let manifest = project.manifest("pebble", "--host dsh-0.2.2");
    assert_eq!(manifest["tools"], json!(["list_subagent_models", "plugin_manager"]));
    assert_eq!(project.manifest("pebble", "")["tools"], json!([]));
    project.run(0, "show pebble --host dsh-0.2.2").prints("dsh-0.2.2, which was only read");
    project.run(0, "show pebble").never_says("only read");
    project.run(0, "check --help").prints("dsh-0.2.2 (only read");
}

#[test]
fn a_role_cannot_take_a_command_of_dsh() {
    for id in ["export", "feedback", "permission", "model"] {
        assert_eq!(Project::new().role(id, "allow: [read]").codes(0, ""), ["command-skipped"], "{id}");
    }
}

#[test]
fn a_policy_can_name_the_tools_of_another_release() {
    let project = Project::new().file("rolec.toml", "[policy]\ndeny-tools = ['apply_patch', 'lsp']");
    project.role("pebble", "allow: [read]").run(0, "check --strict");
}

#[test]
fn without_a_dump_a_tool_of_an_optional_bundle_counts_for_the_policy() {
    for (tool, denied) in [("terminal_open", "bash"), ("create_worktree", "write"), ("workflow", "edit")] {
        let project = Project::new().file("rolec.toml", format!("[policy]\ndeny-tools = ['{denied}']"));
        let project = project.role("pebble", &format!("allow: [read, {tool}]"));
        assert!(project.codes(1, "").contains(&"policy-violation".to_owned()), "{tool}");
    }
}

#[test]
fn the_model_list_tool_comes_with_the_allowed_list() {
    let project = Project::new().role("pebble", "allow: [read, list_subagent_models]");
    project.run(0, "check").prints("tool-not-offered").prints("switch on dsh's allowed list");
    project.write("rolec.toml", "allowed-routes = ['deepseek-official/deepseek-flash']");
    project.run(0, "check --strict");
    assert_eq!(project.manifest("pebble", "")["tools"], json!(["list_subagent_models", "read"]));
}

#[test]
fn the_model_list_tool_brings_subagent_past_the_zeta_plugins_mask() {
    let config = "allowed-routes = ['deepseek-official/deepseek-flash']\n[policy]\ndeny-tools = ['write']";
    let project = Project::new().file("rolec.toml", config).role("pebble", "allow: [read, list_subagent_models]");
    project.run(1, "check").prints("can start an agent that has `write`");
}

#[test]
fn show_names_the_default_route_and_the_manifest_keeps_its_step() {
    let project = Project::new().file("rolec.toml", "default-route = 'deepseek-flash'");
    let project = project.role("pebble", "").role("stone", "route: deepseek-flash");
    project.run(0, "show pebble").prints("deepseek-flash (the default route)");
    project.run(0, "show pebble --route deepseek-v4-pro").prints("deepseek-v4-pro (from the catalog)");
    project.run(0, "show stone").prints("deepseek-flash (from the catalog)");
    assert_eq!(project.manifest("pebble", "")["route"]["via"], "catalog");
}
