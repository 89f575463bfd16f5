//! `check --fix` and `--diff`.

use crate::support::{Project, role};

const FILE: &str = "roles/pebble.md";

#[test]
fn fixes_converge_and_leave_every_other_byte() {
    let file = |lines: &str| format!("---\r\n# keep me\r\n{lines}\r\n---\r\nCount.\nMixed ends.  \r\n");
    let project =
        Project::new().file(FILE, file("when: Use: counts\r\nalow:   read, grep   # and me\r\ndelegation: no"));
    assert!(project.codes(0, "--fix").is_empty());
    let fixed = file("when: \"Use: counts\"\r\nallow:   [read, grep]   # and me\r\ndelegation: false\r\nid: pebble");
    assert_eq!(project.read(FILE), fixed);
    project.run(0, "check --fix").never_says("fixed");
    assert_eq!(project.read(FILE), fixed);
}

#[test]
fn a_safe_fix_grants_nothing() {
    for fields in [
        "deny: [bash]",
        "allow:",
        "allow: [Read]",
        "allow: [read]\ndisallowedTools: [read]",
        "permissionMode: plan",
        "allow: all but bash",
        "allow: bash[git diff]",
        "unallowedTools: [bash]",
        "enabled_tools: {read: true}",
        "unavailable_tools: [bash]",
        "tools: [read]",
        "Allow: [read]",
    ] {
        let project = Project::new().role("pebble", fields);
        project.run(1, "check --fix");
        assert_eq!(project.read(FILE), role("pebble", fields));
    }
}

#[test]
fn no_fix_turns_a_denial_into_a_grant() {
    for fields in [
        "unavailable_tools: [bash]",
        "unpermitted_tools: [bash]",
        "allow: [read, \"!bash\"]",
        "allow: [read, -bash, no_web_search]",
        "allow: all but bash",
        "tools: everything but bash",
        "tools: {bash: false}",
    ] {
        let project = Project::new().role("pebble", fields);
        project.command("check --fix --unsafe-fixes").output().unwrap();
        assert_eq!(project.read(FILE), role("pebble", fields));
    }
}

#[test]
fn a_safe_fix_leaves_a_refused_role_without_allow_refused() {
    let whole = [
        "---\ntitle: How we write roles\ndescription: A guide\n---\nDocs.\n",
        "---\nid:pebble\nwhen: Counts.\n---\nCount.\n",
        "---\nid: pebble\nwhen: Counts.\n-----\nCount.\n",
        "---\nid: pebble\nwhen: Counts.\n---\nOn {{ model }}.\n",
        "---\nid: pebble\nwhen: Counts. allow: [read]\n---\nCount.\n",
    ];
    let fields = ["disabled: no", "delegation: yes", "<example>\nuser: how many?\n</example>"];
    for text in fields.map(|fields| role("pebble", fields)).into_iter().chain(whole.map(str::to_owned)) {
        let project = Project::new().file(FILE, &text);
        project.run(1, "check --fix").prints("--unsafe-fixes");
        assert_eq!(project.read(FILE), text);
    }
}

#[test]
fn a_safe_fix_makes_text_of_no_stray_line() {
    for stray in [
        "disabled",
        "readonly",
        "allow read and grep",
        "- read\n- grep",
        "[read, grep]",
        "route deepseek-flash",
        "\nYou count.\nWith care.\n",
        "<<<<<<< HEAD\neffort: low\n=======\n>>>>>>> other",
        "team: {\n  a: \"b\n}",
    ] {
        let text = format!("---\nid: pebble\nallow: [read]\nwhen: Counts.\n{stray}\n---\nCount.\n");
        let project = Project::new().file(FILE, &text);
        project.run(1, "check --fix");
        assert_eq!(project.read(FILE), text);
    }
}

#[test]
fn a_bare_star_is_quoted_and_a_long_fence_is_shortened() {
    for (typed, fixed) in [
        ("---\nname: a\ntools: *\n---\nCount.\n", "---\nname: a\ntools: \"*\"\n---\nCount.\n"),
        ("---\nname: a\n--------\nCount.\n", "---\nname: a\n---\nCount.\n"),
        ("---\nname: a\n----\nCount.\n\n---\nMore.\n", "---\nname: a\n---\nCount.\n\n---\nMore.\n"),
    ] {
        let project = Project::new().file("agents/a.md", typed);
        project.run(0, "check --fix");
        assert_eq!(project.read("agents/a.md"), fixed);
    }
    let ruled = "---\nname: a\n-----\ndisabled: true\n---\nCount.\n";
    let project = Project::new().file("agents/a.md", ruled);
    project.run(1, "check --fix");
    assert_eq!(project.read("agents/a.md"), ruled);
}

#[test]
fn another_plugins_file_gets_one_diagnostic_and_no_fix() {
    for (path, fields, plugin) in [
        (
            "../home/.dsh/agents/critic.md",
            "name: critic\ndescription: Reads. Use: often\ntools: [read]\ndisallowedTools: [bash]",
            "`dsh-subagents`",
        ),
        ("../home/.dsh/agents/reviewer.md", "name: reviewer\ndescription: Reads.\ndeep: 0", "`dsh-subagent-registry`"),
        (".dsh/roles/critic.md", "description: Reads.\ntoolFilter: {allow: [read]}", "`dsh-plugin-subagent-roles`"),
    ] {
        let text = format!("\u{FEFF}---\n{fields}\n---\nRead {{{{ it }}}}.\n");
        let (project, place) = (Project::new().file(path, &text), if path.contains("home") { "--home" } else { "" });
        assert_eq!(project.codes(1, &format!("{place} --fix --unsafe-fixes")), ["other-plugins-file"]);
        project.run(1, &format!("check {place}")).prints(plugin);
        assert_eq!(project.read(path), text);
        project.write("rolec.toml", "[lint]\nother-plugins-file = 'note'");
        assert_eq!(project.run(0, &format!("compile {place}")).json()["manifests"], serde_json::json!([]));
    }
}

#[test]
fn diff_prints_a_patch_and_changes_nothing() {
    let project = Project::new().role("pebble", "alow: [read]");
    project
        .run(1, "check --diff")
        .prints("--- a/roles/pebble.md\n+++ b/roles/pebble.md\n")
        .prints("-alow: [read]\n+allow: [read]\n");
    assert_eq!(project.read(FILE), role("pebble", "alow: [read]"));
    assert_eq!(Project::new().role("pebble", "").run(0, "check --diff").stdout, "");
}

#[test]
fn only_the_named_file_is_fixed() {
    let project = Project::new().role("pebble", "alow: [read]").role("stone", "alow: [read]");
    project.run(0, "check --fix roles/stone.md").tells("fixed roles/stone.md [ignored-restriction]");
    assert_eq!(project.read(FILE), role("pebble", "alow: [read]"));
}

#[test]
fn thousands_of_faults_in_one_file_are_all_fixed() {
    let project = Project::new().file(FILE, role("pebble", "") + &"{{ x }} {{ model }}\n".repeat(3000));
    assert!(project.codes(1, "").len() <= 50);
    assert!(project.codes(0, "--fix --unsafe-fixes").is_empty());
    assert!(project.read(FILE).ends_with(&"{ { x }} {{model}}\n".repeat(3000)));
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_the_mode_and_the_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new().role("stone", "").file("real.txt", role("pebble", "alow: [read]"));
    std::fs::set_permissions(project.path("real.txt"), std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink("../real.txt", project.path(FILE)).unwrap();
    project.run(0, "check --fix");
    assert!(project.path(FILE).is_symlink());
    assert_eq!(project.read("real.txt"), role("pebble", "allow: [read]"));
    assert_eq!(project.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
