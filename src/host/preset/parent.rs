//! A preset, read against a host's tool table.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::children::Surroundings;
use super::file::PresetFile;
use super::row::{Row, RowKind};
use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::Source;
use crate::base::text::{nearest, quoted, quoted_list};
use crate::host::{Abilities, Ability, Host};
use crate::syntax::Node;
use crate::syntax::declaration::original_preset;

/// A preset as it was written. `!!js x` is `{"__jsExpr": "x"}`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub id: String,
    pub plugins: Vec<Json>,
    #[serde(skip)]
    origin: Option<(Arc<Source>, Node)>,
}

impl Preset {
    pub fn empty(id: &str) -> Self {
        Self { id: id.to_owned(), plugins: Vec::new(), origin: None }
    }

    /// The parent when the user gives none. It is JSON, since YAML would take a third of a small run.
    pub fn standard(host: &Host) -> Option<Self> {
        serde_json::from_str(host.standard_preset()).ok()
    }

    pub(super) fn written(id: &str, rows: Node, source: &Arc<Source>) -> Self {
        let plugins = rows.items().iter().map(Node::to_json).collect();
        Self { id: id.to_owned(), plugins, origin: Some((source.clone(), rows)) }
    }

    /// The preset that roles are lowered from when `id` is the caller's (zeta.preset.original-parent).
    pub fn select<'a>(presets: &'a [Self], id: &str) -> Result<&'a Self, Diagnostic> {
        let ids = || presets.iter().map(|preset| preset.id.as_str());
        let original = std::iter::successors(Some(id), |id| original_preset(id)).last().unwrap_or(id);
        presets.iter().find(|preset| preset.id == original).ok_or_else(|| {
            if original == id {
                codes::INVALID_PRESET
                    .says(format!("there is no preset {}", quoted(id)))
                    .help(format!("choose one with `--parent`: {}", quoted_list(ids())))
                    .suggest(nearest(id, ids()))
            } else {
                codes::MISSING_ORIGINAL.says(format!(
                    "{} was made from {}, which is absent",
                    quoted(id),
                    quoted(original)
                ))
            }
        })
    }

    fn rows(&self, host: &Host) -> Result<Vec<Row>, Diagnostic> {
        let mut rows = Vec::new();
        flatten(self, &self.plugins, None, host, &mut rows).map(|_| rows)
    }

    /// Points a diagnostic at the row with this path.
    fn locate(&self, diagnostic: Diagnostic, path: &[usize]) -> Diagnostic {
        let Some((source, rows)) = &self.origin else { return diagnostic };
        let row = row_at(rows, path);
        diagnostic.in_file(source).within(row.map(|row| row.span.start..source.line_at(row.span.start).end))
    }
}

fn row_at<'a>(rows: &'a Node, path: &[usize]) -> Option<&'a Node> {
    path.iter().try_fold(rows, |node, &index| node.get("config").unwrap_or(node).items().get(index))
}

/// The preset of the agent that starts a role.
#[derive(Clone, Debug)]
pub struct Parent {
    pub id: String,
    /// Every row, groups too, in document order.
    pub rows: Vec<Row>,
    /// The row that takes a role's persona.
    pub persona: Option<usize>,
    /// What its enabled rows and the host offer, besides the role tool.
    pub offered: BTreeSet<String>,
    /// Those of `offered` that start another agent.
    pub delegation_tools: BTreeSet<String>,
    pub around: Surroundings,
    /// The default names of each tool that a row renames, here or on a child's preset.
    default_names: BTreeMap<String, BTreeSet<String>>,
    pub warnings: Vec<Diagnostic>,
    /// Its rows in the user's file.
    written: Option<Node>,
}

impl Parent {
    /// `file` is where the preset is from. Without it, rolec can see no other preset.
    pub fn new(preset: &Preset, file: Option<&PresetFile>, host: &Host) -> Result<Self, Diagnostic> {
        let rows = preset.rows(host)?;
        let around = Surroundings::new(&rows, file.map(|file| file.starting_rows(host)).unwrap_or_default(), |id| {
            file?.presets.iter().find(|other| other.id == id)?.rows(host).ok()
        });
        let enabled = || rows.iter().filter(|row| row.is_enabled);
        let mut default_names: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for row in enabled().chain(around.presets.values().flatten()) {
            for (name, default) in host.plugins.get(&row.name).iter().flat_map(|plugin| plugin.renamed(row.config())) {
                default_names.entry(name).or_default().insert(default);
            }
        }
        let opaque = rows.iter().filter(|row| row.kind == RowKind::Opaque).map(|row| {
            preset.locate(
                codes::OPAQUE_INCLUDE.says(format!("the rows behind {} cannot be read", quoted(row.label()))),
                &row.path,
            )
        });
        Ok(Self {
            id: preset.id.clone(),
            persona: persona_row(preset, &rows)?,
            offered: rows.iter().flat_map(Row::offered).chain(&host.host_tools).cloned().collect(),
            delegation_tools: enabled()
                .flat_map(|row| &row.delegation_tools)
                .chain(&host.delegation_tools)
                .cloned()
                .collect(),
            around,
            written: preset.origin.as_ref().map(|(_, rows)| rows.clone()),
            default_names,
            warnings: opaque.chain(repeated_ids(preset, &rows)?).collect(),
            rows,
        })
    }

    /// A row as it stands in the user's file.
    pub fn written(&self, row: &Row) -> Option<&Node> {
        row_at(self.written.as_ref()?, &row.path)
    }

    pub fn top_rows(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().enumerate().filter(|(_, row)| row.path.len() == 1).map(|(index, _)| index)
    }

    pub fn has_unknown_rows(&self) -> bool {
        self.rows.iter().any(Row::may_register_anything)
    }

    /// What a tool can do under the name that this preset gives it.
    pub fn abilities_of(&self, tool: &str, host: &Host) -> Abilities {
        let defaults = self.default_names.get(tool);
        let own_name = (defaults.is_none() || host.is_classified(tool)).then_some(tool);
        let names = defaults.into_iter().flatten().map(String::as_str).chain(own_name);
        let abilities = names.map(|name| host.abilities_of(name)).fold(Abilities::default(), Abilities::union);
        if self.delegation_tools.contains(tool) { abilities.with(Ability::Delegate) } else { abilities }
    }

    /// Whether a tool starts a child that no role's mask binds.
    pub fn starts_built_in(&self, tool: &str, host: &Host) -> bool {
        self.delegation_tools.contains(tool) || tool != host.tool_name && host.abilities_of(tool).has(Ability::Delegate)
    }
}

impl PresetFile {
    /// The host's rows that delegate, or that name a preset for a child.
    fn starting_rows(&self, host: &Host) -> Vec<Row> {
        let read = |node: &Node| {
            let mut written = node.to_json();
            // A patch names a row of another file by its id alone.
            written.as_object_mut()?.entry("name").or_insert("".into());
            Row::read(&written, Vec::new(), None, host)
        };
        let rows = self.host_rows.iter().filter_map(read);
        rows.filter(|row| !row.delegation_tools.is_empty() || row.preset_choice().is_some()).collect()
    }
}

fn flatten(
    preset: &Preset,
    written: &[Json],
    group: Option<&Row>,
    host: &Host,
    rows: &mut Vec<Row>,
) -> Result<Vec<usize>, Diagnostic> {
    let mut indices = Vec::new();
    for (position, item) in written.iter().enumerate() {
        let path = [group.map_or(&[][..], |group| &group.path), &[position]].concat();
        let row = Row::read(item, path.clone(), group, host)
            .ok_or_else(|| preset.locate(codes::INVALID_PRESET.says("a row needs a `name`"), &path))?;
        let index = rows.len();
        indices.push(index);
        rows.push(row.clone());
        if let Some(inner) = row.config().as_array().filter(|_| row.kind == RowKind::Group) {
            let children = flatten(preset, inner, Some(&row), host, rows)?;
            rows.get_mut(index).into_iter().for_each(|row| row.children.clone_from(&children));
        }
    }
    Ok(indices)
}

fn persona_row(preset: &Preset, rows: &[Row]) -> Result<Option<usize>, Diagnostic> {
    let personas = || rows.iter().enumerate().filter(|(_, row)| row.kind == RowKind::Persona);
    let mut enabled = personas().filter(|(_, row)| row.is_enabled);
    let Some((index, row)) = enabled.next().or_else(|| personas().next()) else { return Ok(None) };
    let refuse = |diagnostic, row: &Row| Err(preset.locate(diagnostic, &row.path));
    if let Some((_, second)) = enabled.next() {
        return refuse(codes::INVALID_PRESET.says("the preset has two persona rows, and dsh mounts only one"), second);
    }
    if rows
        .iter()
        .any(|group| group.kind == RowKind::Group && row.path.starts_with(&group.path) && group.may_be_disabled())
    {
        let fault = codes::INVALID_PRESET
            .says("the persona row is in a group that can be disabled, so a role could lose its persona");
        return refuse(fault.help("move the row out of the group"), row);
    }
    if Node::js_expression(row.config()).is_some() {
        return refuse(
            codes::INVALID_PRESET
                .says("the persona row's `config` is a `!!js` expression, which cannot take a persona"),
            row,
        );
    }
    Ok(Some(index))
}

fn repeated_ids(preset: &Preset, rows: &[Row]) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut first_uses: HashMap<&str, &Row> = HashMap::new();
    let mut warnings = Vec::new();
    for (id, row) in rows.iter().filter_map(|row| Some((row.id.as_deref()?, row))) {
        let Some(earlier) = first_uses.insert(id, row) else { continue };
        let message = format!("two rows have the id {}", quoted(id));
        if earlier.path.split_last().map(|(_, group)| group) == row.path.split_last().map(|(_, group)| group) {
            return Err(preset.locate(codes::INVALID_PRESET.says(message).help("give each row its own id"), &row.path));
        }
        warnings.push(preset.locate(codes::REPEATED_ROW_ID.says(message), &row.path));
    }
    Ok(warnings)
}
