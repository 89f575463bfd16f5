//! The three reports.

use std::process::Command;

use serde_json::json;

use crate::bench::{Bench, MUST, RIGHT, SHOULD, WRONG};

/// A pass, a failure, an error and a failure of a `should` case.
fn mixed() -> Bench {
    let bench = Bench::with_cases(3);
    bench.case("4", SHOULD);
    bench.adapter(&format!("case $seq in 1) {RIGHT};; 3) exit 1;; *) {WRONG};; esac"));
    bench
}

#[test]
fn text_has_all_that_it_takes_to_mend_a_failure() {
    let failure = "\
failed: zeta/topic/2 (must)
  A pebble loads.

  zeta.roster.union (must) spec/zeta/roster.md
    Roles with different ids all load, from one root or from several.

  roles[]
    expected \"pebble\"
    answered nothing
  roles[]
    expected nothing
    answered \"flint\"
  message: no pebbles here
  rerun: ";
    let summary = "\
adapter  acme 2.3
dialects zeta
features roster
clauses  0 of 2 tested had no failure
  zeta.roster.flat   0 passed, 1 failed
  zeta.roster.union  1 passed, 1 failed, 1 error
must     1 passed, 1 failed, 1 error
should   0 passed, 1 failed

FAIL: 1 passed, 2 failed, 1 error; 1 failure that only `--strict` counts
";
    mixed().conform(1, "").prints(failure).prints("suite    sha256:").prints(summary);
}

#[test]
fn the_rerun_command_runs_that_case_alone() {
    let bench = Bench::new();
    ["tie", "tie-high"].into_iter().for_each(|name| bench.case(name, SHOULD));
    let ran = bench.adapter(WRONG).run(1, "conform --strict --cases cases -- sh adapter.sh \"it's $odd\"");
    let rerun = ran.stdout.lines().find_map(|line| line.strip_prefix("  rerun: ")).unwrap();
    let again =
        Command::new("sh").args(["-c", rerun]).current_dir(bench.path(".")).env("NO_COLOR", "1").output().unwrap();
    let again = String::from_utf8(again.stdout).unwrap();
    assert!(again.contains(rerun) && again.ends_with("FAIL: 0 passed, 1 failed\n"), "{again}");
}

#[test]
fn json_has_totals_in_all_by_level_and_by_clause() {
    let report = mixed().conform(1, "--format json").json();
    let totals = |passed, failed, errors| json!({ "passed": passed, "failed": failed, "errors": errors, "unsupported": 0, "skipped": 0, "abandoned": 0 });
    assert_eq!(report["passed"], false);
    assert_eq!(report["totals"], totals(1, 2, 1));
    assert_eq!(report["levels"], json!({ "must": totals(1, 1, 1), "should": totals(0, 1, 0) }));
    assert_eq!(report["clauses"], json!({ MUST: totals(1, 1, 1), SHOULD: totals(0, 1, 0) }));
    let differences = json!([{ "field": "roles[]", "expected": "pebble" }, { "field": "roles[]", "actual": "flint" }]);
    assert_eq!(report["cases"][1]["differences"], differences);
}

#[test]
fn the_digest_follows_the_suite_and_not_the_selection() {
    let bench = mixed();
    bench.adapter(WRONG);
    let digest =
        |flags: &str| bench.conform(1, &format!("--strict --format json {flags}")).json()["suite"]["digest"].clone();
    let before = digest("");
    assert_eq!(digest("--level should"), before);
    bench.write("cases/zeta/topic/1/roles/pebble.md", "pebble\n");
    assert_ne!(digest(""), before);
}

#[test]
fn junit_is_red_exactly_where_the_run_fails() {
    let bench = mixed();
    let ran = bench.conform(1, "--format junit");
    let ran =
        ran.prints(r#"tests="4" skipped="1" errors="1" failures="1""#).prints(r#"name="2" classname="zeta/topic""#);
    ran.prints(r#"name="suite" value="sha256:"#).prints(r#"name="level.should" value="0 passed, 1 failed""#);
    bench.conform(1, "--format junit --strict").prints(r#"tests="4" skipped="0" errors="1" failures="2""#);
    bench.adapter_claiming(&[], "").conform(1, "--format junit").prints(r#"<error message="no case ran"#);
}

#[test]
fn what_an_adapter_says_stays_text() {
    let bench = Bench::with_cases(1);
    let text = "\u{1b}[2J\0\u{9b}\u{202E}\u{FFFF}]]></failure>\nPASS";
    bench.write(
        "reply",
        format!("{}\n", json!({ "seq": 1, "status": "ok", "output": { "roles": [text] }, "message": text })),
    );
    bench.adapter("cat reply");
    let shown =
        |format| bench.conform(1, &format!("--format {format}")).prints(r"message: \u{1b}[2J\u{0}").stdout.clone();
    let (plain, xml) = (shown("text"), shown("junit"));
    for report in [&plain, &xml] {
        assert!(!report.contains(['\u{1b}', '\0', '\u{9b}', '\u{202E}']) && !report.contains("\nPASS"), "{report}");
    }
    assert!(!xml.contains('\u{FFFF}') && xml.matches("</failure>").count() == 1, "{xml}");
}
