//! `rolec import`. What a role gets is read from its manifest, not from the import's own report.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::json;

use crate::support::{Project, each, role, seeded};

const IMPORT: &str = "import old --out roles";
const FLASH: &str = "deepseek-official/deepseek-flash";
const READ_ONLY: &str = "glob grep read skill todo_write web_fetch web_search";
const BASE: &str = "bash edit glob grep job_kill job_output pwsh read skill todo_write web_fetch web_search write";

fn agent(name: &str, fields: &str) -> String {
    format!("---\nname: {name}\ndescription: Counts pebbles.\n{fields}\n---\nCount the pebbles.\n")
}

fn codex(fields: &str) -> String {
    format!("name = \"pebble\"\ndescription = \"Counts pebbles.\"\ndeveloper_instructions = \"Count.\"\n{fields}\n")
}

fn with(source: impl AsRef<[u8]>) -> Project {
    Project::new().file("old/pebble.md", source)
}

/// The `allow` of the role `pebble`, as the compiler reads it.
#[track_caller]
fn allowed(project: &Project) -> String {
    project.run(0, IMPORT);
    let manifest = project.manifest("pebble", "roles");
    let names = manifest["mask"]["allow"].as_array().map(|names| names.iter().map(|name| name.as_str().unwrap()));
    names.map_or_else(|| "no allow".to_owned(), |names| names.collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn assert_allows(cases: &[(&str, &str)]) {
    for (fields, expected) in cases {
        assert_eq!(allowed(&with(agent("pebble", fields))), *expected, "for:\n{fields}");
    }
}

fn base_without(lost: &str) -> String {
    BASE.split(' ').filter(|tool| !lost.split(' ').any(|other| other == *tool)).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_agent_becomes_a_role_and_each_change_is_reported() {
    let source = "---\nname: Pebble Counter\ndescription: Counts. Trigger: bucket #4\ntools: Read, LS, MultiEdit\n\
                  model: sonnet\neffort: high\ncolor: red\n---\nSay {{model}} and {{{ total }}}.\n";
    let project = with(source);
    let report = project.run(0, &format!("{IMPORT} --map-model Sonnet={FLASH} --format json")).json();
    assert_eq!(
        project.read("roles/pebble-counter.md"),
        format!(
            "---\nid: pebble-counter\nwhen: \"Counts. Trigger: bucket #4\"\nroute: {FLASH}\neffort: high\n\
             allow: [edit, read]\n---\n\nSay {{ {{model}}}} and {{ {{ {{ total }}}}}}.\n"
        )
    );
    let kinds = ["tool-dropped", "tool-renamed", "id", "model", "syntax", "persona", "left-out"];
    assert_eq!(each(&report["files"][0]["changes"], "kind"), kinds);
    assert_eq!(report["files"][0]["role"]["allow"], json!(["edit", "read"]));
    project.run(0, "check --strict roles");
}

#[test]
fn a_list_grants_only_whole_tools_with_an_equivalent() {
    assert_allows(&[
        ("tools: Read, Bash(ls:*, wc:*)", "read"),
        ("tools: [Read, Bash(ls:*, Write)]", "read"),
        ("tools: Grep Bash (git diff:*)", "grep"),
        ("tools: Read, Task(critic)", "read"),
        ("tools: LS, NotebookEdit", ""),
        ("tools:\n  - mcp__beach__sift\n  - mcp__sea__*\n  - mcp__sky", "mcp__beach__sift"),
        ("tools: \"*\"", BASE),
        ("color: red", "no allow"),
    ]);
}

#[test]
fn an_empty_list_is_no_tools() {
    for fields in ["tools:", "tools: []", "tools: \"\"", "tools: {}"] {
        let project = with(agent("pebble", fields));
        project.run(0, IMPORT).prints("(no tools)");
        assert!(project.read("roles/pebble.md").contains("\nallow: []\n"), "for {fields}");
    }
}

#[test]
fn a_denial_takes_the_whole_tool_and_its_kin() {
    assert_allows(&[
        ("disallowedTools: Bash(rm:*)", &base_without("bash pwsh job_kill job_output")),
        ("disallowedTools: Read(./.env)", &base_without("read glob grep")),
        ("disallowedTools: Edit(docs/**)", &base_without("edit write")),
        ("disallowedTools: [Wrte, \"Web*\", TaskStop]", &base_without("write web_fetch web_search job_kill")),
        ("disallowedTools: \"*\"", ""),
        ("disallowedTools: Write/Edit，Bash:*", &base_without("write edit bash pwsh job_kill job_output")),
        ("tools: PowerShell, Read\ndisallowedTools: Bash", "read"),
        ("tools: mcp__a__x, mcp__ab__x, mcp__c__x\ndisallowedTools: mcp__a, mcp__c__*", "mcp__ab__x"),
    ]);
}

#[test]
fn a_restriction_counts_in_any_spelling_shape_or_depth() {
    assert_allows(&[
        ("allowed-tools: Read", "read"),
        ("Tools: Read, Grep\nalow: [grep, bash]", "grep"),
        ("tools:Read", "read"),
        ("tools: {read: true, bash: false}", "read"),
        ("tools: {write: false}", &base_without("write")),
        ("permission: {edit: ask}", &base_without("edit write")),
        ("permissions: {allow: [Read, Write], deny: [Write]}", "read"),
        ("mcpServers: {db: {disabled: true}}", BASE),
        ("permissionMode: plan", READ_ONLY),
        ("permissionMode: plan\ntools: Read, Bash, mcp__db__drop", "read"),
        ("permissionMode: acceptEdits", "no allow"),
        ("isolation: worktree", BASE),
    ]);
}

#[test]
fn a_hook_takes_away_what_it_guards() {
    let hook = |matcher: &str| format!("tools: Read, Edit, Bash, WebFetch\nhooks:\n  PreToolUse:\n    - {matcher}");
    assert_allows(&[
        (&hook("matcher: Bash"), "edit read web_fetch"),
        (&hook("matcher: ^(MultiEdit|Web.*)$"), "bash read"),
        (&hook("matcher: \"*\""), "read web_fetch"),
        (&hook("hooks: []"), "read web_fetch"),
        ("hooks: ./guards.json", READ_ONLY),
        ("hooks:\n  Stop:\n    - matcher: Bash", "no allow"),
    ]);
}

#[test]
fn delegation_survives_only_where_nothing_else_binds_the_agent() {
    for (fields, expected, says) in [
        ("tools: Read, Task", "read subagent", "kept `subagent`"),
        ("tools: Read, Agent\ndisallowedTools: Write", "read", "dropped `subagent`"),
        ("tools: Read, Task\npermissionMode: plan", "read", "dropped `subagent`"),
    ] {
        let project = with(agent("pebble", fields));
        project.run(0, IMPORT).prints(says);
        assert_eq!(allowed(&project), expected);
    }
}

#[test]
fn a_restriction_in_the_text_counts() {
    for rest in [
        "Counts.\n---\ntools: Read\nCount.",
        "Counts.\n---\ntools:\n- Read\n\nCount.",
        "|\n  Counts.\n  tools: Read\n---\nCount.",
        "Counts.\n<example>\nuser: how many?\n</example>\ntools: Read\n---\nCount.",
        "Counts.\n---\nAnd sorts.\ntools: Read\n---\nCount.",
    ] {
        assert_eq!(allowed(&with(format!("---\nname: pebble\ndescription: {rest}\n"))), "read", "for:\n{rest}");
    }
    let prose =
        "---\nname: pebble\ndescription: Knows these tools: Jira, Figma\n---\nLike so.\n```\ntools: Read\n```\n";
    assert_eq!(allowed(&with(prose)), "no allow");
}

#[test]
fn a_misplaced_value_that_may_run_into_the_text_is_refused() {
    for body in [
        "tools:\n  - Read\n\n## Never use\n- Bash",
        "disallowedTools:\n  - Bash\n\n  - Write",
        "disallowedTools: Bash,\nWrite",
        "disallowedTools:\n  - Bash\n    Write",
        "disallowedTools:\n  - Bash\n  - And anything else that is risky",
        "permission:\n  edit: deny\n\n# Rules\n- Be brief",
    ] {
        let project = with(agent("pebble", "").replace("Count the pebbles.", body));
        project.run(1, IMPORT);
        assert!(!project.has("roles/pebble.md"), "for:\n{body}");
    }
}

#[test]
fn an_unknown_key_is_refused_unless_it_is_the_users_own() {
    for fields in [
        "tools Read and Grep",
        "alwo: [Read]",
        "no_tools: true",
        "mode: read-only",
        "unavailable_tools: [Bash]",
        "<<: {tools: Read}",
        "emoji: x",
    ] {
        let project = with(agent("pebble", fields));
        project.run(1, IMPORT);
        assert!(!project.has("roles/pebble.md"), "for {fields}");
    }
    let own = |fields| allowed(&with(agent("pebble", fields)).file("rolec.toml", "own-keys = ['metadata']"));
    assert_eq!(own("metadata: {team: sand}"), "no allow");
    assert_eq!(own("metadata: {tools: [Grep]}"), "grep");
    assert_eq!(own("tools: Read\nmetadata: {tools: [jq]}"), "read");
    let from_codex = |fields| allowed(&Project::new().file("old/pebble.toml", codex(fields)));
    for fields in ["default_permissions = ':read-only'", "default_permissions = 'mine'"] {
        assert_eq!(from_codex(fields), READ_ONLY, "for {fields}");
    }
    assert_eq!(from_codex("include_apply_patch_tool = false"), base_without("write edit"));
    Project::new()
        .file("old/a.toml", codex("sandbox = 'read-only'"))
        .run(1, IMPORT)
        .prints("a.toml:4: unknown key `sandbox`");
}

#[test]
fn a_comment_silences_a_suspicion_but_no_real_limit() {
    let body = "---\nname: pebble\ntools: Read\n# rolec: ignore[ignored-restriction]\n---\ntools: Python, Docker\n";
    let project = with(body);
    assert_eq!(allowed(&project), "read");
    project.run(0, "check --strict roles");
    assert_allows(&[
        ("emoji: x # rolec: ignore[unknown-key]", "no allow"),
        ("tools: Read # rolec: ignore[ignored-restriction]", "read"),
    ]);
}

#[test]
fn a_comment_silences_a_suspicion_in_toml_too() {
    let source = codex("team = 'sand' # rolec: ignore[unknown-key]\n# rolec: ignore[misplaced-field]");
    let source = source.replace("\"Count.\"", "'''\nReply as:\neffort: low\n'''");
    assert_eq!(allowed(&Project::new().file("old/a.toml", &source)), "no allow");
    for code in ["unknown-key", "misplaced-field"] {
        Project::new().file("old/a.toml", source.replace(&format!("# rolec: ignore[{code}]"), "")).run(1, IMPORT);
    }
}

#[test]
fn a_key_under_a_known_key_is_known_too_or_refused() {
    for fields in [
        "skills:\n  blocked_tools: [Bash]",
        "hooks:\n  Stop: []\n  active: false",
        "memory: {shell: false}",
        "hooks:\n  PreToolUs:\n    - matcher: Bash",
        "mcpServers:\n  db: {command: db}\n  active: false",
    ] {
        with(agent("pebble", fields)).run(1, IMPORT).prints("unknown key");
    }
    for fields in ["[features]\nshell = false", "[features]\napps = false", "[skills]\ninclude_instructions = false"] {
        Project::new().file("old/a.toml", codex(fields)).run(1, IMPORT).prints("unknown key");
    }
    let from_codex = |fields| allowed(&Project::new().file("old/a.toml", codex(fields)));
    assert_eq!(from_codex("[features]\nmemories = false\n[[skills.config]]\npath = 'a'\nenabled = false"), "no allow");
    let without_shell = base_without("bash pwsh job_kill job_output");
    assert_eq!(from_codex("[mcp_servers.db]\ncommand = 'db'\nshell_tool = false"), without_shell);
    assert_eq!(from_codex("[mcp_servers.db.tools.read]\napproval_mode = 'approve'"), BASE);
    assert_allows(&[
        ("hooks:\n  Stop: []\n  tools: Read, Grep", "grep read"),
        ("mcpServers:\n  db: {command: db}\n  disallowedTools: Bash", &without_shell),
        ("mcpServers:\n  db: {command: db, tools: [query]}", BASE),
        ("tools: Read, Edit\nmcpServers:\n  db: {command: db, tools: [read]}", "edit read"),
        (
            "hooks:\n  TaskCompleted:\n    - hooks:\n        - command: |\n            cd\n            model=small",
            "no allow",
        ),
        ("mcpServers:\n  db:\n    command: db\n    tools: Read, Grep", "grep read"),
        ("mcpServers:\n  db:\n    command: db\n    permission: {bash: deny}", &without_shell),
        ("tools: Read\nmcpServers:\n  db: {command: db, allow: [search], env: {ALLOW: x}}", "read"),
        ("permission: {edit: deny}", &base_without("edit write")),
    ]);
}

#[test]
fn a_role_goes_only_where_it_is_enforced_and_overrides_nothing() {
    let project = with(agent("pebble", "tools: Read, Bash"));
    project.run(2, "import old --out agents").tells("no tool list is enforced");
    let project =
        project.file("rolec.toml", "roots = ['base', 'roles']").file("base/pebble.md", role("pebble", "allow: [read]"));
    project.run(1, IMPORT).prints("would override");
    assert!(!project.has("roles/pebble.md"));
}

#[test]
fn what_may_hide_a_restriction_is_refused_and_the_rest_is_imported() {
    let fields = [
        "tools: [Read",
        "tools: Read\ntools: Bash",
        "model: sonnet\n  tools: Read",
        "tools: true",
        "tools: all except Bash",
        "tools: Read, not Bash",
        "tools: everything but Bash",
        "tools: Read, never Bash",
        "disallowedTools: everything but Read",
        "tools: Bash[git diff]",
        "tools: Bash(echo ), Write, x)",
        "tools:\n  - Bash: git",
        "usable_tools: [Read]",
        "usable_tools: [NotebookRead]",
        &format!("tools: {}", "Read, ".repeat(1001)),
    ];
    let whole = [
        "---\nname: pebble\ntools: Read\nCount.\n",
        "# Pebble\n---\ndescription: Counts.\ntools: Read\n---\nCount.\n",
        "---\nname: pebble\ndescription: Counts. tools: Read\n---\nCount.\n",
        "---\nname: pebble\n---\ntools: Python, Docker\nCount.\n",
        "---\nname: pebble\n---\n",
    ];
    for source in fields.map(|fields| agent("pebble", fields)).into_iter().chain(whole.map(str::to_owned)) {
        let project = with(&source).file("old/sound.md", agent("sound", ""));
        project.run(1, IMPORT).prints("refused old/pebble.md");
        assert!(project.snapshot("roles").keys().eq(["sound.md"]), "for:\n{source}");
    }
}

#[test]
fn codex_sandboxes_and_switches_yield_an_allow() {
    for (fields, expected) in [
        ("sandbox_mode = \"read-only\"", READ_ONLY),
        ("sandbox_mode = \"workspace-write\"", BASE),
        ("sandbox_mode = \"danger-full-access\"", "no allow"),
        ("web_search = \"disabled\"", &base_without("web_search")),
        ("[features]\nshell_tool = false", &base_without("bash pwsh job_kill job_output")),
        ("[mcp_servers.db]\nenabled_tools = [\"query\"]", BASE),
        ("[mcp_servers.db]\nsandbox_mode = \"read-only\"", READ_ONLY),
    ] {
        assert_eq!(allowed(&Project::new().file("old/a.toml", codex(fields))), expected, "for:\n{fields}");
    }
    let confined = Project::new().file("old/a.toml", codex("sandbox_mode = \"workspace-write\""));
    confined.run(0, IMPORT).prints("not-enforced");
    confined.file("old/b.toml", codex("model = ")).run(1, IMPORT).prints("refused old/b.toml:4: invalid TOML");
    Project::new().file("old/a.toml", codex("model\u{a0}= 'big'")).run(1, IMPORT).prints("line 4 holds U+00A0");
}

#[test]
fn an_agent_that_is_off_stays_off() {
    for (fields, is_live) in [("disabled: true", false), ("enabled: no", false), ("disabled: false", true)] {
        let project = with(agent("pebble", fields));
        project.run(0, IMPORT);
        let roles = each(&project.run(0, "compile roles").json()["manifests"], "role");
        assert_eq!(roles == ["pebble"], is_live, "for {fields}");
    }
}

#[test]
fn effort_needs_a_mapped_model_and_a_route_must_compile() {
    let project = Project::new().file("old/a.toml", codex("model = \"big\"\nmodel_reasoning_effort = \"low\""));
    project.run(0, IMPORT).prints("`big` has no `--map-model`").prints("left out the effort `low`");
    assert_eq!(project.manifest("pebble", "roles")["effort"]["requested"], json!(null));

    let mapped = format!("{IMPORT} --force --map-model big=deepseek-official/next");
    project.run(1, &mapped).prints("unknown-route");
    project
        .write("rolec.toml", "[[models]]\nprovider = \"deepseek-official\"\nmodel = \"next\"\nefforts = [\"low\"]\n");
    project.run(0, &mapped);
    assert_eq!(project.manifest("pebble", "roles")["effort"]["effective"], "low");
    project.run(2, &format!("{IMPORT} --map-model big=next")).tells("MODEL=PROVIDER/MODEL");
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let markdown = "---\nname: pebble\ndescription: Counts: all\ntools: Read\n---\nOne.\nTwo.\n";
    let toml = "name = \"pebble\"\ndeveloper_instructions = \"\"\"\nOne.\nTwo.\"\"\"\n";
    for (name, text) in [("old/a.md", markdown), ("old/a.toml", toml)] {
        let project = Project::new().file(name, text);
        project.run(0, IMPORT);
        let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts =
            [format!("\u{FEFF}{text}"), format!("\n{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")];
        for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            project.write(name, saved);
            project.run(0, IMPORT).prints("1 unchanged");
        }
    }
}

#[test]
fn ids_are_distinct_whatever_the_order_of_the_paths() {
    let names = [("a", "twin"), ("b", "Twin"), ("c", "twin-2"), ("d", "reviewer"), ("e", "小石"), ("f", "../../up")];
    let project = Project::new();
    names.iter().for_each(|(file, name)| project.write(&format!("old/{file}.md"), agent(name, "")));
    for paths in ["old", "old/f.md old/b.md old ./old"] {
        let report = project.run(0, &format!("import {paths} --out roles --format json")).json();
        let ids: Vec<_> = report["files"].as_array().unwrap().iter().map(|file| &file["role"]["id"]).collect();
        assert_eq!(ids, ["twin", "twin-3", "twin-2", "reviewer-imported", "e", "up"]);
    }
}

#[test]
fn nothing_is_overwritten_unasked_and_no_id_gets_a_second_file() {
    let mine = role("pebble", "allow: [grep]");
    let project = with(agent("pebble", "tools: Read")).file("roles/mine.md", &mine);
    project.run(1, IMPORT).prints("`--force` replaces it");
    assert_eq!(project.read("roles/mine.md"), mine);
    project.run(0, &format!("{IMPORT} --force")).prints("1 replaced");
    project.run(0, IMPORT).prints("1 unchanged");
    assert!(project.snapshot("roles").keys().eq(["mine.md"]));

    let other = with(agent("pebble", "")).file("roles/Pebble.md", role("worker", "allow: []"));
    other.run(1, &format!("{IMPORT} --force")).prints("is not the role `pebble`");
    other.run(2, "import old --out old --force").tells("among their sources");
}

#[test]
fn a_search_takes_agents_and_nothing_else() {
    let project = Project::new()
        .file(".claude/agents/deep/pebble.md", agent("pebble", ""))
        .file("README.md", agent("readme", ""))
        .file("node_modules/kit/a.md", agent("a", ""))
        .file(".git/b.md", agent("b", ""))
        .file("skills/sift/SKILL.md", agent("sift", ""))
        .file("docs/notes.md", "# Notes\n")
        .file("Cargo.toml", "[package]\nname = \"beach\"\n");
    project.run(0, "import . --out roles").prints("1 written, 4 skipped");
    project.run(0, "import . --out roles").prints("1 unchanged, 4 skipped");
    project.run(2, "import docs --out none").tells("found no agents");
    project.run(2, "import absent --out none").tells("cannot read `absent`");
    assert!(!project.has("none"));
}

#[cfg(unix)]
#[test]
fn sockets_loops_and_huge_files_hide_no_other() {
    let project = with(agent("pebble", "")).file("old/huge.md", agent("huge", "") + &"x".repeat(1 << 20));
    std::os::unix::fs::symlink(".", project.path("old/loop")).unwrap();
    std::os::unix::fs::symlink("pebble.md", project.path("old/same.md")).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(project.path("old/socket.md")).unwrap();
    project.run(1, IMPORT).prints("at most 1 MiB").prints("not a regular file").prints("1 written, 2 refused");
}

#[test]
fn text_folds_what_repeats_and_shows_no_control_character() {
    let project = Project::new().file("old/odd.md", agent("odd", "tools: \"Re\\ead\""));
    (0..100).for_each(|index| project.write(&format!("old/{index}.md"), agent("twin", "color: red")));
    let run = project.run(0, IMPORT);
    run.prints("100  `color` has no place").prints("`Re\\u{1b}ad` has no equivalent").never_says("\u{1b}");
    assert!(run.stdout.lines().count() < 20, "{}", run.stdout);
    assert_eq!(project.run(0, &format!("{IMPORT} --verbose")).stdout.matches("`color`").count(), 100);
}

/// This file's own table: a source's name, the dsh tool that does no more, and whether it can change anything.
const TABLE: [(&str, Option<&str>, bool); 18] = [
    ("Read", Some("read"), false),
    ("Glob", Some("glob"), false),
    ("Grep", Some("grep"), false),
    ("WebFetch", Some("web_fetch"), false),
    ("WebSearch", Some("web_search"), false),
    ("TodoWrite", Some("todo_write"), false),
    ("Skill", Some("skill"), false),
    ("LSP", Some("lsp"), false),
    ("Write", Some("write"), true),
    ("Edit", Some("edit"), true),
    ("MultiEdit", Some("edit"), true),
    ("Bash", Some("bash"), true),
    ("PowerShell", Some("pwsh"), true),
    ("Task", Some("subagent"), true),
    ("mcp__beach__sift", Some("mcp__beach__sift"), true),
    ("LS", None, false),
    ("NotebookEdit", None, true),
    ("Bash(git diff:*, Write)", None, true),
];

type Row = (&'static str, Option<&'static str>, bool);

fn tools_of<'a>(rows: impl IntoIterator<Item = &'a Row>) -> BTreeSet<&'static str> {
    rows.into_iter().filter_map(|row| row.1).collect()
}

fn field(key: &str, rows: &[Row], is_block: bool) -> String {
    let names = rows.iter().map(|row| row.0);
    let value: String = if is_block {
        names.map(|name| format!("\n  - {name}")).collect()
    } else {
        names.collect::<Vec<_>>().join(", ")
    };
    format!("{key}: {value}\n")
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_role_gains_a_tool_and_every_equivalent_survives(
        listed in prop::option::weighted(0.8, subsequence(&TABLE[..], 0..=18).prop_shuffle()),
        denied in prop::option::of(subsequence(&TABLE[..], 1..4)),
        is_plan in prop::bool::weighted(0.2),
        key in select(&["tools", "allowed-tools", "allowedTools"][..]),
        is_block in any::<bool>(),
    ) {
        prop_assume!(listed.is_some() || denied.is_some() || is_plan);
        let fields = [
            listed.as_ref().map(|rows| field(key, rows, is_block)),
            denied.as_ref().map(|rows| field("disallowedTools", rows, is_block)),
            is_plan.then(|| "permissionMode: plan".to_owned()),
        ];
        let allow = allowed(&with(agent("pebble", &fields.into_iter().flatten().collect::<String>())));

        let mut expected = listed.as_ref().map_or_else(|| BASE.split(' ').collect(), tools_of);
        let denied = denied.unwrap_or_default();
        let mut lost = tools_of(denied.iter().chain(TABLE.iter().filter(|row| is_plan && row.2)));
        if denied.iter().any(|row| row.0.starts_with("Bash")) {
            lost.extend(["bash", "pwsh"]);
        }
        if lost.contains("bash") {
            lost.extend(["job_kill", "job_output"]);
        }
        lost.extend((!denied.is_empty()).then_some("subagent"));
        expected.retain(|tool| !lost.contains(tool));
        prop_assert_eq!(allow.split_whitespace().collect::<BTreeSet<_>>(), expected);
    }

    #[test]
    fn a_description_stays_one_line_of_text(description in "[a-c :#'\"\\\\\n\\[\\]{}&*!|>%é-]{0,24}z") {
        let project = with(format!("---\nname: pebble\ndescription: {}\n---\nCount.\n", json!(description)));
        project.run(0, IMPORT);
        let line = description.split_whitespace().collect::<Vec<_>>().join(" ");
        prop_assert_eq!(&project.manifest("pebble", "roles")["description"], &json!(line));
    }
}
