//! No broken adapter passes, and none stalls the run.
//!
//! An adapter that hangs does so for far longer than any test may take, so a stall needs no clock to show.

use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::bench::{Bench, MUST, RIGHT, hello, of_cases};

/// Long enough for `sh` to start and say hello on a busy machine.
const IMPATIENT: &str = "--timeout 2";

/// The first case is an error, and the adapter that is started next passes the second.
#[track_caller]
fn assert_error_then_restart(misdeed: &str, error: &str) {
    let bench = Bench::with_cases(2);
    let ran = bench.adapter(&format!("if [ $seq = 1 ]; then {misdeed}; else {RIGHT}; fi")).conform(1, "--format json");
    assert_eq!(of_cases(&ran, "verdict"), ["error", "passed"]);
    assert!(ran.json()["cases"][0]["error"].as_str().unwrap().contains(error), "{}", ran.stdout);
}

#[test]
fn crash() {
    assert_error_then_restart("exit 3", "ended without a reply (exit status: 3)");
    assert_error_then_restart("kill -9 $$", "SIGKILL");
    assert_error_then_restart("exec sleep 3600 >&-", "closed its stdout");
}

#[test]
fn junk() {
    assert_error_then_restart("echo Listening", "wrote `Listening`, which is not a JSON object");
    assert_error_then_restart(r"printf '\377\376\n'", "not a JSON object");
    assert_error_then_restart(r#"echo '[1,"rejected",null,null,null]'"#, "not a JSON object");
    assert_error_then_restart(r#"reply '"status":"fine"'"#, "breaks the protocol");
    assert_error_then_restart(&format!("echo; {RIGHT}"), "not a JSON object");
}

#[test]
fn wrong_seq() {
    assert_error_then_restart(&format!("seq=7; {RIGHT}"), "answered `seq` 7 to request 1");
}

#[test]
fn flood_of_stdout() {
    assert_error_then_restart("yes", "wrote `y`");
    assert_error_then_restart("cat /dev/zero", "a line of more than 1 MiB");
}

#[test]
fn flood_of_stderr_is_cut_off() {
    let bench = Bench::with_cases(1);
    let ran = bench.adapter(&format!("yes | head -c 20000000 >&2; {RIGHT}")).conform(0, "--timeout 600");
    assert!(ran.stderr.ends_with("is cut off after 8 MiB\n") && ran.stderr.len() < 9_000_000);
    bench.adapter("yes >&2").conform(1, IMPATIENT).prints("no reply within 2 s");
}

#[test]
fn a_crash_s_last_words_reach_stderr() {
    assert_eq!(Bench::with_cases(1).adapter("echo oops >&2; exit 1").conform(1, "").stderr, "oops\n");
}

#[test]
fn three_hangs_end_the_run_even_between_passes() {
    let bench = Bench::with_cases(6);
    bench.adapter(&format!("case $seq in 2|4) {RIGHT};; *) sleep 3600;; esac"));
    let ran = bench.conform(1, &format!("{IMPATIENT} --format json"));
    assert_eq!(of_cases(&ran, "verdict"), ["error", "passed", "error", "passed", "error", "abandoned"]);
}

#[test]
fn five_errors_in_a_row_end_the_run_unless_they_are_known() {
    let bench = Bench::with_cases(7);
    bench.adapter(&format!("[ $seq = 7 ] || exit 1; {RIGHT}"));
    bench.conform(1, "").prints("gave up on the adapter").prints("FAIL: 0 passed, 5 errors, 2 abandoned");
    bench.write("known", (1..=6).map(|number| format!("zeta/topic/{number}\n")).collect::<String>());
    bench.conform(0, "--known-failures known").prints("PASS: 1 passed, 6 errors; 6 known failures");
}

#[test]
fn an_adapter_that_never_reads_a_request_larger_than_a_pipe() {
    let bench = Bench::new();
    let keys =
        format!("clauses = ['{MUST}']\nop = 'roster'\nfeature = 'roster'\ninput.host.name = '{}'", "x".repeat(300_000));
    bench.custom_case("large", &keys, &json!({ "status": "rejected" }));
    bench.script(&format!("{}; sleep 3600", hello(&["roster"]))).conform(1, IMPATIENT).prints("no reply within");
}

#[test]
fn no_hello_means_that_the_suite_cannot_run() {
    let bench = Bench::with_cases(1);
    bench.script("sleep 3600").conform(2, "--timeout 0.1").tells("no reply within 0.1 s");
    bench.script("exit 0").conform(2, "").tells("ended without a reply");
    bench.script("cat").conform(2, "").tells("missing field");
    bench.script(&hello(&[]).replace(":1,", ":2,")).conform(2, "").tells("speaks protocol 2");
    bench.run(2, "conform -- ./no-such-adapter").tells("`./no-such-adapter` cannot start");
}

#[test]
fn rejecting_or_accepting_everything_fails_the_real_suite() {
    let bench = Bench::new();
    for fields in [r#""status":"rejected""#, r#""status":"ok""#, r#""status":"ok","output":{}"#] {
        bench.adapter_claiming(&["routing"], &format!("reply '{fields}'"));
        let report = bench.run(1, "conform --format json -- sh adapter.sh").json();
        assert!(report["levels"]["must"]["failed"].as_u64() > Some(0));
        assert_eq!(report["totals"]["errors"], 0);
        assert!(fields.contains("rejected") || report["totals"]["passed"] == 0);
    }
}

/// Starts a run whose adapter hands a named pipe to a grandchild. The pipe ends when both are gone.
fn run_with_grandchild(bench: &Bench, then: &str) -> (std::process::Child, File) {
    assert!(Command::new("mkfifo").arg(bench.path("alive")).status().unwrap().success());
    bench.adapter(&format!("exec 3>alive; sleep 3600 & {then}"));
    let mut command = bench.command("conform --cases cases --timeout 3600 -- sh adapter.sh");
    let runner = command.env("TMPDIR", bench.home()).stdout(Stdio::null()).spawn().unwrap();
    (runner, File::open(bench.path("alive")).unwrap())
}

#[test]
fn a_grandchild_that_holds_the_pipes_ends_with_the_run() {
    let bench = Bench::with_cases(1);
    let (mut runner, mut alive) = run_with_grandchild(&bench, RIGHT);
    assert!(runner.wait().unwrap().success());
    assert_eq!(alive.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_crash_shows_though_a_grandchild_holds_the_pipes() {
    let bench = Bench::with_cases(1);
    bench.adapter("sleep 3600 & exit 3").conform(1, IMPATIENT).prints("(exit status: 3)");
}

#[test]
fn interrupting_the_run_ends_a_hung_adapter() {
    let bench = Bench::with_cases(1);
    let (mut runner, mut alive) = run_with_grandchild(&bench, "wait");
    kill_process(Pid::from_child(&runner), Signal::INT).unwrap();
    assert_eq!(runner.wait().unwrap().code(), None);
    assert_eq!(alive.read(&mut [0]).unwrap(), 0);
}
