//! A restriction that a host would not read is an error, however it was typed, and no fix buries it.

use crate::support::{Project, role};

const FILE: &str = "roles/pebble.md";

/// The role stays refused, or ends with a mask, even after every fix.
#[track_caller]
fn never_opens(text: &str) {
    let project = Project::new().file(FILE, text);
    project.run(1, "check");
    project.command("check --fix --unsafe-fixes").output().unwrap();
    let compiled = project.command("compile").output().unwrap();
    let output: serde_json::Value = serde_json::from_slice(&compiled.stdout).unwrap();
    let is_open = output["manifests"].as_array().unwrap().iter().any(|manifest| manifest["open"] == true);
    assert!(!is_open, "this:\n{text}\nbecame:\n{}", project.read(FILE));
}

#[test]
fn one_in_or_below_the_summary() {
    for when in [
        "Counts.\nallow [read, grep]",
        "Counts.\nallow\n  - read",
        "Counts.\nallow; [read]",
        "Counts.\ntools Read, Grep",
        "Counts.\ndisabled true",
        "Counts.\n  allow [read]",
        "Counts. allow: read, grep",
        "Counts. allow:[read]",
        "Counts. tools: [sieve]",
        "Counts. permissionMode: dontAsk",
        "Counts. allow [read]",
        "Counts pebbles tools: Read, Grep",
        "Counts.\n  allow read grep",
        "Counts.\n  - allow [read]",
        "Counts. Use: often\nallowed tools: read, grep",
        "\"Counts. denied tools: bash\"",
        "|\n  Counts.\n  allow:\n    - read",
        "|\n  Counts.\n  allow: read, grep\n  And sorts.",
    ] {
        never_opens(&format!("---\nid: pebble\nwhen: {when}\n---\nCount.\n"));
    }
}

#[test]
fn one_above_the_prose() {
    for top in ["# read only\nallow: [read]\n---", "<!-- x -->\n---\nallow: [read]\n---", "```yaml\nallow: [read]\n```"]
    {
        never_opens(&format!("---\nid: pebble\nwhen: Counts.\n---\n{top}\nCount.\n"));
    }
}

#[test]
fn one_under_a_key_of_the_authors_invention() {
    for fields in [
        "alwo: [read]",
        "only: read",
        "exclude: [bash]",
        "tool_allowlist: [read]",
        "toolList: Read, Grep",
        "approved_tools: [read]",
        "no_tools: true",
        "no_bash: true",
        "bash: deny",
        "allow_write: false",
        "read_only_mode: true",
        "allow [read]:",
        "metadata: {only: [read]}",
        "capabilities: {bash: false}",
        "bash: false",
        "mode: read-only",
        "sandbox: read-only",
        "model:\n  provider: deepseek-official\n  model: deepseek-flash\n  disabled: true",
    ] {
        never_opens(&role("pebble", fields));
    }
}

#[test]
fn words_that_restrict_nothing_are_left_alone() {
    for fields in [
        "tags: [read, grep]",
        "kind: agent",
        "expertise: [bash, powershell]",
        "related_tools: [jira, figma]",
        "allow: [read]\nonly: [read, grep]",
        "shell: bash",
        "allow: [read]\nbash: false",
        "allow: [read]\nmode: read-only",
    ] {
        assert_eq!(Project::new().role("pebble", fields).codes(0, ""), ["unknown-key"], "for {fields}");
    }
    for when in [
        "Audits file permissions: read, write, execute",
        "Explains Unix tools: grep, sed",
        "Knows tools: [Helm](x)",
        "Sets enabled: false",
    ] {
        let text = format!("---\nid: pebble\nwhen: '{when}'\n---\nCount.\n");
        assert!(Project::new().file(FILE, text).codes(0, "").is_empty(), "for {when}");
    }
    let prose = "---\nid: pebble\nwhen: \"Knows these tools: Jira, Figma\"\n---\n# Pebble\nTools: Python, Docker\nAllow retries\n";
    assert!(Project::new().file(FILE, prose).codes(0, "").is_empty());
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
}

#[test]
fn a_draft_is_not_given_the_id_of_the_role_that_it_would_override() {
    let draft = "---\nwhen: Reviews.\n---\nReview.\n";
    let project = Project::new().file("roles/reviewer.draft.md", draft);
    project.run(1, "check --fix");
    assert_eq!(project.read("roles/reviewer.draft.md"), draft);
}
