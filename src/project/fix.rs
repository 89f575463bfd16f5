//! Applying fixes in memory, round after round, until none is left.

use std::collections::BTreeMap;

use super::{Analysis, Project, Scope};
use crate::base::diagnostic::{Diagnostic, Fix};
use crate::base::parallel;
use crate::base::source::Source;
use crate::base::splice::Splice;
use crate::formats::FileKind;
use crate::role::root::{Content, RoleFile};

/// One fix can uncover the next, as `alow: a, b` becomes `allow: a, b` and then a list. No chain is this long.
pub const ROUNDS: usize = 12;

#[derive(Debug)]
pub struct Fixed {
    pub path: std::path::PathBuf,
    /// What the file was before any fix.
    pub kind: FileKind,
    pub before: Source,
    pub after: Source,
    /// The code and title of each fix, in the order that they were applied.
    pub fixes: Vec<(&'static str, String)>,
    /// A changed line holds other rows of a preset, so no patch may show it.
    pub is_patch_secret: bool,
}

/// Leaves the fixed text in the project, and returns it with the analysis that it gives.
pub fn fix_all(project: &mut Project, takes_unsafe: bool) -> (Vec<Fixed>, Analysis) {
    let mut fixed = BTreeMap::new();
    let mut analysis = project.analyse(Scope::Reported);
    for _ in 0..ROUNDS {
        let has_fix = |found: &Diagnostic| found.has_safe_fix() || takes_unsafe && found.fix.is_some();
        let files: Vec<_> = analysis.reported().filter(|file| file.diagnostics.iter().any(has_fix)).collect();
        // A file that has changed since it was linted gets no fix, and keeps its diagnostics.
        let outcomes = parallel::map(&files, |file| {
            let before = file.source().ok()?;
            Some((fix_once(&before, &file.diagnostics, takes_unsafe)?, before))
        });
        if outcomes.iter().all(Option::is_none) {
            break;
        }
        for (file, outcome) in files.into_iter().zip(outcomes) {
            let Some(((after, fixes), before)) = outcome else { continue };
            let edited = RoleFile { content: Content::Bytes(after.encode().into()), ..file.file().clone() };
            project.set_file(file.root_index, &file.file().name, Some(edited));
            if let Content::OnDisk(path) = &file.file().content {
                fixed.insert(
                    file.id,
                    Fixed { path: path.clone(), kind: file.kind(), before, after, fixes, is_patch_secret: false },
                );
            } else if let Some(earlier) = fixed.get_mut(&file.id) {
                earlier.after = after;
                earlier.fixes.extend(fixes);
            }
        }
        analysis = project.analyse(Scope::Reported);
    }
    (fixed.into_values().collect(), analysis)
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
