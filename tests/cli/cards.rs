//! The agent-plugins dialect, and what `catalog` shows of both.

use serde_json::json;

use crate::support::{Project, each};

fn card(fields: &str) -> String {
    format!("---\ndescription: Counts <pebbles>.\n{fields}\n---\nCount.\n")
}

#[test]
fn clashing_cards_get_distinct_names() {
    let paths = [
        "plugins/a/agents/pebble.md",
        "plugins/b/agents/pebble.md",
        "plugins/b/agents/stone.agent.md",
        "more/a/agents/pebble.md",
    ];
    let project = paths.into_iter().fold(Project::new(), |project, path| project.file(path, card("")));
    assert_eq!(
        each(&project.run(0, "compile").json()["manifests"], "role"),
        ["b/pebble", "more/a/pebble", "plugins/a/pebble", "stone"]
    );
    project.run(2, "show pebble").tells("it goes by a longer name");
}

#[test]
fn a_slashed_model_is_no_route() {
    let manifest = Project::new().file("agents/pebble.md", card("model: acme/big")).manifest("pebble", "");
    assert_eq!(
        (&manifest["route"]["via"], &manifest["preset"], &manifest["mask"]),
        (&json!("inherited"), &json!(null), &json!(null))
    );
    assert_eq!(each(&manifest["diagnostics"], "code"), ["ignored-route"]);
}

#[test]
fn show_says_what_has_no_effect_and_what_the_child_gets_instead() {
    let run = Project::new().file("agents/pebble.md", card("model: sonnet\ntools: Read")).run(0, "show pebble");
    run.prints("`model: sonnet` has no effect: the child runs on its caller's route");
    run.prints("`tools` has no effect: the child gets all of its parent's tools").prints("bash");
}

#[test]
fn a_long_description_is_noted() {
    let codes = |length| {
        Project::new().file("agents/pebble.md", format!("---\ndescription: {}\n---\n", "x".repeat(length))).codes(0, "")
    };
    assert!(codes(500).is_empty());
    assert_eq!(codes(501), ["description-cut"]);
}

#[test]
fn the_catalog_digest_follows_the_route_but_not_the_body() {
    let shown = |text: String| {
        Project::new().file("agents/pebble.md", text).run(0, "catalog --format json").json()["hosts"][0].clone()
    };
    let plain = shown(card(""));
    assert_eq!(each(&plain["tools"], "name"), ["subagent_role", "spawn_teammate_role"]);
    assert_eq!(plain["catalog"]["entries"], json!([{"name": "pebble", "description": "Counts &lt;pebbles&gt;."}]));
    assert_eq!(plain["catalog"]["bytes"], plain["catalog"]["text"].as_str().unwrap().len());
    assert_eq!(plain["catalog"]["digest"], shown(card("") + "More.")["catalog"]["digest"]);
    assert_ne!(plain["catalog"]["digest"], shown(card("reasoning_effort: low"))["catalog"]["digest"]);
}

#[test]
fn zeta_shows_its_tool_and_the_commands_that_do_not_collide() {
    let project = Project::new().role("plan", "");
    let shown = project.run(0, "catalog --format json").json()["hosts"][0].clone();
    assert_eq!(shown["tools"][0]["parameters"]["properties"]["role"]["enum"].as_array().unwrap().len(), 9);
    assert_eq!(each(&shown["skippedCommands"], "role"), ["plan"]);
    assert_eq!(shown["commands"][0]["call"]["background"], false);
    project.file("rolec.toml", "command-prefix = 'r-'").run(0, "catalog").prints("/r-plan TASK");
}
