//! One run of the adapter's command, which nothing that it does can make the runner wait on for long.
//!
//! Each pipe has a thread, and no thread is ever joined: a stray descendant may hold a pipe open for good.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::group;
use super::verdict::Fault;

const MEBIBYTE: u64 = 1 << 20;
const LONGEST_LINE: u64 = MEBIBYTE;
const LONGEST_LOG: u64 = 8 * MEBIBYTE;

/// How long a process that is ending may take to do so.
const GRACE: Duration = Duration::from_secs(1);

pub struct Process {
    child: Child,
    /// None once its stdin is closed.
    requests: Option<Sender<String>>,
    lines: Receiver<Result<Vec<u8>, Fault>>,
    /// Disconnects when all of its stderr has been passed on.
    log_end: Receiver<()>,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let mut child = group::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let (requests, outbox) = mpsc::channel::<String>();
        // With no room in the channel, a flood blocks the adapter and fills no memory here.
        let (inbox, lines) = mpsc::sync_channel(0);
        let (logging, log_end) = mpsc::channel();
        if let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        {
            thread::spawn(move || outbox.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
            thread::spawn(move || read_lines(stdout, &inbox));
            thread::spawn(move || {
                pass_on_log(stderr);
                drop(logging);
            });
        }
        Ok(Self { child, requests: Some(requests), lines, log_end })
    }

    pub fn ask(&mut self, request: &Json, timeout: Duration) -> Result<Vec<u8>, Fault> {
        if let Some(requests) = &self.requests {
            // When the adapter has closed its stdin, the missing reply says so.
            let _ = requests.send(format!("{request}\n"));
        }
        let exited = |status| Fault::Broken(format!("ended without a reply ({status})"));
        match self.lines.recv_timeout(timeout) {
            Ok(line) => line,
            // Its stdout stays open after a crash when a descendant holds it. That wait counts as a hang.
            Err(RecvTimeoutError::Timeout) => {
                Err(Fault::Hang { limit: timeout, ended: self.child.try_wait().ok().flatten() })
            }
            Err(RecvTimeoutError::Disconnected) => {
                Err(self.wait().map_or_else(|| Fault::Broken("closed its stdout without a reply".to_owned()), exited))
            }
        }
    }

    /// Lets an adapter that is in good order clean up before it is killed.
    pub fn finish(mut self) {
        self.requests = None;
        self.wait();
    }

    fn wait(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        group::kill(&mut self.child);
        self.wait();
        // A crash's last words belong before the report.
        let _ = self.log_end.recv_timeout(GRACE);
    }
}

fn read_lines(stdout: impl Read, inbox: &SyncSender<Result<Vec<u8>, Fault>>) {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let line = match stdout.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => return,
            Ok(length) if length as u64 > LONGEST_LINE => {
                Err(Fault::Broken(format!("wrote a line of more than {} MiB", LONGEST_LINE / MEBIBYTE)))
            }
            Ok(_) => Ok(line),
        };
        if inbox.send(line).is_err() {
            return;
        }
    }
}

/// What is over the limit is still read, since a full pipe would hang the adapter.
fn pass_on_log(mut stderr: impl Read) {
    let mut ours = anstream::stderr();
    if io::copy(&mut stderr.by_ref().take(LONGEST_LOG), &mut ours).is_ok_and(|length| length == LONGEST_LOG) {
        let _ = writeln!(ours, "\nnote: the adapter's stderr is cut off after {} MiB", LONGEST_LOG / MEBIBYTE);
    }
    let _ = io::copy(&mut stderr, &mut io::sink());
}
