//! Input past the limits, files that are no text, and text that must stay text.

use crate::support::{Project, role};

#[test]
fn each_limit_is_refused_by_name() {
    let nested = |depth| format!("own: {}{}", "[".repeat(depth), "]".repeat(depth));
    let laughs: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    let faults = [
        (role("pebble", "") + &"x".repeat(1 << 20), "at most 1 MiB"),
        (role("pebble", &nested(64)), "limit of 64"),
        (role("pebble", &nested(100_000)), "limit of 64"),
        (role("pebble", &format!("a0: &a0 x\n{laughs}")), "aliases expand past"),
    ];
    for (text, limit) in faults {
        Project::new().file("roles/pebble.md", text).run(1, "check").prints("error[limit-exceeded]").prints(limit);
    }
    let project = Project::new()
        .role("pebble", &nested(63))
        .file("rolec.toml", "own-keys = ['own']")
        .file("big.yml", "#".repeat((16 << 20) + 1));
    project.run(0, "check");
    project.run(2, "check --preset big.yml").tells("limit of 16 MiB");
}

#[test]
fn a_side_of_a_diff_that_is_too_large_or_no_json_is_not_read_whole() {
    let project = Project::new().role("pebble", "");
    for (gibibytes, message) in [(5, "larger than the limit of 4096 MiB"), (3, "not the JSON that `compile` prints")] {
        // It is all one hole, so it takes no room on disk.
        std::fs::File::create(project.path("big.json")).unwrap().set_len(gibibytes << 30).unwrap();
        project.run(2, "diff big.json .").tells(message);
    }
}

#[test]
fn bytes_that_are_not_utf8_are_named_and_never_rewritten() {
    let bytes = [role("pebble", "alow: [read]").as_bytes(), b"caf\xE9"].concat();
    let project = Project::new().file("roles/pebble.md", &bytes);
    assert_eq!(project.codes(1, "--fix"), ["invalid-encoding"]);
    assert_eq!(project.snapshot("roles")["pebble.md"], bytes);
}

#[test]
fn role_text_cannot_drive_a_terminal() {
    let text = role("pebble", "\"\\e[2J\\u202E\": 1\nallow: [read, \"\\e]0;x\\a\"]")
        .replace("Counts pebbles.", "\"\\e[2J\\x9b\"")
        .replace("Count the", "\u{1B}[2J\u{202E}");
    let project = Project::new().file("roles/pebble.md", text).file("rolec.toml", "[lint]\nunknown-key = 'warning'");
    for command in ["check", "check --format github", "show pebble", "catalog", "roles list", "compile --format text"] {
        let output = project.command(command).env("CLICOLOR_FORCE", "1").output().unwrap();
        let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success() && !all.is_empty(), "{command}");
        assert!(
            !["\u{1B}[2J", "\u{1B}]0", "\u{9B}", "\u{202E}"].iter().any(|code| all.contains(code)),
            "{command}: {all:?}"
        );
    }
}

#[cfg(target_os = "linux")]
mod files {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use crate::support::{Project, each, role};

    #[test]
    fn what_is_no_regular_file_is_an_error_that_hides_no_other_role() {
        let project = Project::new().role("stone", "");
        assert!(Command::new("mkfifo").arg(project.path("roles/reviewer.md")).status().unwrap().success());
        [("/dev/zero", "zero.md"), ("loop.md", "loop.md"), ("..", "up")]
            .into_iter()
            .for_each(|(target, name)| symlink(target, project.path("roles").join(name)).unwrap());
        std::fs::write(project.path("roles").join(std::ffi::OsStr::from_bytes(b"caf\xE9.md")), role("cafe", ""))
            .unwrap();
        let output = project.run(1, "compile --shipped").json();
        assert_eq!(each(&output["diagnostics"], "code").iter().filter(|code| *code == "unreadable-file").count(), 4);
        let roles = each(&output["manifests"], "role");
        assert!(roles.contains(&"stone".to_owned()) && !roles.contains(&"reviewer".to_owned()), "{roles:?}");
        project.run(1, "roles list").prints("stone");
        ["--preset roles/reviewer.md", "--preset /dev/zero", "--config roles/reviewer.md"]
            .into_iter()
            .for_each(|flag| _ = project.run(2, &format!("check {flag}")).tells("not a regular file"));
    }

    #[test]
    fn a_file_that_fails_to_read_is_an_error() {
        // Unlike a mode of 000, this stops root too.
        let project = Project::new().role("stone", "");
        symlink("/proc/self/mem", project.path("roles/pebble.md")).unwrap();
        project.run(1, "check").prints("cannot read this file");
    }

    #[test]
    fn a_full_disk_loses_nothing() {
        let project = Project::new().role("pebble", "");
        project.run(0, "compile --out out");
        let project = project.role("pebble", "allow: [read]").file("fix/stone.md", role("stone", "alow: [read]"));
        let before = project.snapshot("");
        for command in ["compile --out out", "check --fix fix", "roles set pebble when Sorts.", "compile > /dev/full"] {
            // With this limit every write to a file fails, as on a full disk.
            let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {command}");
            let output = Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_rolec")])
                .current_dir(project.path(""))
                .output()
                .unwrap();
            assert_eq!(output.status.code(), Some(2), "{command}");
            assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"), "{command}");
            assert_eq!(project.snapshot(""), before, "{command}");
        }
    }
}

#[test]
fn what_a_paste_leaves_is_named() {
    let project = Project::new().role("pebble", "effort:\u{A0}high");
    project.run(1, "check").prints("line 4 holds U+00A0");
    project.write("preset.yml", "- id:\u{A0}fs\n  name: fs\n");
    project.run(2, "check --preset preset.yml").tells("line 1 holds U+00A0");
    project.file("rolec.toml", "```toml\nmax-depth = 1\n```\n").run(2, "check").tells("Markdown code fence");
    assert_eq!(Project::new().file("agents/pebble.md", "").codes(0, ""), ["empty-card"]);
}
