//! Roles against the embedded `standard`, and what must never fail open.

use serde_json::json;

use crate::support::{Project, each, role};

#[test]
fn the_shipped_roles_compile_with_no_configuration() {
    let output = Project::new().run(0, "compile --shipped").json();
    let roles = [
        "code-mapper-lite",
        "deep-coordinator",
        "explorer",
        "hypothesis-debate",
        "log-distiller",
        "reviewer",
        "triage",
        "worker",
    ];
    assert_eq!(each(&output["manifests"], "role"), roles);
    Project::new().run(0, "check --shipped --strict");
}

#[test]
fn the_reviewer_keeps_only_what_it_reads_with() {
    let reviewer = Project::new().manifest("reviewer", "--shipped");
    assert_eq!(reviewer["tools"], json!(["glob", "grep", "read", "skill", "web_fetch", "web_search"]));
    let kept = reviewer["rows"]["kept"].as_array().unwrap().iter().filter(|row| row["reason"] == "allowed-tool");
    assert_eq!(each(&kept.cloned().collect(), "id"), ["tool-fs", "tool-fs-search", "tool-skill", "tool-web"]);
    assert!(each(&reviewer["rows"]["dropped"], "id").contains(&"planning".to_owned()));
    assert_eq!(reviewer["open"], false);
}

#[test]
fn the_worker_cannot_delegate() {
    let worker = Project::new().manifest("worker", "--shipped");
    assert_eq!(each(&worker["rows"]["dropped"], "id"), ["tool-subagent", "tool-subagent-fork", "tool-workflow"]);
    assert_eq!(worker["mask"], json!({"deny": ["delegate", "ralph", "subagent", "subagent_fork", "workflow"]}));
    assert_eq!(worker["open"], true);
}

#[test]
fn nothing_fails_open() {
    let aliased = "allowed-routes = ['deepseek-official/deepseek-flash']\n[routes]\ndeep = {provider = 'deepseek-official', model = 'deepseek-v4-pro'}";
    let faults = [
        (role("reviewer", "alow: [read]"), "", "ignored-restriction"),
        (role("reviewer", "tools: [read]"), "", "ignored-restriction"),
        (role("reviewer", "allow: [read"), "", "invalid-yaml"),
        (format!("\u{FEFF}{}", role("reviewer", "allow: [read]")), "", "skipped-override"),
        (role("reviewer", "route: deep"), aliased, "route-not-allowed"),
        (role("reviewer", "") + "{{ x }}", "", "bad-template"),
    ];
    for (text, config, code) in faults {
        let project = Project::new().file("roles/reviewer.md", text).file("rolec.toml", config);
        let output = project.run(1, "compile --shipped").json();
        let roles = each(&output["manifests"], "role");
        assert!(roles.len() == 7 && !roles.contains(&"reviewer".to_owned()), "{code}: {roles:?}");
        assert!(each(&output["diagnostics"], "code").contains(&code.to_owned()), "{code}");
    }
}

#[test]
fn all_faults_of_a_file_come_at_once() {
    let project = Project::new()
        .file("roles/pebble.md", role("pebble", "alow: [read]\nroute: nowhere\ndelegation: yes") + "{{ x }}");
    assert_eq!(project.codes(1, ""), ["ignored-restriction", "unknown-route", "wrong-type", "bad-template"]);
}

#[test]
fn a_diagnostic_has_its_place_the_consequence_and_the_cure() {
    let run = Project::new().role("pebble", "alow: [read]").run(1, "check");
    run.prints("error[ignored-restriction]").prints("--> roles/pebble.md:4:1").prints("4 | alow: [read]\n  | ^^^^\n");
    run.prints("= note: the host ignores it").prints("= help: did you mean `allow`?").prints("as zeta");
}

#[test]
fn the_digest_follows_what_the_child_gets() {
    let digest = |fields| Project::new().role("pebble", fields).manifest("pebble", "")["digest"].clone();
    let plain = digest("allow: [read, grep]\nroute: deepseek-flash\neffort: high");
    assert_eq!(plain, digest("model: deepseek-official/deepseek-flash\neffort: medium\nallow:\n  - grep\n  - read"));
    assert_ne!(plain, digest("allow: [read]\nroute: deepseek-flash\neffort: high"));
    assert_ne!(plain, digest("allow: [read, grep]\nroute: deepseek-flash\neffort: max"));
    assert_ne!(plain, digest("allow: [read, grep]\nroute: deepseek-v4-pro\neffort: high"));
}

#[test]
fn output_is_the_same_in_any_checkout_and_on_any_thread_count() {
    let compile = |threads| {
        let fields = ["allow: [read]", "", "delegation: true", "alow: [read]"];
        let project =
            (0..300).fold(Project::new(), |project, number| project.role(&format!("r{number}"), fields[number % 4]));
        project.command("compile").env("RAYON_NUM_THREADS", threads).output().unwrap()
    };
    let (one, many) = (compile("1"), compile("5"));
    assert!(one.stdout.len() > 100_000 && one == many);
}

#[test]
fn what_cannot_be_known_is_null() {
    let project = Project::new().role("pebble", "");
    assert_eq!(project.manifest("pebble", "")["route"], json!({"provider": null, "model": null, "via": "inherited"}));
    project.write("rolec.toml", "[caller]\nroute = 'acme/big'\neffort = 'low'");
    let manifest = project.manifest("pebble", "");
    assert_eq!((&manifest["route"]["model"], &manifest["effort"]["effective"]), (&json!("big"), &json!("low")));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    for (fields, status) in [("", 0), ("alow: [read]", 1)] {
        let project = (0..40)
            .fold(Project::new().role("first", fields), |project, number| project.role(&format!("r{number}"), ""));
        let mut child = project.command("compile").spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(!String::from_utf8_lossy(&output.stderr).contains("pipe"));
    }
}
