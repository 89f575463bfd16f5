//! What each kind of rule is shown.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::base::dialect::Dialect;
use crate::base::names::{RoleId, ToolName};
use crate::base::source::{Located, Source, Span};
use crate::formats::scan::Scan;
use crate::formats::{Input, Reading, RolePlugin};
use crate::host::RUN_CODE;
use crate::host::preset::Parent;
use crate::resolve::access::ToolAccess;
use crate::resolve::mask::DELEGATION_NAMES;
use crate::resolve::roster::Standing;
use crate::resolve::route::Routing;
use crate::role::root::{RoleFile, Root};
use crate::role::setup::Setup;
use crate::role::spec::RoleSpec;
use crate::syntax::Document;
use crate::syntax::declaration::{ToolPattern, tool_pattern};

pub struct FileContext<'a> {
    pub source: &'a Source,
    pub document: &'a Document,
    pub reading: &'a Reading,
    /// Absent in a stub, whose other fields the host never reads.
    pub role: Option<&'a RoleSpec>,
    pub plugin: &'a RolePlugin,
    pub setup: &'a Setup,
    scan: OnceCell<Scan<'a>>,
}

impl<'a> FileContext<'a> {
    pub fn new(input: &Input<'a>, reading: &'a Reading, plugin: &'a RolePlugin, setup: &'a Setup) -> Self {
        let Input { source, document, .. } = *input;
        Self { source, document, reading, role: reading.spec.as_ref(), plugin, setup, scan: OnceCell::new() }
    }

    /// The keys that the format does not read, in a role whose keys can limit it.
    pub fn scan(&self) -> Option<&Scan<'a>> {
        let scan = || Scan::of(self.plugin.format, self.source, self.document, &self.setup.own_keys);
        (self.role.is_some() && self.plugin.enforces_tools).then(|| self.scan.get_or_init(scan))
    }

    pub fn reads_key(&self, key: &str) -> bool {
        self.plugin.format.fields().contains(&key)
    }
}

pub struct RosterContext<'a> {
    pub file: &'a RoleFile,
    pub plugin: &'a RolePlugin,
    pub reading: &'a Reading,
    pub standing: &'a Standing,
    /// The file has an error of its own.
    pub is_refused: bool,
    pub setup: &'a Setup,
}

pub struct RoleContext<'a> {
    pub name: &'a RoleId,
    pub role: &'a RoleSpec,
    /// Absent when the route has an error.
    pub routing: Option<&'a Routing>,
    /// One for each parent, when the role serves.
    pub access: Option<&'a [ToolAccess]>,
    pub plugin: &'a RolePlugin,
    pub setup: &'a Setup,
    pub lookups: &'a Lookups<'a>,
}

impl RoleContext<'_> {
    pub fn is_known_tool(&self, name: &str) -> bool {
        name != RUN_CODE && self.lookups.known_tools.contains(name)
    }

    /// The names in `allow` that no tool table has, each with its shape.
    pub fn unknown_names(&self) -> impl Iterator<Item = (&Located<ToolName>, ToolPattern<'_>)> {
        let unknown = self.role.tools.names().filter(|name| !self.lookups.known_tools.contains(name.value.as_str()));
        unknown.filter(|name| name.value.as_str() != RUN_CODE).map(|name| (name, tool_pattern(&name.value)))
    }
}

pub struct AccessContext<'a> {
    pub role: &'a RoleSpec,
    pub access: &'a ToolAccess,
    pub parent: &'a Parent,
    pub setup: &'a Setup,
}

impl AccessContext<'_> {
    /// The first name in `allow` that passes the test, and that the role really gets.
    pub fn granted(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&Located<ToolName>> {
        self.role
            .tools
            .names()
            .find(|name| is_wanted(&name.value) && self.access.own.tools.contains(name.value.as_str()))
    }

    /// The allow list or, without one, the role as a whole.
    pub fn tools_span(&self) -> Option<Span> {
        self.role.tools.allow_list().map(|names| names.span.clone()).or(self.role.anchor.clone())
    }
}

pub struct FolderContext<'a> {
    pub root: &'a Root,
    pub files: &'a [FolderFile<'a>],
    pub setup: &'a Setup,
}

pub struct FolderFile<'a> {
    /// Its path, and no more of its text than the frontmatter.
    pub source: &'a Arc<Source>,
    pub reading: &'a Reading,
    pub is_reported: bool,
}

/// Tables that are built once, for all roles.
pub struct Lookups<'a> {
    pub known_tools: BTreeSet<&'a str>,
    /// The MCP servers whose tools `host-tools` lists.
    pub described_servers: HashSet<&'a str>,
    /// The roles in the policy's `except`, as each dialect spells them.
    pub exempt: HashSet<(Dialect, RoleId)>,
    /// For each dialect, a role that could be started above `max-effort`. Only a project knows these.
    pub startable_above_max_effort: &'a [(Dialect, RoleId)],
}

impl<'a> Lookups<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let in_rows = setup.parents.iter().flat_map(|parent| &parent.rows).flat_map(|row| &row.tools);
        let known_tools: BTreeSet<_> =
            setup.host.known_tools().chain(in_rows.map(String::as_str)).chain(DELEGATION_NAMES).collect();
        let server = |tool: &&'a str| match tool.starts_with("mcp__").then(|| tool_pattern(tool))? {
            ToolPattern::Mcp { server } => Some(server),
            _ => None,
        };
        let spellings = |name: &'a String| RolePlugin::ALL.map(|plugin| (plugin.dialect, plugin.id_of(name)));
        Self {
            described_servers: known_tools.iter().filter_map(server).collect(),
            exempt: setup.policy.except.iter().flat_map(spellings).collect(),
            startable_above_max_effort: &[],
            known_tools,
        }
    }
}
