//! `rolec diff`: no widening is hidden, and none invented, whatever form a side has.

mod reports;
mod sides;
mod widening;

use serde_json::{Value as Json, json};

use crate::support::{Project, each, role};

type File = (String, String);

const FILES: &str = "- {id: fs, name: '@deepseek-ai/dsh-tool-fs'}\n";
const SUBAGENT: &str = "- {id: subagent, name: '@deepseek-ai/dsh-tool-subagent'}\n";
const UNKNOWN: &str = "- {id: acme, name: acme-deploy, config: {to: staging}}\n";
const READS: &str = "allow: [read]";

fn file(name: &str, content: &str) -> File {
    (name.to_owned(), content.to_owned())
}

fn zeta(id: &str, fields: &str) -> File {
    (format!("roles/{id}.md"), role(id, fields))
}

fn stub(id: &str) -> File {
    (format!("roles/{id}.md"), format!("---\nid: {id}\ndisabled: true\n---\n"))
}

fn card(name: &str) -> File {
    (format!("agents/{name}.md"), format!("---\nname: {name}\ndescription: Counts pebbles.\n---\nCount the pebbles.\n"))
}

fn config(text: &str) -> File {
    file("rolec.toml", text)
}

/// A role under a parent of these rows.
fn among(rows: &[&str], role: File) -> Vec<File> {
    vec![config("preset = 'small.yml'"), file("small.yml", &rows.concat()), role]
}

/// Two projects, `old` and `new`.
fn sides(old: &[File], new: &[File]) -> Project {
    let project = Project::new();
    for (side, files) in [("old", old), ("new", new)] {
        project.write(&format!("{side}/rolec.toml"), "");
        files.iter().for_each(|(name, content)| project.write(&format!("{side}/{name}"), content));
    }
    project
}

/// A side as files, as a compiled folder and as JSON.
fn forms(project: &Project, side: &str) -> [String; 3] {
    project.run(0, &format!("compile {side} --out {side}-out"));
    project.write(&format!("{side}.json"), project.run(0, &format!("compile {side}")).stdout);
    [side.to_owned(), format!("{side}-out"), format!("{side}.json")]
}

/// The changes, which must be the same with each form on each side.
#[track_caller]
fn changes(status: i32, old: &[File], new: &[File]) -> Vec<Json> {
    let project = sides(old, new);
    let (old, new) = (forms(&project, "old"), forms(&project, "new"));
    let diff = |before: usize, after: usize| {
        project.run(status, &format!("diff {} {} --format json", old[before], new[after])).json()
    };
    let expected = diff(0, 0);
    for (before, after) in [(0, 1), (1, 2), (2, 0)] {
        assert_eq!(diff(before, after), expected, "{} against {}", old[before], new[after]);
    }
    expected["changes"].as_array().unwrap().clone()
}

/// Some widening has all of these fields.
#[track_caller]
fn widens(old: &[File], new: &[File], fields: Json) {
    let changes = changes(1, old, new);
    let fits = |change: &Json| fields.as_object().unwrap().iter().all(|(key, value)| change[key] == *value);
    assert!(changes.iter().any(|change| change["widens"] == true && fits(change)), "no {fields} in {changes:#?}");
}

/// The kinds of change to `pebble`, where nothing widens.
#[track_caller]
fn harmless(old: &[File], new: &[File]) -> Vec<String> {
    let changes =
        changes(0, old, new).into_iter().filter(|change| change["role"] == "pebble" || change["role"].is_null());
    let mut kinds = each(&changes.collect(), "kind");
    kinds.dedup();
    kinds
}
