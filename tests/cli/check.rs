//! `check`: its rules, its reports, and the user's say over them.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{Project, each, role};

/// Fields that draw one `effort-not-applied` warning.
const WARNED: &str = "effort: low";

#[test]
fn only_strict_fails_on_a_warning() {
    let project = Project::new().role("pebble", WARNED);
    project.run(0, "check").prints("1 warning");
    project.run(1, "check --strict");
    Project::new().role("pebble", "route: deepseek-flash\neffort: medium").run(0, "check --strict").prints("1 note");
}

#[test]
fn severities_can_be_set() {
    let project = Project::new().role("pebble", WARNED).file("rolec.toml", "[lint]\neffort-not-applied = 'off'");
    assert!(project.codes(0, "").is_empty());
    project.write("rolec.toml", "[lint]\neffort-not-applied = 'error'");
    assert_eq!(project.run(1, "compile").json()["manifests"], json!([]));
}

#[test]
fn a_warning_is_on_the_manifests_of_the_parents_that_it_holds_under() {
    let preset = |id: &str, rows: &str| {
        format!(
            "- {{name: '@deepseek-ai/dsh-agent-preset', config: {{id: {id}, plugins: [{{name: '@deepseek-ai/dsh-tool-bash'}}{rows}]}}}}\n"
        )
    };
    let jobs = ", {name: '@deepseek-ai/dsh-tool-jobs'}";
    let project = Project::new()
        .role("pebble", "allow: [bash]")
        .file("p.yml", [preset("a", jobs), preset("b", ""), preset("c", jobs)].concat());
    let output = project.run(0, "compile --preset p.yml --parent a --parent b --parent c").json();
    let codes =
        output["manifests"].as_array().unwrap().iter().map(|manifest| each(&manifest["diagnostics"], "code").join(" "));
    assert!(codes.eq(["shell-without-jobs", "", "shell-without-jobs"]), "{output}");
}

#[test]
fn a_file_without_frontmatter_is_shown_by_its_first_line() {
    let project = Project::new().role("pebble", "").file("roles/notes.md", "Some notes.\nMore.\n");
    project.run(0, "check").prints("1 | Some notes.");
    project.file("roles/notes.md", "\nSome notes.\n").run(0, "check").prints("roles/notes.md:1:1").never_says("1 |");
}

#[test]
fn an_error_in_the_settings_points_at_its_own_place() {
    for (config, place) in [
        ("host-tools = ['database']\n[policy]\ndeny-tools = ['bash', 'bas']", "rolec.toml:3:23"),
        ("own-keys = ['team']\n[lint]\nteam = 'off'", "rolec.toml:3:1"),
        ("command-prefix = 'role'\nroots = ['roles', { path = 'role', dialect = 'zeta' }]", "rolec.toml:2:21"),
        (
            "[[models]]\nprovider = 'a'\nmodel = 'b'\nefforts = ['low']\ndefault-effort = 'low'\n[[models]]\nprovider = 'a'\nmodel = 'c'\ndefault-effort = 'low'",
            "rolec.toml:9:1",
        ),
    ] {
        Project::new().role("pebble", "").file("rolec.toml", config).run(2, "check").tells(place);
    }
}

#[test]
fn a_flood_of_warnings_cannot_bury_an_error() {
    let project = (0..200)
        .fold(Project::new().role("a", "alow: [read]"), |project, number| project.role(&format!("r{number}"), WARNED));
    let run = project.run(1, "check");
    run.prints("… and 197 more of `effort-not-applied`").prints("1 error, 200 warnings");
    assert!(run.stdout.rfind("warning[") < run.stdout.find("error["));
    assert_eq!(project.run(1, "check --verbose").stdout.matches("warning[").count(), 200);
}

#[test]
fn a_claim_to_be_read_only_counts_only_when_it_is_about_the_role() {
    let codes = |when: &str| {
        Project::new()
            .file("roles/pebble.md", role("pebble", "allow: [read, edit]").replace("Counts pebbles.", when))
            .codes(0, "")
    };
    assert_eq!(codes("Read-only review of pebbles."), ["not-read-only"]);
    assert_eq!(codes("Counts. Remain strictly read-only throughout."), ["not-read-only"]);
    assert!(codes("Sets up read-only replicas.").is_empty());
    assert!(codes("Edits code, while plans remain read-only throughout.").is_empty());
}

#[test]
fn hidden_characters_are_found_but_emoji_are_not() {
    let codes = |body: &str| Project::new().file("roles/pebble.md", role("pebble", "") + body).codes(0, "");
    ["a\u{202E}b", "a\u{200B}b", "a\u{E0041}b"]
        .into_iter()
        .for_each(|body| assert_eq!(codes(body), ["hidden-character"]));
    assert!(codes("👩\u{200D}💻 — ❤\u{FE0F}").is_empty());
}

#[test]
fn github_gets_one_annotation_to_a_line() {
    let run = Project::new().role("pebble", "\"100%\\n::error::x\": 1").run(1, "check --format github");
    let annotation = "::error file=roles/pebble.md,line=4,col=1,endLine=4,endColumn=19,title=unknown-key::unknown key `100%25\\n::error::x`%0Ahelp: ";
    assert!(run.stdout.starts_with(annotation) && run.stdout.lines().count() == 2, "{}", run.stdout);
}

#[test]
fn sarif_has_the_rule_and_the_region() {
    let log = Project::new().file("roles/a b.md", role("pebble", "alow: [read]")).run(1, "check --format sarif").json();
    assert_eq!(log["version"], "2.1.0");
    let (rule, result) = (&log["runs"][0]["tool"]["driver"]["rules"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        (&rule["id"], &result["ruleId"], &result["level"]),
        (&json!("ignored-restriction"), &json!("ignored-restriction"), &json!("error"))
    );
    let region = json!({"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 5});
    assert_eq!(
        result["locations"],
        json!([{"physicalLocation": {"artifactLocation": {"uri": "roles/a%20b.md"}, "region": region}}])
    );
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::new().role("pebble", "colour: red");
    let has_colour = |variables: &[&str]| {
        project.command("check").envs(variables.iter().map(|name| (name, "1"))).output().unwrap().stdout.contains(&0x1B)
    };
    assert_eq!(
        [has_colour(&[]), has_colour(&["CLICOLOR_FORCE"]), has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

/// `check --watch`, which ends when this is dropped.
struct Watch(std::process::Child, std::sync::mpsc::Receiver<String>);

impl Watch {
    fn start(project: &Project) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child =
            project.command("check --watch").stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    /// The limit only keeps a failure from hanging.
    fn sees(&self, text: &str) -> bool {
        std::iter::from_fn(|| self.1.recv_timeout(std::time::Duration::from_secs(60)).ok())
            .any(|line| line.contains(text))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[test]
fn watch_waits_for_broken_settings_and_follows_gitignore() {
    let project =
        Project::new().role("pebble", "").file("kit/roles/stone.md", role("stone", "")).file("rolec.toml", "roots = [");
    let watch = Watch::start(&project);
    assert!(watch.sees("invalid-config") && watch.sees("Watching"));
    project.write("rolec.toml", "");
    assert!(watch.sees("Checked 2 files"));
    project.write(".gitignore", "kit\n");
    assert!(watch.sees("Checked 1 file"));
}

#[test]
fn watch_survives_saving_by_rename() {
    let project = Project::new().role("pebble", "").file("kit/README.md", "");
    let watch = Watch::start(&project);
    let sees = |text| watch.sees(text);
    let save = |name, text: &str| {
        project.write("roles/.swap", text);
        std::fs::rename(project.path("roles/.swap"), project.path(name)).unwrap();
        true
    };
    let has_seen_all = sees("no findings")
        && save("roles/pebble.md", &role("pebble", "alow: [read]"))
        && sees("1 error")
        && save("roles/pebble.md", &role("pebble", WARNED))
        && sees("1 warning")
        && save("rolec.toml", "[lint]\neffort-not-applied = 'note'")
        && sees("1 note")
        && std::fs::create_dir(project.path("kit/agents")).is_ok()
        && save("kit/agents/stone.md", "---\ntools: Read\n---\nCount.")
        && sees("2 files");
    assert!(has_seen_all);
}
