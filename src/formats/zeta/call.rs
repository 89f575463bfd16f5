//! What one call of zeta's role tool does.

use crate::formats::tool_schema::CallKind;
use crate::host::BackgroundMode;

/// How a call from an agent at `depth` runs, or `None` when the depth cap refuses it. The root is at 0.
///
/// `background` is the call's `run_in_background`.
pub fn call(mode: BackgroundMode, max_depth: u32, depth: u32, background: Option<bool>) -> Option<CallKind> {
    (depth < max_depth).then_some(call_kind(mode, background))
}

pub fn call_kind(mode: BackgroundMode, background: Option<bool>) -> CallKind {
    match (background, mode) {
        (Some(false), _) | (None, BackgroundMode::OneShot) => CallKind::Foreground,
        (_, BackgroundMode::Continuable) => CallKind::Continuable,
        (Some(true), BackgroundMode::OneShot) => CallKind::Job,
    }
}
