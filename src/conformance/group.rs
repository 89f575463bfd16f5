//! Ending an adapter together with what it started: `npm run` and `sh -c` leave the real host a grandchild.

#[cfg(not(unix))]
pub use other::{kill, spawn};
#[cfg(unix)]
pub use unix::{kill, spawn};

#[cfg(unix)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, MutexGuard, Once, PoisonError};
    use std::{io, thread};

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    /// The group of the one adapter that is running.
    fn running() -> MutexGuard<'static, Option<Pid>> {
        static RUNNING: Mutex<Option<Pid>> = Mutex::new(None);
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        static WATCH: Once = Once::new();
        WATCH.call_once(watch_signals);
        let mut running = running();
        let child = command.process_group(0).spawn()?;
        *running = Some(Pid::from_child(&child));
        Ok(child)
    }

    pub fn kill(child: &mut Child) {
        kill_group(&mut running());
        // It may have left its group.
        let _ = child.kill();
    }

    fn kill_group(group: &mut Option<Pid>) {
        if let Some(group) = group.take() {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    /// The terminal's Ctrl-C does not reach another group, so a hung adapter would outlive the runner.
    /// SIGHUP is left alone, since a handler would undo `nohup`.
    fn watch_signals() {
        let Ok(mut signals) = Signals::new([SIGINT, SIGQUIT, SIGTERM]) else { return };
        thread::spawn(move || {
            for signal in &mut signals {
                // The lock stays held, so that no adapter is restarted meanwhile.
                let mut running = running();
                kill_group(&mut running);
                let _ = emulate_default_handler(signal);
            }
        });
    }
}

#[cfg(not(unix))]
mod other {
    use std::io;
    use std::process::{Child, Command};

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn kill(child: &mut Child) {
        let _ = child.kill();
    }
}
