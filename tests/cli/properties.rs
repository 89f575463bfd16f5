//! What must hold for any input.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use rolec::{Compiled, Compiler, Dialect};
use serde_json::{Value as Json, json};

use crate::support::{Project, role, samples, seeded};

const TOOL_ROWS: [(&str, &[&str]); 6] = [
    ("fs", &["read", "read_image", "write", "edit"]),
    ("fs-search", &["glob", "grep"]),
    ("bash", &["bash"]),
    ("web", &["web_search", "web_fetch"]),
    ("subagent", &["subagent"]),
    ("ralph", &["ralph"]),
];

/// Pieces of role files, sound and unsound, so that a mix of them reaches deep.
fn scraps() -> impl Strategy<Value = String> {
    let pieces = vec![
        "\n",
        "\n",
        "\n",
        "\r\n",
        "\r",
        "---",
        "\n---\n",
        "id: ",
        "\nid: a\n",
        "\nwhen: x",
        "\nallow: ",
        "\ntools: ",
        "\nmodel: ",
        "\neffort: ",
        "\ndisabled: ",
        "\ndescription: ",
        "read",
        "true",
        "[",
        "]",
        "{",
        "}",
        "{{",
        "}}",
        ", ",
        ": ",
        ":",
        " #",
        "- ",
        "  ",
        "\t",
        "'",
        "\"",
        "|",
        ">-",
        "&a ",
        "*a",
        "<<",
        "!!js ",
        "? ",
        "é",
        "\u{FEFF}",
        "\u{202E}",
        "7",
    ];
    let sound = ["allow: [read]\n", "allow:\n  - grep\n", "allow: []\n", "delegation: true\n", "", ""];
    // Many scraps hardly ever make a role, so most texts have only a few, in a comment, a text or the body.
    let noise =
        prop_oneof![prop::collection::vec(select(pieces.clone()), 0..4), prop::collection::vec(select(pieces), 0..24)];
    (select(sound.to_vec()), noise, 0..4).prop_map(|(fields, noise, place)| {
        let [loose, comment, text, body] =
            [0, 1, 2, 3].map(|at| if at == place { noise.concat() } else { String::new() });
        format!("---\nid: a\n{loose}\nwhen: Counts {text}\n{fields}# {comment}\n---\nBody.\n{body}")
    })
}

#[test]
fn any_text_gives_one_result_with_a_manifest_or_a_reason() {
    for dialect in [Dialect::Zeta, Dialect::AgentPlugins] {
        let (mut refused, mut open, mut masked) = (0, 0, 0);
        for text in samples(scraps(), 300) {
            let compile = || Compiler::new().root("r", dialect, [("a.md", text.as_str())]).compile().unwrap();
            let compiled = compile();
            assert_eq!(as_json(&compiled), as_json(&compile()), "{text:?}");
            let has_error = compiled.diagnostics().any(|found| found.severity() == rolec::Severity::Error);
            let is_open = compiled.manifests().next().map(|manifest| manifest.open);
            assert!(has_error == is_open.is_none() || !has_error && text.contains("disabled"), "{text:?}");
            *is_open.map_or(&mut refused, |is_open| if is_open { &mut open } else { &mut masked }) += 1;
        }
        let reached = (refused, open, masked);
        assert!(refused >= 50 && open >= 50 && (masked >= 50 || dialect != Dialect::Zeta), "{dialect}: {reached:?}");
    }
}

fn as_json(compiled: &Compiled) -> Json {
    json!([compiled.manifests().collect::<Vec<_>>(), compiled.diagnostics().collect::<Vec<_>>()])
}

fn ask(dialect: &str, op: &str, input: &Json) -> Json {
    rolec::adapter::reply(json!({"op": op, "seq": 1, "dialect": dialect, "input": input}))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_child_never_exceeds_its_parent_or_its_allow(
        rows in subsequence(TOOL_ROWS.to_vec(), 0..=6),
        disabled in prop::collection::vec(any::<bool>(), 6),
        allow in prop::option::of(subsequence(vec!["read", "write", "grep", "bash", "web_fetch", "subagent", "delegate", "lsp"], 0..=8)),
        delegation: bool,
    ) {
        let written = rows.iter().zip(&disabled).map(|((name, _), off)| json!({"id": name, "name": format!("@deepseek-ai/dsh-tool-{name}"), "disabled": off}));
        let fields = allow.iter().map(|names| format!("allow: {}\n", json!(names))).collect::<String>() + &format!("delegation: {delegation}");
        let compiled = Compiler::new().preset(written.collect::<Json>().to_string()).root("r", Dialect::Zeta, [("a.md", role("a", &fields))]).compile().unwrap();
        let offered = rows.iter().zip(&disabled).filter(|(_, off)| !**off).flat_map(|((_, tools), _)| tools.iter().copied()).chain(["delegate"]);
        let is_entitled = |tool: &&str| allow.as_ref().map_or(delegation || !["delegate", "subagent", "ralph"].contains(tool), |names| names.contains(tool));
        let entitled: BTreeSet<_> = offered.filter(is_entitled).map(str::to_owned).collect();
        prop_assert_eq!(compiled.manifests().next().unwrap().tools, &entitled);
    }

    #[test]
    fn card_edits_keep_comments_unknown_keys_line_ends_and_the_body(
        edits in prop::collection::vec((select(vec!["provider", "model", "effort", "description"]), prop_oneof!["\\PC{1,8}", Just("inherit".to_owned()), Just("automatic".to_owned())]), 1..6),
        end in select(vec!["\n", "\r\n"]),
    ) {
        let text = "---\n# top\nx-own: {a: [1, 2]}\nmodel: old # why\ndescription: >-\n  two\n  lines\n\nreasoningEffort: 'low'\n# bottom\n---\nBody.\n---\nmodel: x\n".replace('\n', end);
        let edits: Vec<_> = edits.iter().map(|(key, value)| json!({"key": key, "value": value})).collect();
        let output = ask("agent-plugins", "edit", &json!({"source": "user", "text": text, "edits": edits}))["output"].clone();
        let edited = output["text"].as_str().unwrap();
        for kept in ["---\n# top\nx-own: {a: [1, 2]}\n", "# why\n", "# bottom\n", "\n---\nBody.\n---\nmodel: x\n"] {
            prop_assert!(edited.contains(&kept.replace('\n', end)), "{edited:?}");
        }
        prop_assert!(!edited.replace(end, "").contains(['\r', '\n']));
        let frontmatter = edited.split(&format!("{end}---{end}")).next().unwrap();
        prop_assert_eq!(&serde_yaml::from_str::<Json>(frontmatter).unwrap(), &output["frontmatter"]);
    }

    #[test]
    fn no_upkeep_loses_an_edit_or_revives_a_role(steps in prop::collection::vec((0..5, select(vec!["a", "b"]), 0..3), 1..12)) {
        let load = |version| json!({"do": "load", "package": {"a.md": role("a", "") + &format!("{version}"), "b.md": role("b", "")}});
        // What the user last did to each id: `None` is a deletion.
        let (mut script, mut wishes) = (vec![load(0)], BTreeMap::<&str, Option<String>>::new());
        for (kind, id, version) in steps {
            let mine = role(id, "allow: []") + &format!("{version}");
            match kind {
                0 | 1 => script.push(load(version)),
                2 => {
                    script.push(json!({"do": if version == 0 { "save" } else { "write" }, "role": id, "file": format!("{id}.md"), "text": mine}));
                    wishes.insert(id, Some(mine));
                }
                3 if wishes.insert(id, None) != Some(None) => script.push(json!({"do": "delete", "role": id})),
                3 => {}
                _ => {
                    script.push(json!({"do": "restore", "role": id}));
                    wishes.remove(id);
                }
            }
        }
        let folder = ask("zeta", "upkeep", &json!({"steps": script}))["output"].clone();
        for id in ["a", "b"] {
            match wishes.get(id) {
                Some(Some(text)) => prop_assert_eq!(&folder["files"][format!("{id}.md")], text),
                Some(None) => prop_assert!(!folder["roles"].as_array().unwrap().contains(&json!(id))),
                None => prop_assert_eq!(&folder["badges"][id], "shipped"),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn fixes_converge_on_any_text(texts in prop::collection::vec(scraps(), 40), folder in select(vec!["roles", "agents"])) {
        let project = texts.iter().enumerate().fold(Project::new(), |project, (number, text)| project.file(&format!("{folder}/r{number}.md"), text));
        let fix = || project.command("check --fix --unsafe-fixes").output().unwrap().status.code();
        prop_assert!(matches!(fix(), Some(0 | 1)));
        let once = project.snapshot(folder);
        prop_assert!(matches!(fix(), Some(0 | 1)));
        prop_assert_eq!(project.snapshot(folder), once);
    }

    #[test]
    fn zeta_edits_keep_comments_unknown_keys_line_ends_and_the_body(
        edits in prop::collection::vec(select(vec!["route deepseek-flash", "route inherit", "effort low", "effort automatic", "allow read", "allow ''", "when 'a: b #c'", "delegation true"]), 1..6),
        end in select(vec!["\n", "\r\n"]),
    ) {
        let text = role("a", "# top\nx-own: [1]\nallow:\n  # inside\n  - grep\nmodel: deepseek-v4-pro # why").replace('\n', end);
        let project = Project::new().file("roles/a.md", text).file("rolec.toml", "own-keys = ['x-own']");
        edits.iter().for_each(|edit| _ = project.run(0, &format!("roles set a {edit}")));
        let edited = project.read("roles/a.md");
        for kept in ["\n# top\nx-own: [1]\n", "# inside\n", "# why\n", "\n---\nCount the pebbles.\n"] {
            prop_assert!(edited.contains(&kept.replace('\n', end)), "{edited:?}");
        }
        prop_assert!(!edited.replace(end, "").contains(['\r', '\n']));
    }
}
