//! What must hold for any mix of fields: safe fixes widen nothing, and `check` and `import` see the same restrictions.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value as Json;

use crate::support::{Project, role, samples};

/// The items of a JSON array, by one of their text fields.
fn by<'a>(items: &'a Json, field: &str) -> BTreeMap<&'a str, Vec<&'a Json>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    items
        .as_array()
        .unwrap()
        .iter()
        .for_each(|item| groups.entry(item[field].as_str().unwrap()).or_default().push(item));
    groups
}

fn names(list: &Json) -> BTreeSet<&str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

/// A role file as people mistype it. Its id is `ID`, and it grants no tool but `read` and `grep`.
fn mistyped_role() -> impl Strategy<Value = String> {
    fn mostly(sound: &'static str, faulty: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
        prop_oneof![3 => Just(sound), 1 => select(faulty)]
    }
    let tools = select(
        &[
            "",
            "",
            "",
            "",
            "allow: [read]\n",
            "allow: [read, grep]\n",
            "alow: [read]\n",
            "allow: read, grep\n",
            "allow:[read]\n",
            "alow: read, grep\n",
            "allow [read]\n",
            "  allow: [read]\n",
            "tools: [read]\n",
            "allow: all but bash\n",
            "allow: [read, \"!bash\"]\n",
            "unavailable_tools: [bash]\n",
            "deny: [bash]\n",
            "allow: *\n",
        ][..],
    );
    let parts = (
        mostly("---\n", &["\u{FEFF}---\n", "\n---\n", "--- \n"]),
        mostly("id: ID\n", &["id:ID\n", "", "id = ID\n"]),
        mostly(
            "when: Counts.\n",
            &[
                "when: Use: often\n",
                "when: Use: often\n",
                "when: Bucket #4\n",
                "when: |\n  One.\n  Two.\n",
                "when: 7\n",
                "when: Counts. allow: [read]\n",
                "when: Counts.\n  active: false\n",
            ],
        ),
        tools,
        mostly(
            "",
            &[
                "disabled\n",
                "disabled: no\n",
                "disabled: yes\n",
                "delegation: on\n",
                "readonly\n",
                "<example>\nuser: hi\n</example>\n",
                "- read\n",
                "active: false\n",
                "effort:low\n",
            ],
        ),
        mostly("---\n", &["-----\n", "---  \n", ""]),
        mostly("Count.\n", &["On {{ model }}.\n", "allow: [read]\nCount.\n", "Count.\n\n---\nMore.\n"]),
    );
    parts.prop_map(|parts| <[&str; 7]>::from(parts).concat())
}

#[test]
fn no_safe_fix_opens_a_refused_role_or_grants_a_tool() {
    let texts = samples(mistyped_role(), 1500).into_iter().enumerate();
    let texts: BTreeMap<_, _> = texts
        .map(|(number, text)| (format!("roles/r{number}.md"), text.replace("ID", &format!("r{number}"))))
        .collect();
    let project = texts.iter().fold(Project::new(), |project, (path, text)| project.file(path, text));
    let before = project.run(1, "compile").json();
    project.run(1, "check --fix");
    let after = project.run(1, "compile").json();
    let (before, after) = (by(&before["manifests"], "source"), by(&after["manifests"], "source"));

    let mut reached: BTreeMap<&str, usize> = BTreeMap::new();
    for (path, text) in &texts {
        let fixed = project.read(path);
        let (old, new) =
            (before.get(path.as_str()).map(|found| found[0]), after.get(path.as_str()).map(|found| found[0]));
        let case = match (old, new) {
            (Some(old), new) => {
                assert_eq!(Some(&old["tools"]), new.map(|new| &new["tools"]), "{text:?} became {fixed:?}");
                if fixed == *text { "was sound" } else { "was sound, and fixed" }
            }
            (None, Some(new)) if new["open"] == true => {
                // A quoted text can go with a fix of a mere warning, which moves only blank space.
                let letters = |text: &str| text.replace(['"', '\'', '|', '\u{FEFF}', '\n', ' '], "");
                assert_eq!(letters(text), letters(&fixed), "{text:?} was opened as {fixed:?}");
                assert!(
                    fixed.contains('"') && ["allow", "active", "id:r"].iter().all(|key| !text.contains(key)),
                    "{text:?} was opened as {fixed:?}"
                );
                "was opened by quoting"
            }
            (None, Some(new)) => {
                let granted = names(&new["tools"]);
                assert!(
                    granted.iter().all(|tool| ["read", "grep"].contains(tool) && text.contains(tool)),
                    "{text:?} became {fixed:?}"
                );
                "was given its list"
            }
            (None, None) if fixed == *text => "was left alone",
            (None, None) => "was fixed in part",
        };
        *reached.entry(case).or_default() += 1;
    }
    assert!(reached.len() == 6 && reached.values().all(|&count| count >= 10), "{reached:#?}");
}

/// Frontmatter lines and a body that both a zeta role and a Claude Code agent could have.
fn shared_lines() -> impl Strategy<Value = (String, String)> {
    let field = select(
        &[
            ("tools", "Read, Grep"),
            ("allowed-tools", "[Read]"),
            ("alow", "[read, bash]"),
            ("tools", "{bash: false}"),
            ("tools", "everything but Bash"),
            ("disallowedTools", "Bash(rm:*)"),
            ("deny", "[Write]"),
            ("permissionMode", "plan"),
            ("permissionMode", "acceptEdits"),
            ("sandbox_mode", "workspace-write"),
            ("permission", "{edit: ask}"),
            ("hooks", "{PreToolUse: [{matcher: Edit}]}"),
            ("hooks", "{Stop: []}"),
            ("disable", "true"),
            ("enabled", "true"),
            ("Tools", "Python, Docker"),
            ("unavailable_tools", "[Bash]"),
            ("active", "false"),
            ("color", "red"),
            ("tags", "[read, grep]"),
        ][..],
    );
    (field, 0..7).prop_map(|((key, value), place)| {
        let line = format!("{key}: {value}");
        match place {
            0..=2 => (line, "Count.".to_owned()),
            3 => (format!("team:\n  {line}"), "Count.".to_owned()),
            4 => (format!("title: >-\n  Counts.\n  {line}"), "Count.".to_owned()),
            5 => (String::new(), format!("Count.\n{line}")),
            _ => (String::new(), format!("Count, and say {line}")),
        }
    })
}

#[test]
fn check_and_import_agree_on_what_is_a_restriction() {
    let cases: Vec<_> =
        samples(shared_lines(), 600).into_iter().collect::<BTreeSet<_>>().into_iter().enumerate().collect();
    let project = Project::new().file("rolec.toml", "own-keys = ['team']");
    let write_role = |path: &str, number, fields: &str, body: &str| {
        project.write(path, role(&format!("r{number}"), fields).replace("Count the pebbles.", body))
    };
    for (number, (fields, body)) in &cases {
        write_role(&format!("open/r{number}.md"), number, fields, body);
        project.write(
            &format!("old/r{number}.md"),
            format!("---\nname: r{number}\ndescription: Counts.\n{fields}\n---\n{body}\n"),
        );
    }
    let checked = project.run(1, "check open --format json").json();
    let imported = project.run(1, "import old --out roles --format json").json();
    let (checked, imported) = (by(&checked["diagnostics"], "file"), by(&imported["files"], "source"));

    let mut reached: BTreeMap<&str, usize> = BTreeMap::new();
    let mut must_fail = BTreeSet::new();
    for (number, (fields, body)) in &cases {
        let has = |code: &str| {
            checked
                .get(format!("open/r{number}.md").as_str())
                .is_some_and(|found| found.iter().any(|one| one["code"] == code))
        };
        let file = imported[format!("old/r{number}.md").as_str()][0];
        let (allow, refusal) = (&file["role"]["allow"], file["reason"]["message"].as_str());
        let case = match refusal {
            Some(reason) if reason.starts_with("unknown key") => "unknown",
            Some(_) => "refused",
            None if file["role"]["disabled"] == true => "disabled",
            None if allow.is_array() => "narrowed",
            None => "open",
        };
        assert_eq!(has("ignored-restriction"), !["unknown", "open"].contains(&case), "{case}: {fields:?} {body:?}");
        assert!(case != "unknown" || has("unknown-key"), "{fields:?} {body:?}");
        *reached.entry(case).or_default() += 1;

        // `check` takes import's list as meeting the restriction, and not that list with a tool which import took away.
        if case == "narrowed" && !fields.starts_with("team") {
            let tools = names(allow);
            let lost = ["bash", "edit", "write"].into_iter().find(|tool| !tools.contains(tool));
            for (folder, extra) in [("exact", None)].into_iter().chain(lost.map(|tool| ("wider", Some(tool)))) {
                let list = tools.iter().copied().chain(extra).collect::<Vec<_>>().join(", ");
                write_role(&format!("{folder}/r{number}.md"), number, &format!("allow: [{list}]\n{fields}"), body);
            }
            must_fail.extend(lost.map(|_| format!("wider/r{number}.md")));
        }
    }
    assert!(reached.len() == 5 && reached.values().all(|&count| count >= 2) && must_fail.len() >= 10, "{reached:#?}");
    let failing = |folder: &str| {
        let output = project.run(1, &format!("check {folder} --format json")).json();
        let found = by(&output["diagnostics"], "code").remove("ignored-restriction").unwrap_or_default();
        found.into_iter().map(|one| one["file"].as_str().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    assert_eq!((failing("exact"), failing("wider")), (BTreeSet::new(), must_fail));
}

/// The two commands share one scan, so their agreement can't show what both miss. This needs neither's verdict.
#[test]
fn a_restriction_is_found_in_every_place_and_form() {
    let lists = ["allow", "alow", "tools", "allowed_tools", "allowed-tools", "disallowedTools", "disallowed_tools"];
    let forms = [
        " [read]",
        " read, grep",
        "\n  - read",
        "\n-   read",
        "\n\n  - read",
        "\n  # few\n  - read",
        "\n  [read, grep]",
    ];
    let others = [
        "tools:\n  bash: false",
        "permission:\n  edit: deny",
        "permission_mode: plan",
        "read_only: true",
        "enabled: false",
        "disabled: true",
        "shell_tool: false",
        "isolation: worktree",
        "hooks:\n  PreToolUse:\n    - matcher: Bash",
    ];
    let lists = lists.into_iter().flat_map(|key| forms.map(|form| format!("{key}:{form}")));
    let project = Project::new().file("rolec.toml", "own-keys = ['team']\nlint.unknown-key = 'off'");
    let mut count = 0;
    for field in lists.chain(others.map(str::to_owned)) {
        let indented = format!("  {}", field.replace('\n', "\n  "));
        let places = [
            (String::new(), field.clone()),
            (format!("title: >\n  Counts.\n{indented}"), String::new()),
            (format!("team:\n{indented}"), String::new()),
            (format!("hooks:\n  Stop: []\n{indented}"), String::new()),
        ];
        // Many settings have an `enabled` of their own.
        for (fields, body) in places.into_iter().take(if field.starts_with("enabled") { 2 } else { 4 }) {
            count += 1;
            let rest = format!("{fields}\n---\n{body}\nCount.\n");
            project.write(&format!("open/r{count}.md"), format!("---\nid: r{count}\nwhen: Counts.\n{rest}"));
            project.write(&format!("old/r{count}.md"), format!("---\nname: r{count}\ndescription: Counts.\n{rest}"));
        }
    }
    let checked = project.run(1, "check open --format json").json();
    let imported = project.run(1, "import old --out roles --format json").json();
    let (checked, imported) = (by(&checked["diagnostics"], "file"), by(&imported["files"], "source"));
    for number in 1..=count {
        let path = format!("open/r{number}.md");
        let found = checked.get(path.as_str()).into_iter().flatten().any(|one| one["code"] == "ignored-restriction");
        let file = imported[format!("old/r{number}.md").as_str()][0];
        let is_refused = file["status"] == "refused" && !file["reason"]["message"].to_string().contains("unknown key");
        let is_limited = file["role"]["allow"].is_array() || file["role"]["disabled"] == true;
        assert!(found && (is_limited || is_refused), "{file}:\n{}", project.read(&path));
    }
}
