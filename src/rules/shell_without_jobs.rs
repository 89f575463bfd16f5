//! A shell without the tools that follow a background command.

use super::{AccessContext, Check};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::SHELLS;

pub const CODE: &Code = &Code {
    name: "shell-without-jobs",
    topic: Topic::Tools,
    severity: Severity::Note,
    cause: "A role allows a shell and none of the job tools.",
    host: "a background command fails when it is called",
    help: "also allow `job_output`, `job_list` and `job_kill`",
    example: Example::Fields("allow: [bash, pwsh]"),
};

pub const CHECK: Check = Check::Access(check);

fn check(context: &AccessContext<'_>) -> Vec<Diagnostic> {
    let lacks_jobs =
        || context.parent.offered.contains("job_output") && context.granted(|name| name.starts_with("job_")).is_none();
    let shell = context.granted(|name| SHELLS.contains(&name)).filter(|_| lacks_jobs());
    Vec::from_iter(
        shell
            .map(|shell| CODE.at(shell.span.clone(), format!("the role has {} but no job tool", quoted(&shell.value)))),
    )
}
