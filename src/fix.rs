//! Applying fixes in memory, round after round, until none is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Fix};
use crate::base::parallel;
use crate::base::source::Source;
use crate::base::splice::Splice;
use crate::compile::Compilation;
use crate::compile::root::{Content, Root};

/// One fix can uncover the next, as `tools: a, b` becomes `allow: a, b` and then a list. No chain is this long.
pub const ROUNDS: usize = 12;

#[derive(Debug)]
pub struct Fixed {
    pub path: std::path::PathBuf,
    pub before: Arc<Source>,
    pub after: Source,
    /// The code and title of each fix, in the order that they were applied.
    pub fixes: Vec<(&'static str, String)>,
}

/// Leaves the fixed text in `roots`, and returns it with the compilation that it gives.
pub fn fix_all(
    roots: &mut [Root],
    takes_unsafe: bool,
    compile: impl Fn(&[Root]) -> Compilation,
) -> (Vec<Fixed>, Compilation) {
    let mut fixed: BTreeMap<(usize, usize), Fixed> = BTreeMap::new();
    let mut compilation = compile(roots);
    for _ in 0..ROUNDS {
        let files: Vec<_> = compilation.reported().collect();
        let mut has_changed = false;
        let outcomes = parallel::map(&files, |file| fix_once(&file.source, &file.diagnostics, takes_unsafe));
        for (file, outcome) in files.iter().zip(outcomes) {
            let slot = roots.get_mut(file.place.0).and_then(|root| root.files.get_mut(file.place.1));
            let (Some((after, fixes)), Some(slot)) = (outcome, slot) else { continue };
            has_changed = true;
            if let Content::OnDisk(path) = std::mem::replace(&mut slot.content, Content::Bytes(after.encode().into())) {
                fixed.insert(file.place, Fixed { path, before: file.source.clone(), after, fixes });
            } else if let Some(earlier) = fixed.get_mut(&file.place) {
                earlier.after = after;
                earlier.fixes.extend(fixes);
            }
        }
        if !has_changed {
            break;
        }
        drop(compilation);
        compilation = compile(roots);
    }
    (fixed.into_values().collect(), compilation)
}

/// All the fixes that keep clear of each other or, if they fail together, as many as work.
pub fn fix_once(
    source: &Source,
    diagnostics: &[Diagnostic],
    takes_unsafe: bool,
) -> Option<(Source, Vec<(&'static str, String)>)> {
    let offered = diagnostics.iter().filter_map(|diagnostic| Some((diagnostic.code(), diagnostic.fix.as_deref()?)));
    let mut offered: Vec<_> = offered.filter(|(_, fix)| fix.safe || takes_unsafe).collect();
    offered.sort_by_cached_key(|(_, fix)| fix.splice.extent().map(|span| span.start));
    let (mut together, mut reached) = (Vec::new(), None);
    for &(code, fix) in &offered {
        let extent = fix.splice.extent();
        if extent.as_ref().is_none_or(|span| reached < Some(span.start)) {
            reached = extent.map(|span| span.end).or(reached);
            together.push((code, fix));
        }
    }
    let apply = |fixes: &[(&'static str, &Fix)]| {
        let mut splice = Splice::default();
        fixes.iter().for_each(|(_, fix)| splice.merge(&fix.splice));
        let edited = (!fixes.is_empty()).then(|| splice.apply(source).ok())??;
        let is_new = edited.text != source.text || edited.encoding != source.encoding;
        is_new.then(|| (edited, fixes.iter().map(|(code, fix)| (*code, fix.title.clone())).collect()))
    };
    let sound = || together.chunks(1).filter(|fix| apply(fix).is_some()).flatten().copied().collect::<Vec<_>>();
    apply(&together).or_else(|| apply(&sound())).or_else(|| offered.chunks(1).find_map(apply))
}
