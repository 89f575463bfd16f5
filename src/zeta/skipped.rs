//! Files that a real zeta host passes over without a word.

use crate::base::diagnostic::{Diagnostic, Fix, codes};
use crate::base::source::{Encoding, Source};
use crate::base::splice::Splice;
use crate::base::text::quoted;
use crate::compile::root::RoleFile;
use crate::syntax::Document;

#[derive(Debug)]
pub struct Skip {
    reason: &'static str,
    /// rolec reads it as the clean file.
    pub is_readable: bool,
    /// It is in a subfolder, or has another extension.
    pub is_misplaced: bool,
    cure: Option<&'static str>,
    fix: Option<Splice>,
}

const NO_FENCE: &str = "does not start with a `---` line";

impl Skip {
    pub fn of(file: &RoleFile, source: &Source, document: &Document) -> Option<Self> {
        let misplaced =
            |reason, cure| Self { reason, is_readable: false, is_misplaced: true, cure: Some(cure), fix: None };
        let readable = |reason, cure, fix| Self { reason, is_readable: true, is_misplaced: false, cure, fix };
        let damage = document.fence_damage(source);
        Some(match source.encoding {
            _ if file.name.contains('/') => {
                misplaced("is in a subfolder", "move it up into the role folder, or out of it")
            }
            _ if !file.name.to_ascii_lowercase().ends_with(".md") => {
                misplaced("does not end in `.md`", "rename it to end in `.md`, or move it away")
            }
            _ if document.fence.is_none() && document.is_complete => {
                Self { is_readable: false, ..readable(NO_FENCE, None, None) }
            }
            _ if file.is_symlink => {
                readable("is a symbolic link", Some("replace the link with a copy of the file"), None)
            }
            Encoding::Utf8 => damage.map(|(reason, splice)| readable(reason, None, Some(splice)))?,
            Encoding::Utf8Bom => readable("starts with a byte-order mark", None, Some(Splice::resave())),
            Encoding::Utf16Le | Encoding::Utf16Be => readable("is saved as UTF-16", None, Some(Splice::resave())),
        })
    }

    pub fn warning(&self) -> Diagnostic {
        let code = if self.reason == NO_FENCE { codes::NO_FRONTMATTER } else { codes::HOST_SKIPS_FILE };
        self.finish(code.says(format!("this file {}", self.reason)))
    }

    /// The host would skip it and run the role `id` as it was before.
    pub fn error(&self, id: &str) -> Diagnostic {
        self.finish(codes::SKIPPED_OVERRIDE.says(format!(
            "this file {}, so it does not override {}",
            self.reason,
            quoted(id)
        )))
    }

    fn finish(&self, diagnostic: Diagnostic) -> Diagnostic {
        let fix = self.fix.clone().map(|splice| Fix::safe("save it as the host reads it", splice));
        let diagnostic = diagnostic.within(Some(0..0)).fix(fix);
        match self.cure {
            Some(cure) => diagnostic.help(cure),
            None => diagnostic,
        }
    }
}
