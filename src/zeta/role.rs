//! One zeta file: a role, a stub, a broken file or no role at all.

use super::fields::Fields;
use super::mask::Access;
use super::restriction::Strays;
use super::skipped::Skip;
use super::{lint, restriction};
use crate::base::diagnostic::{codes, has_error};
use crate::base::source::{Located, Span};
use crate::compile::load::Reading;
use crate::host::Route;
use crate::syntax::declaration::role_id;
use crate::syntax::template;

#[derive(Debug)]
pub struct Role {
    pub id: Located<String>,
    pub when: Option<String>,
    pub route: Option<Located<String>>,
    pub inline: Option<Located<Route>>,
    /// False when a fault hides what route was meant.
    pub is_route_readable: bool,
    pub effort: Option<Located<String>>,
    /// Each allowed name where it was written.
    pub allow: Option<Located<Vec<Located<String>>>>,
    pub access: Access,
    pub persona: Span,
    /// The words with which it calls itself read-only.
    pub read_only_claim: Option<Located<String>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Role,
    Stub,
    Broken,
    /// No host reads it, though it may have been meant as a role.
    Unread,
    #[default]
    NotARole,
}

#[derive(Debug, Default)]
pub struct Content {
    pub kind: Kind,
    /// Its id, as far as one can be recovered.
    pub id: Option<Located<String>>,
    /// The id that its file name spells.
    pub named: Option<String>,
    /// Why a real host would not read it.
    pub skip: Option<Skip>,
    /// For a broken file too, as far as it can be read.
    pub role: Option<Box<Role>>,
    /// It is a stub and nothing more, rather than a whole role that is switched off. An unread file
    /// counts as one when it says `disabled: true`.
    pub is_bare_stub: bool,
}

impl Content {
    pub fn id_span(&self) -> Option<Span> {
        self.id.as_ref().map(|id| id.span.clone())
    }
}

pub fn read(reading: Reading<'_>, variables: &[String]) -> Content {
    let Reading { file, source, document, diagnostics, keeps_text, .. } = reading;
    let named = role_id(file.stem());
    let loosely = |key| {
        let line =
            document.loose_declarations(source).find(|line| source.slice(&line.key).eq_ignore_ascii_case(key))?;
        Some(Located::new(source.slice(&line.value).split(" #").next()?.trim().trim_matches(['"', '\'']), line.value))
    };
    let recovered = || loosely("id").and_then(|id| Some(Located::new(role_id(id.value)?, id.span)));
    let skip = Skip::of(file, source, document);
    let is_readme = file.is_readme() && recovered().is_none();
    if is_readme || skip.as_ref().is_some_and(|skip| !skip.is_readable) {
        // A file in a subfolder, or with another extension, is mentioned only if it has an id.
        let id = recovered();
        let is_silent = is_readme || id.is_none() && skip.as_ref().is_some_and(|skip| skip.is_misplaced);
        let is_bare_stub = loosely("disabled").is_some_and(|value| value.value.eq_ignore_ascii_case("true"));
        diagnostics.clear();
        return if is_silent {
            Content::default()
        } else {
            Content { kind: Kind::Unread, id, named, skip, role: None, is_bare_stub }
        };
    }

    restriction::check_false_fence(document, diagnostics);
    let mut fields = Fields { source, document, diagnostics };
    // `reviewer.draft.md` was hardly meant to override `reviewer`.
    let id = fields.id(named.as_deref().filter(|_| file.base_name().matches('.').count() == 1));
    let is_stub = fields.flag("disabled");
    let persona = document.persona_span(source);
    let mut role = None;
    // An unreadable `disabled` may have been meant as a stub, which needs nothing more.
    let strays = (is_stub == Some(false)).then(|| Strays::of(source, document));
    if let Some(strays) = strays.filter(|strays| !strays.check_disabling(fields.diagnostics)) {
        let (route, inline, is_route_readable) = fields.route();
        let (when, allow, delegation) = (fields.when(), fields.allow(), fields.flag("delegation") == Some(true));
        let effort = fields.effort();
        strays.check(fields.diagnostics);
        fields.check_other_keys();
        if persona.is_empty() && document.is_complete {
            diagnostics.push(codes::EMPTY_PERSONA.says("the role has no persona").within(document.closing()));
        }
        diagnostics.extend(template::check(source, &persona, variables));
        role = Some(Box::new(Role {
            id: id.clone().unwrap_or_else(|| Located::new(String::new(), document.opening())),
            access: Access::new(
                allow.as_ref().map(|names| names.value.iter().map(|name| name.value.clone())),
                delegation,
            ),
            read_only_claim: lint::read_only_claim(&when, source.slice(&persona), document.opening()),
            when: Some(when.value).filter(|_| keeps_text),
            route,
            inline,
            is_route_readable,
            effort,
            allow,
            persona: persona.clone(),
        }));
    }
    let kind = match is_stub {
        _ if has_error(diagnostics) => Kind::Broken,
        Some(true) => Kind::Stub,
        _ => Kind::Role,
    };
    if let Some(id) = id.as_ref().filter(|id| kind == Kind::Role && named.as_ref() != Some(&id.value)) {
        diagnostics.push(lint::id_mismatch(id, file.base_name()));
    }
    Content { kind, id: id.or_else(recovered), named, skip, role, is_bare_stub: persona.is_empty() }
}
