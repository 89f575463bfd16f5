//! Each form of parent preset.

use serde_json::json;

use crate::support::{Project, each};

pub const ROWS: &str = "\
- id: persona
  name: '@deepseek-ai/dsh-persona'
  config: {text: You help.}
- id: tool-fs
  name: '@deepseek-ai/dsh-tool-fs'
- id: tool-bash
  name: '@deepseek-ai/dsh-tool-bash'
  disabled: !!js process.platform === 'win32'
";

pub const PATCH: &str = "\
- insert:
    - id: preset-standard
      name: '@deepseek-ai/dsh-agent-preset'
      config:
        id: standard
        plugins:
          - {id: tool-fs, name: '@deepseek-ai/dsh-tool-fs'}
    - id: preset-code
      name: '@deepseek-ai/dsh-agent-preset'
      config:
        id: code
        plugins:
          - {id: tool-fs, name: '@deepseek-ai/dsh-tool-fs'}
          - {id: ptc, name: '@deepseek-ai/dsh-agent-tool-presentation', config: {mode: ptc}}
";

const DUMP: &str = "\
- {id: llm, name: '@deepseek-ai/dsh-llm'}
- id: llm-pi-ai
  name: '@deepseek-ai/dsh-llm-pi-ai'
  config: {providers: {acme: {apiKey: sk-hunter2, models: [{id: big, reasoningEfforts: {low: l, high: h}}]}}}
- id: subagent-model-selection-settings
  name: settings
  config: {enabled: true, allowedModels: [{provider: acme, model: big}]}
- id: roles-zeta
  name: dsh-roles-zeta
  config: {routes: {deep: {provider: acme, model: big}}}
- id: preset-standard
  name: '@deepseek-ai/dsh-agent-preset'
  config: {id: standard, plugins: [{id: tool-fs, name: '@deepseek-ai/dsh-tool-fs'}]}
";

#[test]
fn a_folder_implies_the_old_host_and_keeps_its_expressions() {
    let project = Project::new().file("mine/agent.cordis.yml", ROWS).role("pebble", "allow: [bash]");
    let manifest = project.manifest("pebble", "--preset mine");
    assert_eq!((&manifest["host"], &manifest["preset"]["id"]), (&json!("dsh-0.1"), &json!("roles-zeta/pebble@mine")));
    assert_eq!(manifest["preset"]["plugins"][0]["config"], json!({"text": "Count the pebbles."}));
    assert_eq!(manifest["preset"]["plugins"][1]["disabled"], json!({"__jsExpr": "process.platform === 'win32'"}));
    assert_eq!(manifest["tools"], json!(["bash"]));
    assert_eq!(project.manifest("pebble", "--preset mine --platform win32")["tools"], json!([]));
}

#[test]
fn a_patch_gives_a_manifest_for_each_parent() {
    let project = Project::new().file("patch.yml", PATCH).role("pebble", "allow: [read, grep]");
    let output = project.run(0, "compile --preset patch.yml --parent standard --parent code").json();
    assert_eq!(each(&output["manifests"], "parent"), ["code", "standard"]);
    assert_eq!(output["manifests"][0]["tools"], json!(["read", "run_code"]));
    assert_eq!(each(&output["manifests"][0]["diagnostics"], "code"), ["mask-bypassed", "tool-not-offered"]);
    assert_eq!(each(&output["manifests"][1]["diagnostics"], "code"), ["tool-not-offered"]);
    project.run(2, "compile --preset patch.yml --parent standart").tells("did you mean `standard`?");
}

#[test]
fn a_dump_on_stdin_brings_its_aliases_models_and_allowed_list() {
    let project = Project::new().role("pebble", "route: deep\neffort: medium").role("stone", "route: deepseek-flash");
    let output = project.run_with_stdin(1, "compile --preset -", DUMP).json();
    assert_eq!(output["manifests"][0]["route"], json!({"provider": "acme", "model": "big", "via": "alias"}));
    assert_eq!(output["manifests"][0]["effort"], json!({"requested": "medium", "effective": "high"}));
    assert_eq!(each(&output["diagnostics"], "code"), ["route-not-allowed"]);
}

#[test]
fn the_config_beats_a_dump_without_the_plugin_and_a_flag_beats_the_config() {
    let config = "preset = 'dump.yml'\nplatform = 'linux'\nallowed-routes = ['deepseek-official/deepseek-flash']";
    let project =
        Project::new().file("dump.yml", DUMP).file("rolec.toml", config).role("stone", "route: deepseek-flash");
    assert_eq!(project.codes(1, ""), ["config-disagrees"]);
    project.write("dump.yml", DUMP.replace("  name: dsh-roles-zeta\n", "  name: dsh-roles-zeta\n  disabled: true\n"));
    assert_eq!(project.manifest("stone", "--platform darwin")["platform"], "darwin");
}

#[test]
fn a_dump_without_the_plugin_is_noticed() {
    let dump = DUMP.replace("  name: dsh-roles-zeta\n", "  name: dsh-roles-zeta\n  disabled: true\n");
    assert_eq!(
        Project::new().file("dump.yml", dump).role("pebble", "").codes(0, "--preset dump.yml"),
        ["plugin-missing"]
    );
}

#[test]
fn no_diagnostic_prints_a_secret() {
    let damages = [
        ("sk-hunter2,", "sk-hunter2, apiKey: x,"),
        ("sk-hunter2", "'sk-hunter2"),
        ("sk-hunter2", "*sk-hunter2"),
        ("sk-hunter2", "!sk-hunter2 x"),
        ("enabled: true", "enabled: !!js sk-hunter2"),
        ("sk-hunter2", "\"\\sk-hunter2\""),
        ("sk-hunter2", "!sk-hunter2!x y"),
    ];
    for (sound, damaged) in damages {
        let project = Project::new().file("dump.yml", DUMP.replace(sound, damaged)).role("pebble", "");
        project.run(2, "check --preset dump.yml").tells("dump.yml:").never_says("hunter2");
    }
}

#[test]
fn a_host_can_be_a_file() {
    let host = json!({"name": "acme-1", "plugins": {"@deepseek-ai/dsh-tool-fs": {"tools": ["peek"]}}});
    let project = Project::new().file("host.json", host.to_string()).role("pebble", "allow: [peek]");
    assert_eq!(project.manifest("pebble", "--host host.json")["tools"], json!(["peek"]));
    project.run(2, "compile --host dsh-0.3").tells("the hosts are `dsh-0.2`, `dsh-0.1`");
}
