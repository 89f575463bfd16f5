//! Files that a real zeta host passes over without a word.

use crate::base::diagnostic::Fix;
use crate::base::source::Encoding;
use crate::formats::{Input, Skip, SkipKind};

pub fn skip_of(Input { file, source, document, .. }: &Input<'_>) -> Option<Skip> {
    let misplaced = |reason, help| Skip { kind: SkipKind::Misplaced, reason, help: Some(help), fix: None };
    let saved_differently = |reason, help, fix| Skip { kind: SkipKind::SavedDifferently, reason, help, fix };
    Some(match source.encoding {
        _ if file.name.contains('/') => misplaced("is in a subfolder", "move it up into the role folder, or out of it"),
        _ if !file.name.to_ascii_lowercase().ends_with(".md") => {
            misplaced("does not end in `.md`", "rename it to end in `.md`, or move it away")
        }
        _ if document.fence.is_none() && document.is_complete => {
            Skip { kind: SkipKind::NoFrontmatter, reason: "does not start with a `---` line", help: None, fix: None }
        }
        _ if file.is_symlink => {
            saved_differently("is a symbolic link", Some("replace the link with a copy of the file"), None)
        }
        Encoding::Utf8 => {
            document.fence_damage(source).map(|(reason, fix)| saved_differently(reason, None, Some(fix)))?
        }
        Encoding::Utf8Bom => saved_differently("starts with a byte-order mark", None, Some(Fix::resave())),
        Encoding::Utf16Le | Encoding::Utf16Be => saved_differently("is saved as UTF-16", None, Some(Fix::resave())),
    })
}
