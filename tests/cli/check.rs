//! `check`: its rules, its reports, and the user's say over them.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Project, role};

#[test]
fn only_strict_fails_on_a_warning() {
    let project = Project::new().role("pebble", "colour: red");
    project.run(0, "check").prints("1 warning");
    project.run(1, "check --strict");
    Project::new().role("pebble", "route: deepseek-flash\neffort: medium").run(0, "check --strict").prints("1 note");
}

#[test]
fn severities_can_be_set() {
    let project = Project::new().role("pebble", "colour: red").file("rolec.toml", "[lint]\nunknown-key = 'off'");
    assert!(project.codes(0, "").is_empty());
    project.write("rolec.toml", "[lint]\nunknown-key = 'error'");
    assert_eq!(project.run(1, "compile").json()["manifests"], json!([]));
}

#[test]
fn a_comment_ignores_a_warning_but_no_error() {
    let codes = |status, fields| Project::new().role("pebble", fields).codes(status, "");
    assert!(codes(0, "colour: red # rolec: ignore[unknown-key]").is_empty());
    assert_eq!(codes(0, "# rolec: ignore[unknown-key]"), ["unused-ignore"]);
    assert_eq!(
        codes(1, "# rolec: ignore[ignored-restriction]\nalow: [read]"),
        ["unused-ignore", "ignored-restriction"]
    );
}

#[test]
fn a_flood_of_warnings_cannot_bury_an_error() {
    let project = (0..200).fold(Project::new().role("a", "alow: [read]"), |project, number| {
        project.role(&format!("r{number}"), "colour: red")
    });
    let run = project.run(1, "check");
    run.prints("… and 197 more of `unknown-key`").prints("1 error, 200 warnings");
    assert!(run.stdout.rfind("warning[") < run.stdout.find("error["));
    assert_eq!(project.run(1, "check --verbose").stdout.matches("warning[").count(), 200);
}

#[test]
fn a_claim_to_be_read_only_counts_only_when_it_is_about_the_role() {
    let codes = |when: &str| {
        Project::new()
            .file("roles/pebble.md", role("pebble", "allow: [edit]").replace("Counts pebbles.", when))
            .codes(0, "")
    };
    assert_eq!(codes("Read-only review of pebbles."), ["not-read-only"]);
    assert_eq!(codes("Counts. Remain strictly read-only throughout."), ["not-read-only"]);
    assert!(codes("Sets up read-only replicas.").is_empty());
    assert!(codes("Edits code, while plans remain read-only throughout.").is_empty());
}

#[test]
fn hidden_characters_are_found_but_emoji_are_not() {
    let codes = |body: &str| Project::new().file("roles/pebble.md", role("pebble", "") + body).codes(0, "");
    ["a\u{202E}b", "a\u{200B}b", "a\u{E0041}b"]
        .into_iter()
        .for_each(|body| assert_eq!(codes(body), ["hidden-character"]));
    assert!(codes("👩\u{200D}💻 — ❤\u{FE0F}").is_empty());
}

#[test]
fn github_gets_one_annotation_to_a_line() {
    let run = Project::new().role("pebble", "\"100%\\n::error::x\": 1").run(0, "check --format github");
    let annotation = "::warning file=roles/pebble.md,line=4,col=1,endLine=4,endColumn=19,title=unknown-key::unknown key `100%25\\n::error::x`%0Ahelp: ";
    assert!(run.stdout.starts_with(annotation) && run.stdout.lines().count() == 2, "{}", run.stdout);
}

#[test]
fn sarif_has_the_rule_and_the_region() {
    let log = Project::new().file("roles/a b.md", role("pebble", "alow: [read]")).run(1, "check --format sarif").json();
    assert_eq!(log["version"], "2.1.0");
    let (rule, result) = (&log["runs"][0]["tool"]["driver"]["rules"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        (&rule["id"], &result["ruleId"], &result["level"]),
        (&json!("ignored-restriction"), &json!("ignored-restriction"), &json!("error"))
    );
    let region = json!({"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 5});
    assert_eq!(
        result["locations"],
        json!([{"physicalLocation": {"artifactLocation": {"uri": "roles/a%20b.md"}, "region": region}}])
    );
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::new().role("pebble", "colour: red");
    let has_colour = |variables: &[&str]| {
        project.command("check").envs(variables.iter().map(|name| (name, "1"))).output().unwrap().stdout.contains(&0x1B)
    };
    assert_eq!(
        [has_colour(&[]), has_colour(&["CLICOLOR_FORCE"]), has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn watch_survives_saving_by_rename() {
    let project = Project::new().role("pebble", "").file("kit/README.md", "");
    let mut child = project.command("check --watch").spawn().unwrap();
    let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    // The limit only keeps a failure from hanging.
    let sees = |text| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok())
            .any(|line| line.contains(text))
    };
    let save = |name, text: &str| {
        project.write("roles/.swap", text);
        std::fs::rename(project.path("roles/.swap"), project.path(name)).unwrap();
        true
    };
    let has_seen_all = sees("no findings")
        && save("roles/pebble.md", &role("pebble", "alow: [read]"))
        && sees("1 error")
        && save("roles/pebble.md", &role("pebble", "colour: red"))
        && sees("1 warning")
        && save("rolec.toml", "[lint]\nunknown-key = 'note'")
        && sees("1 note")
        && std::fs::create_dir(project.path("kit/agents")).is_ok()
        && save("kit/agents/stone.md", "---\ntools: Read\n---\nCount.")
        && sees("2 files");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(has_seen_all);
}
