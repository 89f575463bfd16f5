//! Each conformance case as a test of its own, answered in this process by rolec's adapter.
//!
//! There is no switch that records an answer: a golden follows from the specification.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

use std::sync::LazyLock;

use datatest_stable::Utf8Path;
use rolec::conformance::{Difference, Library, Verdict, judge};
use serde_json::Value as Json;

const CASES: &str = "conformance/cases";

static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::embedded().unwrap());

fn case(file: &Utf8Path) -> datatest_stable::Result<()> {
    let folder = file.parent().unwrap();
    let name = folder.strip_prefix(CASES)?.iter().collect::<Vec<_>>().join("/");
    let case = LIBRARY.case(&name, folder.as_std_path()).unwrap();
    let ask = |request: &Json| Ok(rolec::adapter::reply(request.clone()).to_string().into_bytes());
    match judge(&case, 1, true, ask).unwrap() {
        Verdict::Passed => Ok(()),
        Verdict::Failed { differences, message } => {
            let side = |pick: fn(&Difference) -> &Option<Json>| -> String {
                differences
                    .iter()
                    .filter_map(|one| Some(format!("{}: {:#}\n", one.field, pick(one).as_ref()?)))
                    .collect()
            };
            let (expected, answered) = (side(|one| &one.expected), side(|one| &one.actual));
            let diff = similar_asserts::SimpleDiff::from_str(&expected, &answered, "expected", "answered");
            panic!("{}\n{diff}\n{}", case.about, message.unwrap_or_default())
        }
        verdict => panic!("{verdict:?}"),
    }
}

datatest_stable::harness! {
    { test = case, root = CASES, pattern = r"^[^/]+/[^/]+/[^/]+/case\.toml$" },
}
