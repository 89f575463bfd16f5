//! `edit` without a tool that reads.

use super::{AccessContext, Check};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};

pub const CODE: &Code = &Code {
    name: "edit-without-read",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "A role allows `edit`, and has no `read`.",
    host: "dsh refuses an edit of a file that the agent has neither read nor written",
    help: "also allow `read`",
    example: Example::Fields("allow: [grep, edit]"),
};

pub const CHECK: Check = Check::Access(check);

/// The host row that refuses such an edit.
const READ_FIRST: &str = "@deepseek-ai/dsh-fs-observation-policy";
/// The tools whose reading it counts. A search or a shell will not do.
const READERS: [&str; 2] = ["read", "str_replace_editor"];

fn check(context: &AccessContext<'_>) -> Vec<Diagnostic> {
    let is_refused = |_: &_| {
        !context.access.own.names().any(|tool| READERS.contains(&tool.as_str()))
            && !context.setup.preset.as_ref().is_some_and(|file| file.is_dump_without(READ_FIRST))
    };
    let edit = context.granted(|name| name == "edit").filter(is_refused);
    Vec::from_iter(edit.map(|edit| CODE.at(edit.span.clone(), "the role has `edit` but not `read`")))
}
