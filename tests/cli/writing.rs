//! Every command writes a user's file in one way, which loses no edit, owner, mode or ownership.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Project, each, role};

const FILE: &str = "roles/pebble.md";
const REWRITES: [&str; 4] = [
    "check --fix",
    "roles set pebble when Sorts",
    "roles restore pebble --from pack --force",
    "import old --out roles --force",
];

/// A project in which each of [`REWRITES`] changes [`FILE`].
fn project() -> Project {
    Project::new()
        .file(FILE, role("pebble", "allow: [read]").replace("Counts pebbles.", "Counts bucket #4"))
        .file("pack/pebble.md", role("pebble", "allow: [grep]"))
        .file("old/pebble.md", "---\nname: pebble\ndescription: Counts.\ntools: Glob\n---\nCount.\n")
}

/// The limit only keeps a failure from hanging.
#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    assert!((0..6000).any(|_| is_done() || (std::thread::sleep(Duration::from_millis(10)), false).1));
}

fn leftovers(project: &Project) -> usize {
    let names = fs::read_dir(project.path("roles")).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with(".rolec-tmp")).count()
}

#[test]
fn the_owner_and_the_mode_stay() {
    for command in REWRITES {
        let (project, status) = (project(), |project: &Project| project.path(FILE).metadata().unwrap());
        // Only root can give a file away. For anyone else, this tests the mode alone.
        let _ = chown(project.path(FILE), Some(1234), Some(4321));
        fs::set_permissions(project.path(FILE), Permissions::from_mode(0o640)).unwrap();
        let (before, text) = (status(&project), project.read(FILE));
        project.run(0, command);
        let after = status(&project);
        assert_ne!(project.read(FILE), text, "{command}");
        assert_eq!((after.uid(), after.gid(), after.mode()), (before.uid(), before.gid(), before.mode()), "{command}");
    }
}

#[test]
fn a_read_only_file_is_refused() {
    for command in REWRITES.into_iter().chain(["roles remove pebble --force"]) {
        let project = project();
        fs::set_permissions(project.path(FILE), Permissions::from_mode(0o444)).unwrap();
        let text = project.read(FILE);
        project.run(2, command).tells("roles/pebble.md` is read-only");
        assert_eq!(project.read(FILE), text, "{command}");
    }
}

#[test]
fn the_leftovers_of_a_killed_run_are_cleared_and_nothing_else() {
    for command in REWRITES {
        let (leftover, own) = ("roles/.rolec-tmp-7c1e94d0b35a-Ab12Cd", "roles/.rolec-tmpbackup/notes");
        let project = project().file(leftover, "half").file(own, "mine");
        project.run(0, command);
        assert!(!project.has(leftover) && project.has(own), "{command}");
    }
}

#[test]
fn a_file_with_other_hard_links_is_not_split() {
    for command in REWRITES {
        let project = project();
        fs::hard_link(project.path(FILE), project.path("twin")).unwrap();
        project.run(2, command).tells("roles/pebble.md` has other hard links");
        assert_eq!(project.read(FILE), project.read("twin"), "{command}");
        project.run(0, "roles remove pebble --force");
    }
}

#[test]
fn another_plugins_file_is_refused() {
    let commands = [
        "roles set reviewer effort banana",
        "roles set reviewer route deepseek-flash",
        "roles set reviewer allow read",
        "roles remove reviewer",
        "roles remove reviewer --force",
        "roles restore reviewer --force",
        "roles restore --all --force",
        "import old --out .dsh/agents --force",
    ];
    for name in ["reviewer", "Reviewer"] {
        let text = "---\nname: reviewer\ndescription: Reads.\ntools: read, grep\nmodel: a/b\n---\nRead.\n";
        let project = Project::new()
            .file(&format!(".dsh/agents/{name}.md"), text)
            .file(".dsh/agents/critic.md", text.replace("reviewer", "critic"))
            .file("old/critic.md", "---\nname: critic\ndescription: Counts.\ntools: Glob\n---\nCount.\n");
        let before = project.snapshot("");
        for command in commands {
            project.run(2, command).tells("looks like another plugin's file");
            assert_eq!(project.snapshot(""), before, "{command}");
        }
        project.run(1, "roles list").prints("(other-plugin)").never_says("edited");
    }
}

#[test]
fn fix_goes_on_past_a_file_that_it_cannot_write() {
    let project = project().role("stone", "alow: [read]").role("flint", "alow: [read]");
    for name in [FILE, "roles/flint.md"] {
        fs::set_permissions(project.path(name), Permissions::from_mode(0o444)).unwrap();
    }
    let run = project.run(2, "check --fix --format json");
    run.tells("pebble.md` is read-only").tells("flint.md` is read-only");
    assert_eq!(each(&run.json()["diagnostics"], "file"), ["roles/flint.md", FILE]);
    assert_eq!(project.read("roles/stone.md"), role("stone", "allow: [read]"));
}

/// Starts rolec, and returns once it waits for a lock.
#[cfg(target_os = "linux")]
fn waiting(project: &Project, command: &str) -> std::process::Child {
    let child = project.command(command).spawn().unwrap();
    let is_waiting = |line: &str| line.contains("->") && line.contains(&format!(" {} ", child.id()));
    wait_until(|| fs::read_to_string("/proc/locks").unwrap().lines().any(is_waiting));
    child
}

#[cfg(target_os = "linux")]
#[test]
fn runs_that_waited_build_on_each_others_edits() {
    let commands = [
        "roles set pebble effort max",
        "roles set pebble route deepseek-flash",
        "check --fix",
        "check --fix",
        "roles set reviewer effort low",
        "roles set reviewer route deepseek-flash",
    ];
    for roots in ["['roles']", "['pack', 'roles']"] {
        let project = project().file("rolec.toml", format!("roots = {roots}"));
        let lock = fs::File::open(project.path("roles")).unwrap();
        lock.lock().unwrap();
        let children = commands.map(|command| waiting(&project, command));
        lock.unlock().unwrap();
        for output in children.map(|child| child.wait_with_output().unwrap()) {
            assert!(output.status.success(), "{output:?}");
        }
        for (name, effort) in [(FILE, "effort: max"), ("roles/reviewer.md", "effort: low")] {
            let text = project.read(name);
            assert!(text.contains(effort) && text.contains("deepseek-flash"), "{text}");
        }
        project.run(0, "check").never_says("comment-cuts-text");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_writer_waits_for_the_folders_lock() {
    for command in REWRITES {
        let project = project();
        let (text, lock) = (project.read(FILE), fs::File::open(project.path("roles")).unwrap());
        lock.lock().unwrap();
        let mut child = waiting(&project, command);
        assert_eq!(project.read(FILE), text, "{command}");
        lock.unlock().unwrap();
        assert!(child.wait().unwrap().success() && project.read(FILE) != text, "{command}");
    }
}

/// rolec under strace, which injects a delay or a signal into chosen system calls.
#[cfg(target_os = "linux")]
fn traced(project: &Project, calls: &str, injection: &str, arguments: &str) -> Command {
    let mut command = Command::new("strace");
    command.args(["-f", "-o", "/dev/null", "-e", &format!("trace={calls}"), "-e"]);
    command.arg(format!("inject={calls}:{injection}")).arg(env!("CARGO_BIN_EXE_rolec")).args(arguments.split(' '));
    command.current_dir(project.path("")).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace; .ci/run includes it"]
fn an_editors_save_during_a_write_is_kept() {
    let project = project();
    let child = traced(&project, "fdatasync", "delay_enter=3000000", "check --fix").spawn().unwrap();
    wait_until(|| leftovers(&project) > 0);
    project.write(FILE, role("pebble", "allow: []"));
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("changed while rolec was working"), "{output:?}");
    assert_eq!((project.read(FILE), leftovers(&project)), (role("pebble", "allow: []"), 0));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace; .ci/run includes it"]
fn a_seed_that_is_killed_at_any_step_loses_no_ownership() {
    const SEED: &str = "roles seed --dir roles --from pack";
    let names = [("a.md", "a"), ("b.md", "b"), ("team-worker.md", "worker")];
    let pack = |project: &Project, fields| {
        names.iter().for_each(|(name, id)| project.write(&format!("pack/{name}"), role(id, fields)))
    };
    // The ledger, three files and the ledger again are renamed into place, and the shipped `worker` is removed.
    let renames = (1..=5).map(|step| ("rename,renameat,renameat2", step));
    for (calls, step) in renames.chain([("unlink,unlinkat", 1)]) {
        let project = Project::new().file("pack/a.md", role("a", "allow: [grep]"));
        project.run(0, "roles seed --dir roles");
        project.run(0, SEED);
        pack(&project, "allow: [read, bash]");
        let killed = traced(&project, calls, &format!("signal=KILL:when={step}"), SEED).output().unwrap();
        assert!(!killed.status.success(), "{calls} {step} was never reached");
        pack(&project, "allow: [read]");
        project.run(0, SEED);
        for (name, id) in names {
            assert_eq!(project.read(&format!("roles/{name}")), role(id, "allow: [read]"), "{calls} {step}");
        }
        assert!(!project.has("roles/worker.md") && leftovers(&project) == 0, "{calls} {step}");
        assert!(!project.read("roles/.rolec-seeded.json").contains("pending"), "{calls} {step}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace; .ci/run includes it"]
fn a_seed_that_is_killed_while_it_changes_a_names_case_loses_no_ownership() {
    const SEED: &str = "roles seed --dir roles --from pack";
    // The ledger is written twice, then the new text and the ledger again. The name changes after the first write.
    for step in 1..=4 {
        let project = Project::new().file("pack/Worker.md", role("worker", "allow: [read, bash]"));
        project.run(0, "roles seed --dir roles");
        let injection = format!("signal=KILL:when={step}");
        let killed = traced(&project, "rename,renameat,renameat2", &injection, SEED).output().unwrap();
        assert!(!killed.status.success(), "{step} was never reached");
        project.write("pack/Worker.md", role("worker", "allow: [read]"));
        project.run(0, SEED);
        assert_eq!(project.read("roles/Worker.md"), role("worker", "allow: [read]"), "{step}");
        assert!(!project.has("roles/worker.md") && !project.read("roles/.rolec-seeded.json").contains("pending"));
    }
}
