//! What fails a run: levels, claims and known failures.

use crate::bench::{Bench, MUST, RIGHT, SAFETY, SHOULD, WRONG, of_cases};

#[test]
fn only_must_cases_fail_a_run_unless_it_is_strict() {
    for (clause, status) in [(MUST, 1), (SHOULD, 0), (SAFETY, 0)] {
        let bench = Bench::new();
        bench.case("one", clause);
        bench.adapter(WRONG).conform(status, "");
        bench.conform(1, "--strict");
        bench.adapter(RIGHT).conform(0, "--strict").prints("PASS: 1 passed\n");
    }
}

#[test]
fn a_case_has_the_greatest_level_of_its_clauses() {
    let bench = Bench::new();
    bench.case("one", &format!("{MUST}', '{SHOULD}"));
    bench.case("two", &format!("{SAFETY}', '{SHOULD}"));
    assert_eq!(of_cases(&bench.adapter(RIGHT).conform(0, "--format json"), "level"), ["should", "safety"]);
}

#[test]
fn unsupported_fails_a_claimed_feature() {
    let bench = Bench::with_cases(1);
    bench.adapter(r#"reply '"status":"unsupported"'"#).conform(1, "").prints("FAIL: 0 passed, 1 unsupported");
}

#[test]
fn unclaimed_cases_are_skipped_and_a_run_of_none_is_no_pass() {
    let bench = Bench::with_cases(1);
    let ran = bench.adapter_claiming(&["rooster"], RIGHT).conform(1, "");
    ran.prints("no case ran").prints("unknown feature `rooster`; did you mean `roster`?").prints("0 passed, 1 skipped");
    bench.adapter(RIGHT).run(1, "conform --dialect agent-plugins -- sh adapter.sh").prints("no case ran");
}

#[test]
fn a_known_failure_still_runs_and_is_excused() {
    let bench = Bench::with_cases(1);
    bench.write("known", "\u{FEFF}# Why.\r\n\r\n  zeta/topic/1  # And why again.\r\n");
    bench.adapter(WRONG).conform(0, "--known-failures known").prints("PASS: 0 passed, 1 failed; 1 known failure");
}

#[test]
fn an_unexpected_pass_fails_at_any_level() {
    let bench = Bench::new();
    bench.case("one", SHOULD);
    bench.write("known", "zeta/topic/one");
    bench.adapter(RIGHT).conform(1, "--known-failures known").prints("unexpected pass: zeta/topic/one");
}

#[test]
fn an_entry_must_name_a_case_though_not_a_selected_one() {
    let bench = Bench::with_cases(2);
    bench.write("known", "zeta/topic/2");
    bench.adapter(RIGHT).conform(0, "--known-failures known --case topic/1");
    bench.write("known", "zeta/topic/3");
    bench.conform(1, "--known-failures known").prints("the known failure `zeta/topic/3` names no case");
    bench.conform(2, "--known-failures missing").tells("cannot read `missing`");
}

#[test]
fn an_adapter_gets_to_clean_up_when_its_stdin_closes() {
    let bench = Bench::with_cases(1);
    bench.adapter(&format!("trap 'echo yes >cleaned' EXIT; {RIGHT}")).conform(0, "");
    assert_eq!(bench.read("cleaned"), "yes\n");
}

#[test]
fn a_timeout_is_a_positive_number() {
    let bench = Bench::with_cases(1);
    for timeout in ["0", "-1", "NaN", "inf", "soon"] {
        bench.conform(2, &format!("--timeout={timeout}")).tells("a number of seconds above 0");
    }
    bench.adapter(RIGHT).conform(0, "--timeout 1e19");
}
