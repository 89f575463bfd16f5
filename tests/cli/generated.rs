//! What is generated from the code must not go stale, and the examples in the docs must hold.

use std::path::Path;

use serde_json::Value as Json;

use crate::support::Project;

const SCHEMAS: [&str; 9] =
    ["manifest", "compile", "check", "diff", "config", "frontmatter", "card", "host", "protocol"];

fn committed(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// The bodies of a page's fenced blocks in one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn generated_files_are_current() {
    let schemas = SCHEMAS.map(|name| (format!("schema {name}"), format!("spec/schemas/{name}.json")));
    for (command, file) in schemas.into_iter().chain([("explain --all".to_owned(), "docs/diagnostics.md".to_owned())]) {
        assert!(Project::new().run(0, &command).stdout == committed(&file), "run `cargo run -- {command} > {file}`");
    }
}

#[test]
fn output_is_valid_against_its_schema() {
    let project = Project::new().role("pebble", "alow: [read]").file("agents/flint.md", "---\nmodel: sonnet\n---\n");
    let validate = |name: &str, instance: &Json| {
        let schema = serde_json::from_str(&committed(&format!("spec/schemas/{name}.json"))).unwrap();
        jsonschema::validate(&schema, instance).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(!jsonschema::is_valid(&schema, &serde_json::json!({"version": "one"})), "{name} takes anything");
    };
    validate("compile", &project.run(1, "compile --shipped").json());
    validate("check", &project.run(1, "check --format json").json());
    validate("manifest", &project.run(0, "show reviewer --format json").json());
    validate("host", &serde_json::from_str(&committed("spec/hosts/dsh-0.2.json")).unwrap());
    validate("config", &toml::from_str(blocks(&committed("docs/configuration.md"), "toml")[0]).unwrap());
}

#[test]
fn each_example_draws_its_diagnostic() {
    let page = committed("docs/diagnostics.md");
    let examples = page.split("\n### ").filter_map(|section| {
        let path = section.split_once("Example, `")?.1.split('`').next()?;
        Some((section.lines().next()?, path, *blocks(section, "markdown").first()?))
    });
    let examples: Vec<_> = examples.collect();
    assert!(examples.len() > 40);
    for (code, path, text) in examples {
        let output = Project::new().file(path, text).command("check --format json").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains(&format!("\"code\":\"{code}\"")), "no `{code}` for:\n{text}\nThe report: {report}");
    }
}

/// A `markdown` block whose fence names a file is written there. A `console` block is run, and `…` skips lines.
#[test]
fn the_examples_in_the_docs_hold() {
    for name in ["README.md", "docs/dialects.md"] {
        let (page, project, mut commands) = (committed(name), Project::new(), 0);
        for (fence, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
            if let Some(file) = fence.strip_prefix("markdown ") {
                project.write(file, block);
            }
            for session in block.split("$ rolec ").skip(1).filter(|_| fence == "console") {
                let (arguments, expected) = session.split_once('\n').unwrap();
                let output = project.command(arguments).output().unwrap();
                let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                let is_there = expected
                    .split('…')
                    .try_fold(printed.as_str(), |rest, piece| Some(rest.split_once(piece.trim())?.1));
                assert!(is_there.is_some(), "{name}: rolec {arguments} printed:\n{printed}");
                commands += 1;
            }
        }
        assert!(commands > 1, "{name}");
    }
    let quick_start =
        committed("README.md").lines().find_map(|line| line.strip_prefix("cargo run -- ").map(str::to_owned)).unwrap();
    Project::new().run(0, quick_start.split(" #").next().unwrap()).prints("reviewer");
}

#[test]
fn each_command_has_an_example_in_its_help_and_completes() {
    let project = Project::new();
    let help = project.run(0, "--help").stdout;
    let commands = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        commands.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() >= 9);
    for name in commands {
        project.run(0, &format!("{name} --help")).prints("Example");
        project.run(0, "completions bash").prints(name);
    }
}
