//! Finding the presets in a row list, a patch or a dump.

use std::sync::Arc;

use super::DECLARATION;
use super::form::{HOW_TO_DUMP, PresetForm, TextOrigin};
use super::parent::Preset;
use super::row::is_disabled;
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::Source;
use crate::base::text::quoted;
use crate::syntax::stray_character;
use crate::syntax::yaml::{self, Reader};
use crate::syntax::{Node, Value};

#[derive(Clone, Debug)]
pub struct PresetFile {
    pub source: Arc<Source>,
    pub form: PresetForm,
    pub presets: Vec<Preset>,
    /// The enabled rows beside the presets, in a patch or a dump.
    pub(super) host_rows: Vec<Node>,
    pub(super) disabled_rows: Vec<Node>,
    /// The file declares none, and `presets` holds only a stand-in.
    pub(super) has_no_presets: bool,
}

impl PresetFile {
    /// `bare_id` names the preset when the file is a row list, which has no id of its own.
    pub fn parse(mut source: Source, bare_id: &str, origin: TextOrigin) -> Result<Self, Diagnostic> {
        source.is_secret = true;
        let source = Arc::new(source);
        Self::read(&source, bare_id, origin).map_err(|error| stray_character::explain(error, &source).in_file(&source))
    }

    fn read(source: &Arc<Source>, bare_id: &str, origin: TextOrigin) -> Result<Self, Diagnostic> {
        if let Some(at) = source.first_bad_byte() {
            return Err(codes::INVALID_ENCODING.at(at..at, "the preset is not UTF-8 text"));
        }
        let yaml = yaml::parse(&source.text, 0..source.text.len(), Reader::Preset)?;
        if let Some(duplicate) = yaml.duplicate_keys.into_iter().next() {
            return Err(duplicate);
        }
        let Value::List(items) = &yaml.root.value else {
            let message = format!("a preset is a list of rows, and this file is {}", yaml.root.kind());
            return Err(codes::INVALID_PRESET.says(message).help(HOW_TO_DUMP));
        };
        let form = PresetForm::of(items, origin);
        let (mut rows, mut disabled_rows) = (Vec::new(), Vec::new());
        if form == PresetForm::Directory {
            let presets = vec![Preset::written(bare_id, yaml.root, source)];
            return Ok(Self {
                source: source.clone(),
                form,
                presets,
                host_rows: rows,
                disabled_rows,
                has_no_presets: false,
            });
        }
        sort_rows(compose(items, form), false, &mut rows, &mut disabled_rows);
        let (declarations, host_rows): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_declaration);
        let mut presets: Vec<Preset> = Vec::new();
        for row in &declarations {
            let preset = declared(row, source)?;
            if presets.iter().any(|known| known.id == preset.id) {
                return Err(codes::INVALID_PRESET
                    .at(row.span.clone(), format!("the preset {} is declared twice", quoted(&preset.id))));
            }
            presets.push(preset);
        }
        let has_no_presets = presets.is_empty();
        if has_no_presets {
            presets.push(super::no_presets::stand_in(form, &host_rows).ok_or_else(|| form.lacks_presets())?);
        }
        Ok(Self { source: source.clone(), form, presets, host_rows, disabled_rows, has_no_presets })
    }
}

pub(super) fn name(row: &Node) -> Option<&str> {
    row.get("name")?.text()
}

pub(super) fn id(row: &Node) -> Option<&str> {
    row.get("id")?.text()
}

/// A patch may replace the config of a declaration that is in another file, and then has no name.
pub(super) fn is_declaration(row: &Node) -> bool {
    name(row).map_or_else(
        || row.get("config").is_some_and(|config| config.get("plugins").is_some()),
        |name| name == DECLARATION,
    )
}

/// Applies a patch to itself: `insert` adds rows, and an item with a known id replaces that row's keys.
fn compose(items: &[Node], form: PresetForm) -> Vec<Node> {
    let mut rows: Vec<Node> = Vec::new();
    for item in items {
        let is_target = |row: &&mut Node| form == PresetForm::Patch && id(item).is_some() && id(row) == id(item);
        if let Some(inserted) = item.get("insert") {
            rows.extend_from_slice(inserted.items());
        } else if let Some(Node { value: Value::Map(entries), .. }) = rows.iter_mut().find(is_target) {
            entries.retain(|entry| item.get(&entry.key).is_none());
            entries.extend_from_slice(item.entries());
        } else {
            rows.push(item.clone());
        }
    }
    rows
}

/// Opens the groups, and puts each row among the enabled or the disabled.
fn sort_rows(rows: Vec<Node>, is_group_off: bool, enabled: &mut Vec<Node>, disabled: &mut Vec<Node>) {
    for row in rows {
        let is_off = is_group_off || row.get("disabled").is_some_and(|value| is_disabled(&value.to_json(), None));
        match row.get("config").map(Node::items) {
            Some(children) if !children.is_empty() => sort_rows(children.to_vec(), is_off, enabled, disabled),
            _ if is_off => disabled.push(row),
            _ => enabled.push(row),
        }
    }
}

fn declared(row: &Node, source: &Arc<Source>) -> Result<Preset, Diagnostic> {
    let setting = |key| row.get("config")?.get(key);
    match (setting("id").and_then(Node::text), setting("plugins")) {
        (Some(id), Some(plugins @ Node { value: Value::List(_), .. })) => {
            Ok(Preset::written(id, plugins.clone(), source))
        }
        _ => Err(codes::INVALID_PRESET
            .at(row.span.clone(), "a preset's `config` needs an `id` and a list of `plugins`")
            .help(format!("a patch replaces `config` whole, so it must repeat both; or {HOW_TO_DUMP}"))),
    }
}
