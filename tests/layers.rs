//! The order of the layers in `src/`, and the places that may name a dialect.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]
#![allow(clippy::disallowed_methods, reason = "tests are no part of the core")]

use std::collections::BTreeSet;

/// Each may import only those before it.
const LAYERS: [&str; 15] = [
    "base",
    "syntax",
    "host",
    "role",
    "formats",
    "resolve",
    "rules",
    "project",
    "output",
    "library",
    "workspace",
    "conformance",
    "adapter",
    "cli",
    "fuzz",
];

/// Each source file's path below `src/`, and its code without comments.
fn sources() -> Vec<(String, String)> {
    let files = walkdir::WalkDir::new("src").into_iter().map(Result::unwrap);
    let files = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs"));
    let read = |file: walkdir::DirEntry| {
        let text = std::fs::read_to_string(file.path()).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        (file.path().strip_prefix("src").unwrap().to_str().unwrap().replace('\\', "/"), code)
    };
    files.map(read).filter(|(path, _)| !["lib.rs", "main.rs"].contains(&path.as_str())).collect()
}

fn layer_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

/// What the file's paths name at the top of the crate. A group, a glob or a re-export of `lib.rs` is no layer.
fn imports<'a>(path: &str, code: &'a str) -> BTreeSet<&'a str> {
    let depth = path.split('/').count() - usize::from(path.ends_with("/mod.rs"));
    // An inline test module is one level deeper, so its `super` is the file itself.
    let outside_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let after = |text: &'a str, prefix: &str| text.split(prefix).skip(1).collect::<Vec<_>>();
    let paths = [after(code, "crate::"), after(outside_tests, &"super::".repeat(depth))].concat();
    paths
        .into_iter()
        .map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap())
        .collect()
}

fn breaches(path: &str, code: &str) -> Vec<String> {
    let rank = |layer: &str| LAYERS.iter().position(|known| *known == layer);
    let is_allowed = |import: &str| match layer_of(path) {
        // The runner judges the resolver, so it shares no code with it.
        "conformance" => ["base", "conformance"].contains(&import),
        own => rank(import).zip(rank(own)).is_some_and(|(import, own)| import <= own),
    };
    imports(path, code)
        .into_iter()
        .filter(|import| !is_allowed(import))
        .map(|import| format!("{path} imports `{import}`"))
        .collect()
}

#[test]
fn each_layer_imports_only_those_before_it() {
    let sources = sources();
    assert_eq!(BTreeSet::from_iter(sources.iter().map(|(path, _)| layer_of(path))), BTreeSet::from(LAYERS));
    let found: Vec<_> = sources.iter().flat_map(|(path, code)| breaches(path, code)).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn an_import_against_the_order_is_found_however_it_is_written() {
    for (path, code) in [
        ("syntax/yaml.rs", "use crate::rules::Check;"),
        ("syntax/yaml.rs", "fn f() { crate::cli::main(); }"),
        ("syntax/yaml.rs", "use super::super::rules;"),
        ("syntax/mod.rs", "use super::host::Host;"),
        ("syntax/yaml.rs", "use crate::{base, rules};"),
        ("syntax/yaml.rs", "use crate::Compiler;"),
        ("conformance/run.rs", "use crate::resolve::mask;"),
    ] {
        assert_eq!(breaches(path, code).len(), 1, "{code}");
    }
    assert!(breaches("rules/a.rs", "use super::Check;\nuse crate::base::text;").is_empty());
}

#[test]
fn only_formats_and_the_adapter_name_a_dialect() {
    let names_one = |code: &str| {
        ["Dialect::Zeta", "Dialect::AgentPlugins", "Dialect::{", "Dialect::*"].iter().any(|name| code.contains(name))
    };
    let layers: BTreeSet<_> =
        sources().into_iter().filter(|(_, code)| names_one(code)).map(|(path, _)| layer_of(&path).to_owned()).collect();
    assert!(layers.iter().eq(["adapter", "formats"]), "{layers:?}");
}
