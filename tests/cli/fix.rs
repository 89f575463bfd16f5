//! `check --fix` and `--diff`.

use crate::support::{Project, role};

const FILE: &str = "roles/pebble.md";

#[test]
fn fixes_converge_and_leave_every_other_byte() {
    let file = |lines: &str| format!("---\r\n# keep me\r\n{lines}\r\n---\r\nCount.\nMixed ends.  \r\n");
    let project =
        Project::new().file(FILE, file("when: Use: counts\r\ntools:   read, grep   # and me\r\ndelegation: no"));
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
    ] {
        let project = Project::new().role("pebble", fields);
        project.run(1, "check --fix");
        assert_eq!(project.read(FILE), role("pebble", fields));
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
