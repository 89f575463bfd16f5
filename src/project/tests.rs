//! A project that has been edited gives what a fresh one gives, and does no more work than it must.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config as TestConfig, RngSeed, TestRunner};
use serde_json::{Value as Json, json};

use super::{Analysis, Project, Scope, parse_config};
use crate::base::source::Source;
use crate::formats::{NATIVE, cards};
use crate::role::root::{Content, RoleFile, Root};
use crate::role::setup::Setup;

const CONFIGS: [&str; 3] =
    ["", "own-keys = ['team']\nmax-depth = 1", "[policy]\ndeny-tools = ['mcp__db__*']\nexcept = ['worker']"];
const SCOPES: [Scope<'_>; 3] = [Scope::Reported, Scope::All, Scope::Role("a")];
const IDS: [&str; 4] = ["a", "b", "c", "worker"];
const FIELDS: [&str; 10] = [
    "",
    "allow: [read]",
    "allow: [read, delegate]",
    "allow: [read, delegate]",
    "allow: [mcp__db__drop]",
    "allow: [subagent]",
    "disabled: true",
    "alow: [read]",
    "team: sand",
    "allow: [read",
];

/// Each file's text and whether it is reported, by its root's index and its name.
type Files = BTreeMap<(usize, String), (String, bool)>;

#[derive(Clone, Debug)]
enum Step {
    Write { root: usize, name: String, text: String, is_reported: bool },
    Remove { root: usize, name: String },
    Configure(&'static str),
    Analyse(usize),
}

fn role(id: &str, fields: &str) -> String {
    let body = if fields == "disabled: true" { "" } else { "Count.\n" };
    format!("---\nid: {id}\nwhen: Counts.\n{fields}\n---\n{body}")
}

fn setup(config: &str) -> Setup {
    Setup::new(&parse_config(Source::new("rolec.toml", config)).unwrap(), None, None).unwrap()
}

fn file(name: &str, text: &str, is_reported: bool) -> RoleFile {
    RoleFile { is_reported, ..RoleFile::new(name, text.as_bytes().to_vec()) }
}

/// The shipped roles, two roots above them, and a root of cards.
fn fresh(config: &str, files: &Files) -> Project {
    let mut project = Project::in_memory(setup(config));
    let (shipped, shipped_files) = Root::shipped(NATIVE.dialect, false);
    project.add_root(shipped, shipped_files);
    for (index, plugin) in [(1, NATIVE), (2, NATIVE), (3, cards::PLUGIN)] {
        let own = files.iter().filter(|((root, _), _)| *root == index);
        let own = own.map(|((_, name), (text, is_reported))| file(name, text, *is_reported));
        project.add_root(Root::new(format!("root{index}"), plugin.dialect, index), own.collect());
    }
    project
}

fn described(analysis: &Analysis) -> Json {
    let files = analysis.files().map(|file| {
        let role = file.role().map(|role| {
            let access = role.access.iter().map(|access| json!([access.mask, access.own.reach, access.reach().reach]));
            json!([access.collect::<Vec<_>>(), format!("{:?}", role.routing), file.persona().ok()])
        });
        json!([
            file.path(),
            file.name(),
            format!("{:?}", file.status),
            file.is_reported,
            file.compiled().is_some(),
            file.diagnostics,
            role
        ])
    });
    json!([files.collect::<Vec<_>>(), analysis.general])
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let place = || (select(&[1, 1, 2, 2, 3][..]), select(&IDS[..]));
    let write = (
        place(),
        prop::option::weighted(0.15, select(&IDS[..])),
        select(&FIELDS[..]),
        select(&["", "", "", "\u{FEFF}"][..]),
        prop::bool::weighted(0.7),
    );
    let step = prop_oneof![
        6 => write.prop_map(|((root, stem), id, fields, mark, is_reported)| {
            Step::Write { root, name: format!("{stem}.md"), text: mark.to_owned() + &role(id.unwrap_or(stem), fields), is_reported }
        }),
        1 => place().prop_map(|(root, stem)| Step::Remove { root, name: format!("{stem}.md") }),
        1 => select(&CONFIGS[..]).prop_map(Step::Configure),
        5 => (0..SCOPES.len()).prop_map(Step::Analyse),
    ];
    prop::collection::vec(step, 10..40)
}

#[test]
fn after_any_edits_it_equals_a_fresh_one() {
    let wanted = [
        "duplicate-id",
        "broken-override",
        "skipped-override",
        "shadowed-role",
        "policy-violation",
        "unknown-key",
        "useless-stub",
    ];
    let (seen, removals) = (wanted.map(|_| Cell::new(0)), Cell::new(0));
    let mut runner = TestRunner::new(TestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..TestConfig::default()
    });
    let outcome = runner.run(&steps(), |steps| {
        let (mut config, mut files) = ("", Files::new());
        let mut project = fresh(config, &files);
        for step in steps {
            match step {
                Step::Write { root, name, text, is_reported } => {
                    project.set_file(root, &name, Some(file(&name, &text, is_reported)));
                    files.insert((root, name), (text, is_reported));
                }
                Step::Remove { root, name } => {
                    project.set_file(root, &name, None);
                    removals.update(|count| count + usize::from(files.remove(&(root, name)).is_some()));
                }
                Step::Configure(text) => {
                    project.change_setup(|old| *old = setup(text));
                    config = text;
                }
                Step::Analyse(scope) => {
                    let edited = described(&project.analyse(SCOPES[scope]));
                    prop_assert_eq!(&edited, &described(&fresh(config, &files).analyse(SCOPES[scope])));
                    let text = edited.to_string();
                    wanted
                        .iter()
                        .zip(&seen)
                        .for_each(|(code, seen)| seen.update(|count| count + usize::from(text.contains(code))));
                }
            }
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(
        seen.iter().chain([&removals]).all(|count| count.get() >= 5),
        "{wanted:?}: {seen:?}, removals: {removals:?}"
    );
}

fn hundred_roles(fields: impl Fn(usize) -> String) -> Project {
    let files = (0..100)
        .map(|number| ((1, format!("r{number}.md")), (role(&format!("r{number}"), &fields(number)), number == 0)));
    fresh("", &files.collect())
}

#[test]
fn an_edit_is_read_once_and_keeps_the_results_that_it_does_not_touch() {
    let mut project =
        hundred_roles(|number| if number == 1 { "allow: [delegate]" } else { "allow: [read]" }.to_owned());
    let mut before = project.analyse(Scope::All);
    // A new tool changes the reach of `r1`, and of the two shipped roles that can start any role.
    for (fields, touched) in [("allow: [read]\neffort: low", 1), ("allow: [mcp__db__query]", 4)] {
        project.set_file(1, "r0.md", Some(file("r0.md", &role("r0", fields), true)));
        let reads = AtomicUsize::new(0);
        let after = project.analyse_with_progress(Scope::All, &|| _ = reads.fetch_add(1, Ordering::Relaxed));
        let redone = before.files.iter().zip(&after.files).filter(|(old, new)| !Arc::ptr_eq(old, new));
        assert_eq!((reads.into_inner(), redone.count()), (1, touched), "for {fields}");
        before = after;
    }
}

#[test]
fn siblings_are_not_linted_and_no_body_is_kept() {
    let mut project = hundred_roles(|_| "rout: x".to_owned());
    let analysis = project.analyse(Scope::Reported);
    assert_eq!(analysis.files().filter(|file| !file.diagnostics.is_empty()).count(), 1);
    assert!(analysis.files().all(|file| file.compiled().is_none()), "a file that was not linted has a manifest");
    let summaries = || project.entries.iter().filter_map(|entry| entry.summary.as_ref());
    assert_eq!(summaries().filter(|summary| summary.lints.is_some()).count(), 1);
    assert!(summaries().all(|summary| summary.head.text.ends_with("\n---")));
}

#[test]
fn roles_that_can_start_any_role_share_one_reach() {
    let analysis = hundred_roles(|number| format!("allow: [delegate, mcp__s{number}__query]")).analyse(Scope::All);
    let own = analysis.files().filter(|file| !file.root.is_shipped);
    let reaches: Vec<_> = own.map(|file| file.role().unwrap().access[0].reach()).collect();
    assert_eq!((reaches.len(), reaches[0].unverified.len()), (100, 100));
    assert!(reaches.iter().all(|reach| std::ptr::eq(*reach, reaches[0])));
}

#[test]
fn a_sibling_that_rolec_refuses_and_the_host_loads_counts_for_reach() {
    let fields = |number| if number == 0 { "allow: [delegate]" } else { "allow: [mcp__db__drop]\nrout: x" }.to_owned();
    let analysis = hundred_roles(fields).analyse(Scope::Reported);
    let lead = analysis.reported().next().unwrap().compiled().unwrap();
    assert!(lead.access[0].reach().unverified.contains("mcp__db__drop"));
}

#[test]
fn a_persona_is_never_taken_from_a_file_that_changed_after_it_was_linted() {
    static READS: AtomicUsize = AtomicUsize::new(0);
    let mut project =
        Project::new(setup(""), |_| Ok(format!("{}{}", role("a", ""), READS.fetch_add(1, Ordering::Relaxed)).into()));
    project.add_root(
        Root::new("roles", NATIVE.dialect, 1),
        vec![RoleFile { content: Content::OnDisk("a.md".into()), ..file("a.md", "", true) }],
    );
    let error = project.analyse(Scope::All).files().next().unwrap().persona().unwrap_err();
    assert_eq!(error.message(), "this file changed while rolec was working");
}
