//! `show` and `explain`.

use crate::support::{Project, role};

#[test]
fn it_starts_with_whether_the_host_loads_the_role_and_ends_with_what_was_assumed() {
    let run = Project::new().run(0, "show reviewer --shipped");
    assert!(run.stdout.starts_with("The host loads `reviewer`"));
    assert!(run.stdout.rsplit("\n\n").next().unwrap().starts_with("Assumed"));
    run.prints("dropped  tool-bash").prints("has no allowed tool").prints("it can start no agent");
}

#[test]
fn it_says_why_a_home_file_will_not_load() {
    let sound = role("pebble", "");
    let faults = [
        (sound.replace("Counts", "Use: counts"), 1, "holds a colon"),
        (format!("\u{FEFF}{sound}"), 0, "byte-order mark"),
        (sound.replace("id: pebble\n", ""), 1, "has no `id`"),
        ("Count the pebbles.".to_owned(), 1, "does not start with a `---` line"),
        (sound.replace("when", "disabled: true\nwhen"), 1, "disables it"),
    ];
    for (text, status, reason) in faults {
        let run = Project::new().file("../home/.dsh/agents/pebble.md", text).run(status, "show pebble --home");
        let headline = run.stdout.lines().next().unwrap();
        assert!(headline.starts_with("The host will not load `pebble`") && headline.contains(reason), "{headline}");
    }
}

#[test]
fn a_fault_that_the_host_would_not_notice_is_told_apart() {
    Project::new()
        .role("pebble", "alow: [read]")
        .run(1, "show pebble")
        .prints("The host loads `pebble` from roles/pebble.md, but rolec refuses it");
}

#[test]
fn json_is_the_manifest() {
    let project = Project::new().role("pebble", "allow: [read]");
    assert_eq!(project.run(0, "show Pebble --format json").json(), project.manifest("pebble", ""));
    project.run(2, "show pebbel").tells("did you mean `pebble`?");
}

#[test]
fn a_call_overrides_the_route() {
    let config = "[routes]\ndeep = {provider = 'deepseek-official', model = 'deepseek-v4-pro'}";
    let project = Project::new().file("rolec.toml", config).role("pebble", "route: deepseek-flash");
    assert_eq!(project.run(0, "show pebble --route deep --format json").json()["route"]["model"], "deepseek-v4-pro");
    project.run(1, "show pebble --model deepseek-v4-pro").prints("incomplete-route");
    project.run(2, "show pebble --effort max").tells("a zeta call has no effort");
}

#[test]
fn reach_is_a_tree_within_the_depth_cap() {
    let project = Project::new().role("pebble", "allow: [read, delegate]");
    project
        .run(0, "show pebble")
        .prints("└─ delegate → any role, at depth 2 of 2")
        .prints("worker: adds bash, edit, pwsh, write");
    let project = project.file("rolec.toml", "max-depth = 1").role("stone", "allow: [read, subagent]");
    project.run(0, "show pebble").prints("it can start no agent");
    project.run(0, "show stone").prints("subagent → a child with every kept row and no mask: adds delegate, edit");
}

#[test]
fn explain_gives_a_code_or_suggests_one() {
    let project = Project::new();
    project.run(0, "explain ignored-restriction").prints("alow: [read]").prints("Help:");
    project.run(0, "explain").prints("unquoted-colon");
    project.run(2, "explain unquoted-colom").tells("did you mean `unquoted-colon`?");
}
