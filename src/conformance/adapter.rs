//! The host under test: greeted, asked one case at a time, and restarted after an error.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::case::Case;
use super::process::Process;
use super::protocol::{Hello, VERSION};
use super::scratch::HAS_SYMLINKS;
use super::verdict::{Fault, Verdict, judge};
use crate::base::failure::Failure;
use crate::base::text::quoted;

pub struct Adapter<'a> {
    launch: Launch<'a>,
    hello: Hello,
    /// None after an error, until the next case.
    process: Option<Process>,
    seq: u64,
}

impl<'a> Adapter<'a> {
    pub fn start(command: &'a [OsString], timeout: Duration) -> Result<Self, Failure> {
        let launch = Launch { command, timeout };
        let (process, hello) = launch.greet().map_err(|fault| {
            Failure::with_help(
                format!("no answer to `hello`: {fault}"),
                "an adapter reads one JSON request per line and writes one JSON reply; it logs to stderr",
            )
        })?;
        Ok(Self { launch, hello, process: Some(process), seq: 0 })
    }

    pub fn can_run(&self, case: &Case) -> bool {
        self.hello.claims(case) && (HAS_SYMLINKS || case.symlinks.is_empty())
    }

    pub fn run(&mut self, case: &Case) -> Result<Verdict, Failure> {
        self.seq += 1;
        let verdict = judge(case, self.seq, self.hello.claims_diagnostics(), |request| self.ask(request))?;
        if matches!(verdict, Verdict::Error(_)) {
            // What it writes next could be taken for the next case's reply.
            self.process = None;
        }
        Ok(verdict)
    }

    fn ask(&mut self, request: &Json) -> Result<Vec<u8>, Fault> {
        let process = match self.process.take() {
            Some(process) => process,
            None => self.launch.greet()?.0,
        };
        self.process.insert(process).ask(request, self.launch.timeout)
    }

    /// Ends the adapter, and gives what it first said of itself.
    pub fn finish(self) -> Hello {
        if let Some(process) = self.process {
            process.finish();
        }
        self.hello
    }
}

struct Launch<'a> {
    command: &'a [OsString],
    timeout: Duration,
}

impl Launch<'_> {
    fn greet(&self) -> Result<(Process, Hello), Fault> {
        let (program, arguments) = self.command.split_first().ok_or(Fault::Broken("has no command".to_owned()))?;
        let mut command = Command::new(program);
        command.args(arguments);
        let mut process = Process::start(command)
            .map_err(|error| Fault::Broken(format!("{} cannot start: {error}", quoted(&program.to_string_lossy()))))?;
        let line = process.ask(&json!({ "op": "hello", "protocol": VERSION }), self.timeout)?;
        Ok((process, Hello::parse(&line)?))
    }
}
