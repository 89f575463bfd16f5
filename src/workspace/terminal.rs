//! The standard streams: colour, progress and questions.

use std::io::{self, BufWriter, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressFinish};

/// Prints a result that may hold colours, which stay only where they are wanted.
pub fn print(text: &str) -> io::Result<()> {
    let mut out = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
    // A console without ANSI support needs the real stream; anywhere else one write is faster.
    if io::stdout().is_terminal() {
        return anstream::stdout().write_all(text.as_bytes());
    }
    out.write_all(text.as_bytes())?;
    print_exactly(|stdout| stdout.write_all(&out.into_inner()))
}

/// Prints a result for programs, byte for byte.
pub fn print_exactly<E: From<io::Error>>(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> Result<(), E>,
) -> Result<(), E> {
    let mut out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    print_exactly(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Prints anything that is no result. There is nowhere to report a failure to.
pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn shows_results() -> bool {
    io::stdout().is_terminal()
}

/// A bar for this many files, if that is long work and someone is watching.
pub fn progress(files: usize) -> Option<ProgressBar> {
    const LONG: usize = 20_000;
    (files >= LONG && io::stderr().is_terminal())
        .then(|| ProgressBar::new(files as u64).with_finish(ProgressFinish::AndClear))
}

/// The answer to a yes-or-no question, or `None` when there is nobody to ask.
pub fn confirm(question: &str) -> Option<bool> {
    if !io::stdin().is_terminal() {
        return None;
    }
    tell(&format!("{question} [y/N] "));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).ok()?;
    Some(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
