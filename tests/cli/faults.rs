//! Kinds of fault that people report against other tools, each with its right result.

use serde_json::{Value as Json, json};

use crate::presets::ROWS;
use crate::support::{Project, each, role};

const FILE: &str = "roles/pebble.md";

fn with(frontmatter: &str) -> Project {
    Project::new().file(FILE, format!("---\n{frontmatter}\n---\nCount the pebbles.\n"))
}

#[track_caller]
fn only_diagnostic(project: &Project, status: i32, code: &str) -> Json {
    let diagnostics = project.run(status, "check --format json").json()["diagnostics"].clone();
    assert_eq!(each(&diagnostics, "code"), [code]);
    diagnostics[0].clone()
}

fn fixed(project: &Project) -> Json {
    assert!(project.codes(0, "--fix").is_empty());
    project.manifest("pebble", "")
}

#[test]
fn an_unquoted_colon() {
    let project = with("id: pebble\nwhen: Counts pebbles. Trigger: a full bucket");
    let error = only_diagnostic(&project, 1, "unquoted-colon");
    assert_eq!((&error["line"], &error["column"]), (&json!(3), &json!(30)));
    assert_eq!(fixed(&project)["description"], "Counts pebbles. Trigger: a full bucket");
}

#[test]
fn a_description_that_goes_on_unindented() {
    let card = "---\ndescription: Counts.\n<example>\nuser: how many?\n</example>\ntools: Read\n---\nCount.\n";
    let project = Project::new().file("agents/pebble.md", card);
    assert_eq!(project.codes(1, ""), ["unindented-text", "tools-not-applied"]);
    assert_eq!(project.codes(0, "--fix"), ["tools-not-applied"]);
    assert_eq!(project.manifest("pebble", "")["description"], "Counts.\n<example>\nuser: how many?\n</example>");
}

#[test]
fn one_broken_file_among_good_ones() {
    let project = with("id: pebble\nwhen: 'Counts").role("stone", "");
    assert_eq!(only_diagnostic(&project, 1, "invalid-yaml")["file"], FILE);
    assert_eq!(each(&project.run(1, "compile").json()["manifests"], "role"), ["stone"]);
}

#[test]
fn no_space_after_a_colon() {
    let project = with("id:pebble\nwhen:Counts\nallow:[read]");
    project.run(1, "check").prints("write `id: pebble`");
    assert_eq!(fixed(&project)["description"], "Counts");
}

#[test]
fn however_a_file_is_saved_it_gives_the_clean_manifest() {
    let clean = role("pebble", "allow: [read]") + "Two lines, é.\n";
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{clean}").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
    let saves = [
        (clean.replace('\n', "\r\n").into_bytes(), false),
        (clean.replacen('\n', "\r\n", 3).into_bytes(), false),
        (clean.trim_end().into(), false),
        (format!("\u{FEFF}{clean}").into_bytes(), true),
        (format!("\n{clean}").into_bytes(), true),
        (clean.replacen("---", "--- ", 1).into_bytes(), true),
        (clean.replace('\n', "\r").into_bytes(), true),
        (utf16(u16::to_le_bytes), true),
        (utf16(u16::to_be_bytes), true),
    ];
    let expected = Project::new().file(FILE, &clean).manifest("pebble", "");
    for (bytes, host_skips_it) in saves {
        let project = Project::new().file(FILE, bytes);
        let mut manifest = project.manifest("pebble", "");
        let diagnostics = std::mem::replace(&mut manifest["diagnostics"], json!([]));
        assert_eq!(each(&diagnostics, "code"), Vec::from_iter(host_skips_it.then_some("host-skips-file")));
        assert_eq!(manifest, expected);
        assert_eq!(fixed(&project), expected);
    }
}

#[test]
fn a_readme_is_no_role_but_other_strays_are_noticed() {
    let project = Project::new().role("stone", "").file("roles/README.md", "# Roles");
    assert!(project.codes(0, "").is_empty());
    let project = project.file("roles/notes.md", "# Notes").file("roles/pebble.md.txt", role("pebble", ""));
    assert_eq!(project.codes(0, ""), ["no-frontmatter", "host-skips-file"]);
}

#[test]
fn two_files_with_one_id() {
    let project = Project::new().role("pebble", "").file("roles/Pebble_.md", role("pebble", ""));
    project.run(1, "check").prints("`roles/Pebble_.md`, `roles/pebble.md`").prints("1 error");
}

#[test]
fn a_folded_when() {
    assert_eq!(fixed(&with("id: pebble\nwhen: >-\n  Counts\n  pebbles."))["description"], "Counts pebbles.");
}

#[test]
fn a_comment_that_cuts_a_text() {
    let project = with("id: pebble\nwhen: Empties bucket #4 and counts it.");
    assert!(
        only_diagnostic(&project, 0, "comment-cuts-text")["message"].as_str().unwrap().ends_with("`Empties bucket`")
    );
    assert_eq!(fixed(&project)["description"], "Empties bucket #4 and counts it.");
}

#[test]
fn another_tools_name_for_allow() {
    let project = Project::new().role("pebble", "allowedTools: [read]");
    assert_eq!(only_diagnostic(&project, 1, "ignored-restriction")["help"], "did you mean `allow`?");
    assert_eq!(project.codes(1, "--fix"), ["ignored-restriction"]);
    assert!(project.codes(0, "--fix --unsafe-fixes").is_empty());
    assert_eq!(project.manifest("pebble", "")["tools"], json!(["read"]));
}

#[test]
fn allowing_everything_by_name() {
    for fields in ["allow: [all]", "allow: [\"*\"]"] {
        assert!(
            only_diagnostic(&Project::new().role("pebble", fields), 1, "allow-all")["help"]
                .as_str()
                .unwrap()
                .contains("leave `allow` out")
        );
    }
}

#[test]
fn an_empty_allow_is_no_tools_everywhere() {
    let project = Project::new().role("pebble", "allow: []");
    assert_eq!(project.manifest("pebble", "")["tools"], json!([]));
    ["show pebble", "compile --format text", "roles list"]
        .into_iter()
        .for_each(|command| _ = project.run(0, command).prints("no tools"));
}

#[test]
fn a_glob_in_allow() {
    only_diagnostic(&Project::new().role("pebble", "allow: [read, mcp__beach__*]"), 0, "tool-glob");
}

#[test]
fn a_tool_in_the_wrong_case() {
    let project = Project::new().role("pebble", "allow: [read, Grep]");
    let warning = only_diagnostic(&project, 0, "unknown-tool");
    assert_eq!((&warning["help"], &warning["fix"]["safe"]), (&json!("did you mean `grep`?"), &json!(false)));
    assert_eq!(project.codes(0, "--fix"), ["unknown-tool"]);
    project.run(0, "check --fix --unsafe-fixes");
    assert_eq!(project.read(FILE), role("pebble", "allow: [read, grep]"));
}

#[test]
fn braces_in_a_code_block() {
    let error = only_diagnostic(
        &Project::new().file(FILE, role("pebble", "") + "```\né {{ total }}\n```\n"),
        1,
        "bad-template",
    );
    assert_eq!((&error["line"], &error["column"]), (&json!(7), &json!(3)));
}

#[test]
fn an_effort_that_the_route_lacks() {
    let card = "---\nprovider: deepseek-official\nmodel: deepseek-flash\nreasoning_effort: medium\n---\nCount.\n";
    let (zeta, cards) = (
        Project::new().role("pebble", "route: deepseek-flash\neffort: medium"),
        Project::new().file("agents/pebble.md", card),
    );
    for (project, code, effective) in [(zeta, "effort-clamped", json!("high")), (cards, "dropped-route", Json::Null)] {
        assert!(
            only_diagnostic(&project, 0, code)["message"].as_str().unwrap().contains("`off`, `low`, `high`, `max`")
        );
        assert_eq!(project.manifest("pebble", "")["effort"]["effective"], effective);
    }
}

#[test]
fn a_parent_for_another_host() {
    let project = Project::new().role("pebble", "").file("old/agent.cordis.yml", ROWS);
    project
        .run(1, "compile --preset old --host dsh-0.2")
        .tells("the persona row of `old` has `text`, but `dsh-0.2` reads `prefix`");
}
