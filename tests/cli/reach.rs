//! What a role reaches through other presets, code and Teams. `tests/dsh-0.2/reach.test.mjs` sees it on a real dsh.

use crate::support::{Project, each, role};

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
    for mode in ["native", "ptc"] {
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

const READER: &str = "{id: fs, name: '@deepseek-ai/dsh-tool-fs', config: {write: false, edit: false}}";
const FILES: &str = "{id: fs, name: '@deepseek-ai/dsh-tool-fs'}";
const BASH: &str = "{id: bash, name: '@deepseek-ai/dsh-tool-bash'}";

/// A `tool-subagent` row whose tool is `name`.
fn starter(name: &str, settings: &str) -> String {
    let config = format!("{{provider: spawn, toolName: {name}, {settings}}}");
    format!("{{id: {name}, name: '@deepseek-ai/dsh-tool-subagent', config: {config}}}")
}

fn preset(id: &str, rows: &[&str]) -> String {
    let config = format!("{{id: {id}, plugins: [{}]}}", rows.join(", "));
    format!("{{id: preset-{id}, name: '@deepseek-ai/dsh-agent-preset', config: {config}}}")
}

fn patch(rows: &[String]) -> String {
    format!("- insert: [{}]\n", rows.join(", "))
}

/// A role `pebble` under the preset `own` among these rows, with a policy that denies `bash`.
fn under(rows: &[String], fields: &str) -> Project {
    let config = "preset = 'p.yml'\nparents = ['own']\n[policy]\ndeny-tools = ['bash']\n";
    Project::new().file("p.yml", patch(rows)).file("rolec.toml", config).role("pebble", fields)
}

#[track_caller]
fn reach(project: &Project) -> Vec<String> {
    serde_json::from_value(project.manifest("pebble", "")["reach"]["tools"].clone()).unwrap()
}

const REACHES_BASH: &str = "`pebble` can start an agent that has `bash`";

#[test]
fn either_key_leads_to_another_preset() {
    for settings in
        ["agentPreset: wide", "allowedAgentPresets: [wide]", "agentPreset: own, allowedAgentPresets: [own, wide]"]
    {
        let rows = [preset("own", &[READER, &starter("judge", settings)]), preset("wide", &[BASH])];
        under(&rows, "allow: [read, judge]").run(1, "check").prints(REACHES_BASH);
        under(&rows, "delegation: true").run(1, "check").prints(REACHES_BASH);
        under(&rows, "allow: [read]").run(0, "check");
        under(&rows, "").run(0, "check");
    }
}

#[test]
fn presets_are_followed_through_a_chain_and_round_a_cycle() {
    let rows = |last: &str| {
        [
            preset("own", &[READER, &starter("judge", "agentPreset: second")]),
            preset("second", &[&starter("next", "agentPreset: third")]),
            preset("third", &[&starter("back", "allowedAgentPresets: [own, second]"), last]),
            preset("unrelated", &[BASH]),
        ]
    };
    under(&rows(BASH), "allow: [judge]").run(1, "check").prints(REACHES_BASH);
    let tools = ["back", "delegate", "judge", "next", "read", "read_image", "working_directory"];
    assert_eq!(reach(&under(&rows(READER), "allow: [judge]")), tools);
}

#[test]
fn a_child_that_must_be_on_a_narrow_preset_gets_none_of_the_roles_rows() {
    let project = |settings| {
        let rows = [preset("own", &[FILES, &starter("judge", settings)]), preset("narrow", &[READER])];
        under(&rows, "allow: [read, judge]")
    };
    let pinned = reach(&project("agentPreset: narrow"));
    assert!(pinned.contains(&"judge".to_owned()) && !pinned.contains(&"write".to_owned()), "{pinned:?}");
    assert!(reach(&project("allowedAgentPresets: [narrow]")).contains(&"write".to_owned()));
    // dsh 0.1 ignores the key.
    assert!(project("agentPreset: narrow").run(0, "show pebble --host dsh-0.1").stdout.contains("with every kept row"));
}

#[test]
fn a_child_on_the_roles_own_preset_can_use_any_row_there() {
    let rows = [
        preset("own", &[&starter("plain", ""), "{id: acme, name: acme-agents, config: {agentPreset: wide}}"]),
        preset("wide", &[BASH]),
    ];
    under(&rows, "allow: [plain]").run(1, "check").prints(REACHES_BASH);
}

#[test]
fn a_row_of_the_host_counts_too() {
    let rows = |row: &str| [preset("own", &[READER]), preset("wide", &[BASH]), row.to_owned()];
    let known = rows(&starter("judge", "agentPreset: wide"));
    under(&known, "allow: [judge]").run(1, "check").prints(REACHES_BASH);
    under(&known, "allow: [read]").run(0, "check");
    under(&known, "").run(0, "check");
    // Nothing says what this plugin calls its tool, so no mask can be shown to hide it.
    let unknown = rows("{id: acme, name: acme-agents, config: {agentPreset: wide}}");
    under(&unknown, "").run(1, "check").prints(REACHES_BASH);
    under(&unknown, "allow: [read, ask_acme]").run(1, "check").prints(REACHES_BASH);
    under(&unknown, "allow: [read]").run(0, "check");
}

#[test]
fn what_rolec_cannot_see_proves_no_denial() {
    let unreadable = "a preset that rolec cannot read from the row `judge`";
    let cases = [
        (starter("judge", "agentPreset: standard"), "`standard`, a preset that rolec cannot see"),
        (starter("judge", "agentPreset: !!js hunter2"), unreadable),
        (starter("judge", "allowedAgentPresets: !!js hunter2"), unreadable),
        (starter("judge", "allowedAgentPresets: [own, !!js hunter2]"), unreadable),
        ("{id: judge, name: '@deepseek-ai/dsh-tool-subagent', config: !!js hunter2}".to_owned(), unreadable),
        (starter("judge", "agentPreset: odd"), "`odd`, whose row `acme` could register any tool"),
    ];
    for (row, why) in cases {
        let rows = [preset("own", &[READER, &row]), preset("odd", &["{id: acme, name: acme-tools}"])];
        let project = under(&rows, "allow: [read, judge, subagent]").role("lead", "allow: [delegate]");
        for role in ["pebble", "lead"] {
            let message = format!("`{role}` can start an agent on {why}, so it cannot be proved to lack `bash`");
            project.run(1, "check").prints(&message).never_says("hunter2");
        }
        under(&[preset("own", &[READER, &row.replacen("config:", "disabled: true, config:", 1)])], "delegation: true")
            .run(0, "check");
    }
}

#[test]
fn code_on_another_preset_stands_in_under_any_name() {
    let flow = "{id: flow, name: '@deepseek-ai/dsh-tool-workflow', config: {toolName: flow}}";
    let code = "{id: code, name: '@deepseek-ai/dsh-agent-tool-presentation', config: {mode: ptc}}";
    for (row, tool) in [(flow, "flow"), (code, "run_code")] {
        let rows = [preset("own", &[&starter("judge", "agentPreset: wide")]), preset("wide", &[row])];
        // Only the role's own preset is pinned to native tools.
        under(&rows, "allow: [judge]")
            .run(1, "compile --emit presets --out out")
            .tells(&format!("can start an agent that has `{tool}`, which can stand in"));
    }
}

#[test]
fn a_child_on_another_preset_has_the_role_tool() {
    let rows = [preset("own", &[BASH, &starter("judge", "agentPreset: narrow")]), preset("narrow", &[READER])];
    let project = under(&rows, "allow: [judge]");
    project.run(0, "check");
    project.write("rolec.toml", format!("max-depth = 3\n{}", project.read("rolec.toml")));
    project.run(1, "check").prints(REACHES_BASH);
}

#[test]
fn a_cards_child_reaches_other_presets() {
    let rows = [preset("own", &[READER, &starter("judge", "agentPreset: wide")]), preset("wide", &[BASH])];
    let card = "---\nname: flint\ndescription: Sparks.\n---\nSpark.\n";
    under(&rows, "").file("agents/flint.md", card).run(1, "check").prints("can start an agent that has `bash`");
}

#[test]
fn under_the_plugin_a_role_that_is_picked_at_the_top_can_delegate() {
    let project = under(&[preset("own", &[READER, BASH])], "allow: [read, delegate]");
    let config = format!(
        "max-depth = 1\n{}except = ['worker', 'deep-coordinator', 'hypothesis-debate']",
        project.read("rolec.toml")
    );
    project.write("rolec.toml", config);
    project.run(0, "check");
    project.run(1, "compile --emit plugin --out out").tells(REACHES_BASH);
}

#[test]
fn a_teammate_is_a_built_in_child() {
    let rows =
        [preset("own", &[FILES]), "{id: team, name: '@deepseek-ai/dsh-experimental-tool-agent-team'}".to_owned()];
    assert!(reach(&under(&rows, "allow: [read, spawn_teammate]")).contains(&"write".to_owned()));
    assert!(!reach(&under(&rows, "")).contains(&"spawn_teammate".to_owned()));
    // A patch does not show whether the host has Teams, or will have.
    let project = under(&[preset("own", &[FILES])], "");
    project.run(0, "compile --emit presets --out out");
    assert!(project.read("out/cordis.patch.yml").contains("spawn_teammate"));
}

#[test]
fn diff_sees_a_childs_preset_widen() {
    let rows = |settings, row| patch(&[preset("own", &[READER, &starter("judge", settings)]), preset("other", &[row])]);
    let acme = "{id: acme, name: acme-tools}";
    let cases = [
        (rows("agentPreset: other", READER), rows("agentPreset: other", BASH), "+bash"),
        (rows("agentPreset: other", READER), rows("agentPreset: unseen", READER), "`unseen`"),
        (rows("", READER), rows("agentPreset: !!js process.env.PRESET", READER), "cannot read"),
        (rows("agentPreset: other", acme), rows("agentPreset: other", &acme.replace("-tools", "-shell")), "`acme`"),
    ];
    for (old, new, gain) in cases {
        let mut project = Project::new();
        for (side, patch) in [("old", old), ("new", new)] {
            project = project
                .file(&format!("{side}/rolec.toml"), "preset = 'p.yml'\nparents = ['own']")
                .file(&format!("{side}/p.yml"), patch)
                .file(&format!("{side}/roles/pebble.md"), role("pebble", "allow: [read, judge]"));
        }
        project.run(1, "diff old new").prints("pebble").prints(gain);
        project.run(0, "compile new --out stored");
        project.run(0, "diff stored new --fail-on any");
    }
}

#[test]
fn show_names_the_childs_presets_and_the_tools_mode() {
    let rows = [
        preset("own", &[&starter("judge", "agentPreset: wide, allowedAgentPresets: [wide, gone]")]),
        preset("wide", &[BASH]),
    ];
    Project::new()
        .file("p.yml", patch(&rows))
        .role("pebble", "allow: [judge]")
        .run(0, "show pebble --preset p.yml --parent own")
        .prints("judge → a child on `wide`, with no mask: adds bash")
        .prints("any tool at all, on `gone`, a preset that rolec cannot see")
        .prints("`DSH_TOOLS_MODE` can switch it");
}

#[test]
fn the_hosts_depth_limit_is_a_note_and_leaves_reach_alone() {
    let is_noted = |settings, host_row: &str, tool: &str| {
        let workflow = "{id: flow, name: '@deepseek-ai/dsh-tool-workflow'}";
        let rows = [preset("own", &[FILES, workflow, &starter("judge", settings)]), host_row.to_owned()];
        let project = Project::new().file("p.yml", patch(&rows)).role("pebble", &format!("allow: [read, {tool}]"));
        let manifest = project.manifest("pebble", "--preset p.yml");
        assert!(manifest["reach"]["tools"].as_array().unwrap().contains(&"write".into()));
        each(&manifest["diagnostics"], "code").contains(&"past-host-depth".to_owned())
    };
    let stock = "{id: subagent, name: '@deepseek-ai/dsh-subagent'}";
    let deeper = "{id: subagent, name: '@deepseek-ai/dsh-subagent', config: {maxDepth: 2}}";
    assert!(is_noted("", stock, "judge"));
    assert!(is_noted("maxDepth: 1", deeper, "judge"));
    assert!(!is_noted("", deeper, "judge"));
    assert!(!is_noted("maxDepth: 2", stock, "judge"));
    assert!(!is_noted("maxDepth: provider-managed", stock, "judge"));
    assert!(!is_noted("", stock, "workflow"));
}

#[test]
fn max_depth_is_advised_only_where_it_narrows_the_role() {
    let advises = |allow: &str| {
        let run = Project::new().role("pebble", &format!("allow: [{allow}]")).run(0, "check");
        run.prints("wider-by-delegation").stdout.contains("max-depth")
    };
    assert!(advises("read, delegate"));
    assert!(advises("read, delegate, subagent"));
    assert!(!advises("read, subagent"));
}

#[test]
fn a_role_that_cannot_do_its_job_fails_strict() {
    let codes = |fields: &str| Project::new().role("pebble", fields).codes(0, "");
    assert_eq!(codes("allow: [grep, edit]"), ["edit-without-read"]);
    assert!(codes("allow: [read, edit]").is_empty());
    assert_eq!(codes("allow: [read]\ndelegation: true"), ["idle-delegation"]);
    assert_eq!(codes("allow: [read, delegate]\ndelegation: true"), ["wider-by-delegation"]);
    assert!(codes("allow: [read]\ndelegation: false").is_empty());
    let rows = [preset("own", &[READER, &starter("judge", "maxDepth: 2")])];
    under(&rows, "allow: [judge]\ndelegation: true").run(0, "check --strict");
}

#[test]
fn no_shipped_persona_relies_on_a_tool_that_a_child_cannot_call() {
    let output = Project::new().run(0, "compile --shipped").json();
    let personas = each(&output["manifests"], "persona");
    assert_eq!(personas.iter().filter(|persona| persona.contains("`delegate`")).count(), 2);
    assert!(personas.iter().all(|persona| !persona.contains("`subagent")));
}

#[test]
fn max_effort_counts_what_a_role_can_start() {
    let options = |text: &str| starter("expert", &format!("agentOptions: {{{text}}}"));
    let pro = "provider: deepseek-official, model: deepseek-v4-pro";
    let (list, selects) = ("allowed-routes = ['deepseek-official/deepseek-flash']", "modelSelectionSettings: true");
    let workflow = "{id: w, name: '@deepseek-ai/dsh-tool-workflow', config: {toolName: expert}}".to_owned();
    for (row, settings, limit, status) in [
        (starter("expert", "maxDepth: 3"), list, "low", 0),
        (options("reasoningEffort: max"), "", "high", 1),
        (options("reasoningEffort: high"), "", "high", 0),
        (options(pro), "", "low", 1),
        (options(pro), "", "high", 0),
        (options("reasoningEffort: !!js process.env.E"), "", "high", 1),
        (starter("expert", selects), list, "high", 1),
        (starter("expert", selects), "", "high", 0),
        (starter("expert", "agentPreset: costly"), "", "high", 1),
        (starter("expert", "agentPreset: unseen"), "", "high", 1),
        (workflow.clone(), "", "low", 1),
        (workflow, "", "high", 0),
    ] {
        let presets = [preset("standard", &[READER, &row]), preset("costly", &[&options("reasoningEffort: max")])];
        let project = Project::new()
            .file("p.yml", patch(&presets))
            .file("rolec.toml", format!("preset = 'p.yml'\nmax-depth = 1\n{settings}\npolicy.max-effort = '{limit}'"))
            .role("pebble", "route: deepseek-flash\neffort: low\nallow: [read, expert]")
            .role("stone", "route: deepseek-flash\neffort: low\nallow: [read]");
        project.run(0, "check roles/stone.md");
        let run = project.run(status, "check roles/pebble.md");
        assert_eq!(run.stdout.contains("can start an agent through `expert` at an effort"), status == 1, "{row}");
    }
}

#[test]
fn max_effort_counts_an_exempt_role_for_those_that_can_start_it() {
    let project = Project::new()
        .file("rolec.toml", "[policy]\nmax-effort = 'high'\nexcept = ['big']")
        .role("pebble", "route: deepseek-flash\neffort: low\nallow: [read, delegate]")
        .role("big", "route: deepseek-flash\neffort: high\nallow: [read]");
    project.run(0, "check");
    let project = project.role("big", "route: deepseek-flash\neffort: max\nallow: [read]");
    project.run(1, "check roles/pebble.md").prints("`pebble` can start `big` at an effort that may be above");

    // With no route it runs at its caller's effort, until a call can give it one.
    let project = project.role("big", "effort: max\nallow: [read]");
    project.run(0, "check roles/pebble.md");
    let alias = "routes.fast = { provider = 'deepseek-official', model = 'deepseek-flash' }\n";
    project.write("rolec.toml", alias.to_owned() + &project.read("rolec.toml"));
    project.run(1, "check roles/pebble.md").prints("can start `big`");

    // The zeta plugin would not refuse the alias to a role that the policy binds either.
    let model = "models = [{ provider = 'acme', model = 'eager', efforts = ['max'] }]";
    let alias = "routes.deep = { provider = 'acme', model = 'eager' }";
    project.write("rolec.toml", format!("{model}\n{alias}\npolicy.max-effort = 'high'"));
    for arguments in ["check roles/pebble.md", "check --shipped"] {
        project.run(1, arguments).prints("`pebble` can start `code-mapper-lite`");
    }

    project.write("rolec.toml", "policy.max-effort = 'low'");
    project.run(1, "check roles/pebble.md").prints("can start `code-mapper-lite`");
    let project = project.role("pebble", "route: deepseek-flash\neffort: low\nallow: [delegate, workflow]");
    project.run(1, "check roles/pebble.md").prints("can start an agent through `workflow`");
}

#[test]
fn by_a_dump_only_the_hosts_own_list_lets_subagent_pick_an_effort() {
    let row = preset("standard", &[READER, &starter("expert", "modelSelectionSettings: true")]);
    let settings = "max-depth = 1\nallowed-routes = ['deepseek-official/deepseek-flash']\npolicy.max-effort = 'high'";
    let list = "{enabled: ON, allowedModels: [{provider: deepseek-official, model: deepseek-flash}]}";
    for (is_on, status) in [("false", 0), ("true", 1)] {
        let rows = [
            "{id: llm, name: '@deepseek-ai/dsh-llm'}",
            "{id: llm-deepseek, name: '@deepseek-ai/dsh-llm-deepseek-api-key'}",
            &format!("{{id: subagent-model-selection-settings, name: x, config: {}}}", list.replace("ON", is_on)),
            &row,
        ];
        let project = Project::new().file("dump.yml", format!("[{}]", rows.join(", "))).file("rolec.toml", settings);
        project
            .role("pebble", "route: deepseek-flash\neffort: low\nallow: [expert]")
            .run(status, "check --preset dump.yml");
    }
}

#[test]
fn a_described_model_hides_no_level_that_the_host_is_known_to_have() {
    let model = "models = [{ provider = 'deepseek-official', model = 'deepseek-v4-pro', efforts = ['low', 'high'] }]";
    let project = Project::new().file("rolec.toml", format!("{model}\npolicy.max-effort = 'high'"));
    let project = project.role("pebble", "route: deepseek-v4-pro\nallow: [read]");
    project.run(1, "check").prints("cannot be proved to be within");
    let project = project.role("pebble", "route: deepseek-v4-pro\neffort: max\nallow: [read]");
    project.run(0, "check");
    // The shipped `deep-coordinator` has `workflow`, whose children get a model's default.
    project.write("rolec.toml", project.read("rolec.toml").replace(" }]", ", default-effort = 'high' }]"));
    project.run(0, "check --shipped");
}

#[test]
fn a_patch_that_switches_on_a_tool_row_by_its_id_is_refused() {
    let project = |item: &str| {
        let text = format!("{}- {item}\n", patch(&[preset("standard", &[READER])]));
        Project::new().file("p.yml", text).role("pebble", "")
    };
    for value in ["false", "!!js process.env.OFF"] {
        let project = project(&format!("{{id: tool-bash, disabled: {value} }}"));
        project.run(2, "check --preset p.yml").tells("switches on the host row `tool-bash`").tells("--dump-config");
    }
    for item in ["{id: tool-bash, disabled: true}", "{id: tool-result-pruner, disabled: false}"] {
        project(item).run(0, "check --preset p.yml");
    }
}

#[test]
fn a_dump_shows_that_a_named_preset_is_absent_and_is_never_fixed() {
    let persona = "{id: persona, name: '@deepseek-ai/dsh-persona', config: {text: Help.}}";
    let dump = |row: &str| {
        let depth = "{id: subagent, name: '@deepseek-ai/dsh-subagent', config: {maxDepth: !!js process.env.D }}";
        format!("- {{id: llm, name: '@deepseek-ai/dsh-llm'}}\n- {depth}\n- {}\n", preset("standard", &[row]))
    };
    let project = Project::new().file("dump.yml", dump(&starter("expert", "agentPreset: standrad")));
    project.run(0, "check --preset dump.yml").prints("names the preset `standrad`, which this dump lacks");
    project.write("dump.yml", dump(persona));
    project.run(1, "check --preset dump.yml --fix").prints("the preset's own patch").never_says("mends");
    assert_eq!(project.read("dump.yml"), dump(persona));
}
