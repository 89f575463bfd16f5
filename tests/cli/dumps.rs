//! What a dump says of its host, and the files that only look like one.

use serde_json::{Value as Json, json};

use crate::support::{Project, each};

const STOCK: &str = "\
- {id: llm, name: '@deepseek-ai/dsh-llm'}
- {id: agent-loop, name: '@deepseek-ai/dsh-agent-loop'}
- {id: llm-deepseek, name: '@deepseek-ai/dsh-llm-deepseek-api-key'}
- {id: llm-deepseek-account, name: '@deepseek-ai/dsh-llm-deepseek-account'}
- {id: tool-working-directory, name: '@deepseek-ai/dsh-tool-working-directory'}
- {id: mcp-resources, name: '@deepseek-ai/dsh-mcp-resources'}
- {id: roles-zeta, name: dsh-roles-zeta}
- id: preset-standard
  name: '@deepseek-ai/dsh-agent-preset'
  config:
    id: standard
    plugins:
      - {id: persona, name: '@deepseek-ai/dsh-persona', config: {prefix: You help.}}
      - {id: fs, name: '@deepseek-ai/dsh-tool-fs'}
      - {id: sub, name: '@deepseek-ai/dsh-tool-subagent', config: {provider: spawn, modelSelectionSettings: true}}
      - {id: market, name: '@deepseek-ai/dsh-plugin-market/tools'}
";

const GATE: &str = "{providers: {gate: {models: [{id: org/big}]}}}";
const FOREIGN_ROW: &str = "- {id: acme, name: dsh-acme}\n";

/// A row of one of dsh's own packages. Further keys can follow the config.
fn row(package: &str, config: &str) -> String {
    format!("- {{id: {}, name: '@deepseek-ai/dsh-{package}', config: {config}}}\n", package.replace('/', "-"))
}

fn stock_with(rows: &str) -> String {
    [STOCK, rows].concat()
}

/// The stock dump with further keys in one row.
fn stock_where(id: &str, keys: &str) -> String {
    STOCK.replace(&format!("{{id: {id},"), &format!("{{id: {id}, {keys},"))
}

/// A project with this dump, and the role `pebble`.
fn project(dump: &str, fields: &str) -> Project {
    Project::new().file("dump.yml", dump).file("rolec.toml", "preset = 'dump.yml'").role("pebble", fields)
}

fn configured(dump: &str, settings: &str, fields: &str) -> Project {
    project(dump, fields).file("rolec.toml", format!("preset = 'dump.yml'\n{settings}"))
}

fn routed(dump: &str, route: &str) -> Project {
    project(dump, &format!("route: {route}\nallow: [read]"))
}

fn effective_effort(dump: &str, route: &str, effort: &str) -> Json {
    routed(dump, &format!("{route}\neffort: {effort}")).manifest("pebble", "")["effort"]["effective"].clone()
}

#[test]
fn the_account_provider_stands_beside_the_others() {
    let dump = stock_with(&row("llm-pi-ai", GATE));
    assert_eq!(effective_effort(&dump, "deepseek-account/deepseek-flash", "medium"), "high");
    assert_eq!(routed(&dump, "deepseek-account/deepseek-next").codes(0, ""), ["unverified-route"]);
    let provider = |dump: &str| routed(dump, "deepseek-flash").manifest("pebble", "")["route"]["provider"].clone();
    assert_eq!(provider(&dump), "deepseek-official");
    assert_eq!(provider(&stock_where("llm-deepseek", "disabled: true")), "deepseek-account");
}

#[test]
fn a_disabled_or_absent_provider_has_no_routes_whatever_other_plugins_there_are() {
    let disabled = [
        (STOCK.replace("dsh-llm-deepseek-api-key", "dsh-llm-retry"), "deepseek-official/deepseek-flash"),
        (stock_where("llm-deepseek", "disabled: true"), "deepseek-official/deepseek-flash"),
        (stock_where("llm-deepseek-account", "disabled: true"), "deepseek-account/deepseek-flash"),
        (stock_with(&row("llm-pi-ai", &format!("{GATE}, disabled: true"))), "gate/org/big"),
    ];
    for (dump, route) in disabled {
        routed(&(dump + FOREIGN_ROW), route).run(1, "check").prints("unknown-route").prints("is not enabled in dsh");
    }
}

#[test]
fn only_a_row_that_rolec_cannot_read_leaves_a_provider_unverified() {
    assert_eq!(routed(STOCK, "acme/big").codes(1, ""), ["unknown-route"]);
    let computed =
        ["{providers: !!js all}", "{providers: {acme: !!js one}}", "{providers: {acme: {models: !!js some}}}"];
    for rows in
        computed.map(|config| row("llm-pi-ai", config)).into_iter().chain([row("llm-pi-ai", GATE) + FOREIGN_ROW])
    {
        assert_eq!(routed(&stock_with(&rows), "acme/big").codes(0, ""), ["unverified-route"], "{rows}");
    }
}

#[test]
fn the_library_supplies_what_a_provider_leaves_out() {
    let anthropic =
        |settings: &str| stock_with(&row("llm-pi-ai", &format!("{{providers: {{anthropic: {settings}}}}}")));
    let (all, one) = (anthropic("{}"), anthropic("{models: [{id: claude-sonnet-4-5}]}"));
    assert_eq!(effective_effort(&one, "anthropic/claude-sonnet-4-5", "max"), "high");
    assert_eq!(effective_effort(&all, "claude-haiku-4-5", "minimal"), "minimal");
    assert_eq!(routed(&one, "anthropic/claude-haiku-4-5").codes(1, ""), ["unknown-route"]);
    assert_eq!(routed(&all, "anthropic/claude-next").codes(1, ""), ["unknown-route"]);
    // That host's release of the library is not known.
    assert_eq!(routed(&all, "anthropic/claude-next").codes(0, "--host dsh-0.2.2"), ["unverified-route"]);

    let overridden =
        |levels| anthropic(&format!("{{modelOverrides: {{claude-haiku-4-5: {{reasoningEfforts: {levels}}}}}}}"));
    assert_eq!(effective_effort(&overridden("{max: most}"), "claude-haiku-4-5", "low"), "max");
    assert_eq!(routed(&overridden("false"), "claude-haiku-4-5\neffort: low").codes(1, ""), ["effort-unsupported"]);
    routed(&overridden("!!js levels"), "claude-haiku-4-5").run(2, "check").tells("`reasoningEfforts`");
}

#[test]
fn a_suggested_route_is_one_that_works() {
    let twice = "{providers: {gate: {models: [{id: org/big}, {id: shared}]}, door: {models: [{id: shared}]}}}";
    let dump = stock_with(&row("llm-pi-ai", twice));
    for (written, meant) in [("org/big", "gate/org/big"), ("org/bug", "gate/org/big"), ("sharred", "gate/shared")] {
        routed(&dump, written).run(1, "check").prints(&format!("did you mean `{meant}`?"));
    }
    routed(&(dump.clone() + FOREIGN_ROW), "org/big").run(0, "check").prints("did you mean `gate/org/big`?");
    let card = "---\nname: flint\ndescription: Sparks.\nmodel: org/big\n---\nSpark.\n";
    project(&dump, "").file("agents/flint.md", card).run(0, "check").prints("`provider: gate` and `model: org/big`");
}

#[test]
fn the_default_preset_is_the_parent() {
    let other = "{id: other, plugins: [{id: fs, name: '@deepseek-ai/dsh-tool-fs'}]}";
    let with = |registry| stock_with(&(row("agent-preset", other) + &row("agent-preset-registry", registry)));
    let parent =
        |registry, flags| project(&with(registry), "allow: [read]").manifest("pebble", flags)["parent"].clone();
    assert_eq!(parent("{default: other}", ""), "other");
    assert_eq!(parent("{default: standard, selectedDefault: other}", ""), "other");
    assert_eq!(parent("{default: other, selectedDefault: standard}", ""), "standard");
    assert_eq!(parent("{default: !!js pick}", "--parent standard"), "standard");
    project(&with("{default: !!js pick}"), "").run(2, "check").tells("`default`");
    project(&with("{default: gone}"), "").run(2, "check").tells("no preset `gone`");
}

#[test]
fn a_tool_is_offered_when_the_host_has_what_it_needs() {
    let allowed = "{enabled: true, allowedModels: [{provider: deepseek-official, model: deepseek-flash}]}";
    let needs = [
        ("create_worktree", row("experimental-tool-worktree", "{}")),
        ("list_subagent_models", row("tool-subagent/model-selection-settings", allowed)),
        ("plugin_market", row("plugin-market", "{}")),
        ("read_mcp_resource", row("mcp-client", "{serverName: db}")),
        ("team_task_list", row("experimental-tool-agent-team", "{}")),
    ];
    for (tool, rows) in needs {
        let fields = format!("allow: [read, {tool}]");
        let offers = |dump: &str| {
            let manifest = project(dump, &fields).manifest("pebble", "");
            let is_warned = each(&manifest["diagnostics"], "code").contains(&"tool-not-offered".to_owned());
            assert_ne!(manifest["tools"].as_array().unwrap().contains(&json!(tool)), is_warned, "{tool}");
            !is_warned
        };
        assert!(offers(&stock_with(&rows)) && !offers(STOCK), "{tool}");
    }
    let disabled = stock_where("tool-working-directory", "disabled: true");
    assert_eq!(project(&disabled, "allow: [read, working_directory]").codes(0, ""), ["tool-not-offered"]);
}

#[test]
fn a_leaf_cannot_start_a_teammate() {
    let project = project(&stock_with(&row("experimental-tool-agent-team", "{}")), "");
    let manifest = project.manifest("pebble", "");
    let has = |list: &Json, tool: &str| list.as_array().unwrap().contains(&json!(tool));
    assert!(has(&manifest["mask"]["deny"], "spawn_teammate") && !has(&manifest["tools"], "spawn_teammate"));
    assert!(has(&manifest["tools"], "team_task_list"));
    // Teams can be switched on after the presets are written.
    project.write("dump.yml", STOCK);
    project.run(0, "compile --emit presets --out bundle");
    assert!(project.read("bundle/cordis.patch.yml").contains("spawn_teammate"));
}

#[test]
fn a_declared_mcp_server_is_told_from_one_that_is_not() {
    let db = row("mcp-client", "{serverName: db}");
    let finding = |dump: &str, tool: &str| {
        let output = project(dump, &format!("allow: [read, {tool}]")).run(0, "check --format json").json();
        let found = output["diagnostics"].as_array().unwrap().iter().find(|found| found["file"] == "roles/pebble.md");
        found.map(|found| format!("{} {}", found["code"], found["message"])).unwrap()
    };
    assert!(finding(&stock_with(&db), "mcp__db__query").contains("declares the server `db`"));
    assert!(finding(&stock_with(&db), "mcp__dbb__query").starts_with("\"unknown-tool\""));
    assert!(finding(&stock_with(&db.replace("db", "a__b")), "mcp__a__b__query").contains("the server `a__b`"));
    assert!(finding(&stock_with(&format!("      {db}")), "mcp__db__query").contains("declares the server `db`"));
    let disabled = row("mcp-client", "{serverName: db}, disabled: true");
    assert!(finding(&stock_with(&disabled), "mcp__db__query").starts_with("\"unknown-tool\""));
    for unknown in [FOREIGN_ROW.to_owned(), format!("      {FOREIGN_ROW}"), row("mcp-client", "{serverName: !!js x}")] {
        assert!(finding(&stock_with(&unknown), "mcp__db__query").contains("declares no server `db`"), "{unknown}");
    }
}

const DEEP: &str = "[routes]\ndeep = { provider = 'deepseek-official', model = 'deepseek-v4-pro' }";

#[test]
fn a_setting_that_changes_a_role_must_be_the_hosts_too() {
    let model = "[[models]]\nprovider = 'deepseek-official'\nmodel = 'deepseek-flash'\nefforts = ['medium']";
    let cases = [
        ("{}", DEEP, "route: deep", "there is no route `deep`"),
        ("{}", DEEP, "route: deep\nmodel: {provider: deepseek-official, model: deepseek-flash}", "deepseek-flash`"),
        (
            "{routes: {deep: {provider: deepseek-official, model: deepseek-flash}}}",
            DEEP,
            "route: deep",
            "deepseek-flash`",
        ),
        ("{}", "default-route = 'deepseek-flash'", "", "it gets the caller's route"),
        ("{defaultRoute: deepseek-flash}", "default-route = ''", "", "gives this role the caller's route"),
        ("{}", model, "route: deepseek-flash\neffort: medium", "at effort `high`"),
        ("{}", "tool-name = 'ask'", "allow: [ask]", "role tool is `delegate`"),
        ("{}", "tool-name = 'ask'", "allow: [read, delegate]", "role tool is `delegate`"),
        ("{}", "max-depth = 1", "allow: [delegate]", "can start other roles"),
        ("{maxDepth: 1}", "max-depth = 2", "allow: [delegate]", "cannot start other roles"),
        ("{maxDepth: 0}", "max-depth = 2", "allow: [read]", "cannot be started"),
    ];
    for (zeta, settings, fields, message) in cases {
        let dump = stock_where("roles-zeta", &format!("config: {zeta}"));
        let project = configured(&dump, settings, fields);
        project.run(1, "check").prints("error[config-disagrees]").prints(message);
        project.run(0, "compile --emit presets --out bundle").never_says("config-disagrees");
        project.write("dump.yml", dump.replace("{id: roles-zeta,", "{id: roles-zeta, disabled: true,"));
        project.run(0, "check").never_says("config-disagrees");
    }
}

#[test]
fn a_setting_that_changes_no_role_may_differ() {
    let model = "[[models]]\nprovider = 'acme'\nmodel = 'big'\nefforts = ['low']";
    let alias = "[routes]\ndeepseek-flash = { provider = 'deepseek-official', model = 'deepseek-flash' }";
    let cases = [
        (DEEP, "route: deepseek-flash"),
        (alias, "route: deepseek-flash"),
        ("default-route = 'deepseek-v4-pro'", "route: deepseek-flash"),
        ("allowed-routes = ['deepseek-official/deepseek-flash']", "route: deepseek-flash"),
        (model, "route: big\neffort: high"),
        ("tool-name = 'ask'\nmax-depth = 1", "allow: [read]"),
        ("tool-name = 'ask'", ""),
        ("max-depth = 5", "allow: [delegate]"),
        ("command-prefix = 'r-'\nbackground-mode = 'one-shot'", "allow: [delegate]"),
    ];
    for (settings, fields) in cases {
        configured(&stock_with(FOREIGN_ROW), settings, fields).run(0, "check").never_says("config-disagrees");
    }
}

#[test]
fn a_profile_patch_is_no_preset_and_is_told_how_to_dump() {
    let patches = [
        "[]\n".to_owned(),
        "# Nothing yet.\n".to_owned(),
        "- {id: llm-pi-ai, config: {providers: {}}}\n".to_owned(),
        "- {id: preset-standard, name: '@deepseek-ai/dsh-agent-preset', config: {order: 2}}\n".to_owned(),
        format!("- insert:\n    {}", row("mcp-client", "{serverName: db}")),
        row("client-ui-theme", "{fontSize: 15}"),
        row("tools", "{mode: ptc}"),
        row("tool-web", "{fetch: true}, disabled: false"),
        FOREIGN_ROW.to_owned(),
    ];
    for patch in patches {
        let project = project(&patch, "");
        project.run(2, "check").tells("`dsh --profile web --dump-config`");
        project.run_with_stdin(2, "check --preset -", &patch).tells("`dsh --profile web --dump-config`");
    }
    // Its author left out `insert`.
    let misplaced = "- {id: ralph, name: '@deepseek-ai/dsh-tool-ralph'}\n";
    project("", "")
        .file("cordis.patch.yml", misplaced)
        .run(2, "check --preset cordis.patch.yml")
        .tells("--dump-config");
    assert!(rolec::Compiler::new().preset(row("client-ui-theme", "{}")).compile().is_err());
}

#[test]
fn a_row_list_is_known_by_its_file_name_or_by_a_row_that_no_patch_has() {
    let rows = row("tool-fs", "{}");
    let project = Project::new().role("pebble", "allow: [read]").file("mine/agent.cordis.yml", &rows);
    assert_eq!(project.manifest("pebble", "--preset mine/agent.cordis.yml")["parent"], "mine");
    project.write("copy.yml", rows + &row("persona", "{text: You help.}"));
    assert_eq!(project.manifest("pebble", "--preset copy.yml")["parent"], "copy");
    project.write("copy.yml", "- {id: fs, name: '@deepseek-ai/dsh-tool-fs'}");
    assert_eq!(project.manifest("pebble", "--preset copy.yml")["parent"], "copy");
}

#[test]
fn a_patch_that_changes_a_host_row_is_not_a_whole_host() {
    let patch = row("tools", "{mode: native}") + crate::presets::PATCH;
    let manifest = routed(&patch, "deepseek-flash").manifest("pebble", "");
    assert_eq!((&manifest["route"]["via"], &manifest["diagnostics"]), (&json!("catalog"), &json!([])));
}
