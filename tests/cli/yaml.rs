//! rolec reads YAML as the hosts do: frontmatter as `yaml` 2.9.1, and presets as js-yaml 4.4.0
//! with dsh's schema. `tests/yaml/differential.mjs` searches for frontmatter where it does not.

use serde_json::{Value as Json, json};

use crate::support::Project;

fn with_frontmatter(lines: &str) -> Project {
    Project::new()
        .file("rolec.toml", "[lint]\nunknown-key = \"off\"\n")
        .file("roles/a.md", format!("---\nid: a\n{lines}\n---\nBody\n"))
}

fn with_preset_value(value: &str) -> Project {
    let rows = format!("- id: row\n  name: row\n  config:\n    value: {value}\n");
    Project::new().file("mine/agent.cordis.yml", rows).role("pebble", "")
}

fn preset_value(project: &Project, preset: &str) -> Json {
    let manifest = project.manifest("pebble", &format!("--preset {preset}"));
    let rows = manifest["preset"]["plugins"].as_array().unwrap();
    rows.iter().find(|row| row["id"] == "row").unwrap()["config"]["value"].clone()
}

fn frontmatter_value(value: &str) -> Json {
    let input = json!({"source": "user", "text": format!("---\nvalue: {value}\n---\n")});
    let request = json!({"op": "edit", "seq": 1, "dialect": "agent-plugins", "input": input});
    Project::new().run_with_stdin(0, "adapter", &format!("{request}\n")).json()["output"]["frontmatter"]["value"].take()
}

#[test]
fn frontmatter_that_the_host_reads_another_way_is_refused_with_its_cause() {
    let long_key = format!("when: hi\nteam: {{{}: 1}}", "k".repeat(1025));
    for (lines, cause) in [
        ("when: hi\n# note\rallow: [read]", "carriage return"),
        ("when: hi\nallow:\n \t- read", "indented with a tab"),
        ("when: >\n  one\n  two\n\t\nallow: [read]", "indented with a tab"),
        ("when: \"one\n\u{A0}\n  two\"\nallow: [read]", "U+00A0"),
        ("when: hi\nteam:\n\t\nallow: [read]", "indented with a tab"),
        ("when: hi\nallow:\n-\t&a read", "indented with a tab"),
        ("when: hi\nallow:\n  -\n  #note\n    read\n  - grep", "comment stands before a value"),
        ("when: hi\nteam: {\n  a: b\n# note\n  }", "comment stands in brackets"),
        ("when: hi\nteam: {'a':#note\n  }", "space before its `#`"),
        ("when: \"one\\\n\n  two\"", "ends in `\\`"),
        ("when: |1\n  one\n  \nallow: [read]", "line of spaces"),
        ("when: hi\nteam: &a[b]", "bracket needs a space"),
        ("when: hi\nteam: [&a\n  , b]", "no value"),
        ("when: hi\nteam: {a: ?}", "`?` in brackets"),
        ("when: hi\nteam:\n  ? a\n  : b", "starts with `?`"),
        ("when: hi\nteam:\n  : a", "key is missing"),
        ("when: hi\nallow: [read]\n...\n...", "empty YAML document"),
        (&long_key, "key is longer"),
    ] {
        let report = with_frontmatter(lines).run(1, "check --format json").json();
        let names_cause =
            |fault: &Json| fault["code"] == "invalid-yaml" && fault["message"].as_str().unwrap().contains(cause);
        assert!(report["diagnostics"].as_array().unwrap().iter().any(names_cause), "{lines:?}: {report}");
    }
}

#[test]
fn aliases_stop_at_the_limit_of_the_host() {
    let flat = |count| format!("when: &a hi\nteam: [{}]", "*a, ".repeat(count));
    let nested = |count| format!("when: &a hi\nteam: [&b [{}], {}]", "*a, ".repeat(9), "*b, ".repeat(count));
    for (most, too_many) in [(flat(99), flat(100)), (nested(9), nested(10))] {
        with_frontmatter(&most).run(0, "check");
        assert_eq!(with_frontmatter(&too_many).codes(1, ""), ["limit-exceeded"]);
    }
}

#[test]
fn each_reader_has_its_own_numbers() {
    let infinity = json!({"__jsExpr": "Infinity"});
    for (written, in_frontmatter, in_preset) in [
        ("0b101", json!("0b101"), json!(5)),
        ("-0b101", json!("-0b101"), json!(-5)),
        ("0x1F", json!(31), json!(31)),
        ("-0x1F", json!("-0x1F"), json!(-31)),
        ("+0o17", json!("+0o17"), json!(15)),
        ("017", json!(17), json!(17)),
        ("1_000", json!("1_000"), json!("1_000")),
        (".5", json!(0.5), json!(0.5)),
        ("-.5", json!(-0.5), json!("-.5")),
        ("+.5e1", json!(5.0), json!("+.5e1")),
        ("0x10000000000000000", json!(2_f64.powi(64)), json!(2_f64.powi(64))),
        ("1e400", infinity.clone(), json!("1e400")),
        ("+.inf", infinity.clone(), infinity),
        ("!!int '12'", json!(12), json!(12)),
        ("!!float 1.5", json!(1.5), json!(1.5)),
        ("!!bool True", json!(true), json!(true)),
        ("!", json!(""), json!(null)),
        (
            "{0x1F: a, 1.50: b, ~: c}",
            json!({"31": "a", "1.5": "b", "": "c"}),
            json!({"31": "a", "1.5": "b", "null": "c"}),
        ),
        ("\u{A0}", json!("\u{A0}"), json!("\u{A0}")),
    ] {
        assert_eq!(frontmatter_value(written), in_frontmatter, "{written}");
        assert_eq!(preset_value(&with_preset_value(written), "mine"), in_preset, "{written}");
    }
}

#[test]
fn a_value_must_fit_its_tag() {
    for value in ["!!bool yes", "!!bool 1", "!!int 1.5", "!!int x", "!!float 0x1F", "!!null 0", "!!map []", "!!seq {}"]
    {
        assert_eq!(with_frontmatter(&format!("when: hi\nteam: {value}")).codes(1, ""), ["invalid-yaml"], "{value}");
        with_preset_value(value).run(2, "compile --preset mine").tells("its tag");
    }
    with_preset_value("!!js").run(2, "compile --preset mine").tells("its tag");
    assert_eq!(with_frontmatter("when: hi\nteam: !!float 1").codes(1, ""), ["invalid-yaml"]);
    assert_eq!(preset_value(&with_preset_value("!!float 1"), "mine"), json!(1));
}

#[test]
fn an_emitted_preset_keeps_numbers_and_text_that_looks_like_them() {
    let project = with_preset_value("[0b101, '0b101', -0x1F, '-0x1F', -.5, -0.5, 1e400, 1e300, {'0b1': a}]");
    let expected = json!([5, "0b101", -31, "-0x1F", "-.5", -0.5, "1e400", 1e300, {"0b1": "a"}]);
    project.run(0, "compile --preset mine --emit presets --out out");
    let emitted = project.snapshot("out").into_iter().find(|(name, _)| name.ends_with("agent.cordis.yml")).unwrap();
    project.write("again/agent.cordis.yml", emitted.1);
    assert_eq!(preset_value(&project, "again"), expected);
}
