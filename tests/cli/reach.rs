//! What a role reaches through other presets, code and Teams. `tests/dsh-0.2/reach.test.mjs` sees it on a real dsh.

use crate::support::Project;

#[test]
fn an_emitted_preset_has_no_run_code_whatever_the_host_or_parent_says() {
    let dump = "\
- {id: tools, name: '@deepseek-ai/dsh-tools', config: {mode: ptc}}
- id: preset-standard
  name: '@deepseek-ai/dsh-agent-preset'
  config:
    id: standard
    plugins:
      - {id: tool-fs, name: '@deepseek-ai/dsh-tool-fs'}
      - {id: own-mode, name: '@deepseek-ai/dsh-agent-tool-presentation', config: {mode: MODE}}
";
    for mode in ["native", "ptc", "both"] {
        let project = Project::new()
            .file("dump.yml", dump.replace("MODE", mode))
            .file("rolec.toml", "preset = 'dump.yml'\n[policy]\ndeny-tools = ['bash']")
            .role("pebble", "allow: [read]")
            .role("stone", "delegation: true");
        project.run(1, "check roles/stone.md").prints("has `run_code`, which can stand in");
        project.run(0, "compile --emit presets --out out").never_says("run_code");
        assert!(!project.read("out/cordis.patch.yml").contains("own-mode"), "{mode}");
    }
}
