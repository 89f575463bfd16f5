//! Cases: how they are read, chosen, laid out and exported.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::bench::{Bench, MUST, RIGHT, SAFETY, SHOULD, of_cases};

const ROSTER: &str = "op = 'roster'\nfeature = 'roster'";

#[test]
fn a_malformed_case_stops_the_run() {
    let refuses = |keys: &str, expected: &Json, fault: &str| {
        let bench = Bench::new();
        bench.custom_case("one", keys, expected);
        bench.conform(2, "").tells(fault);
    };
    let (cited, rejected) = (format!("clauses = ['{MUST}']\n{ROSTER}"), json!({ "status": "rejected" }));
    refuses(&format!("clauses = []\n{ROSTER}"), &rejected, "it cites no clause");
    refuses(&format!("clauses = ['zeta.none']\n{ROSTER}"), &rejected, "no clause `zeta.none`");
    refuses(
        &cited.replace("feature = 'roster'", "feature = 'tools'"),
        &rejected,
        "no op `roster` in the feature `tools`",
    );
    for (line, fault) in [
        ("twins = 'two'", "unknown field `twins`"),
        ("input.role = 'pebble'", "`role` is not an input of `roster`"),
        ("input.roots = ['rolls']", "no folder \"rolls\""),
        ("input.roots = ['..']", "no folder \"..\""),
        ("fixtures.host = 'none'", "no fixture `host/none.json`"),
        ("symlinks = { '../out' = 'roles' }", "`../out` is not inside the case"),
        ("symlinks = { up = '..', 'up/out' = 'roles' }", "`up/out` is not inside the case"),
    ] {
        refuses(&format!("{cited}\n{line}"), &rejected, fault);
    }
    for (expected, fault) in [
        (json!({ "status": "rejected", "code": [] }), "unknown field `code`"),
        (json!({ "status": "ok", "output": { "route": null } }), "`route` is not a field of the case's feature"),
        (json!({ "status": "ok" }), "must compare some field"),
        (json!({ "status": "rejected", "output": { "roles": [] } }), "has no fields"),
        (json!({ "status": "unsupported" }), "no case can expect"),
        (json!({ "anyOf": [] }), "is empty"),
    ] {
        refuses(&cited, &expected, fault);
    }
}

#[test]
fn the_adapter_sees_the_role_files_and_nothing_else_of_the_case() {
    let bench = Bench::new();
    let keys =
        format!("clauses = ['{MUST}']\n{ROSTER}\ninput.roots = ['roles']\nsymlinks.'roles/link.md' = 'pebble.md'");
    bench.custom_case("telling-name", &keys, &json!({ "status": "ok", "output": { "refused": ["roles/link.md"] } }));
    bench.adapter(
        r#"root=${request#*'"roots":["'}; root=${root%%'"'*}
        echo "$request" >request; ls -A "$root/.." >listing; test -L "$root/link.md" && cat "$root/link.md" >linked
        reply '"status":"ok","output":{"refused":["'"$root"'/link.md"]}'"#,
    );
    bench.conform(0, "");
    assert!(!bench.read("request").contains("telling-name"));
    assert_eq!((bench.read("listing").as_str(), bench.read("linked").as_str()), ("roles\n", "pebble\r\n"));
    let request: Json = serde_json::from_str(&bench.read("request")).unwrap();
    let root = Path::new(request["input"]["roots"][0].as_str().unwrap());
    assert!(root.is_absolute() && !root.parent().unwrap().exists(), "{request}");
}

#[test]
fn filters_of_one_kind_add_up_and_kinds_narrow_each_other() {
    let bench = Bench::new();
    for (name, clause) in [("tie", MUST), ("tie-high", SHOULD), ("other", SAFETY)] {
        bench.case(name, clause);
    }
    bench.adapter(RIGHT);
    let selected = |flags: &str| of_cases(&bench.conform(0, &format!("--format json {flags}")), "name");
    let [other, tie, tie_high] = ["zeta/topic/other", "zeta/topic/tie", "zeta/topic/tie-high"];
    assert_eq!(selected("--case tie"), [tie, tie_high]);
    assert_eq!(selected("--case zeta/topic/tie"), [tie]);
    assert_eq!(selected("--level must --level safety"), [other, tie]);
    assert_eq!(selected(&format!("--clause {SHOULD}")), [tie_high]);
    assert_eq!(selected("--dialect zeta --feature roster --clause zeta.roster --case tie --level should"), [tie_high]);
}

#[test]
fn a_filter_that_matches_nothing_is_an_error() {
    let refuses = |flags: &str, text| {
        Bench::new().run(2, &format!("conform {flags} -- true")).tells(text);
    };
    refuses("--feature effort --feature routnig", "did you mean `routing`?");
    refuses("--feature everything", "the features with cases are calls, catalog");
    refuses("--clause zeta.effor", "did you mean `zeta.effort`?");
    refuses("--clause effort.tie", "did you mean `zeta.effort.tie`?");
    refuses("--case utf8-bmo", "did you mean `utf8-bom`?");
    refuses("--dialect agent-plugins --feature upkeep", "no case matches all of the filters");
}

#[test]
fn an_export_has_the_request_with_its_fixtures_merged() {
    let bench = Bench::new();
    bench.write("fixtures/host/mine.json", r#"{"toolName": "ask", "maxDepth": 1}"#);
    let keys = format!(
        "clauses = ['{MUST}']\n{ROSTER}\nfixtures.host = 'mine'\ninput = {{ roots = ['roles'], host.maxDepth = 5 }}"
    );
    bench.custom_case("one", &keys, &json!({ "status": "rejected" }));
    bench.run(0, "conform --cases cases --export out");
    let input = json!({ "roots": ["roles"], "host": { "toolName": "ask", "maxDepth": 5 } });
    let request: Json = serde_json::from_str(&bench.read("out/zeta/topic/one/request.json")).unwrap();
    assert_eq!(request, json!({ "op": "roster", "seq": 1, "dialect": "zeta", "input": input }));
}

#[test]
fn an_export_is_the_same_suite() {
    let bench = Bench::new();
    bench.run(0, "conform --export cases");
    let exported = bench.adapter_claiming(&[], "").conform(1, "--format json").json();
    assert_eq!(exported, bench.run(1, "conform --format json -- sh adapter.sh").json());
    assert!(bench.path("cases/zeta/file/symlink/roles/pebble.md").is_symlink());
}

#[test]
fn an_export_replaces_nothing() {
    let bench = Bench::with_cases(1);
    bench.write("out/zeta/topic/1/case.toml", "mine");
    bench.run(2, "conform --cases cases --export out").tells("`out` is not empty");
    bench.run(2, "conform --cases cases --export out/zeta/topic/1/case.toml").tells("cannot export to");
    assert_eq!(bench.read("out/zeta/topic/1/case.toml"), "mine");
}

#[test]
fn a_folder_without_cases_is_an_error() {
    let bench = Bench::new();
    bench.conform(2, "").tells("cannot read `cases`");
    bench.write("cases/README.md", "");
    bench.conform(2, "").tells("there are no cases in `cases`");
}
