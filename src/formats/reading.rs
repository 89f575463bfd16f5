//! What a format is given, and what it makes of a file.

use crate::base::diagnostic::{Diagnostic, Fix, has_error};
use crate::base::names::RoleId;
use crate::base::source::{Located, Source, Span};
use crate::role::root::RoleFile;
use crate::role::spec::{RoleSpec, RouteRequest, Text, ToolRequest};
use crate::syntax::{Document, Value};

pub struct Input<'a> {
    pub file: &'a RoleFile,
    /// The file is in the user's own folder, rather than in a project or a suite.
    pub is_users_own: bool,
    pub source: &'a Source,
    pub document: &'a Document,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Role,
    /// It says `disabled: true`.
    Disabled,
    /// Its syntax or its fields have an error.
    Broken,
    /// No host reads it, though it may have been meant as a role.
    Unread,
    /// It was never meant as a role, for this reason.
    NotARole(&'static str),
    /// It is plainly written for the other dialect.
    OtherDialect,
    /// It looks like the file of one of these other dsh plugins.
    OtherPlugin(super::other_plugins::Candidates),
}

/// What a file is to the host that reads its folder.
#[derive(Clone, Debug)]
pub struct Reading {
    pub kind: FileKind,
    /// The id that it claims, as far as one can be recovered.
    pub id: Option<Located<RoleId>>,
    /// The id that its file name spells, in a dialect where that can mean an override.
    pub file_name_id: Option<RoleId>,
    pub skip: Option<Box<Skip>>,
    /// It only switches an id off, rather than being a whole role that is switched off.
    pub is_stub: bool,
    /// A broken file has one too, as far as it can be read.
    pub spec: Option<RoleSpec>,
}

/// Why a real host would not read a file as its author meant.
#[derive(Clone, Debug)]
pub struct Skip {
    pub kind: SkipKind,
    /// It completes "this file …".
    pub reason: &'static str,
    pub help: Option<&'static str>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipKind {
    NoFrontmatter,
    /// It is in a subfolder, or has another extension.
    Misplaced,
    /// It has a byte-order mark or the like. rolec reads it as the clean file.
    SavedDifferently,
    /// The host loads it, but takes its frontmatter for persona text.
    Misread {
        hides_disabled: bool,
    },
}

impl Skip {
    /// Adds the place, the help and the fix to a diagnostic about this.
    pub fn annotate(&self, diagnostic: Diagnostic) -> Diagnostic {
        let diagnostic = diagnostic.within(Some(0..0)).fix(self.fix.clone());
        match self.help {
            Some(help) => diagnostic.help(help),
            None => diagnostic,
        }
    }
}

impl Reading {
    /// A file with no role in it.
    pub fn without_role(kind: FileKind) -> Self {
        Self { kind, id: None, file_name_id: None, skip: None, is_stub: false, spec: None }
    }

    /// A role, which is broken if `faults` holds an error.
    pub fn of_role(spec: RoleSpec, faults: &[Diagnostic]) -> Self {
        let kind = match spec.is_disabled {
            _ if has_error(faults) => FileKind::Broken,
            true => FileKind::Disabled,
            false => FileKind::Role,
        };
        Self { id: Some(Located::new(spec.id.clone(), 0..0)), spec: Some(spec), ..Self::without_role(kind) }
    }

    pub fn id_span(&self) -> Option<Span> {
        self.id.as_ref().map(|id| id.span.clone())
    }

    pub fn skip_kind(&self) -> Option<SkipKind> {
        self.skip.as_ref().map(|skip| skip.kind)
    }

    /// Whether both give the same entry in a roster.
    pub fn claims_the_same_as(&self, other: &Self) -> bool {
        let claim = |reading: &Self| (reading.kind, reading.skip_kind(), reading.is_stub);
        claim(self) == claim(other)
            && self.id.as_ref().map(|id| &id.value) == other.id.as_ref().map(|id| &id.value)
            && self.file_name_id == other.file_name_id
    }
}

impl Input<'_> {
    /// The agent in another host's file. Each field is read from the first of its keys that has a value.
    pub fn agent(&self, keys: &AgentKeys, persona: Text, faults: &mut Vec<Diagnostic>) -> RoleSpec {
        let mut text = |keys: &[&str]| {
            let mut present = keys.iter().filter_map(|key| self.document.get(key));
            let entry = present.find(|entry| !matches!(entry.node.value, Value::Null))?;
            let Some(text) = entry.node.spelling() else {
                faults.extend(entry.not_text(self.source));
                return None;
            };
            Some(Located::new(text.trim().to_owned(), entry.value_span())).filter(|text| !text.value.is_empty())
        };
        RoleSpec {
            id: text(keys.name).map(|name| RoleId::new(name.value)).unwrap_or_default(),
            anchor: None,
            description: text(keys.description).map(|text| Located::new(Text::Owned(text.value.into()), text.span)),
            route: RouteRequest::ByName { name: text(keys.model), inline: None },
            effort: text(keys.effort),
            tools: ToolRequest::AllButDelegation,
            is_disabled: false,
            persona,
        }
    }
}

/// The keys under which another host's format keeps an agent's fields.
pub struct AgentKeys {
    pub name: &'static [&'static str],
    pub description: &'static [&'static str],
    pub model: &'static [&'static str],
    pub effort: &'static [&'static str],
}
