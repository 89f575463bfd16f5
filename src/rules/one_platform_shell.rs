//! A role that has a shell on some platforms only.

use super::{AccessContext, Check};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::SHELLS;

pub const CODE: &Code = &Code {
    name: "one-platform-shell",
    topic: Topic::Tools,
    severity: Severity::Note,
    cause: "A role allows one shell, which the parent offers on some platforms only.",
    host: "elsewhere the child has no shell",
    help: "allow both `bash` and `pwsh`, or set `platform` in rolec.toml",
    example: Example::Fields("allow: [bash, job_kill, job_list, job_output]"),
};

pub const CHECK: Check = Check::Access(check);

fn check(context: &AccessContext<'_>) -> Vec<Diagnostic> {
    let AccessContext { access, parent, setup, .. } = context;
    let shell = context.granted(|name| SHELLS.contains(&name)).filter(|_| setup.host.platform.is_none());
    let other = SHELLS.into_iter().find(|other| !access.own.tools.contains(*other) && parent.offered.contains(*other));
    let Some((shell, other)) = shell.zip(other) else { return Vec::new() };
    let mut rows = parent.rows.iter().filter(|row| row.offered().iter().any(|tool| tool == shell.value.as_str()));
    let message =
        || format!("the parent offers {} on some platforms only, and the role lacks `{other}`", quoted(&shell.value));
    Vec::from_iter(rows.all(|row| row.is_platform_bound).then(|| CODE.at(shell.span.clone(), message())))
}
