//! The one builder through which tests drive the binary.

#![allow(dead_code, reason = "each test file uses a part of it")]
#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing, reason = "a test fails by panicking")]
#![allow(clippy::disallowed_methods, reason = "tests are no part of the core")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value as Json;

/// A scratch project, with a home folder of its own beside it.
pub struct Project(tempfile::TempDir);

/// A finished run, whose exit status was the expected one.
pub struct Run {
    pub stdout: String,
    pub stderr: String,
}

/// A sound zeta role with these further frontmatter lines.
pub fn role(id: &str, fields: &str) -> String {
    let fields = if fields.is_empty() { String::new() } else { format!("{fields}\n") };
    format!("---\nid: {id}\nwhen: Counts pebbles.\n{fields}---\nCount the pebbles.\n")
}

/// Property tests are seeded, so that a failure repeats.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Seeded values, for a test that gives many inputs to one run of rolec, or counts what they reach.
pub fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::new(seeded(1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(project.path(".git")).unwrap();
        fs::create_dir_all(project.home()).unwrap();
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("project").join(name)
    }

    /// `$HOME`, which is `../home` to [`Project::file`].
    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    /// Adds `roles/<id>.md`.
    pub fn role(self, id: &str, fields: &str) -> Self {
        self.file(&format!("roles/{id}.md"), role(id, fields))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    /// Every file below a folder, dot files too.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(folder);
        let name = |path: &Path| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let files = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files.map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap())).collect()
    }

    /// rolec with these arguments, split as a shell would, and nothing of the caller's environment.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rolec"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path("")).env_clear();
        command
            .env("HOME", self.home())
            .env("USERPROFILE", self.home())
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Fails unless rolec exits with `status`.
    #[track_caller]
    pub fn run(&self, status: i32, arguments: &str) -> Run {
        self.run_with_stdin(status, arguments, "")
    }

    #[track_caller]
    pub fn run_with_stdin(&self, status: i32, arguments: &str, stdin: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that reads no input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "rolec {arguments}\n--- stdout\n{stdout}\n--- stderr\n{stderr}");
        Run { stdout, stderr }
    }

    /// The manifest of one role, from a `compile` that finds no error.
    #[track_caller]
    pub fn manifest(&self, role: &str, arguments: &str) -> Json {
        let output = self.run(0, &format!("compile {arguments}")).json();
        output["manifests"].as_array().unwrap().iter().find(|manifest| manifest["role"] == role).unwrap().clone()
    }

    /// The codes that `check` reports, in order.
    #[track_caller]
    pub fn codes(&self, status: i32, arguments: &str) -> Vec<String> {
        each(&self.run(status, &format!("check --format json {arguments}")).json()["diagnostics"], "code")
    }
}

/// One text field of each item of an array.
pub fn each(items: &Json, field: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{}", self.stdout))
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "stdout lacks {text:?}:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn tells(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "stderr lacks {text:?}:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} is in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}
