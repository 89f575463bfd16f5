//! A mask under a parent that offers `run_code`.

use super::{AccessContext, Check};
use crate::base::diagnostic::{Code, Diagnostic, Example, Severity, Topic};
use crate::base::text::quoted;
use crate::host::RUN_CODE;

pub const CODE: &Code = &Code {
    name: "mask-bypassed",
    topic: Topic::Tools,
    severity: Severity::Warning,
    cause: "The parent offers `run_code`, whose code can do what a shell can.",
    host: "no mask holds, and the child can read and write files",
    help: "use a parent without `run_code`, or `compile --emit presets`, which drops its row",
    example: Example::Words("Any role with a mask, under the `code` or `ptc` preset."),
};

pub const CHECK: Check = Check::Access(check);

fn check(context: &AccessContext<'_>) -> Vec<Diagnostic> {
    let is_bypassed = context.access.mask.is_some() && context.access.own.tools.contains(RUN_CODE);
    let message =
        || format!("the parent {} offers `run_code`, so this role's mask does not hold", quoted(&context.parent.id));
    Vec::from_iter(is_bypassed.then(|| CODE.says(message()).within(context.tools_span())))
}
