//! Every key is known or an error, a restriction that a host would not read is an error, and prose is neither.

use crate::support::{Project, role};

const FILE: &str = "roles/pebble.md";
const LENIENT: &str = "[lint]\nunknown-key = 'off'";

fn with_when(when: &str) -> String {
    format!("---\nid: pebble\nwhen: {when}\n---\nCount.\n")
}

fn with_body(fields: &str, body: &str) -> String {
    role("pebble", fields).replace("Count the pebbles.", body)
}

/// The role is refused with exactly this code, and no safe fix makes an open role of it.
#[track_caller]
fn is_refused(project: Project, code: &str) {
    let text = project.read(FILE);
    assert_eq!(project.codes(1, ""), [code], "for:\n{text}");
    project.command("check --fix").output().unwrap();
    let compiled = project.command("compile").output().unwrap();
    let output: serde_json::Value = serde_json::from_slice(&compiled.stdout).unwrap();
    let is_open = output["manifests"].as_array().unwrap().iter().any(|manifest| manifest["open"] == true);
    assert!(!is_open, "this:\n{text}\nbecame:\n{}", project.read(FILE));
}

#[track_caller]
fn passes(project: &Project) {
    assert_eq!(project.codes(0, ""), [""; 0], "for:\n{}", project.read(FILE));
}

#[test]
fn a_key_that_nothing_reads_is_an_error() {
    for fields in [
        "rout: deepseek-flash",
        "modle: deepseek-flash",
        "active: false",
        "writable: false",
        "extends: reviewer",
        "alwo: [read]",
        "unavailable_tools: [bash]",
        "only: read",
        "bash: false",
        "mode: read-only",
        "allow [read]:",
        "metadata:\n  caps: {bash: false}",
        "tags: [{bash: false}]",
        "author: {name: Flint}",
        "allow: [read]\ntools: [read, grep]",
        "permissionMode: default",
        "model: {provider: deepseek-official, model: deepseek-flash, effort: low}",
        "model: {provider: deepseek-official, model: deepseek-flash, enabled: false}",
        "model: {provider: deepseek-official, model: deepseek-flash, unavailable_tools: [bash]}",
    ] {
        is_refused(Project::new().role("pebble", fields), "unknown-key");
        passes(&Project::new().role("pebble", fields).file("rolec.toml", LENIENT));
    }
    is_refused(Project::new().role("pebble", "reasoning_effort: high"), "unread-key");
}

#[test]
fn one_line_makes_unknown_keys_warnings_again() {
    let project =
        Project::new().role("pebble", "team: sand\nprovider: acme").file("rolec.toml", "lint.unknown-key = 'warning'");
    assert_eq!(project.codes(0, ""), ["unknown-key", "unread-key"]);
    passes(&project.role("pebble", "# rolec: ignore[unknown-key]\nshift: late\nteam: sand"));
}

#[test]
fn labels_and_own_keys_are_known() {
    passes(&Project::new().role(
        "pebble",
        "name: Pebble\ntitle: P\ncolor:\ntags: [read, grep]\ncategory: a\nversion: 2\nauthor: b\nlicense: MIT",
    ));
    for fields in [
        "requires:\n  tools: [jq, git]",
        "type: [task]",
        "enables: [reviews]",
        "tool_count: 2",
        "author: {name: Flint}",
    ] {
        let config = "own-keys = ['requires', 'type', 'enables', 'tool_count', 'author']";
        passes(&Project::new().role("pebble", &format!("allow: [read, edit]\n{fields}")).file("rolec.toml", config));
    }
}

#[test]
fn own_keys_below_a_table_is_explained() {
    for table in ["lint", "policy"] {
        let project = Project::new().role("pebble", "").file("rolec.toml", format!("[{table}]\nown-keys = ['team']"));
        project.run(2, "check").tells("move `own-keys` above the first `[table]`");
    }
}

#[test]
fn a_real_restriction_key_is_an_error_whatever_the_settings() {
    for fields in [
        "alow: [read]",
        "Allow: [read]",
        "tools: Read",
        "allowed-tools: Read",
        "disallowedTools: [Bash]",
        "permissionMode: plan",
        "sandbox_mode: read-only",
        "permission: {bash: deny}",
        "toolFilter: {deny: [bash]}",
        "readonly: true",
        "deep: 0",
        "disable: true",
        "enabled: false",
        "hooks: {PreToolUse: [{matcher: Bash}]}",
        "allow: [read, bash]\ndisallowedTools: Bash(rm:*)",
        "allow: [read, edit]\npermissionMode: plan",
        "allow: [read, subagent]\ndeny: [bash]",
        "team: {tools: [read]}",
        "team: [{more: {alow: [read]}}]",
        "team: {disabled: true}",
        "model:\n  provider: deepseek-official\n  model: deepseek-flash\n  disabled: true",
    ] {
        is_refused(
            Project::new().role("pebble", fields).file("rolec.toml", format!("own-keys = ['team']\n{LENIENT}")),
            "ignored-restriction",
        );
    }
    for key in ["tools", "disallowedTools", "alow", "Disabled", "sandbox_mode"] {
        Project::new()
            .role("pebble", "")
            .file("rolec.toml", format!("own-keys = ['{key}']"))
            .run(2, "check")
            .tells("cannot be your own key");
    }
    Project::new()
        .role("pebble", "")
        .file("rolec.toml", "lint.ignored-restriction = 'warning'")
        .run(2, "check")
        .tells("cannot be lowered");
}

#[test]
fn a_whole_line_that_is_a_field_is_an_error_in_a_text_or_atop_the_body() {
    for when in [
        ">-\n  Counts.\n  allow: [read]",
        ">-\n  Counts.\n  allow:\n  - read",
        "\"Counts.\n  tools: Read, Grep\"",
        "Counts.\n  allow:[read]",
        ">-\n  Counts.\n  disabled: true",
    ] {
        let project = Project::new().file(FILE, with_when(when)).file("rolec.toml", "lint.multiline-when = 'off'");
        is_refused(project, "ignored-restriction");
    }
    for body in [
        "allow: [read]\nCount.",
        "Be brief.\nallow: [read]\n---\nCount.",
        "# read only\nallow: [read]",
        "allow:\n* read\n* grep",
        "disallowedTools:\nBash, Write",
        "permission:\n  \"*\": deny\n  read: allow",
        "tools:\n  - bash: false",
        "tools:\n- `Read`",
        "tools:\n- Read (files only)\n- Grep",
        "disallowedTools:\n- Bash, unless asked",
        "disabled:\n  true # parked",
        "tools:\n- github/search\n- read",
        "```yaml\nallow: [read]\n```",
        "a\nb\nc\nd\ne\nf\ntools: Read\n---\nCount.",
    ] {
        is_refused(Project::new().file(FILE, with_body("", body)), "ignored-restriction");
    }
    for line in
        ["route: deepseek-flash", "model: deepseek-flash", "model:\n  provider: a\n  model: b", "reasoningEffort: low"]
    {
        let project = Project::new().file(FILE, with_body("", &format!("{line}\nCount.")));
        assert!(project.codes(1, "").iter().all(|code| code == "misplaced-field"), "for {line}");
    }
    for line in [
        "Tools: [read]",
        "DisallowedTools: Bash",
        "DISALLOWED_TOOLS: Bash",
        "Disabled: True",
        "permission:\n\tedit: deny",
    ] {
        is_refused(Project::new().file(FILE, with_body("", &format!("{line}\nCount."))), "ignored-restriction");
    }
}

#[test]
fn no_fix_buries_a_field_that_a_text_has_taken_in() {
    let text = role("pebble", "allow: [read]").replace("Counts pebbles.", "|\n  Counts.\n  disabled: true");
    let project = Project::new().file(FILE, &text);
    assert_eq!(project.codes(1, "--fix --unsafe-fixes"), ["multiline-when", "ignored-restriction"]);
    assert_eq!(project.read(FILE), text);
    for when in [
        "Counts.\nallow [read, grep]",
        "Counts.\nallow\n  - read",
        "Counts.\ntools Read, Grep",
        "Counts.\ndisabled true",
    ] {
        assert_eq!(
            Project::new().file(FILE, with_when(when)).codes(1, "--fix --unsafe-fixes"),
            ["invalid-yaml"],
            "for {when}"
        );
    }
}

#[test]
fn no_safe_fix_makes_text_of_what_may_be_a_field() {
    for when in [
        "Counts.\n  unavailable_tools: [bash]",
        "Counts.\n  Active: false",
        "Counts.\n  allowed:\n  - read",
        "Use: often\n  - rout: deepseek-flash",
        "Counts.\n<example>\nuser: hi\n</example>\n  active: false",
        "Counts. alow: [read]",
        "Counts. Allow: [read]",
        "Use: often\n  Disallow: Bash",
        "Use: often\n  Blocked tools: Bash, Write",
        "Counts.\n  Active: false # parked",
        "Counts.\n  active:\tfalse",
        "Use: often\n  allowed:[read]",
        "Counts\n  disallowed tools: Bash",
        "Counts. allow: read, grep effort: low",
    ] {
        for fields in ["", "\nallow: [read, bash]"] {
            let text = with_when(&format!("{when}{fields}"));
            let project = Project::new().file(FILE, &text).file("old/a.md", text.replace("allow: [read, bash]", ""));
            project.run(1, "check --fix roles");
            assert_eq!(project.read(FILE), text);
            project.run(1, "import old --out new").prints("refused old/a.md");
        }
    }
}

#[test]
fn a_safe_fix_quotes_prose_that_has_colons() {
    for when in [
        "Use it when: \n  - Debugging: errors\n  - Testing: units",
        "Counts. Examples:\n  Context: beach\n  user: \"How many are there?\"",
        "Counts in these languages\n  and frameworks: React, Vue",
        "Counts: see\n  https://example.com/pebbles",
        "Counts. Trigger keywords: [count, sort]",
        "Use when tsconfig has strict: true",
    ] {
        let listed = Project::new().file(FILE, with_when(&format!("{when}\nallow: [read]")));
        assert_eq!(listed.codes(0, "--fix"), [""; 0], "for {when}");
        // With nothing else to limit the role, no line with a key is taken for prose.
        let has_later_key = when.lines().skip(1).any(|line| line.contains(": "));
        Project::new().file(FILE, with_when(when)).run(i32::from(has_later_key), "check --fix");
    }
}

#[test]
fn a_list_that_limits_nothing_lets_no_line_be_joined() {
    for rest in
        ["Active: no\ntools: [jq] # rolec: ignore[ignored-restriction]", "<example>\n  active: false\n  </example>"]
    {
        Project::new().file(FILE, with_when(&format!("Use: often\n  {rest}"))).run(1, "check --fix");
    }
    let agent = "---\nname: a\ndescription: Use: often\n  Blocked tools: Bash\ntools: '*'\n---\nCount.\n";
    for agent in [agent, &agent.replace(" '*'", "\n  - '*'")] {
        Project::new().file("old/a.md", agent).run(1, "import old --out roles");
    }
}

#[test]
fn a_word_that_is_no_tool_keeps_a_text_from_becoming_a_list() {
    let fixed = |list: &str, status| {
        let project = Project::new().role("pebble", &format!("allow: {list}"));
        project.run(status, "check --fix");
        project.read(FILE).contains(&format!("allow: [{list}]"))
    };
    assert!(fixed("read, job_list, delegate, mcp__db__query", 0) && !fixed("read, except, bash", 1));
}

#[test]
fn a_long_closing_fence_is_safely_fixed_below_an_allow_list() {
    let project = Project::new().file(FILE, "---\nid: pebble\nwhen: Counts.\nallow: [read]\n-----\nCount.\n");
    assert_eq!(project.codes(0, "--fix"), [""; 0]);
    assert_eq!(project.manifest("pebble", "")["mask"]["allow"], serde_json::json!(["read"]));
}

#[test]
fn prose_is_no_error() {
    for when in [
        "Tunes connection pools [HikariCP]",
        "Explains the tools[] array",
        "Fixes TypeScript readonly [number, number] tuples",
        "'Finds form controls with disabled: true'",
        "'Tests payments in sandbox mode: Stripe'",
        "'Audits file permissions: read, write, execute'",
        "'Explains Unix tools: grep, sed'",
        "'Knows tools: [Helm](x)'",
    ] {
        passes(&Project::new().file(FILE, with_when(when)));
    }
    for body in [
        "Tools: Python, Docker\n\nYou build.",
        "Tools:\n- read for files\n- edit for changes",
        "Forbidden:\n- Guessing\n- Flattery",
        "Allow: retries, within reason",
        "Tools: [Python, Docker]",
        "TOOLS: Python, Docker",
        "Follow these rules for\nhooks:\n- Call them at the top level",
        "model:\n- Give it a primary key",
        "Use these\ntools:\n\n```sh\njq\n```",
        "Use these\ntools:\n\n---",
        "Do what the rules\nallow:\nread first, then report.",
        "Follow this threat\nmodel:\n\nAttacker:\n- remote",
        "tools:\n- Use whatever the job needs",
        "Permissions:\n  read: yes",
        "hooks: useState, useEffect",
        "tools: whatever the job needs",
        "Effort: high",
        "You write roles, like so:\n```\nallow: [read]\n```",
        "a\nb\nc\nd\ne\nallow: [read]",
    ] {
        passes(&Project::new().file(FILE, with_body("", body)));
    }
}

#[test]
fn a_comment_silences_a_suspicion_on_its_own_key_or_in_the_body() {
    const IGNORE: &str = "# rolec: ignore[ignored-restriction]";
    let codes = |status, fields: &str, body| Project::new().file(FILE, with_body(fields, body)).codes(status, "");
    for (fields, body) in [
        (format!("tools: [jq] {IGNORE}"), "Count."),
        (format!("{IGNORE}\ntools:\n  - jq"), "Count."),
        (format!("tools:\n  - jq {IGNORE}\n  - git"), "Count."),
        (IGNORE.to_owned(), "tools: jq, git"),
        ("team: sand # rolec: ignore[unknown-key]".to_owned(), "Count."),
    ] {
        assert_eq!(codes(0, &fields, body), [""; 0], "for {fields}");
    }
    assert_eq!(codes(1, &format!("tools: [jq] {IGNORE}\nalow: [read]"), "Count."), ["ignored-restriction"]);
    assert_eq!(codes(1, &format!("{IGNORE}\ntools: [jq]"), "allow: [read]"), ["ignored-restriction"]);
    assert_eq!(codes(1, &format!("alow: [read]\n{IGNORE}"), "tools: jq, git"), ["ignored-restriction"]);
    assert_eq!(
        codes(1, &format!("delegation: false {IGNORE}"), "allow: [read]"),
        ["unused-ignore", "ignored-restriction"]
    );
    assert_eq!(codes(1, "team: sand # rolec: ignore[unknown-key]\nrout: x", "Count."), ["unknown-key"]);
}

#[test]
fn no_comment_silences_what_the_host_would_trip_on() {
    let codes = |fields, body| Project::new().file(FILE, with_body(fields, body)).codes(1, "");
    assert_eq!(codes("# rolec: ignore[bad-template]", "On {{x}}."), ["unused-ignore", "bad-template"]);
    assert_eq!(codes("route: nowhere # rolec: ignore[unknown-route]", "Count."), ["unknown-route", "unused-ignore"]);
    let fenced = "---x: 1 # rolec: ignore[unknown-key]\nallow: [read] # rolec: ignore[ignored-restriction]";
    assert_eq!(codes(fenced, "Count."), ["ignored-restriction", "unused-ignore"]);
}

#[test]
fn a_comment_is_unused_only_when_it_could_have_been_used() {
    let codes = |fields| Project::new().role("pebble", fields).codes(0, "");
    assert_eq!(codes("# rolec: ignore[unknown-key]"), ["unused-ignore"]);
    for fields in [
        "color: red # rolec: ignore[unknown-key]",
        "# rolec: ignore[not-in-preset]",
        "# rolec: ignore[effort-not-applied]\nallow: [read]\neffort: low",
    ] {
        assert_eq!(codes(fields), [""; 0], "for {fields}");
    }
}

#[test]
fn an_override_that_misses_its_role() {
    let stub = "---\nid: worker\ndisabled: true\n---\n";
    for (name, text) in [
        ("worker.md", &*role("wroker", "allow: [read]")),
        ("worker.txt", stub),
        ("worker.yaml", stub),
        ("worker.mdx", stub),
    ] {
        let project = Project::new().role("pebble", "").file(&format!("roles/{name}"), text);
        assert!(project.codes(1, "").contains(&"skipped-override".to_owned()), "for {name}");
    }
    assert_eq!(Project::new().file("roles/worker.md", role("builder", "")).codes(0, ""), ["id-mismatch"]);
    let meant = role("workers # rolec: ignore[skipped-override]", "");
    assert_eq!(Project::new().file("roles/worker.md", meant).codes(0, ""), [""; 0]);
}

#[test]
fn a_draft_is_not_given_the_id_of_the_role_that_it_would_override() {
    let draft = "---\nwhen: Reviews.\n---\nReview.\n";
    let project = Project::new().file("roles/reviewer.draft.md", draft);
    project.run(1, "check --fix");
    assert_eq!(project.read("roles/reviewer.draft.md"), draft);
}

#[test]
fn a_refused_override_is_reported_with_the_file_that_it_displaces() {
    let project =
        Project::new().file("rolec.toml", "roots = ['low', 'high']").file("low/pebble.md", role("pebble", ""));
    project.write("high/pebble.md", role("pebble", "alow: [read]"));
    assert!(project.codes(1, "low/pebble.md").contains(&"ignored-restriction".to_owned()));
    project.run(1, "compile low --out out").tells("high/pebble.md");
    project.write("high/pebble.md", role("pebble", "allow: [read, bash]"));
    assert_eq!(project.codes(0, "low/pebble.md"), ["shadowed-role"]);
}
