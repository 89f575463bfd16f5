//! What one file in a zeta folder is: a role, a stub, a broken file or no role at all.

use super::fields::Fields;
use super::skipped::skip_of;
use crate::base::diagnostic::{Diagnostic, codes, has_error};
use crate::base::names::RoleId;
use crate::base::source::Located;
use crate::formats::{FileKind, Input, Reading, SkipKind};
use crate::role::spec::{RoleSpec, Text, ToolRequest};
use crate::syntax::declaration::{role_id, without_comment};

pub fn read(input: &Input<'_>, faults: &mut Vec<Diagnostic>) -> Reading {
    let Input { file, source, document, .. } = *input;
    let (file_name_id, skip) = (role_id(file.stem()), skip_of(input).map(Box::new));
    let recovered_id = || value_on_line(input, "id").and_then(|id| Some(Located::new(role_id(id.value)?, id.span)));
    let skip_kind = skip.as_ref().map(|skip| skip.kind);
    // A README, a file in a subfolder or one with another extension is mentioned only if it has an id.
    if (file.is_readme() || skip_kind == Some(SkipKind::Misplaced)) && recovered_id().is_none() {
        return Reading::without_role(FileKind::NotARole("the host does not read it, and it has no id"));
    }
    if matches!(skip_kind, Some(SkipKind::Misplaced | SkipKind::NoFrontmatter)) {
        let is_stub = value_on_line(input, "disabled").is_some_and(|value| value.value.eq_ignore_ascii_case("true"));
        return Reading { kind: FileKind::Unread, id: recovered_id(), file_name_id, skip, is_stub, spec: None };
    }

    let mut fields = Fields { source, document, diagnostics: faults };
    // `reviewer.draft.md` was hardly meant to override `reviewer`.
    let id = fields.id(file_name_id.as_deref().filter(|_| file.base_name().matches('.').count() == 1));
    let is_disabled = fields.flag("disabled");
    // An unreadable `disabled` may have been meant as a stub, which needs no other field.
    let spec = (is_disabled == Some(false)).then(|| spec(&mut fields, id.as_ref()));
    let kind = match is_disabled {
        _ if has_error(faults) => FileKind::Broken,
        Some(true) => FileKind::Disabled,
        _ => FileKind::Role,
    };
    let is_stub = kind == FileKind::Disabled && document.persona_span(source).is_empty();
    Reading { kind, id: id.or_else(recovered_id), file_name_id, skip, is_stub, spec }
}

fn spec(fields: &mut Fields<'_>, id: Option<&Located<RoleId>>) -> RoleSpec {
    let (source, document) = (fields.source, fields.document);
    let persona = document.persona_span(source);
    if persona.is_empty() && document.is_complete {
        fields.diagnostics.push(codes::EMPTY_PERSONA.says("the role has no persona").within(document.closing()));
    }
    let tools = match (fields.allow(), fields.flag("delegation")) {
        (Some(names), _) => ToolRequest::Only(names),
        (None, Some(true)) => ToolRequest::All,
        (None, _) => ToolRequest::AllButDelegation,
    };
    RoleSpec {
        id: id.map(|id| id.value.clone()).unwrap_or_default(),
        anchor: Some(id.map_or_else(|| document.opening(), |id| id.span.clone())),
        description: fields
            .when()
            .map(|when| Located::new(Text::read_from(source, &when.span, &when.value), when.span)),
        route: fields.route(),
        effort: fields.effort(),
        tools,
        is_disabled: false,
        persona: Text::InFile(persona),
    }
}

/// The value on a `key: value` line, for a file whose frontmatter the host cannot or will not parse.
fn value_on_line<'a>(Input { source, document, .. }: &Input<'a>, key: &str) -> Option<Located<&'a str>> {
    let line = document.loose_declarations(source).find(|line| source.slice(&line.key).eq_ignore_ascii_case(key))?;
    Some(Located::new(without_comment(source.slice(&line.value)).trim().trim_matches(['"', '\'']), line.value))
}
