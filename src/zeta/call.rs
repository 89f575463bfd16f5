//! What one call of zeta's role tool does.

use crate::host::BackgroundMode;
use crate::tool_schema::CallKind;

/// Whether an agent at `depth` may start a child. The root is at 0.
pub fn within_depth(depth: u32, max_depth: u32) -> bool {
    depth < max_depth
}

/// How a call from an agent at `depth` runs, or `None` when the depth cap refuses it.
///
/// `background` is the call's `run_in_background`.
pub fn call(mode: BackgroundMode, max_depth: u32, depth: u32, background: Option<bool>) -> Option<CallKind> {
    within_depth(depth, max_depth).then_some(match (background, mode) {
        (Some(false), _) | (None, BackgroundMode::OneShot) => CallKind::Foreground,
        (_, BackgroundMode::Continuable) => CallKind::Continuable,
        (Some(true), BackgroundMode::OneShot) => CallKind::Job,
    })
}
