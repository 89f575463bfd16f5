//! Rules that hold in both dialects, and the user's say over any rule.

pub mod comment_cuts_text;
pub mod hidden_character;
mod ignore;
mod levels;
pub mod stray_character;

pub use ignore::{Ignore, ignores};
pub use levels::Levels;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::REPEATS_PER_FILE;
use crate::compile::judged::Judged;

/// Gives a file's diagnostics their final form: in order, once each, at the user's severities.
pub fn settle(file: &mut Judged, levels: &Levels) {
    let diagnostics = &mut file.diagnostics;
    ignore::apply(&std::mem::take(&mut file.ignores), diagnostics, file.role.is_some());
    diagnostics.retain_mut(|diagnostic| levels.apply(diagnostic));
    diagnostics.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
    diagnostics.dedup_by(|repeat, first| {
        let is_repeat = repeat.sort_key() == first.sort_key();
        if is_repeat && repeat.parent != first.parent {
            first.parent = None;
        }
        is_repeat
    });
    if diagnostics.len() > REPEATS_PER_FILE {
        *diagnostics = capped(std::mem::take(diagnostics));
    }
    let place = |diagnostic| stray_character::blame(diagnostic, &file.source).in_file(&file.source);
    *diagnostics = std::mem::take(diagnostics).into_iter().map(place).collect();
    diagnostics.shrink_to_fit();
}

/// The last listed diagnostic of a code counts the rest, and takes over their fixes.
fn capped(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_key(Diagnostic::code);
    let mut listed = Vec::new();
    for same in diagnostics.chunk_by(|left, right| left.code == right.code) {
        let (shown, rest) = same.split_at(same.len().min(REPEATS_PER_FILE));
        listed.extend_from_slice(shown);
        let Some(last) = listed.last_mut().filter(|_| !rest.is_empty()) else { continue };
        last.message = format!("{} (and {} more in this file)", last.message, rest.len()).into();
        if let Some(fix) = &mut last.fix {
            let safe = fix.safe;
            let others = rest.iter().filter_map(|other| other.fix.as_ref()).filter(|other| other.safe == safe);
            others.for_each(|other| fix.splice.merge(&other.splice));
        }
    }
    listed.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
    listed
}
