//! The first phase: one file, read by its format and reduced to what later phases need.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::base::diagnostic::{Diagnostic, codes};
use crate::base::source::Source;
use crate::formats::other_plugins::Candidates;
use crate::formats::{FileKind, Input, Reading, RolePlugin};
use crate::resolve::mask::RequestedTools;
use crate::role::root::{ReadFile, RoleFile, Root};
use crate::role::setup::Setup;
use crate::rules::{FileContext, FileLints};
use crate::syntax::Document;

#[derive(Debug)]
pub struct Summary {
    pub file: Arc<RoleFile>,
    /// The text as far as the frontmatter and the diagnostics go. Bodies are most of the bytes, so none is kept.
    pub head: Arc<Source>,
    pub reading: Reading,
    /// Absent when nobody asked about this file.
    pub lints: Option<FileLints>,
    read: ReadFile,
    /// A hash of the bytes, so that a second reading is known to be of the same file.
    fingerprint: u64,
}

impl Summary {
    /// Lints the file too, when it is given the settings to lint under.
    pub fn of(root: &Root, file: &Arc<RoleFile>, read: ReadFile, lint_under: Option<&Setup>) -> Self {
        let plugin = root.dialect.plugin();
        let (mut source, fingerprint, (document, mut faults)) = match file.bytes(read) {
            Ok(bytes) => {
                let source = Source::decode(root.path_of(file), &bytes);
                let parsed = plugin.format.parse(&source);
                (source, xxh3_64(&bytes), parsed)
            }
            Err(fault) => (Source::new(root.path_of(file), ""), 0, (Document::default(), vec![fault])),
        };
        let input = Input { file, is_users_own: root.origin.is_user, source: &source, document: &document };
        let mut reading = plugin.format.read(&input, &mut faults);
        if let Some(kind) = foreign_kind(root, &input, &reading) {
            reading = Reading { kind, spec: None, skip: None, ..reading };
        }
        let lints = lint_under.map(|setup| FileLints::of(&FileContext::new(&input, &reading, plugin, setup), faults));

        let spans = lints.iter().flat_map(|lints| &lints.diagnostics).filter_map(|found| found.span.as_ref());
        let last_needed =
            spans.map(|span| span.end).chain([document.head_end().saturating_sub(1)]).max().unwrap_or_default();
        // A new string leaves the large allocation whole, for the next file to reuse.
        source.text = source.slice(&(0..source.line_at(last_needed).end)).to_owned();
        Self { file: file.clone(), head: Arc::new(source), reading, lints, read, fingerprint }
    }

    /// The whole text, read again.
    pub fn whole_source(&self) -> Result<Source, Diagnostic> {
        let bytes = self.file.bytes(self.read).map_err(|fault| fault.in_file(&self.head))?;
        if xxh3_64(&bytes) != self.fingerprint {
            let fault = codes::UNREADABLE_FILE.says("this file changed while rolec was working");
            return Err(fault.help("run the command again").in_file(&self.head));
        }
        Ok(Source::decode(&self.head.path, &bytes))
    }

    /// Whether both give the same entry in a roster.
    pub fn claims_the_same_as(&self, other: &Self) -> bool {
        self.file.is_reported == other.file.is_reported && self.reading.claims_the_same_as(&other.reading)
    }

    pub fn requested_tools(&self) -> Option<RequestedTools> {
        self.reading.spec.as_ref().map(|spec| RequestedTools::of(&spec.tools))
    }
}

/// What a file is, when its keys show that it was not written for the plugin of its folder.
fn foreign_kind(root: &Root, input: &Input<'_>, reading: &Reading) -> Option<FileKind> {
    if matches!(reading.kind, FileKind::NotARole(_)) {
        return None;
    }
    let other_plugins = root.is_shared_with_other_plugins.then(|| Candidates::of(input)).flatten();
    let recognises = |other: &&RolePlugin| other.dialect != root.dialect && (other.recognises)(input.document);
    let is_other_dialect = || root.is_dialect_assumed && RolePlugin::ALL.iter().any(recognises);
    other_plugins.map(FileKind::OtherPlugin).or_else(|| is_other_dialect().then_some(FileKind::OtherDialect))
}
