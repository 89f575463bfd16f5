//! `compile --out`.

use crate::presets::PATCH;
use crate::support::{Project, role};

const LEDGER: &str = "out/.rolec-ledger.json";

fn compiled() -> Project {
    let project = Project::new().role("pebble", "allow: [read]").role("stone", "");
    project.run(0, "compile --out out").tells("2 written");
    project
}

fn names(project: &Project) -> Vec<String> {
    project.snapshot("out").into_keys().filter(|name| !name.starts_with(".rolec-l")).collect()
}

#[test]
fn unchanged_files_are_left_untouched() {
    let project = compiled();
    let modified = |name| project.path(name).metadata().unwrap().modified().unwrap();
    let before = modified("out/stone.json");
    project.write("roles/pebble.md", role("pebble", "allow: [grep]"));
    project.run(1, "compile --out out --check").prints("pebble.json").never_says("stone.json");
    assert!(!project.read("out/pebble.json").contains("\"grep\""));
    project.run(0, "compile --out out").tells("1 written, 1 unchanged");
    assert_eq!(modified("out/stone.json"), before);
    project.run(0, "compile --out out --check");
}

#[test]
fn any_error_means_that_nothing_is_written() {
    let project = compiled().role("pebble", "allow: [grep]").role("broken", "alow: [read]");
    let before = project.snapshot("out");
    project.run(1, "compile --out out").tells("Nothing was written");
    assert_eq!(project.snapshot("out"), before);
}

#[test]
fn only_what_is_in_scope_is_pruned() {
    let project =
        compiled().file("patch.yml", PATCH).file("out/notes.json", "mine").file("other/flint.md", role("flint", ""));
    project.remove("roles/stone.md");
    project.run(0, "compile roles/pebble.md --out out");
    project.run(0, "compile other --out out");
    project.run(0, "compile roles --out out --preset patch.yml");
    assert_eq!(names(&project), ["flint.json", "notes.json", "pebble.json", "pebble@standard.json", "stone.json"]);
    project.run(1, "compile roles --out out --check").prints("left over").prints("stone.json");
    project.run(0, "compile roles --out out").tells("1 removed");
    assert_eq!(names(&project), ["flint.json", "notes.json", "pebble.json", "pebble@standard.json"]);
}

#[test]
fn a_stub_prunes_the_shipped_role_that_it_disables() {
    let project = compiled();
    project.run(0, "compile --shipped --out out");
    project.write("roles/worker.md", "---\nid: worker\ndisabled: true\n---\n");
    project.run(0, "compile --out out");
    assert!(!project.has("out/worker.json") && project.has("out/reviewer.json"));
}

#[test]
fn an_edited_or_foreign_file_is_never_replaced_or_pruned() {
    let project = compiled().file("out/stone.json", "edited");
    project.run(2, "compile --out out").tells("stone.json");
    project.remove("roles/stone.md");
    project.run(0, "compile --out out").tells("was edited, so it stays");
    let project = project.role("flint", "").file("out/flint.json", "mine").role("pebble", "");
    let before = project.snapshot("out");
    project.run(2, "compile --out out").tells("flint.json");
    assert_eq!(project.snapshot("out"), before);
}

#[test]
fn names_are_encoded_and_must_differ_in_more_than_case() {
    let project = Project::new().file("agents/team/a b.md", "Hello.");
    project.run(0, "compile --out out");
    assert_eq!(names(&project), ["team%2Fa%20b.json"]);
    let project = Project::new().file("one/agents/Pebble.md", "Hello.").file("two/agents/pebble.md", "Hello.");
    project.run(2, "compile --out out").tells("case does not count");
}

#[test]
fn a_ledger_that_cannot_be_trusted_stops_the_run() {
    let project = compiled();
    let ledger = project.read(LEDGER);
    let faults = [
        (ledger.replace("stone.json", "../roles/stone.md"), "outside"),
        (ledger.replacen(": 1", ": 2", 1), "version 2"),
        ("{".to_owned(), "damaged"),
    ];
    for (text, reason) in faults {
        project.write(LEDGER, text);
        project.run(2, "compile --out out").tells(reason);
    }
}

#[test]
fn a_killed_run_leaves_whole_files_and_the_next_recovers() {
    let project = Project::new();
    let rewrite = |round: usize| {
        (0..120).for_each(|number| {
            project.write(&format!("roles/r{number}.md"), role(&format!("r{number}"), "") + &round.to_string())
        })
    };
    rewrite(0);
    project.run(0, "compile --out out");
    // The ledger changes just before the first file does, and the stage appears long before that.
    for (round, waits_for_ledger) in [(1, false), (2, true), (3, true)] {
        rewrite(round);
        let (ledger, mut child) = (project.read(LEDGER), project.command("compile --out out").spawn().unwrap());
        let is_staging =
            || std::fs::read_dir(project.path("out")).unwrap().flatten().any(|entry| entry.path().is_dir());
        while child.try_wait().unwrap().is_none()
            && (if waits_for_ledger { project.read(LEDGER) == ledger } else { !is_staging() })
        {}
        child.kill().unwrap();
        child.wait().unwrap();
        for (name, bytes) in project.snapshot("out").iter().filter(|(name, _)| !name.starts_with(".rolec-tmp")) {
            assert!(serde_json::from_slice::<serde_json::Value>(bytes).is_ok(), "{name}");
        }
    }
    rewrite(4);
    project.run(0, "compile --out out");
    project.run(0, "compile --out fresh");
    assert!(project.snapshot("out") == project.snapshot("fresh"));
}

#[test]
fn two_writers_take_turns() {
    let project = (0..80).fold(Project::new(), |project, number| project.role(&format!("r{number}"), ""));
    let writers = ["linux", "win32", "darwin"]
        .map(|platform| project.command(&format!("compile --out out --platform {platform}")).spawn().unwrap());
    writers.into_iter().for_each(|writer| assert!(writer.wait_with_output().unwrap().status.success()));
    let platform = serde_json::from_str::<serde_json::Value>(&project.read("out/r0.json")).unwrap()["platform"].clone();
    project.run(0, &format!("compile --out out --check --platform {platform}"));
}

#[test]
fn a_role_is_pruned_however_its_folder_is_spelled_or_renamed() {
    for folder in ["roles", "team"] {
        let project = Project::new().role("pebble", "").role("stone", "");
        project.command("compile --out out").arg(project.path("roles")).output().unwrap();
        project.remove("roles/stone.md");
        std::fs::rename(project.path("roles"), project.path(folder)).unwrap();
        project.run(0, &format!("compile {folder} --out out")).tells("1 removed");
    }
}

#[test]
fn a_folder_without_its_ledger_is_out_of_date() {
    let project = compiled();
    project.remove("out/.rolec-ledger.json");
    project.run(1, "compile --out out --check").prints(".rolec-ledger.json");
}

#[test]
fn a_root_that_this_run_did_not_read_is_not_pruned() {
    let project = Project::new()
        .role("pebble", "")
        .file("extra/stone.md", role("stone", ""))
        .file("other/roles/flint.md", role("flint", ""));
    project.run(0, "compile extra --out out");
    project.run(0, "compile --out out").tells("0 removed");
    project.command("compile roles --out ../out").current_dir(project.path("other")).output().unwrap();
    assert!(project.has("out/stone.json"));
}
