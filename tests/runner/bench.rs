//! A folder with a small suite and an adapter, and a way to run the one against the other.

use std::ops::Deref;

use serde_json::{Value as Json, json};

use crate::support::{Project, Run, each};

pub const MUST: &str = "zeta.roster.union";
pub const SHOULD: &str = "zeta.roster.flat";
pub const SAFETY: &str = "zeta.roster.duplicate-id";

/// The body of an adapter that passes the cases of [`Bench::case`], and of one that fails them.
pub const RIGHT: &str = r#"reply '"status":"ok","output":{"roles":["pebble"]}'"#;
pub const WRONG: &str = r#"reply '"status":"ok","output":{"roles":["flint"]},"message":"no pebbles here"'"#;

pub struct Bench(Project);

impl Deref for Bench {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

impl Bench {
    pub fn new() -> Self {
        Self(Project::new())
    }

    /// With the `must` cases `zeta/topic/1`, `zeta/topic/2` and so on.
    pub fn with_cases(count: usize) -> Self {
        let bench = Self::new();
        (1..=count).for_each(|number| bench.case(&number.to_string(), MUST));
        bench
    }

    pub fn case(&self, name: &str, clause: &str) {
        let keys = format!("clauses = ['{clause}']\nop = 'roster'\nfeature = 'roster'\ninput.roots = ['roles']");
        self.custom_case(name, &keys, &json!({ "status": "ok", "output": { "roles": ["pebble"] } }));
    }

    pub fn custom_case(&self, name: &str, keys: &str, expected: &Json) {
        self.write(&format!("cases/zeta/topic/{name}/case.toml"), format!("about = 'A pebble loads.'\n{keys}\n"));
        self.write(&format!("cases/zeta/topic/{name}/expected.json"), expected.to_string());
        self.write(&format!("cases/zeta/topic/{name}/roles/pebble.md"), "pebble\r\n");
    }

    /// An adapter that claims zeta's `roster`, and runs `body` for each request.
    pub fn adapter(&self, body: &str) -> &Self {
        self.adapter_claiming(&["roster"], body)
    }

    /// `body` has the request in `$request`, its number in `$seq`, and `reply FIELDS`.
    pub fn adapter_claiming(&self, features: &[&str], body: &str) -> &Self {
        self.script(&format!(
            r#"reply() {{ printf '{{"seq":%s,%s}}\n' "$seq" "$1"; }}
            read -r request; {hello}
            while read -r request; do
                seq=${{request#*'"seq":'}}; seq=${{seq%%,*}}
                {body}
            done"#,
            hello = hello(features)
        ))
    }

    pub fn script(&self, text: &str) -> &Self {
        self.write("adapter.sh", text);
        self
    }

    /// Runs the bench's cases against its adapter.
    #[track_caller]
    pub fn conform(&self, status: i32, flags: &str) -> Run {
        self.run(status, &format!("conform --cases cases {flags} -- sh adapter.sh"))
    }
}

/// A command that answers `hello`.
pub fn hello(features: &[&str]) -> String {
    format!(
        "echo '{}'",
        json!({ "protocol": 1, "name": "acme", "version": "2.3", "dialects": ["zeta"], "features": features })
    )
}

/// One text field of each case in a JSON report.
pub fn of_cases(run: &Run, field: &str) -> Vec<String> {
    each(&run.json()["cases"], field)
}
