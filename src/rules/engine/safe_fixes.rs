//! The limits on fixes that hold whichever rule made them.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;

/// Drops each fix that rewrites the text around a suspected restriction, since that could hide it for good.
pub fn drop_fixes_covering_suspected_keys(diagnostics: &mut [Diagnostic]) {
    let suspicions = diagnostics.iter().filter(|found| found.is_suspicion);
    let mut starts: Vec<_> = suspicions.filter_map(|found| Some(found.span.as_ref()?.start)).collect();
    if starts.is_empty() {
        return;
    }
    starts.sort_unstable();
    let surrounds_one =
        |start: usize, end: usize| starts.get(starts.partition_point(|&at| at <= start)).is_some_and(|&at| at < end);
    for found in diagnostics {
        found.fix.take_if(|fix| fix.splice.edits.iter().any(|(span, _)| surrounds_one(span.start, span.end)));
    }
}

/// For a refused role with no `allow`. Once its errors are gone it runs with every tool, so its author must look first.
pub fn mark_opening_fixes_unsafe(diagnostics: &mut [Diagnostic]) {
    for fix in diagnostics.iter_mut().filter(|found| found.is_error()).filter_map(|found| found.fix.as_mut()) {
        if fix.safe && !fix.is_safe_without_allow {
            let fix = Arc::make_mut(fix);
            (fix.safe, fix.title) = (false, format!("{}, after which the role runs with no `allow` list", fix.title));
        }
    }
}
