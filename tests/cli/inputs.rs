//! Which files are read, in which dialect and under which settings.

use crate::support::{Project, each, role};

const CARD: &str = "---\nname: flint\ndescription: Sparks.\n---\nSpark.\n";

fn compiled(project: &Project, arguments: &str, field: &str) -> Vec<String> {
    each(&project.run(0, &format!("compile {arguments}")).json()["manifests"], field)
}

#[test]
fn a_project_has_the_role_folders_that_git_does_not_ignore() {
    let project =
        Project::new().role("pebble", "").file(".claude/agents/flint.md", CARD).file(".gitignore", "build/\n");
    let project = project
        .file("build/agents/copy.md", CARD)
        .file("node_modules/x/agents/dep.md", CARD)
        .file("ansible/roles/web/notes.md", "Notes.");
    assert_eq!(compiled(&project, "", "source"), [".claude/agents/flint.md", "roles/pebble.md"]);
    assert_eq!(compiled(&project, ".", "dialect"), ["agent-plugins", "zeta"]);
    project.write("rolec.toml", "scan-project-layouts = false");
    assert_eq!(compiled(&project, "", "role"), ["pebble"]);
}

#[test]
fn no_roles_names_likely_folders_and_home() {
    Project::new().file("prompts/pebble.md", role("pebble", "")).run(2, "check").tells("`prompts`").tells("--home");
    Project::new().file("roles/README.md", "Roles.").run(2, "check roles").tells("found no roles");
    Project::new().run(2, "check missing").tells("`missing`");
}

#[test]
fn a_role_folder_can_be_a_project_itself() {
    assert_eq!(compiled(&Project::new().file("pebble.md", role("pebble", "")), "", "source"), ["pebble.md"]);
}

#[test]
fn a_file_is_judged_among_its_siblings_and_reported_alone() {
    let project = Project::new().role("pebble", "").role("broken", "alow: [read]").file("roles/README.md", "Roles.");
    assert_eq!(compiled(&project, "roles/pebble.md", "role"), ["pebble"]);
    assert!(project.codes(0, "roles/README.md").is_empty());
    project.write("roles/twin.md", role("pebble", ""));
    assert_eq!(project.codes(1, "roles/pebble.md"), ["duplicate-id"]);
}

/// `lead` can start `writer`, which is in another root and is excepted from the policy.
fn two_roots_under_a_policy() -> Project {
    Project::new()
        .file("rolec.toml", "[policy]\ndeny-tools = ['mcp__db__*']\nexcept = ['writer']")
        .role("lead", "allow: [read, delegate]")
        .file("team/roles/writer.md", role("writer", "allow: [mcp__db__drop]"))
}

#[test]
fn under_a_policy_a_file_is_judged_among_all_discovered_roots() {
    let project = two_roots_under_a_policy();
    for arguments in ["", "roles/lead.md", "roles/lead.md --config rolec.toml"] {
        project.run(1, &format!("check {arguments}")).prints("policy-violation").prints("mcp__db__drop");
    }
    for (folder, file) in [("team", "../roles/lead.md"), ("roles", "lead.md")] {
        let output = project.command(&format!("check {file}")).current_dir(project.path(folder)).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("mcp__db__drop"), "from {folder}");
    }
    let project =
        project.file("vendor/.git/HEAD", "").file("vendor/roles/guest.md", role("guest", "allow: [delegate]"));
    for flags in ["", "--config rolec.toml"] {
        project.run(1, &format!("check vendor/roles/guest.md {flags}")).prints("mcp__db__drop");
    }
    let project = project.role("pebble", "allow: [read]");
    assert_eq!(compiled(&project, "roles/pebble.md", "role"), ["pebble"]);
    project.write("team/roles/pebble.md", role("pebble", "allow: [read]"));
    for file in ["roles/pebble.md", "team/roles/pebble.md"] {
        assert_eq!(project.codes(1, file), ["duplicate-id"], "for {file}");
    }
}

#[test]
fn a_named_file_is_judged_among_all_roots_whatever_is_named_before_it() {
    two_roots_under_a_policy().run(1, "check roles roles/lead.md").prints("mcp__db__drop");
}

#[test]
fn a_named_file_is_not_judged_among_ignored_roots_or_those_of_another_config() {
    let twin = role("pebble", "allow: [read]");
    let project = two_roots_under_a_policy().file("roles/pebble.md", &twin).file(".gitignore", "build/\n");
    let project =
        project.file("build/roles/pebble.md", &twin).file("other/rolec.toml", "").file("other/roles/pebble.md", &twin);
    for file in ["roles/pebble.md", "build/roles/pebble.md"] {
        assert!(project.codes(0, file).is_empty(), "for {file}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_is_named_through_a_link_is_judged_once_among_all_roots() {
    let project = two_roots_under_a_policy().file("kit/notes.txt", "");
    std::os::unix::fs::symlink("../roles", project.path("kit/roles")).unwrap();
    project.run(1, "check kit/roles/lead.md").prints("mcp__db__drop").never_says("duplicate-id");
}

#[test]
fn a_named_file_takes_the_dialect_of_its_root() {
    let project =
        Project::new().file("kit/agents/team/flint.md", CARD).file(".dsh/agents/pebble.md", role("pebble", ""));
    assert_eq!(compiled(&project, "kit/agents/team/flint.md .dsh/agents/pebble.md", "role"), ["pebble", "team/flint"]);
    assert_eq!(project.file("kit/agents/.draft.md", CARD).codes(0, "kit/agents/.draft.md"), ["host-skips-file"]);
}

#[test]
fn files_of_the_other_dialect_give_one_error() {
    let project =
        Project::new().file("agents/a.md", role("a", "allow: [read]")).file("agents/b.md", role("b", "allow: [read]"));
    assert_eq!(project.codes(1, ""), ["wrong-dialect"]);
    assert_eq!(project.run(1, "compile").tells("--dialect zeta").json()["manifests"], serde_json::json!([]));
    assert_eq!(compiled(&project, "--dialect zeta", "role"), ["a", "b"]);
    assert_eq!(Project::new().file("roles/flint.md", CARD).codes(1, ""), ["wrong-dialect"]);
}

#[test]
fn a_later_root_wins_however_it_is_asked_for() {
    let project = Project::new().file("rolec.toml", "roots = ['base', 'team']");
    let project =
        project.file("base/pebble.md", role("pebble", "")).file("team/pebble.md", role("pebble", "allow: []"));
    assert_eq!(compiled(&project, "", "source"), ["team/pebble.md"]);
    assert_eq!(compiled(&project, "team/pebble.md base/pebble.md", "source"), ["team/pebble.md"]);
    assert_eq!(project.codes(0, "base"), ["shadowed-role"]);
    project.remove("rolec.toml");
    assert_eq!(compiled(&project, "team base", "source"), ["base/pebble.md"]);
}

#[test]
fn paths_are_relative_to_the_config_from_any_folder() {
    let project = Project::new().file("rolec.toml", "").role("pebble", "effort: high").file("src/main.c", "");
    let from_below = |arguments| {
        String::from_utf8(project.command(arguments).current_dir(project.path("src")).output().unwrap().stdout).unwrap()
    };
    assert_eq!(from_below("compile ../roles"), project.run(0, "compile").stdout);
    assert_eq!(from_below("compile"), project.run(0, "compile").stdout);
    assert!(from_below("check --format github").contains("file=../roles/pebble.md"));
}

#[test]
fn paths_must_agree_on_their_config() {
    let project =
        Project::new().role("pebble", "").file("other/rolec.toml", "").file("other/roles/stone.md", role("stone", ""));
    project.run(2, "check roles other/roles").tells("not under the same rolec.toml");
    project.run(2, "check").tells("not under the same rolec.toml");
    project.run(0, "check roles other/roles --config other/rolec.toml");
}

#[test]
fn a_faulty_config_is_refused_by_name() {
    let faults = [
        ("max-dept = 2", "did you mean `max-depth`?"),
        ("allowed-routes = []", "`allowed-routes` is empty"),
        ("[policy]\ndeny-tools = ['bsah']", "did you mean `bash`?"),
        ("[lint]\nunknown-kye = 'off'", "did you mean `unknown-key`?"),
        ("[lint]\nignored-restriction = 'off'", "cannot be lowered"),
        ("roots = ['rolse']", "`rolse` is not a folder"),
        ("max-depth = ", "rolec.toml:1"),
    ];
    for (config, reason) in faults {
        Project::new().file("rolec.toml", config).role("pebble", "").run(2, "check").tells(reason);
    }
}

#[test]
fn home_is_read_only_when_asked_for() {
    let project = Project::new().role("pebble", "").file("../home/.dsh/agents/stone.md", role("stone", ""));
    let project = project.file("../home/.agents/agents/x.md", CARD.replace("flint", "Hard Flint"));
    assert_eq!(compiled(&project, "", "role"), ["pebble"]);
    assert_eq!(compiled(&project, "--home", "role"), ["hard-flint", "stone"]);
    let project = project.file("elsewhere/agents/slate.md", role("slate", ""));
    let output =
        project.command("compile --home --dialect zeta").env("DSH_HOME", project.path("elsewhere")).output().unwrap();
    assert_eq!(
        each(&serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["manifests"], "role"),
        ["slate"]
    );
}

#[test]
fn an_unpacked_archive_is_a_project_too() {
    let project = Project::new().file("export/roles/pebble.md", role("pebble", "alow: [read]"));
    assert_eq!(project.codes(1, "export"), ["ignored-restriction"]);
    assert_eq!(project.codes(1, "export --dialect zeta"), ["ignored-restriction"]);
    project.write("other/team/pebble.md", role("pebble", ""));
    project.run(2, "check other").tells("perhaps `other/team`");
    project.file("notes/settings.yaml", "a: b").run(2, "check notes").tells("found no roles");
}

#[test]
fn a_role_repository_is_read_though_it_holds_cards_too() {
    let project =
        Project::new().file("pebble.md", role("pebble", "alow: [read]")).file(".claude/agents/stone.md", "Count.");
    assert_eq!(project.codes(1, ""), ["ignored-restriction"]);
}

#[test]
fn a_nested_repository_is_under_the_settings_around_it_and_a_worktree_is_not() {
    let project = |git: &str, link: &str| {
        Project::new()
            .file("rolec.toml", "[policy]\nrequire-allow = true")
            .file(git, format!("gitdir: ../.git/{link}\n"))
            .file("vendor/roles/pebble.md", role("pebble", ""))
    };
    for path in ["", "vendor", "vendor/roles", "vendor/roles/pebble.md"] {
        for git in ["vendor/.git", "vendor/.git/HEAD"] {
            assert_eq!(project(git, "modules/vendor").codes(1, path), ["policy-violation"], "for {path}");
        }
    }
    assert!(project("vendor/.git", "worktrees/vendor").codes(0, "vendor").is_empty());
}

#[test]
fn a_run_in_a_nested_repository_reads_that_one() {
    let project = Project::new().file("rolec.toml", "roots = ['roles']").role("pebble", "");
    let project = project.file("vendor/.git/HEAD", "").file("vendor/roles/stone.md", role("stone", "alow: [read]"));
    assert_eq!(project.command("check").current_dir(project.path("vendor")).output().unwrap().status.code(), Some(1));
}

#[cfg(unix)]
#[test]
fn a_linked_config_speaks_for_the_folder_of_the_link() {
    let project = Project::new().file("shared/settings.toml", "roots = ['roles']").role("pebble", "alow: [read]");
    std::os::unix::fs::symlink("shared/settings.toml", project.path("rolec.toml")).unwrap();
    project.run(1, "check --shipped").prints("--> roles/pebble.md");
}

#[cfg(unix)]
#[test]
fn a_root_may_be_called_what_the_shipped_roles_are_shown_as() {
    let project = Project::new()
        .file("rolec.toml", "roots = ['<shipped>', 'roles']")
        .file("<shipped>/pebble.md", role("pebble", ""))
        .role("stone", "");
    project.run(0, "roles set reviewer effort low").prints("in roles/reviewer.md");
    project.run(0, "roles set pebble allow read").prints("in ./<shipped>/pebble.md");
    assert!(project.has("roles/reviewer.md") && project.snapshot("<shipped>").keys().eq(["pebble.md"]));
    assert_eq!(project.manifest("pebble", "")["source"], "./<shipped>/pebble.md");
}
