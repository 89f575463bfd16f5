//! Running the `dsh` on `PATH`.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use crate::base::failure::Failure;
use crate::base::text::{printable, quoted};

/// The release that the default host's data describes, and that the plugin is tested on.
const KNOWN_VERSION: &str = "0.2.1-rc.2";
const HOW_TO_GET_DSH: &str = "install it with `pip install deepseek-harness-runtime-bin==0.2.1rc2`";
/// How `dsh plugin` exits when it cannot find pnpm.
const NO_PNPM: i32 = 127;

pub struct Dsh {
    pub home: PathBuf,
    pub profile: String,
}

impl Dsh {
    /// On another release, a role could get a tool that rolec does not know to hide.
    pub fn confirm_known_version(&self) -> Result<(), Failure> {
        let printed = self.output(&["--version"]).and_then(|output| stdout_of(output, "--version"))?;
        let version = String::from_utf8_lossy(&printed);
        let help = match version.trim() {
            KNOWN_VERSION => return Ok(()),
            old if old.starts_with("0.1.") => "dsh 0.1 takes only `rolec compile --emit presets`",
            _ => "to install all the same, name the host data that fits it with `--host`",
        };
        let message = format!("this dsh is {}, and rolec is tested on {KNOWN_VERSION}", quoted(version.trim()));
        Err(Failure::with_help(message, help))
    }

    pub fn dump(&self) -> Result<Vec<u8>, Failure> {
        let args = ["--profile", &self.profile, "--dump-config"];
        stdout_of(self.output(&args)?, &args.join(" "))
    }

    /// Runs `dsh plugin`, which passes `verb` and `package` on to pnpm.
    pub fn plugin(&self, verb: &str, package: &OsStr) -> Result<(), Failure> {
        let output =
            self.output(&[&["plugin", "--profile", &self.profile, verb].map(OsStr::new)[..], &[package]].concat())?;
        if output.status.code() == Some(NO_PNPM) {
            let message = "there is no `pnpm` on `PATH`, and dsh needs it to change a profile's plugins";
            return Err(Failure::with_help(message, "install it with `npm install --global pnpm@10`"));
        }
        // pnpm reports its errors on stdout.
        let output = Output { stderr: [&output.stdout[..], &output.stderr].concat(), ..output };
        stdout_of(output, &format!("plugin --profile {} {verb}", self.profile)).map(drop)
    }

    fn output(&self, args: &[impl AsRef<OsStr>]) -> Result<Output, Failure> {
        let run = Command::new("dsh").args(args).env("DSH_HOME", &self.home).stdin(Stdio::null()).output();
        run.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Failure::with_help("there is no `dsh` on `PATH`", HOW_TO_GET_DSH),
            _ => Failure::new(format!("cannot run `dsh`: {error}")),
        })
    }
}

fn stdout_of(output: Output, args: &str) -> Result<Vec<u8>, Failure> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let is_for_people = |line: &&str| !line.trim().is_empty() && !line.starts_with("    at ");
    let lines: String = said.lines().filter(is_for_people).map(|line| format!("\n  {}", printable(line))).collect();
    Err(Failure::new(format!("`dsh {args}` failed ({}){lines}", output.status)))
}
