//! The lints of a parent preset. `tests/dsh-0.2/parents.test.mjs` shows that a real dsh fails on what they refuse.

use crate::support::Project;

const PERSONA: &str = "{id: persona, name: '@deepseek-ai/dsh-persona', config: {prefix: Help.}}";
const GONE: &str = "{id: engine, name: '@deepseek-ai/dsh-workflow-worker-thread'}";

const OLD_PERSONA: &str = "\
# Our own preset.
- insert:
    - id: preset-tide
      name: '@deepseek-ai/dsh-agent-preset'
      config:
        id: tide
        plugins:
          - {id: search, name: acme-search, config: {apiKey: sk-hunter2, text: kept}}
          - id: persona
            name: '@deepseek-ai/dsh-persona'
            config:
              text: >-
                Help out, in plain text.
";

fn patch(id: &str, rows: &[&str]) -> String {
    let config = format!("{{id: {id}, plugins: [{}]}}", rows.join(", "));
    format!("- insert: [{{id: preset-{id}, name: '@deepseek-ai/dsh-agent-preset', config: {config}}}]\n")
}

fn with(rows: &[&str]) -> Project {
    Project::new().file("p.yml", patch("tide", rows))
}

fn row(package: &str, config: &str) -> String {
    format!("{{id: it, name: '@deepseek-ai/dsh-{package}', config: {config}}}")
}

#[test]
fn a_preset_is_checked_without_any_role() {
    with(&[PERSONA]).run(0, "check --preset p.yml").prints("Checked 1 preset and no role: no findings.");
    assert_eq!(with(&[GONE]).codes(1, "--preset p.yml"), ["missing-package"]);
    Project::new().run_with_stdin(1, "check --preset -", &patch("tide", &[GONE])).prints("<stdin>:1:");
    // Roles that were expected and are missing must still fail the run.
    with(&[PERSONA]).file("rolec.toml", "preset = 'p.yml'").run(2, "check").tells("found no roles");
    with(&[PERSONA]).file("roles/notes.txt", "").run(2, "check roles --preset p.yml").tells("found no roles");
}

#[test]
fn without_roles_every_preset_is_checked_unless_one_is_chosen() {
    let project = Project::new().file("p.yml", patch("standard", &[PERSONA]) + &patch("tide", &[GONE]));
    project.run(1, "check --preset p.yml").prints("the preset `tide` does not mount").prints("Checked 2 presets");
    project.run(0, "check --preset p.yml --parent standard");
    project.role("pebble", "").run(0, "check --preset p.yml");
    let without_default = patch("reef", &[PERSONA]) + &patch("tide", &[GONE]);
    Project::new().run_with_stdin(1, "check --preset -", &without_default).prints("Checked 2 presets");
    Project::new().role("pebble", "").run_with_stdin(2, "check --preset -", &without_default).tells("`--parent`");
}

#[test]
fn each_kind_of_config_that_fails_the_mount_is_an_error_that_shows_no_value() {
    let cases = [
        (row("tool-subagent", "{provider: spawn, persona: hunter2}"), "has `persona`, which its plugin refuses"),
        (row("tool-subagent", "{provider: spawn, toolFilter: {deny: [hunter2]}}"), "name that with `agentPreset`"),
        (row("tool-subagent", "{toolName: hunter2}"), "lacks `provider`"),
        (row("tool-todo", "{allowParallelInProgress: }"), "lacks `allowParallelInProgress`"),
        (row("persona", "{suffix: hunter2}"), "lacks `prefix`"),
        (row("plan-mode", "{section: hunter2, sektion: hunter2}"), "did you mean `section`?"),
        (row("tool-fs", "{write: hunter2}"), "has a `write` that is not `true` or `false`"),
        (row("tool-fs", "hunter2"), "has a `config` that is text"),
        (row("agent-tool-presentation", "{mode: hunter2}"), "is not one of `native`, `ptc`"),
    ];
    for (row, message) in cases {
        let project = with(&[&row]);
        project.run(1, "check --preset p.yml").prints("error[bad-row-config]").prints(message).never_says("hunter2");
        for format in ["json", "github", "sarif"] {
            project.run(1, &format!("check --preset p.yml --format {format}")).never_says("hunter2");
        }
    }
    for config in ["!!js load()", "{provider: !!js pick(), maxDepth: provider-managed}"] {
        assert!(with(&[&row("tool-subagent", config)]).codes(0, "--preset p.yml").is_empty());
    }
}

#[test]
fn a_key_that_is_not_read_is_a_warning() {
    let project = with(&[&row("tool-fs", "{wirte: false}")]);
    project.run(0, "check --preset p.yml").prints("warning[ignored-row-key]").prints("did you mean `write`?");
    assert!(with(&[&row("persona", "{text: Help., prefix: Help.}")]).codes(0, "--preset p.yml").is_empty());
}

#[test]
fn a_module_that_a_package_lacks_is_missing_too() {
    let named = |name: &str| with(&[&format!("{{name: '@deepseek-ai/{name}'}}")]);
    named("dsh-tool-subagent-control/list-agents").run(0, "check --preset p.yml");
    named("dsh-tool-subagent-control/list").run(1, "check --preset p.yml");
    named("dsh-tool-bsah").run(1, "check --preset p.yml").prints("did you mean `@deepseek-ai/dsh-tool-bash`?");
    with(&[GONE]).file("rolec.toml", "[lint]\nmissing-package = 'off'").run(0, "check --preset p.yml");
}

#[test]
fn a_bad_template_is_found_in_what_the_host_expands() {
    let persona = |config: &str| with(&[&row("persona", config)]);
    for config in ["{prefix: 'hunter2 {{cwd}}'}", "{prefix: '{{ model }}'}", "{prefix: a, suffix: '${{ hunter2.x }}'}"]
    {
        persona(config).run(1, "check --preset p.yml").prints("error[bad-template]").never_says("hunter2");
    }
    persona("{prefix: \"{{model}}\\n{{x}}\"}").run(1, "check --preset p.yml").prints("line 2 of the `prefix`");
    for config in
        ["{prefix: '{{model}} }} {{'}", "{prefix: a, suffix: '{{x}}', complete: true}", "{prefix: a, text: '{{cwd}}'}"]
    {
        assert!(persona(config).codes(0, "--preset p.yml").is_empty(), "{config}");
    }
    let project = with(&[&row("persona", "{prefix: '{{team}}'}"), "{name: acme-variables}"]);
    project.run(0, "check --preset p.yml").prints("warning[bad-template]");
}

#[test]
fn a_filter_is_checked_name_by_name() {
    let filter =
        row("tool-subagent", "{provider: spawn, toolFilter: {allow: [read, raed], deny: [subagent_fork, mcp__a__b]}}");
    let project = with(&["{name: '@deepseek-ai/dsh-tool-fs'}", &filter]);
    assert_eq!(project.codes(1, "--preset p.yml"), ["bad-row-config", "stale-tool-filter", "stale-tool-filter"]);
    project
        .run(1, "check --preset p.yml")
        .prints("names `subagent_fork`")
        .prints("did you mean `read`?")
        .never_says("raed");
    assert!(project.codes(0, "--preset p.yml --host dsh-0.2.2").is_empty());
    assert_eq!(with(&["{name: acme-tools}", &filter]).codes(1, "--preset p.yml"), ["bad-row-config"]);
}

#[test]
fn nothing_is_claimed_of_another_host_another_vendor_or_a_disabled_row() {
    let filter = row("tool-subagent", "{toolFilter: {deny: [ralph]}, other: 1}");
    let broken = [GONE, &filter, "{name: '@deepseek-ai/dsh-persona', config: {prefix: '{{x}}'}}"];
    let project = with(&broken).file("host.json", r#"{"name": "dsh-0.2"}"#);
    let codes = ["missing-package", "bad-row-config", "bad-row-config", "ignored-row-key", "bad-template"];
    assert_eq!(project.codes(1, "--preset p.yml"), codes);
    for host in ["dsh-0.1", "dsh-0.2.2", "host.json"] {
        assert!(project.codes(0, &format!("--preset p.yml --host {host}")).is_empty(), "{host}");
    }
    assert!(
        with(&["{name: '@acme/dsh-tool-subagent', config: {toolFilter: 1}}"]).codes(0, "--preset p.yml").is_empty()
    );
    let group = |disabled: &str| with(&[&format!("{{name: 'cordis:group', disabled: {disabled}, config: [{GONE}]}}")]);
    assert!(group("true").codes(0, "--preset p.yml").is_empty());
    let not_on_linux = group("!!js process.platform === 'linux'");
    assert!(not_on_linux.codes(0, "--preset p.yml --platform linux").is_empty());
    not_on_linux.run(1, "check --preset p.yml");
    group("!!js process.env.OFF").run(0, "check --preset p.yml").prints("warning[missing-package]");
}

#[test]
fn a_broken_parent_gives_no_output() {
    let project = with(&[PERSONA, GONE]).role("pebble", "");
    for emit in ["presets", "plugin", "manifests"] {
        project.run(1, &format!("compile --preset p.yml --emit {emit} --out out")).tells("Nothing was written");
        assert!(!project.has("out"));
    }
    assert_eq!(project.run(1, "compile --preset p.yml").json()["manifests"], serde_json::json!([]));
    project.run(1, "show pebble --preset p.yml").prints("its parent preset has an error").never_says("The host loads");
    // A role's preset enables the persona row.
    let dormant = "{name: '@deepseek-ai/dsh-persona', disabled: true, config: {prefix: '{{x}}', suffix: SUFFIX}}";
    let compile = "compile --preset p.yml --emit presets --out out";
    with(&[&dormant.replace("SUFFIX", "Bye.")]).role("pebble", "").run(0, compile);
    with(&[&dormant.replace("SUFFIX", "'{{x}}'")]).role("pebble", "").run(1, compile);
}

#[test]
fn the_fix_renames_text_and_changes_nothing_else() {
    let variants = [OLD_PERSONA.to_owned(), OLD_PERSONA.replace('\n', "\r\n"), format!("\u{FEFF}{OLD_PERSONA}")];
    for before in variants.into_iter().chain([format!("{OLD_PERSONA}# {}\n", "x".repeat(2 << 20))]) {
        let project = Project::new().file("p.yml", &before).role("pebble", "alow: [read]");
        project.run(1, "check --preset p.yml").prints("`--fix` mends 2");
        project.run(0, "check --preset p.yml --fix").tells("fixed p.yml [persona-key-mismatch]").tells("fixed roles/");
        assert!(project.read("p.yml") == before.replace("text: >-", "prefix: >-"));
        project.run(0, "check --preset p.yml --fix").never_says("fixed");
    }
    let project =
        Project::new().file("mine/agent.cordis.yml", "- {name: '@deepseek-ai/dsh-persona', config: {\"text\": Hi}}\n");
    project.run(0, "check --preset mine --fix").never_says("fixed");
    project.run(0, "check --preset mine --host dsh-0.2 --fix");
    assert!(project.read("mine/agent.cordis.yml").contains("{\"prefix\": Hi}"));
}

#[test]
fn the_patch_shows_no_other_row() {
    let project = Project::new().file("p.yml", OLD_PERSONA);
    let run = project.run(1, "check --preset p.yml --diff");
    let lines = "@@ -12 +12 @@\n-              text: >-\n+              prefix: >-\n";
    assert_eq!(run.tells("That leaves no findings").stdout, format!("--- a/p.yml\n+++ b/p.yml\n{lines}"));
    assert_eq!(project.read("p.yml"), OLD_PERSONA);
    let one_line = with(&["{name: acme-search, config: {apiKey: hunter2}}", &row("persona", "{text: Help.}")]);
    one_line.run(1, "check --preset p.yml --diff").prints("differ").never_says("hunter2");
}

#[test]
fn the_fix_leaves_a_stream_a_shared_mapping_and_a_locked_file() {
    let run = Project::new().run_with_stdin(1, "check --preset - --fix", OLD_PERSONA);
    run.prints("persona-key-mismatch").never_says("--fix").never_says("fixed");

    let shared = with(&["{name: acme-notes, config: &both {text: Help.}}", &row("persona", "*both")]);
    let before = shared.read("p.yml");
    shared.run(1, "check --preset p.yml --fix").prints("persona-key-mismatch");
    assert_eq!(shared.read("p.yml"), before);

    let locked = Project::new().file("p.yml", OLD_PERSONA);
    let mut mode = locked.path("p.yml").metadata().unwrap().permissions();
    mode.set_readonly(true);
    std::fs::set_permissions(locked.path("p.yml"), mode).unwrap();
    locked.run(2, "check --preset p.yml --fix").prints("persona-key-mismatch").tells("is read-only");
}

#[test]
fn a_persona_under_both_keys_is_replaced_under_both() {
    let rows = "- {name: '@deepseek-ai/dsh-persona', config: {text: &own Parent., prefix: *own}}\n";
    let project = Project::new().file("dual/agent.cordis.yml", rows).role("pebble", "");
    for host in ["dsh-0.1", "dsh-0.2"] {
        let manifest = project.manifest("pebble", &format!("--preset dual --host {host}"));
        let both = serde_json::json!({"text": "Count the pebbles.", "prefix": "Count the pebbles."});
        assert_eq!(manifest["preset"]["plugins"][0]["config"], both);
    }
}

#[test]
fn a_row_that_rolec_does_not_know_may_offer_an_allowed_tool() {
    let project = with(&["{id: own-fs, name: acme-fs}"]).role("pebble", "allow: [read]");
    project.run(0, "check --preset p.yml").prints("offers `read`, but `own-fs` could").never_says("does not");
    project.run(0, "show pebble --preset p.yml").prints("read, if something that rolec cannot see registers it");
}
