//! A parent's persona under a key that this release of dsh does not read.

use super::{Check, RowContext};
use crate::base::diagnostic::{Code, Diagnostic, Example, Fix, Severity, Topic};
use crate::base::splice::Splice;
use crate::base::text::quoted;
use crate::host::preset::{PERSONA_KEYS, PresetForm};
use crate::syntax::Entry;

pub const CODE: &Code = &Code {
    name: "persona-key-mismatch",
    topic: Topic::Project,
    severity: Severity::Error,
    cause: "The parent's persona row uses a key that this version of dsh does not read.",
    host: "the preset does not mount",
    help: "rename the key, or pass the `--host` that the preset was written for",
    example: Example::Words("A parent with persona `text`, and `--host dsh-0.2`."),
};

pub const CHECK: Check = Check::Row(check);

/// The entry that holds the persona, when the host reads none that does.
pub fn unread_key<'a>(context: &'a RowContext<'_>) -> Option<&'a Entry> {
    let is_read = |entry: &Entry| context.setup.host.persona_keys().any(|key| key == entry.key);
    let written = context.config().iter().find(|entry| PERSONA_KEYS.contains(&entry.key.as_str()));
    written.filter(|_| context.takes_persona && !context.config().iter().any(is_read))
}

fn check(context: &RowContext<'_>) -> Vec<Diagnostic> {
    let (Some(Entry { key, key_span, .. }), Some(file)) = (unread_key(context), &context.setup.preset) else {
        return Vec::new();
    };
    let (host, parent) = (&context.setup.host, quoted(&context.parent.id));
    let (old, new) = (quoted(key), quoted(&host.persona_key));
    let message = format!("the persona row of {parent} has {old}, but {} reads {new}", quoted(&host.name));
    // The key keeps its quotes, if it has any.
    let renamed = file.source.slice(key_span).replacen(key, &host.persona_key, 1);
    let fix = Fix::safe(format!("rename it to {new}"), Splice::replace(key_span.clone(), renamed));
    let error = CODE.at(key_span.clone(), message);
    vec![match file.form {
        PresetForm::Dump => error.help("dsh does not read a dump back, so rename the key in the preset's own patch"),
        _ => error.fix(fix),
    }]
}
