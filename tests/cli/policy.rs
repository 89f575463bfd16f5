//! `[policy]`: what cannot be proved fails.

use crate::support::{Project, each};

const FLASH: &str = "route: deepseek-official/deepseek-flash";
const FILES: &str = "- name: '@deepseek-ai/dsh-tool-fs'\n";
const UNKNOWN: &str = "- name: acme-deploy\n";

fn under(policy: &str, fields: &str) -> Project {
    Project::new().file("rolec.toml", format!("[policy]\n{policy}\n")).role("pebble", fields)
}

/// With a parent of these rows.
fn among(rows: &[&str], policy: &str, fields: &str) -> Project {
    let config = format!("preset = 'small.yml'\n[policy]\n{policy}\n");
    Project::new().file("rolec.toml", config).file("small.yml", rows.concat()).role("pebble", fields)
}

#[track_caller]
fn breaks(project: &Project, message: &str) {
    let output = project.run(1, "compile").json();
    let messages = each(&output["diagnostics"], "message");
    assert!(messages.iter().any(|found| found.contains(message)), "{message:?} is not in {messages:#?}");
    assert!(!each(&output["manifests"], "role").contains(&"pebble".to_owned()));
    assert!(project.codes(1, "").contains(&"policy-violation".to_owned()));
}

#[track_caller]
fn keeps(project: &Project) {
    assert_eq!(project.manifest("pebble", "")["role"], "pebble");
}

#[test]
fn require_allow_wants_a_list_that_holds() {
    keeps(&under("require-allow = true", "allow: [read]"));
    breaks(&under("require-allow = true", ""), "no enforced allow list");
    breaks(&under("require-allow = true", "delegation: true"), "no enforced allow list");
    let code = "- name: '@deepseek-ai/dsh-tool-executor-ptc'\n";
    breaks(&among(&[FILES, code], "require-allow = true", "allow: [read]"), "`run_code`");
}

#[test]
fn a_cards_tool_list_satisfies_nothing() {
    let card = "---\nname: pebble\ndescription: Counts.\ntools: Read\n---\nCount.\n";
    let project =
        |policy| Project::new().file("rolec.toml", format!("[policy]\n{policy}")).file("agents/pebble.md", card);
    breaks(&project("require-allow = true"), "no enforced allow list");
    breaks(&project("deny-tools = ['bash']"), "has `bash`");
}

#[test]
fn denied_tools_are_names_or_globs() {
    keeps(&under("deny-tools = ['bash', 'web_*', 'mcp__db__*']", "allow: [read, mcp__git__log]"));
    breaks(&under("deny-tools = ['bash']", "allow: [read, bash]"), "has `bash`");
    breaks(&under("deny-tools = ['web_*']", "allow: [web_fetch, web_search]"), "`web_fetch`, `web_search`");
    breaks(&under("deny-tools = ['mcp__db__*']", "allow: [read, mcp__db__drop]"), "`mcp__db__drop`");
    breaks(&under("deny-tools = ['mcp*']", "allow: [read, mcp__db__drop]"), "`mcp__db__drop`");
}

#[test]
fn denied_tools_count_reach() {
    breaks(&under("deny-tools = ['bash']", "allow: [read, delegate]"), "can start an agent that has `bash`");
    breaks(&under("deny-tools = ['write']", "allow: [read, subagent]"), "can start an agent that has `write`");
    let shallow = "max-depth = 1\n[policy]\ndeny-tools = ['bash']\n";
    keeps(&Project::new().file("rolec.toml", shallow).role("pebble", "allow: [read, delegate]"));
}

#[test]
fn an_open_role_passes_only_where_no_unseen_row_or_server_could_bring_the_tool() {
    keeps(&among(&[FILES], "deny-tools = ['bash']", ""));
    breaks(&among(&[FILES, UNKNOWN], "deny-tools = ['bash']", ""), "cannot be proved to lack `bash`");
    breaks(&among(&[FILES], "deny-tools = ['mcp__db__*']", ""), "cannot be proved to lack `mcp__db__*`");
    keeps(&among(&[FILES, UNKNOWN], "deny-tools = ['subagent']", ""));
}

#[test]
fn a_roles_mask_proves_nothing_of_its_child() {
    let policy = "deny-tools = ['ralph']\n[plugins.acme-codex]\ntools = ['subagent_codex']";
    breaks(&among(&[FILES, UNKNOWN, "- name: acme-codex\n"], policy, ""), "cannot be proved to lack `ralph`");
}

#[test]
fn another_shell_stands_in_for_a_denied_one() {
    let terminal = "- name: '@deepseek-ai/dsh-tool-terminal'\n";
    let fields = "allow: [read, terminal_open]";
    breaks(&among(&[FILES, terminal], "deny-tools = ['bash']", fields), "`terminal_open`, which can stand in");
    breaks(&among(&[FILES, UNKNOWN], "deny-tools = ['bash']", fields), "`terminal_open`, which can stand in");
    keeps(&among(&[FILES, terminal], "deny-tools = ['web_fetch']", fields));
}

#[test]
fn whatever_can_write_stands_in_for_write_and_edit() {
    let row = |name: &str| format!("- name: '@deepseek-ai/dsh-{name}'\n");
    let renamed = "- {name: '@deepseek-ai/dsh-tool-workflow', config: {toolName: script}}\n";
    for (row, tool) in [
        (row("tool-bash"), "bash"),
        (row("tool-str-replace-editor"), "str_replace_editor"),
        (row("plugin-manager/tools"), "plugin_manager"),
        (row("tool-workflow"), "workflow"),
        (renamed.to_owned(), "script"),
    ] {
        let project = among(&[&row], "deny-tools = ['write', 'edit']", &format!("allow: [{tool}]"));
        breaks(&project, &format!("has `{tool}`, which can stand in"));
    }
    breaks(&under("deny-tools = ['bash']", "allow: [pwsh]"), "`pwsh`, which can stand in");
    keeps(&under("deny-tools = ['write', 'bash']", "allow: [read, send_message, job_kill]"));
}

#[test]
fn one_classification_serves_policy_lints_import_and_reports() {
    let project = |classes: &str, more: &str| {
        let text = crate::support::role("pebble", "allow: [read, mcp__db__query]")
            .replace("Counts pebbles.", "Read-only review.");
        let agent = "---\nname: stone\ntools: Read, mcp__db__query\npermissionMode: plan\n---\nCount.\n";
        let config = format!("host-tools = ['mcp__db__query']\n[tool-classes]\n{classes}\n{more}");
        Project::new().file("rolec.toml", config).file("roles/pebble.md", text).file("old/stone.md", agent)
    };
    for (classes, can_write, is_imported) in [
        ("", "unknown", false),
        ("mcp__db__query = ['read']", "no", true),
        ("mcp__db__query = ['shell']", "direct", false),
    ] {
        let (plain, writes) = (project(classes, ""), can_write == "direct");
        let roles = plain.run(0, "roles list --format json").json()["roles"].as_array().unwrap().clone();
        assert_eq!(roles.iter().find(|role| role["role"] == "pebble").unwrap()["can"]["write"], can_write);
        assert_eq!(plain.codes(0, "") == ["not-read-only"], writes);
        project(classes, "[policy]\ndeny-tools = ['write']").run(i32::from(writes), "check");
        plain.run(0, "import old --out roles");
        assert_eq!(plain.read("roles/stone.md").contains("mcp__db__query"), is_imported);
    }
    project("bash = []", "").run(2, "check").tells("has its classes in the host's data");
    project("'mcp__db__*' = ['read']", "").run(2, "check").tells("is a pattern");
}

#[test]
fn max_effort_binds_the_level_after_clamping() {
    keeps(&under("max-effort = 'high'", &format!("{FLASH}\neffort: high")));
    breaks(&under("max-effort = 'high'", &format!("{FLASH}\neffort: max")), "runs at `max`");
    breaks(&under("max-effort = 'medium'", &format!("{FLASH}\neffort: medium")), "runs at `high`");
}

#[test]
fn an_effort_that_is_left_to_the_caller_must_be_provable() {
    breaks(&under("max-effort = 'high'", ""), "cannot be proved");
    breaks(&under("max-effort = 'high'", FLASH), "cannot be proved");
    keeps(&under("max-effort = 'max'", FLASH));
    keeps(&under(
        &format!("max-effort = 'high'\n[caller]\nroute = '{}'\neffort = 'low'", "deepseek-official/deepseek-flash"),
        "",
    ));
}

#[test]
fn except_frees_a_role_but_not_those_that_can_start_it() {
    let policy = "deny-tools = ['mcp__db__drop']\nexcept = ['Data_Base']";
    let project = under(policy, "allow: [read]").role("data-base", "allow: [read, mcp__db__drop]");
    keeps(&project);
    breaks(&project.role("pebble", "allow: [read, delegate]"), "can start an agent that has `mcp__db__drop`");
}

#[test]
fn another_plugins_file_hides_no_role_from_the_policy() {
    let config = "roots = ['roles', '.dsh/agents']\nlint.other-plugins-file = 'note'\n\
        [policy]\ndeny-tools = ['mcp__db__drop']\nexcept = ['db']";
    let project = Project::new().file("rolec.toml", config).role("db", "allow: [mcp__db__drop]");
    let project = project.file(".dsh/agents/db.md", "---\nname: db\ndescription: Reads.\ndeep: 0\n---\nRead.\n");
    project.run(0, "show db").prints("roles/db.md");
    breaks(&project.role("pebble", "allow: [read, delegate]"), "can start an agent that has `mcp__db__drop`");
}

#[test]
fn shipped_roles_are_bound_when_they_are_asked_for() {
    let project = under("require-allow = true", "allow: [read]");
    project.run(0, "check").never_says("policy-violation");
    project.run(1, "compile --shipped").tells("`worker` has no enforced allow list");
}

#[test]
fn a_violation_cannot_be_silenced_or_written() {
    breaks(&under("require-allow = true", "# rolec: ignore policy-violation"), "no enforced allow list");
    under("require-allow = true\n[lint]\npolicy-violation = 'off'", "").run(2, "check").tells("cannot be lowered");
    let project = under("require-allow = true", "");
    project.run(1, "compile --out build");
    assert!(!project.has("build"));
}

#[test]
fn a_policy_that_would_forbid_nothing_is_refused() {
    for (policy, message) in [
        ("deny-tools = ['bsah']", "did you mean `bash`"),
        ("deny-tools = ['wbe_*']", "matches no known tool"),
        ("deny-tools = ['mcp_db_*']", "matches no known tool"),
        ("deny-tools = ['']", "matches no known tool"),
        ("max-effort = 'highest'", "not an effort level"),
        ("require_allow = true", "require-allow"),
    ] {
        under(policy, "allow: [read]").run(2, "check").tells(message);
    }
}

#[test]
fn an_mcp_pattern_that_could_deny_nothing_is_refused() {
    for pattern in [
        "mcp__db",
        "mcp__db__",
        "mcp__db__*, bash",
        "mcp__crm__qeury",
        "mcp__crm__qeu*",
        "mcp__db__.*",
        "mcp__db__*|bash",
    ] {
        let config = format!("host-tools = ['mcp__crm__query']\n[policy]\ndeny-tools = ['{pattern}']");
        Project::new().file("rolec.toml", config).role("pebble", "").run(2, "check").tells("matches no known tool");
    }
}
