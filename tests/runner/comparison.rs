//! The protocol's rules of comparison.

use serde_json::{Value as Json, json};

use crate::bench::{Bench, MUST};
use crate::support::each;

/// The fields in which a reply differs from `expected`, for an adapter that claims `features`.
#[track_caller]
fn compare(op: &str, features: &[&str], expected: &Json, reply: &Json) -> Vec<String> {
    let bench = Bench::new();
    bench.custom_case("one", &format!("clauses = ['{MUST}']\nop = '{op}'\nfeature = '{}'", features[0]), expected);
    let mut reply = reply.clone();
    reply["seq"] = 1.into();
    bench.write("reply", format!("{reply}\n"));
    let output = bench
        .adapter_claiming(features, "cat reply")
        .command("conform --cases cases --format json -- sh adapter.sh")
        .output()
        .unwrap();
    let report: Json = serde_json::from_slice(&output.stdout).unwrap();
    let fields = each(&report["cases"][0]["differences"], "field");
    assert_eq!(output.status.success(), fields.is_empty(), "{report:#}");
    fields
}

fn ok(output: Json) -> Json {
    json!({ "status": "ok", "output": output })
}

#[track_caller]
fn resolve(feature: &str, expected: Json, actual: Json) -> Vec<String> {
    compare("resolve", &[feature], &ok(expected), &ok(actual))
}

const SAME: [&str; 0] = [];

#[test]
fn an_object_is_compared_on_the_keys_that_it_lists() {
    let expected = || json!({ "route": { "model": "big" } });
    assert_eq!(resolve("routing", expected(), json!({ "route": { "model": "big", "via": "alias" }, "x": 1 })), SAME);
    assert_eq!(resolve("routing", expected(), json!({ "route": { "model": "small" } })), ["route.model"]);
}

#[test]
fn null_and_absent_differ() {
    assert_eq!(resolve("tools", json!({ "mask": null }), json!({})), ["mask"]);
}

#[test]
fn some_fields_are_compared_whole() {
    let mask = json!({ "mask": { "allow": [], "deny": [] } });
    assert_eq!(resolve("tools", json!({ "mask": { "allow": [] } }), mask), ["mask.deny"]);
    let preset = |config| json!({ "preset": { "plugins": [{ "config": config }] } });
    assert_eq!(resolve("presets", preset(json!({ "a": 1 })), preset(json!({ "a": 1.0 }))), SAME);
    assert_eq!(resolve("presets", preset(json!({})), preset(json!({ "a": null }))), ["preset.plugins[0].config.a"]);
}

#[test]
fn a_set_has_any_order_and_no_more_items() {
    let tools = |names: &[&str]| json!({ "tools": names, "mask": { "deny": names } });
    assert_eq!(resolve("tools", tools(&["a", "b"]), tools(&["b", "a"])), SAME);
    for wrong in [&["a"][..], &["a", "b", "c"], &["a", "b", "b"]] {
        assert_eq!(resolve("tools", tools(&["a", "b"]), tools(wrong)), ["tools[]", "mask.deny[]"]);
    }
}

#[test]
fn any_other_array_has_an_order_and_a_length() {
    let kept = |ids: &[&str]| json!({ "rows": { "kept": ids } });
    assert_eq!(resolve("presets", kept(&["a", "b"]), kept(&["b", "a"])), ["rows.kept[0]", "rows.kept[1]"]);
    assert_eq!(resolve("presets", kept(&["a"]), kept(&["a", "b"])), ["rows.kept[1]"]);
}

#[test]
fn a_text_must_contain_and_omit_pieces() {
    let expected =
        json!({ "status": "ok", "contains": { "persona": ["one", "two"] }, "omits": { "persona": ["three"] } });
    let against = |output| compare("resolve", &["fields"], &expected, &ok(output));
    assert_eq!(against(json!({ "persona": "two and one" })), SAME);
    assert_eq!(against(json!({ "persona": "one" })), ["persona (must contain)"]);
    assert_eq!(against(json!({ "persona": "one two three" })), ["persona (must omit)"]);
    assert_eq!(against(json!({})), ["persona (must contain)", "persona (must omit)"]);
}

#[test]
fn codes_count_only_for_an_adapter_that_claims_diagnostics() {
    let rejected = |codes: &[&str]| json!({ "status": "rejected", "codes": codes });
    let claims = ["fields", "diagnostics"];
    assert_eq!(compare("resolve", &["fields"], &rejected(&["a"]), &rejected(&["b"])), SAME);
    assert_eq!(compare("resolve", &claims, &rejected(&["a"]), &rejected(&["b", "a"])), SAME);
    assert_eq!(compare("resolve", &claims, &rejected(&["a"]), &rejected(&["b"])), ["codes (must include)"]);
}

#[test]
fn any_one_answer_passes_and_the_nearest_is_shown() {
    let role = |name| ok(json!({ "role": name }));
    let expected = json!({ "anyOf": [{ "status": "rejected" }, role("pebble")] });
    assert_eq!(compare("resolve", &["fields"], &expected, &json!({ "status": "rejected" })), SAME);
    assert_eq!(compare("resolve", &["fields"], &expected, &role("pebble")), SAME);
    assert_eq!(compare("resolve", &["fields"], &expected, &role("flint")), ["role"]);
}
