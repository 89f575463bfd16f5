//! Applying the fixes for a preset file in memory. Each renames a key in a persona row.

use super::Project;
use super::fix::Fixed;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::{Source, Span};
use crate::base::splice::Splice;
use crate::formats::FileKind;
use crate::host::preset::{PERSONA, Parent, Preset, PresetFile, TextOrigin};
use crate::role::setup::Setup;
use crate::syntax::yaml::{self, Reader};
use crate::syntax::{Node, Value};

/// The preset file with its fixes, if it has any and they change nothing else. `path` is where it is.
pub fn fix_preset(project: &Project, path: std::path::PathBuf) -> Option<Fixed> {
    let setup = project.setup();
    let before = Source::clone(&setup.preset.as_ref()?.source);
    let in_preset = project.parent_diagnostics();
    let mut fixes: Vec<_> = in_preset.iter().filter_map(|found| Some((found.code(), found.fix.as_deref()?))).collect();
    // Parents can share a row through an alias.
    fixes.sort_by_key(|(_, fix)| fix.splice.extent().map(|span| span.start));
    fixes.dedup_by_key(|(_, fix)| fix.splice.extent());
    let mut splice = Splice::default();
    fixes.iter().for_each(|(_, fix)| splice.merge(&fix.splice));
    let after = (!fixes.is_empty()).then(|| splice.apply_unchecked(&before).ok())??;

    let tree = |source: &Source| Some(yaml::parse(&source.text, 0..source.text.len(), Reader::Preset).ok()?.root);
    let (mut expected, mut is_line_shared) = (tree(&before)?, false);
    rename(&mut expected, &splice, setup, &mut |row, key| is_line_shared |= shares_line(&before, row, key));
    let fixes = fixes.into_iter().map(|(code, fix)| (code, fix.title.clone())).collect();
    (expected.to_json() == tree(&after)?.to_json()).then_some(Fixed {
        path,
        kind: FileKind::Role,
        before,
        after,
        fixes,
        is_patch_secret: is_line_shared,
    })
}

/// Has the project use the fixed text. Only persona rows have changed, so the host stays as it is.
pub fn adopt(project: &mut Project, fixed: &Fixed) -> Result<(), Diagnostic> {
    let Setup { parents, host, .. } = &**project.setup();
    let bare_id = parents.first().map_or("", |parent| &parent.id);
    let file = PresetFile::parse(fixed.after.clone(), bare_id, TextOrigin::Other)?;
    let again = |parent: &Parent| Parent::new(Preset::select(&file.presets, &parent.id)?, Some(&file), host);
    let parents = parents.iter().map(again).collect::<Result<_, _>>()?;
    project.change_setup(|setup| (setup.parents, setup.preset) = (parents, Some(file)));
    Ok(())
}

/// Does to the tree what the edits are meant to do to the text. `on_rename` gets the spans of the row and the key.
fn rename(node: &mut Node, splice: &Splice, setup: &Setup, on_rename: &mut dyn FnMut(&Span, &Span)) {
    let (is_persona, row) = (node.get("name").and_then(Node::text) == Some(PERSONA), node.span.clone());
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| rename(item, splice, setup, on_rename)),
        Value::Map(fields) if is_persona => {
            let config = fields.iter_mut().find(|field| field.key == "config");
            let Some(Value::Map(entries)) = config.map(|config| &mut config.node.value) else { return };
            for entry in entries.iter_mut().filter(|entry| splice.edits.iter().any(|(span, _)| *span == entry.key_span))
            {
                entry.key.clone_from(&setup.host.persona_key);
                on_rename(&row, &entry.key_span);
            }
        }
        Value::Map(fields) => fields.iter_mut().for_each(|field| rename(&mut field.node, splice, setup, on_rename)),
        _ => {}
    }
}

/// Whether the key's line has words from outside its row.
fn shares_line(source: &Source, row: &Span, key: &Span) -> bool {
    let line = source.line_at(key.start);
    let outside = [line.start..row.start.clamp(line.start, line.end), row.end.clamp(line.start, line.end)..line.end];
    row.contains(&key.start) && outside.iter().any(|part| source.slice(part).contains(char::is_alphanumeric))
}
